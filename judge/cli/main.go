// Package cli is the gavel command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine/sandbox"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// An app is one invocation of the command.
type app struct {
	builtin        fs.FS
	stdout, stderr *output
	stdin          []byte // once --input has read it
	status         int
	givesVerdicts  bool
	kept           *keptEngine // nil unless the command watches
	said           sync.Map    // the notes about files in force that are on the screen
}

// Main runs the command line args, whose first word is the program's name, and
// returns the exit status. builtin holds the problems that serve without a manifest.
func Main(args []string, builtin fs.FS) int {
	sandbox.ReapOrphans()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// During the cleanup after a first Ctrl-C, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	// A write to a closed pipe returns an error instead of killing the process with SIGPIPE.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()

	a := &app{builtin: builtin, stdout: &output{file: os.Stdout, onError: abandon}, stderr: &output{file: os.Stderr, onError: func() {}}}
	commands := a.commands()
	args, err := arrange(args[1:], commands)
	if err == nil {
		err = a.define(commands).RunContext(ctx, append([]string{"gavel"}, args...))
	}
	if errors.Is(a.stdout.err, syscall.EPIPE) {
		// A reader such as head has seen enough, which needs no message. But verdicts that were cut short must not pass.
		if a.givesVerdicts {
			return model.StatusError
		}
	} else if err == nil && a.stdout.err != nil {
		err = fmt.Errorf("cannot write to stdout: %w", errors.Unwrap(a.stdout.err))
	}
	if err != nil {
		a.printError(err)
		return model.StatusError
	}
	return a.status
}

func (a *app) commands() []*cli.Command {
	return []*cli.Command{
		a.runCommand(), a.listCommand(), a.showCommand(), a.newCommand(), a.initCommand(), a.importCommand(), a.bundleCommand(),
		a.debugCommand(), a.stressCommand(), a.rankCommand(), a.scoreCommand(), a.reportCommand(), a.serveCommand(), a.workerCommand(),
		a.trustCommand(), a.doctorCommand(), a.cacheCommand(), a.completionCommand(), a.manCommand(),
	}
}

func (a *app) define(commands []*cli.Command) *cli.App {
	for _, command := range commands {
		command.HideHelpCommand = true
		command.CustomHelpTemplate = commandHelp
		command.OnUsageError = func(_ *cli.Context, err error, _ bool) error {
			return fmt.Errorf("%w; see `gavel help %s`", err, command.Name)
		}
	}
	return &cli.App{
		Name:      "gavel",
		HelpName:  "gavel",
		Usage:     "a local online judge",
		UsageText: "gavel [COMMAND] [ARGUMENT ...] [FLAG ...]",
		Version:   thisBuild().describe(),
		Description: `Judges solutions on the cases that judge.yaml lists, or on three built-in problems.

Examples:
  gavel                           judge every solution in judge.yaml
  gavel run Balance mine.cpp      judge one file
  gavel run a.cpp --watch         judge it on the cases beside it, at every save
  gavel stress Balance mine.cpp   look for a small input on which it fails
  gavel show Balance              read a problem
  gavel new Balance --lang java   start a solution
  gavel init                      start a project`,
		Commands:                  commands,
		HideHelpCommand:           true,
		CustomAppHelpTemplate:     programHelp,
		Writer:                    a.stdout,
		ErrWriter:                 a.stderr,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
}

// printError gives each of several joined errors a line.
func (a *app) printError(err error) {
	const most = 100
	all := model.Flatten(err)
	for _, err := range all[:min(most, len(all))] {
		if _, located := err.(*model.Fault); located {
			fmt.Fprintln(a.stderr, text.Inert(err.Error()))
		} else {
			fmt.Fprintln(a.stderr, "gavel:", text.InertLines(err.Error()))
		}
	}
	if len(all) > most {
		fmt.Fprintf(a.stderr, "gavel: and %s\n", text.Count(len(all)-most, "more error"))
	}
}

// The templates of cli/v2 call flags options, and offer h and -v, which are not help and the version here.

const programHelp = `NAME:
   {{.HelpName}} - {{.Usage}}

USAGE:
   {{.UsageText}}
   gavel help [COMMAND]
   gavel --version

DESCRIPTION:
   {{wrap .Description 3}}

COMMANDS:{{template "visibleCommandTemplate" .}}
`

const commandHelp = `NAME:
   {{.HelpName}} - {{.Usage}}

USAGE:
   {{.HelpName}}{{with .ArgsUsage}} {{.}}{{end}} [FLAG ...]

DESCRIPTION:
   {{wrap .Description 3}}

FLAGS:{{template "visibleFlagTemplate" .}}
`
