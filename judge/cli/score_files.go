package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/score"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/input/dataset"
)

// openProblems opens the data set that --problems names.
func openProblems(c *cli.Context, e *engine.Engine) (*dataset.Set, error) {
	spool, err := e.Workspace().MakeDir("problems")
	if err != nil {
		return nil, err
	}
	set, err := dataset.Open(c.Context, c.String("problems"), spool)
	if unread, ok := err.(*os.PathError); ok && unread.Path == c.String("problems") {
		return nil, fmt.Errorf("cannot read %s: %w", unread.Path, disk.Reason(err))
	}
	return set, err
}

// createResults writes in place, unlike a report, so that each result can be read as soon as it is known.
func (a *app) createResults(path string) (out io.Writer, closeOut func() error, err error) {
	if path == "-" {
		return a.stdout, func() error { return nil }, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot write %s: %w", path, disk.Reason(err))
	}
	return file, file.Close, nil
}

// openSamples opens every file before a long run would find one missing. Even with an error, the caller must close them.
func openSamples(c *cli.Context) ([]score.Input, error) {
	names, err := arguments(c, 1, math.MaxInt)
	faults := []error{err}
	var inputs []score.Input
	for i, name := range names {
		if name == "-" && slices.Contains(names[:i], "-") {
			faults = append(faults, errors.New("stdin can be read only once; give - once"))
			continue
		}
		input, err := score.Open(name)
		inputs = append(inputs, input)
		faults = append(faults, err)
	}
	return inputs, errors.Join(faults...)
}

// checkScoreOutputs refuses an --out or a --summary that would destroy something.
func checkScoreOutputs(c *cli.Context, config score.Config) error {
	inputs := []string{c.String("problems"), config.Project.Path}
	for _, input := range config.Inputs {
		inputs = append(inputs, input.Paths()...)
	}
	var outputs []disk.Output
	for _, flag := range slices.DeleteFunc([]string{"out", "summary"}, func(flag string) bool { return !c.IsSet(flag) }) {
		path := c.String(flag)
		if strings.EqualFold(filepath.Ext(path), ".gz") {
			return fmt.Errorf("--%s writes plain text, but %s is named as gzip; leave out .gz", flag, path)
		}
		outputs = append(outputs, disk.Output{
			Flag: flag, Path: path, MayReplace: func(file *os.File) bool { return score.IsOutput(file, flag == "summary") },
			Refusal: "holds no results; name another file, or remove it",
		})
	}
	for _, f := range formats() {
		if c.IsSet(f.flag) {
			outputs = append(outputs, f.output(c))
		}
	}
	return errors.Join(disk.CheckOutputs(outputs, inputs)...)
}
