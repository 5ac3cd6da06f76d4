package cli

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/score"
)

// openSamples opens every file before a long run would find one missing. Even with an error, the caller must close them.
func openSamples(c *cli.Context) ([]score.Input, error) {
	names, err := arguments(c, 1, math.MaxInt)
	faults := []error{err}
	var inputs []score.Input
	for i, name := range names {
		switch info, err := os.Stat(name); {
		case name == "-" && slices.Contains(names[:i], "-"):
			faults = append(faults, errors.New("stdin can be read only once; give - once"))
		case name == "-":
			inputs = append(inputs, score.Input{Name: name, File: os.Stdin})
		case err == nil && info.IsDir():
			faults = append(faults, fmt.Errorf("%s is a folder; name the files of samples in it", name))
		default:
			file, err := os.Open(name)
			if err != nil {
				faults = append(faults, fmt.Errorf("cannot read %s: %w", name, archive.Reason(err)))
				continue
			}
			inputs = append(inputs, score.Input{Name: name, File: file})
		}
	}
	return inputs, errors.Join(faults...)
}

// checkScoreOutputs refuses an --out or a --summary that would destroy something.
func (a *app) checkScoreOutputs(c *cli.Context, config score.Config) error {
	out, _ := filepath.Abs(c.String("out"))
	summary, _ := filepath.Abs(c.String("summary"))
	if c.IsSet("out") && c.IsSet("summary") && sameFile(out, summary) {
		return fmt.Errorf("--out and --summary both write to %s; give each its own file", c.String("out"))
	}
	var read []os.FileInfo
	for _, input := range config.Inputs {
		info, _ := input.File.Stat()
		read = append(read, info)
	}
	for _, path := range []string{c.String("problems"), config.Project.Path} {
		info, _ := os.Stat(path)
		read = append(read, info)
	}
	var faults []error
	for _, f := range []format{{flag: "out", extension: ".jsonl", mark: `{"`}, {flag: "summary", extension: ".json", mark: `{"version":`}} {
		path := c.String(f.flag)
		written, err := os.Stat(path)
		if path == "-" {
			written, err = a.stdout.file.Stat()
		}
		exists := err == nil && written.Mode().IsRegular()
		switch {
		case !c.IsSet(f.flag):
		case exists && slices.ContainsFunc(read, func(info os.FileInfo) bool { return os.SameFile(info, written) }):
			faults = append(faults, fmt.Errorf("--%s would overwrite %s, which this command reads; name another file", f.flag, path))
		case path == "-":
		case strings.EqualFold(filepath.Ext(path), ".gz"):
			faults = append(faults, fmt.Errorf("--%s writes plain text, but %s is named as gzip; leave out .gz", f.flag, path))
		case exists && written.Size() > 0 && !holdsScoreOutput(path):
			faults = append(faults, fmt.Errorf("--%s would overwrite %s, which holds no results; name another file, or remove it", f.flag, path))
		default:
			faults = append(faults, f.checkPath(path))
		}
	}
	return errors.Join(faults...)
}

func holdsScoreOutput(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return score.IsOutput(file)
}
