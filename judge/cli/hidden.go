package cli

import (
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/arena"
	"github.com/gavel/gavel/judge/internal/disk"
)

// hiddenPaths lists what a command reads or writes that may hold answers or other people's code. The project lists its
// own files.
func hiddenPaths(c *cli.Context) []string {
	// These lead to files if the shell has redirected them.
	paths := []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}
	if builtin, err := arena.SubmissionsFolder(""); err == nil {
		paths = append(paths, filepath.Dir(builtin))
	}
	var names []string
	for _, arg := range c.Args().Slice() {
		if info, err := os.Stat(arg); err == nil && !info.IsDir() {
			names = append(names, arg)
		}
	}
	flags := []string{"problems", "out", "summary", "baseline", "keep-output", "submissions", "answer", "reference", "checker", "interactor"}
	for _, f := range formats() {
		flags = append(flags, f.flag)
	}
	for _, flag := range flags {
		if name := c.String(flag); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	current, _ := os.Getwd()
	for _, name := range names {
		paths = append(paths, disk.Dir(current).Path(name))
	}
	return paths
}
