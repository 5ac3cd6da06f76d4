package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/kind"
	"github.com/gavel/gavel/judge/internal/language"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) newCommand() *cli.Command {
	return &cli.Command{
		Name:      "new",
		Usage:     "write the skeleton of a solution",
		ArgsUsage: "PROBLEM [FILE]",
		Description: `The file is named after the problem unless you name it; - is stdout. An existing
file is never overwritten.

Examples:
  gavel new Balance --lang python
  gavel new Balance mine.cpp`,
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "lang", Usage: "write it in `LANGUAGE` (default: by the file's extension, or cpp)"},
		}, projectFlags()...),
		Action: a.new,
	}
}

func (a *app) new(c *cli.Context) error {
	args, err := arguments(c, 1, 2)
	if err != nil {
		return err
	}
	p, err := a.openProject(c)
	if err != nil {
		return err
	}
	problem, err := p.Problem(args[0])
	if err != nil {
		return err
	}
	file := c.Args().Get(1)
	name := cmp.Or(string(problem.Kind.Syntax), "cpp")
	if c.IsSet("lang") {
		name = c.String("lang")
	} else if extension := filepath.Ext(file); extension != "" {
		name = extension[1:]
	}
	chosen, err := p.Languages.Named(name)
	if err != nil {
		return err
	}
	skeleton, err := kind.Of(problem.Kind).Skeleton(chosen)
	switch {
	case err != nil:
		return fmt.Errorf("%s %w", problem.Name, err)
	case skeleton == "" && language.CanJoin(problem.Kind, chosen):
		return fmt.Errorf("%s joins its own source to a solution, so it has no skeleton; see `gavel show`, and start from an empty file",
			problem.Name)
	case skeleton == "" || len(chosen.Extensions) == 0:
		return fmt.Errorf("there is no skeleton for %s; start from an empty file", chosen.Name)
	case file == "-":
		fmt.Fprint(a.stdout, skeleton)
		return nil
	case file == "":
		file = strings.TrimLeft(strings.ReplaceAll(problem.Name, "/", "_"), ".-") + chosen.Extensions[0]
	}
	folder, err := disk.Lock(c.Context, p.Dir, a.printWaiting)
	if err != nil {
		return err
	}
	defer folder.Unlock()
	if err := disk.Create(file, []byte(skeleton)); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; name another file: gavel new %s FILE", file, text.ShellWord(problem.Name))
	} else if err != nil {
		return err
	}
	flags := sameProject(c)
	if usual, _ := p.Languages.Named(strings.TrimPrefix(filepath.Ext(file), ".")); usual != chosen {
		flags = append(flags, "--lang", chosen.Name)
	}
	fmt.Fprintf(a.stdout, "wrote %s; judge it with: %s\n", text.Inert(file), runCommandLine(p, problem.Name, file, flags))
	return nil
}
