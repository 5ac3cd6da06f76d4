package cli

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/engine/remote"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) workerCommand() *cli.Command {
	return &cli.Command{
		Name:  "worker",
		Usage: "judge for runs on other machines",
		Description: `Takes work from the runs that name the same NATS server. It needs no copy of
their project. SIGTERM or Ctrl-C lets it finish the cases in hand.

Examples:
  nats-server -a 127.0.0.1 -js -sd DIR
  gavel worker --nats nats://127.0.0.1:4222
  gavel rank --nats nats://127.0.0.1:4222`,
		Flags: slices.Concat(serverFlags("take work from the NATS server at `URL`"), []cli.Flag{
			option("jobs", "run `N` programs at once (default: what the machine has room for)", "j"),
			option("name", "appear in reports as `NAME` (default: the host's name and the process id)"),
			option("manifest", "take languages and sandbox grants from `FILE`"),
			sandboxFlag(),
			coldStartFlag(),
		}),
		Action: a.work,
	}
}

func (a *app) work(c *cli.Context) error {
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	}
	options, err := readJudgingOptions(c)
	if err != nil {
		return err
	}
	if options.server == nil {
		return errors.New("a worker needs a server; add --nats URL")
	}
	p, err := project.OpenTerms(c.String("manifest"))
	if err != nil {
		return err
	}
	// A job brings the library files that it needs, so the worker's own must not add to them.
	p.Include = nil
	options.engine.OthersCode = true
	options.engine.NeverPauses = true
	e, err := newEngine(options.engine, a.noteProtection)
	if err != nil {
		return err
	}
	defer e.Close()
	host, _ := os.Hostname()
	// A worker outlives its terminal, so a failure to log must not end it.
	logger := log.New(os.Stderr, "", log.LstdFlags)
	return remote.Work(c.Context, *options.server, remote.Host{
		Info: result.Worker{
			Name:    text.Valid(cmp.Or(c.String("name"), fmt.Sprintf("%s-%d", host, os.Getpid()))),
			Version: version(), Slots: e.Jobs(model.DefaultLimits.Memory), Machine: e.Machine(), Sandbox: e.Protection(),
		},
		// It also serves the projects that keep the built-in languages.
		Languages: append(language.Builtin(), p.Languages.All...),
		Project:   p.Terms(),
		Engine:    e,
		Log:       func(remark string) { logger.Print(text.Inert(remark)) },
	})
}
