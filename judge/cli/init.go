package cli

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/text"
)

//go:embed starter.txtar
var starter []byte

// starterLanguages are in order of preference.
var starterLanguages = []struct{ name, program, extension string }{
	{"cpp", "g++", ".cpp"}, {"python", "python3", ".py"}, {"go", "go", ".go"}, {"java", "javac", ".java"},
}

func (a *app) initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "write a starter project, with a problem of each kind",
		ArgsUsage: "[FOLDER]",
		Description: `It writes nothing if one of its files exists already.

Examples:
  gavel init
  gavel init practice --lang python`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "lang", Usage: "`LANGUAGE` is cpp, python, go or java (default: the first that is installed)"},
		},
		Action: a.init,
	}
}

func starterExtension(wanted string) (string, error) {
	for _, language := range starterLanguages {
		if _, err := exec.LookPath(language.program); wanted == language.name || "."+wanted == language.extension || wanted == "" && err == nil {
			return language.extension, nil
		}
	}
	if wanted != "" {
		return "", fmt.Errorf("there is no starter in %q; use cpp, python, go or java", wanted)
	}
	return starterLanguages[0].extension, nil
}

func (a *app) init(c *cli.Context) error {
	if _, err := arguments(c, 0, 1); err != nil {
		return err
	}
	extension, err := starterExtension(c.String("lang"))
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(txtar.Parse(starter).Files, func(f txtar.File) bool {
		return strings.HasPrefix(f.Name, "solutions/") && filepath.Ext(f.Name) != extension
	})
	dir := c.Args().First()
	for _, f := range files {
		if _, err := os.Lstat(filepath.Join(dir, f.Name)); err == nil {
			return fmt.Errorf("%s already exists; name a new folder: gavel init FOLDER", filepath.Join(dir, f.Name))
		}
	}
	var written []string
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if err == nil {
			err = disk.Create(path, bytes.ReplaceAll(f.Data, []byte(".EXT"), []byte(extension)))
		}
		if err != nil {
			for _, path := range written {
				err = errors.Join(err, os.Remove(path))
			}
			return err
		}
		written = append(written, path)
	}
	for _, path := range written {
		fmt.Fprintln(a.stdout, "wrote", text.Inert(path))
	}
	next := "gavel run"
	if dir != "" && dir != "." {
		next = "cd " + text.ShellWord(dir) + " && " + next
	}
	fmt.Fprintln(a.stdout, "judge it with:", next)
	return nil
}
