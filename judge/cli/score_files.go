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

	"github.com/gavel/gavel/judge/internal/app/score"
	"github.com/gavel/gavel/judge/internal/disk"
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
				faults = append(faults, fmt.Errorf("cannot read %s: %w", name, disk.Reason(err)))
				continue
			}
			inputs = append(inputs, score.Input{Name: name, File: file})
		}
	}
	return inputs, errors.Join(faults...)
}

// checkScoreOutputs refuses an --out or a --summary that would destroy something.
func checkScoreOutputs(c *cli.Context, config score.Config) error {
	inputs := []string{c.String("problems"), config.Project.Path}
	for _, input := range config.Inputs {
		inputs = append(inputs, input.File.Name())
	}
	var outputs []disk.Output
	for _, flag := range slices.DeleteFunc([]string{"out", "summary"}, func(flag string) bool { return !c.IsSet(flag) }) {
		path := c.String(flag)
		if strings.EqualFold(filepath.Ext(path), ".gz") {
			return fmt.Errorf("--%s writes plain text, but %s is named as gzip; leave out .gz", flag, path)
		}
		outputs = append(outputs, disk.Output{
			Flag: flag, Path: path, MayReplace: func(file *os.File) bool { return score.IsOutput(file) },
			Refusal: "holds no results; name another file, or remove it",
		})
	}
	return errors.Join(disk.CheckOutputs(outputs, inputs)...)
}
