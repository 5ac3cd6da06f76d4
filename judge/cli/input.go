package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/report"
	"github.com/gavel/gavel/judge/internal/suite"
)

func validatorFlag() cli.Flag {
	return option("validator", "check that inputs are legal with the program in `FILE`")
}

func referenceFlag() cli.Flag {
	return option("reference", "take right answers from the solution in `FILE`")
}

// subject finds the one solution that the arguments name.
func (a *app) subject(c *cli.Context, p project, onEvent func(model.Event)) (*suite.Subject, error) {
	options, err := a.selectingOptions(c, p)
	if err != nil {
		return nil, err
	}
	options.OnEvent = onEvent
	return p.Subject(options, suite.Tools{Generator: c.String("generator"), Validator: c.String("validator"), Reference: c.String("reference")})
}

func (a *app) openSubject(c *cli.Context) (p project, subject *suite.Subject, terminal *report.Terminal, err error) {
	if p, err = a.openForFiles(c); err == nil {
		terminal, err = a.terminal(c, p)
	}
	if err == nil {
		p.tellGuesses(terminal.Screen)
		subject, err = a.subject(c, p, terminal.Event)
	}
	if err == nil && c.Bool("save") {
		err = p.canSave()
	}
	return p, subject, terminal, err
}

// tryInput is run with --input.
func (a *app) tryInput(c *cli.Context) error {
	p, subject, terminal, err := a.openSubject(c)
	if err != nil {
		return err
	}
	name := c.String("input")
	input, err := a.readInput(c.Context, name)
	var trial *model.Trial
	if err == nil {
		if name == "-" {
			name = "stdin"
		}
		terminal.Status(report.Dim("  building"))
		trial, err = subject.Try(c.Context, name, input, func(t *model.Trial) {
			terminal.Status()
			terminal.PrintTrial(t, subject.Problem.Signature != nil, false)
		})
		terminal.Status()
	}
	switch {
	case c.Err() != nil:
		a.status = model.StatusInterrupted
		return nil
	case err != nil:
		return err
	case trial.Fault != "" && trial.Invalid == "":
		a.status = model.StatusError
	case trial.Result.Verdict != model.AC:
		a.status = model.StatusFailed
	}
	if !c.Bool("save") || trial.Result.Verdict == model.CE {
		return nil
	}
	return a.save(c, p, subject, "mine", trial)
}

// readInput reads stdin once, however often a watch asks for it.
func (a *app) readInput(ctx context.Context, name string) ([]byte, error) {
	if name == "-" && a.stdin != nil {
		return a.stdin, nil
	}
	source := os.Stdin
	if name != "-" {
		var err error
		if source, err = os.Open(name); err != nil {
			return nil, fmt.Errorf("cannot read the input %s: %w", name, archive.Reason(err))
		}
		defer source.Close()
	} else if term.IsTerminal(int(source.Fd())) {
		fmt.Fprintln(a.stderr, "type the input, and then Ctrl-D")
	}
	var input []byte
	done := make(chan error, 1)
	go func() {
		var err error
		input, err = io.ReadAll(io.LimitReader(source, model.GB+1))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err == nil && len(input) > model.GB {
			err = errors.New("it is larger than 1 GB")
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the input %s: %w", name, archive.Reason(err))
		}
	}
	if name == "-" {
		a.stdin = input
	}
	return input, nil
}
