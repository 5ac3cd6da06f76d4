package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) newCommand() *cli.Command {
	return &cli.Command{
		Name:      "new",
		Usage:     "write the skeleton of a solution",
		ArgsUsage: "FILE | PROBLEM [FILE]",
		Description: `The file is named after the problem unless you name it; - is stdout. An existing
file is never overwritten. A program that reads stdin starts from your template,
if the settings name one under "templates".

Examples:
  gavel new a.cpp
  gavel new Balance --lang python
  gavel new Balance mine.cpp`,
		Flags: append([]cli.Flag{
			option("lang", "write it in `LANGUAGE` (default: by the file's extension, or cpp)"),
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
	looksLikeFile := filepath.Ext(args[0]) != "" || args[0] == "-"
	if len(args) == 1 && p.Lookup(args[0]) == nil && looksLikeFile {
		return a.newFile(c, p, args[0])
	}
	problem, err := p.Problem(args[0])
	if err != nil {
		return err
	}
	file := c.Args().Get(1)
	chosen, err := languageOfNew(c, p, file, string(problem.Kind.Syntax))
	if err != nil {
		return err
	}
	skeleton, err := kind.SourcesOf(problem.Kind).Skeleton(chosen)
	switch {
	case err != nil:
		return fmt.Errorf("%s %w", problem.Name, err)
	case skeleton == "" && language.CanJoin(problem.Kind, chosen):
		return fmt.Errorf("%s joins its own source to a solution, so it has no skeleton; see `gavel show`, and start from an empty file",
			problem.Name)
	case kind.GradingOf(problem.Kind).OutputDescriptor() == 1:
		skeleton, err = a.programSkeleton(c, chosen)
		if err != nil {
			return err
		}
	}
	if skeleton == "" || len(chosen.Extensions) == 0 {
		return fmt.Errorf("there is no skeleton for %s; start from an empty file", chosen.Name)
	}
	if file == "" {
		file = strings.TrimLeft(strings.ReplaceAll(problem.Name, "/", "_"), ".-") + chosen.Extensions[0]
	}
	err = a.writeSkeleton(c, p, file, skeleton, runCommandLine(p, problem.Name, file, flagsOfNew(c, p, file, chosen)))
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; name another file: gavel new %s FILE", file, text.ShellWord(problem.Name))
	}
	return err
}

// newFile starts a solution that belongs to no problem.
func (a *app) newFile(c *cli.Context, p loose.Target, file string) error {
	chosen, err := languageOfNew(c, p, file, "")
	if err != nil {
		return err
	}
	skeleton, err := a.programSkeleton(c, chosen)
	if err != nil {
		return err
	}
	if skeleton == "" {
		return fmt.Errorf("there is no skeleton for %s; name a file of your own under `templates` in the settings", chosen.Name)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, disk.Reason(err))
	}
	err = a.writeSkeleton(c, p, file, skeleton, commandLine("run", []string{file}, flagsOfNew(c, p, file, chosen)))
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; name another file", file)
	}
	return err
}

// languageOfNew goes by --lang, then by the file's extension, and then by the problem's syntax, which may be "".
func languageOfNew(c *cli.Context, p loose.Target, file, syntax string) (*model.Language, error) {
	name := cmp.Or(strings.TrimPrefix(filepath.Ext(file), "."), syntax, "cpp")
	if c.IsSet("lang") {
		name = c.String("lang")
	}
	return p.Languages.Named(name)
}

func (a *app) programSkeleton(c *cli.Context, l *model.Language) (string, error) {
	path, err := a.admitSettings(c)
	if err != nil {
		return "", err
	}
	return project.ProgramSkeleton(path, l)
}

// flagsOfNew gives the flags with which the new file is judged in its language.
func flagsOfNew(c *cli.Context, p loose.Target, file string, chosen *model.Language) []string {
	flags := sameProject(c)
	if usual, _ := p.Languages.Named(strings.TrimPrefix(filepath.Ext(file), ".")); usual != chosen {
		flags = append(flags, "--lang", chosen.Name)
	}
	return flags
}

// writeSkeleton creates a file, and names the command that judges it. The file - is stdout.
func (a *app) writeSkeleton(c *cli.Context, p loose.Target, file, skeleton, command string) error {
	if file == "-" {
		fmt.Fprint(a.stdout, skeleton)
		return nil
	}
	folder, err := disk.Lock(c.Context, p.Dir, a.printWaiting)
	if err != nil {
		return err
	}
	defer folder.Unlock()
	if err := disk.Create(file, []byte(skeleton)); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "wrote %s; judge it with: %s\n", text.Inert(file), command)
	return nil
}
