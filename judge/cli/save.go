package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/loose"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/save"
	"github.com/gavel/gavel/judge/internal/text"
)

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
