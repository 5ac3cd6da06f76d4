package cli

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gavel/gavel/judge/internal/output/report"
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
