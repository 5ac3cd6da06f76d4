package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gavel/gavel/judge/internal/app/trial"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
	"github.com/gavel/gavel/judge/internal/text"
)

// play is run with --play.
func (a *app) play(c *cli.Context) error {
	setup, err := a.setUpTrial(c)
	if err != nil {
		return err
	}
	defer setup.release()
	terminal := setup.terminal
	talk := &conversation{out: a.stdout}
	game := trial.Game{
		Moves: os.Stdin, Output: speaker{talk, "> "}, Log: speaker{talk, "stderr: "}, TimeFactor: setup.timeFactor, OnEvent: terminal.Event,
	}
	game.OnStart = func() {
		terminal.Status()
		if term.IsTerminal(int(os.Stdin.Fd())) {
			const hint = "type the judge's lines; the solution's follow > once it flushes them; Ctrl-D ends its input"
			terminal.Wrap(report.Plain(""), report.Dim(hint))
		}
	}
	game.Show = func(t *model.Trial) {
		talk.endLine()
		terminal.Status()
		terminal.PrintTrial(t, false, false)
	}
	terminal.Status(report.Dim("  building"))
	played, err := trial.Play(c.Context, setup.engine, *setup.problem, game)
	terminal.Status()
	switch {
	case c.Err() != nil:
		a.status = model.StatusInterrupted
	case err != nil:
		return err
	default:
		a.status = played.Status()
	}
	return nil
}

// A conversation prints a program's streams as they come, each line behind its stream's prefix.
type conversation struct {
	mu  sync.Mutex
	out io.Writer
	// unfinished is the prefix of a line that has not ended yet, or "".
	unfinished string
}

func (c *conversation) endLine() {
	if c.unfinished != "" {
		fmt.Fprintln(c.out)
	}
	c.unfinished = ""
}

// A speaker is one stream of a conversation.
type speaker struct {
	*conversation
	prefix string
}

func (s speaker) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unfinished != s.prefix {
		s.endLine()
	}
	var shown strings.Builder
	for line := range strings.Lines(text.InertLines(string(data))) {
		if s.unfinished == "" {
			shown.WriteString(s.prefix)
		}
		shown.WriteString(line)
		s.unfinished = s.prefix
		if strings.HasSuffix(line, "\n") {
			s.unfinished = ""
		}
	}
	// A closed screen must not stop the pipe from being drained.
	io.WriteString(s.out, shown.String())
	return len(data), nil
}
