package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gavel/gavel/judge/internal/app/save"
	"github.com/gavel/gavel/judge/internal/app/trial"
	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/output/report"
)

func validatorFlag() cli.Flag {
	return option("validator", "check that inputs are legal with the program in `FILE`")
}

func referenceFlag() cli.Flag {
	return option("reference", "take right answers from the solution in `FILE`")
}

func trialRequest(c *cli.Context) loose.Request {
	if c.IsSet("input") || c.IsSet("generator") || c.Bool("play") {
		return requestOf(c, loose.OwnInputs, c.Args().Slice())
	}
	return requestOf(c, loose.Other, c.Args().Slice())
}

// selectOne finds the one solution that the arguments name, with its problem.
func (a *app) selectOne(c *cli.Context, p loose.Target) (*model.Problem, judgingOptions, error) {
	options, err := a.selectingOptions(c, p, trialRequest(c))
	if err != nil {
		return nil, options, err
	}
	tools := project.Tools{Generator: c.String("generator"), Validator: c.String("validator"), Reference: c.String("reference")}
	problem, err := p.SelectOne(c.Context, options.selection, tools)
	return problem, options, err
}

// A trialSetup is what --input and stress need to try one solution.
type trialSetup struct {
	target     loose.Target
	problem    *model.Problem
	timeFactor float64
	terminal   *report.Terminal
	engine     *engine.Engine
	release    func()
}

// setUpTrial leaves it to the caller to release the engine, unless it fails.
func (a *app) setUpTrial(c *cli.Context) (t trialSetup, err error) {
	if t.target, err = a.openFor(c, trialRequest(c)); err != nil {
		return t, err
	}
	if t.terminal, err = a.terminal(c, t.target); err != nil {
		return t, err
	}
	printGuesses(t.terminal.Screen, t.target)
	var options judgingOptions
	t.problem, options, err = a.selectOne(c, t.target)
	if err == nil && c.Bool("save") {
		err = save.Check(t.target)
	}
	if err != nil {
		return t, err
	}
	t.timeFactor = options.run.TimeFactor
	t.engine, t.release, err = a.localEngine(options.engine, t.terminal.PrintProtection)
	return t, err
}

// tryInput is run with --input.
func (a *app) tryInput(c *cli.Context) error {
	setup, err := a.setUpTrial(c)
	if err != nil {
		return err
	}
	defer setup.release()
	problem := setup.problem
	terminal := setup.terminal
	given, err := a.readOwnCase(c)
	var tried *model.Trial
	if err == nil {
		terminal.Status(report.Dim("  building"))
		given.Show = func(t *model.Trial) {
			terminal.Status()
			terminal.PrintTrial(t, kind.DisplayOf(problem.Kind).ReturnsValue(), false)
		}
		given.TimeFactor = setup.timeFactor
		given.OnEvent = terminal.Event
		tried, err = trial.Try(c.Context, setup.engine, *problem, given)
		terminal.Status()
	}
	switch {
	case c.Err() != nil:
		a.status = model.StatusInterrupted
		return nil
	case err != nil:
		return err
	}
	a.status = tried.Status()
	if !c.Bool("save") {
		return nil
	}
	if tried.Result.Verdict == result.CE {
		fmt.Fprintln(a.stdout, "\nnot saved, since the solution does not compile")
		return nil
	}
	return a.save(c, setup.target, problem.Name, "mine", tried)
}

// readOwnCase reads what --input and --answer name.
func (a *app) readOwnCase(c *cli.Context) (given trial.Input, err error) {
	if c.String("input") == "-" && c.String("answer") == "-" && !term.IsTerminal(int(os.Stdin.Fd())) {
		return given, errors.New("--input and --answer can both be - only if you type them; put one in a file")
	}
	given.Name, given.Text, err = a.readFlagFile(c, "input")
	if err == nil && c.IsSet("answer") {
		given.AnswerName, given.Answer, err = a.readFlagFile(c, "answer")
	}
	return given, err
}

// readFlagFile reads the file that a flag names. It reads an input from stdin once, however often a watch asks for it.
func (a *app) readFlagFile(c *cli.Context, flag string) (name string, content []byte, err error) {
	name = c.String(flag)
	if name != "-" {
		content, err = a.readText(c.Context, flag, name)
		return name, content, err
	}
	if flag == "input" && a.stdin != nil {
		return "stdin", a.stdin, nil
	}
	content, err = a.readText(c.Context, flag, name)
	if flag == "input" {
		a.stdin = content
	}
	return "stdin", content, err
}

// readText reads a file, or stdin for -. what is the word for it in messages.
func (a *app) readText(ctx context.Context, what, name string) ([]byte, error) {
	source := os.Stdin
	if name != "-" {
		var err error
		if source, err = os.Open(name); err != nil {
			return nil, fmt.Errorf("cannot read the %s %s: %w", what, name, disk.Reason(err))
		}
		defer source.Close()
	} else if term.IsTerminal(int(source.Fd())) {
		fmt.Fprintf(a.stderr, "type the %s, and then Ctrl-D\n", what)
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
			return nil, fmt.Errorf("cannot read the %s %s: %w", what, name, disk.Reason(err))
		}
	}
	return input, nil
}

// save keeps a trial as a case of a problem, named with a prefix and a number.
func (a *app) save(c *cli.Context, p loose.Target, problem, prefix string, t *model.Trial) error {
	request := save.Request{Project: p, Problem: problem, Prefix: prefix, Trial: t, InputFile: c.String("input"), OnWait: a.printWaiting}
	saved, err := save.Case(c.Context, request)
	if err != nil {
		return err
	}
	shown := func(name string) string { return text.Inert(p.PathTo(name)) }
	switch {
	case saved.Duplicate != "":
		fmt.Fprintf(a.stdout, "\nnot saved: case %s has this input already\n", text.Inert(saved.Duplicate))
		return nil
	case saved.Input == "":
		fmt.Fprintf(a.stdout, "\nits answer is saved as %s\n", shown(saved.Answer))
	default:
		fmt.Fprintf(a.stdout, "\nsaved as %s\n", shown(saved.Input))
	}
	if !t.Compared {
		fmt.Fprintf(a.stdout, "its answer is what %s gave; if that is wrong, correct %s\n", text.Inert(t.Solution), shown(saved.Answer))
	} else if t.HasEmptyAnswer() {
		fmt.Fprintf(a.stdout, "its answer is empty, since %s printed nothing; if that is wrong, correct %s\n",
			text.Inert(t.Reference), shown(saved.Answer))
	}
	return nil
}

func (a *app) printWaiting() {
	fmt.Fprintln(a.stderr, "gavel: waiting for another command that is writing into this project")
}
