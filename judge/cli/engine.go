package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/app/arena"
	"github.com/gavel/gavel/judge/internal/disk"

	"github.com/gavel/gavel/judge/result"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/run"
	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/remote"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/output/report"
)

// newEngine makes an engine on this machine. Before that can run anything, announce is told which guards it has.
func newEngine(config engine.Config, announce func(result.Protection)) (*engine.Engine, error) {
	e, err := run.NewEngine(config)
	if _, lacksGuard := errors.AsType[*engine.GuardError](err); lacksGuard && config.Sandbox == "" {
		settings := cmp.Or(project.PersonalSettings(), "your personal settings")
		return nil, fmt.Errorf("%w\nTo run the code all the same, pass --sandbox auto, or put `sandbox: {mode: auto}` in %s", err, settings)
	} else if err != nil {
		return nil, err
	}
	announce(e.Protection())
	return e, nil
}

// A keptEngine serves one round of a watch after another, so that its compilers and interpreters stay running.
type keptEngine struct {
	*engine.Engine
	config engine.Config
}

func (k *keptEngine) close() {
	if k.Engine != nil {
		k.Close()
	}
	k.Engine = nil
}

// localEngine is newEngine, but under a watch it gives the last round's engine if the settings still fit that.
func (a *app) localEngine(config engine.Config, announce func(result.Protection)) (e *engine.Engine, release func(), err error) {
	if a.kept == nil {
		e, err = newEngine(config, announce)
		return e, e.Close, err
	}
	settled := config
	if settled.Sandbox, err = project.SandboxMode(config.Sandbox); err != nil {
		return nil, nil, err
	}
	if a.kept.Engine != nil && reflect.DeepEqual(settled, a.kept.config) && !a.kept.Workspace().HasVanished() {
		announce(a.kept.Protection())
		return a.kept.Engine, func() {}, nil
	}
	a.kept.close()
	e, err = newEngine(config, announce)
	*a.kept = keptEngine{e, settled}
	return e, func() {}, err
}

// noteProtection announces missing guards on stderr, for a command whose stdout is not for notes.
func (a *app) noteProtection(p result.Protection) { report.Screen{Out: a.stderr}.PrintProtection(p) }

// openEngine makes the engine for a run: on this machine, or with the server's workers.
func (a *app) openEngine(
	ctx context.Context, o judgingOptions, tell func(string), announce func(result.Protection),
) (e *engine.Engine, closeAll func(), err error) {
	switch {
	case o.server == nil:
		return a.localEngine(o.engine, announce)
	case o.engine.Jobs != 0:
		return nil, nil, errors.New("with --nats, the workers decide how much runs at once; give --jobs to them")
	case o.engine.Sandbox == engine.SandboxOff:
		return nil, nil, errors.New("with --nats, the workers decide on their sandbox; give --sandbox off to them")
	case o.engine.ColdStart:
		return nil, nil, errors.New("with --nats, the workers decide how they start Python and javac; give --cold-start to them")
	case ctx.Err() != nil:
		// The run was interrupted before it began, so this machine's guards do not matter.
		e, err = engine.New(engine.Config{})
		return e, e.Close, err
	}
	if o.engine.Sandbox, err = project.SandboxMode(o.engine.Sandbox); err != nil {
		return nil, nil, err
	}
	if o.engine.Sandbox == engine.SandboxOff {
		o.engine.Sandbox = engine.SandboxAuto // A personal setting does not switch off the workers' sandbox.
	}
	cache, err := engine.OpenCache("")
	if err != nil {
		return nil, nil, err
	}
	confined := o.engine.Mode() == engine.SandboxRequire
	coordinator, err := remote.Coordinate(ctx, remote.Config{Server: *o.server, Wait: o.wait, Confined: confined, Cache: cache, Tell: tell})
	if err != nil {
		return nil, nil, err
	}
	o.engine.Site = coordinator
	if e, err = engine.New(o.engine); err != nil {
		coordinator.Close()
		return nil, nil, err
	}
	return e, func() {
		coordinator.Close()
		e.Close()
	}, nil
}

var serverSettings = []string{"nats-creds", "nats-ca", "nats-cert", "nats-key", "nats-allow-unauthenticated", "nats-wait"}

func serverFlags(usage string) []cli.Flag {
	return []cli.Flag{
		option("nats", usage),
		option("nats-creds", "log in with the NATS credentials or the NKey seed in `FILE`"),
		option("nats-ca", "trust the server's certificate if the authority in `FILE` signed it"),
		option("nats-cert", "present the client certificate in `FILE`"),
		option("nats-key", "the `FILE` with that certificate's key"),
		toggle("nats-allow-unauthenticated", "use a server beyond loopback that checks no credentials"),
	}
}

// coordinatorFlags are those of the commands that can have workers judge.
func coordinatorFlags() []cli.Flag {
	return append(serverFlags("have the workers of the NATS server at `URL` judge"),
		option("nats-wait", "give up after `D` without the server or a fit worker (default: 1m)"))
}

func readServer(c *cli.Context, o *judgingOptions) error {
	if !c.IsSet("nats") {
		if at := slices.IndexFunc(serverSettings, c.IsSet); at >= 0 {
			return fmt.Errorf("--%s needs a server; add --nats URL", serverSettings[at])
		}
		return nil
	}
	o.wait = time.Minute
	o.server = &remote.Server{
		URL: c.String("nats"), Credentials: c.String("nats-creds"), CA: c.String("nats-ca"),
		Cert: c.String("nats-cert"), Key: c.String("nats-key"),
		User: os.Getenv("NATS_USER"), Password: os.Getenv("NATS_PASSWORD"), Token: os.Getenv("NATS_TOKEN"),
		AllowUnauthenticated: c.Bool("nats-allow-unauthenticated"),
	}
	return parseFlag(c, "nats-wait", &o.wait, parseSpan)
}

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
	flags := strings.Fields("problems out summary baseline keep-output feedback submissions answer reference checker interactor")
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
