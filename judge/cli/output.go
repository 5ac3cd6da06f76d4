package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/report"
)

// An output remembers its first error, so that printing need not check each.
type output struct {
	file    *os.File
	err     error
	onError func()
}

func (o *output) Write(p []byte) (int, error) {
	if o.err == nil {
		if _, o.err = o.file.Write(p); o.err != nil {
			o.onError()
		}
	}
	return len(p), nil
}

func colorFlag() cli.Flag {
	return &cli.StringFlag{Name: "color", Value: "auto", Usage: "use colour: `WHEN` is auto, always or never"}
}

func screen(c *cli.Context, out *output) (report.Screen, error) {
	s := report.Screen{Out: out}
	if fd := int(out.file.Fd()); term.IsTerminal(fd) && os.Getenv("TERM") != "dumb" {
		s.Color = os.Getenv("NO_COLOR") == ""
		s.Width = func() int {
			if columns, _, err := term.GetSize(fd); err == nil && columns > 0 {
				return columns
			}
			return 80
		}
	}
	switch when := c.String("color"); when {
	case "always", "never":
		s.Color = when == "always"
	case "auto":
	default:
		return s, fmt.Errorf("--color: %q is not known; use auto, always or never", when)
	}
	return s, nil
}

// writeFile makes a file appear whole or not at all. Unless replace is set, it
// fails if the file exists.
func writeFile(path string, replace bool, fill func(io.Writer) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot write %s: %w", path, archive.Reason(err))
		}
	}()
	target := path
	if info, err := os.Stat(path); err == nil && replace && !info.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0) // a pipe, or a device
		if err != nil {
			return err
		}
		return errors.Join(fill(f), f.Close())
	} else if real, err := filepath.EvalSymlinks(path); err == nil {
		target = real
	}
	// Not CreateTemp, whose mode ignores the user's umask.
	partial := filepath.Join(filepath.Dir(target), fmt.Sprintf(".gavel-%d.partial", os.Getpid()))
	f, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer os.Remove(partial)
	if err := errors.Join(fill(f), f.Close()); err != nil {
		return err
	}
	if !replace {
		// A link, unlike a rename, refuses to replace; not every disk has links.
		if err := os.Link(partial, target); err == nil {
			return nil
		}
		if _, err := os.Lstat(target); err == nil {
			return fs.ErrExist
		}
	}
	return os.Rename(partial, target)
}

func writeNewFile(path, content string) error {
	return writeFile(path, false, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}
