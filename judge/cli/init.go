package cli

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/manifest"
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
		Description: `It writes nothing if there is a judge.yaml, or another file is in its way.

Examples:
  gavel init
  gavel init practice --lang python`,
		Flags: []cli.Flag{
			option("lang", "`LANGUAGE` is cpp, python, go or java (default: the first that is installed)"),
		},
		Action: a.init,
	}
}

func starterExtension(wanted string) (string, error) {
	for _, language := range starterLanguages {
		_, err := exec.LookPath(language.program)
		isFirstInstalled := wanted == "" && err == nil
		if wanted == language.name || "."+wanted == language.extension || isFirstInstalled {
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
	if err := a.writeStarter(c.Context, cmp.Or(dir, "."), files, extension); err != nil {
		return err
	}
	for _, f := range files {
		fmt.Fprintln(a.stdout, "wrote", text.Inert(filepath.Join(dir, f.Name)))
	}
	next := "gavel run"
	if dir != "" && dir != "." {
		next = "cd " + text.ShellWord(dir) + " && " + next
	}
	fmt.Fprintln(a.stdout, "judge it with:", next)
	return nil
}

// writeStarter writes the manifest last, and accepts other files that are there
// with the right content, so that an init that was killed can be repeated.
func (a *app) writeStarter(ctx context.Context, dir string, files []txtar.File, extension string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	folder, err := disk.Lock(ctx, dir, a.printWaiting)
	if err != nil {
		return err
	}
	defer folder.Unlock()
	var missing []disk.File
	var writeManifest func() error
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		content := bytes.ReplaceAll(f.Data, []byte(".EXT"), []byte(extension))
		_, err := os.Lstat(path)
		switch {
		case err != nil && f.Name == manifest.FileName:
			writeManifest = func() error { return disk.Create(path, content) }
		case err != nil:
			missing = append(missing, disk.File{Path: f.Name, Fill: disk.Bytes(content)})
		case f.Name == manifest.FileName || !hasContent(path, content):
			return fmt.Errorf("%s already exists; name a new folder: gavel init FOLDER", path)
		}
	}
	return folder.Add(ctx, missing, writeManifest)
}

func hasContent(path string, content []byte) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() != int64(len(content)) {
		return false
	}
	have, err := os.ReadFile(path)
	return err == nil && bytes.Equal(have, content)
}
