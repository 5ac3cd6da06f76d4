package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/app/arena"
	"github.com/gavel/gavel/judge/internal/input/importer"
	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/text"
)

const arenaAddress, companionPort = "127.0.0.1:7420", "10043"

func (a *app) serveCommand() *cli.Command {
	return &cli.Command{
		Name:  "serve",
		Usage: "solve the problems in a browser, or judge over HTTP",
		Description: `Prints an address with a token in it. Whoever has that can run code here.
With --api, programs post their sources instead. GAVEL_TOKEN then sets the token,
the sandbox is required, and --time and --memory are the most that a request gets.

Examples:
  gavel serve
  gavel serve --companion --lang python
  gavel serve --companion --flat
  gavel serve --api`,
		Flags: slices.Concat([]cli.Flag{
			toggle("api", "serve the HTTP API, by default on "+apiAddress+", in place of the arena"),
			toggle("shared-process", "with --api, take problems whose tests share the solution's process"),
			option("problems", "with --api, take the tasks of /v1/score from the data set in `FILE`"),
			option("listen", "listen on `HOST:PORT` (default: "+arenaAddress+", or any free port of loopback)"),
			option("submissions", "keep submissions and drafts in `FOLDER` (default: under ~/.local/share/gavel)"),
			toggle("companion", "add the problems that the Competitive Companion extension sends"),
			toggle("flat", "write each as a.cpp beside its cases, in a folder for its contest"),
			option("companion-port", "receive them on `PORT` of loopback (default: "+companionPort+")"),
		}, judgingFlags("start the editor, and Companion's skeletons, in `LANGUAGE` (default: cpp)"), projectFlags()),
		Action: a.serve,
	}
}

func (a *app) serve(c *cli.Context) error {
	if _, err := arguments(c, 0, 0); err != nil {
		return err
	}
	options, err := readJudgingOptions(c)
	if err != nil {
		return err
	}
	if c.Bool("api") {
		return a.serveAPI(c, options)
	}
	if c.Bool("shared-process") {
		return errors.New("--shared-process is for --api; the arena judges every problem as its manifest says")
	}
	if c.IsSet("problems") {
		return errors.New("--problems is for --api; the arena serves the project's problems")
	}
	receives := c.Bool("companion") || c.IsSet("companion-port") || c.Bool("flat")
	options.selection.Language = ""
	server := &arena.Server{Selection: options.selection, TimeFactor: options.run.TimeFactor, Token: rand.Text(), Receives: receives}
	first, err := a.openProject(c)
	if err != nil {
		return err
	}
	server.Open = func() ([]arena.Project, error) { return a.openArena(c, first) }
	projects, err := server.Open()
	if err != nil {
		return err
	}
	own := projects[0]
	if c.IsSet("submissions") {
		if err := arena.CheckFolder(own.Submissions); err != nil {
			return err
		}
	}
	if c.IsSet("lang") {
		language, err := own.Languages.Named(c.String("lang"))
		if err != nil {
			return err
		}
		server.Language = language.Name
	}
	if server.Engine, err = newEngine(options.engine, a.noteProtection); err != nil {
		return err
	}
	defer server.Engine.Close()
	listener, err := listen(c, arenaAddress)
	if err != nil {
		return err
	}
	defer listener.Close()
	server.Host, _, _ = net.SplitHostPort(c.String("listen"))

	ctx, stop := context.WithCancel(c.Context)
	var receiving sync.WaitGroup
	defer receiving.Wait()
	defer stop()
	if receives {
		port, handler, err := a.openCompanion(c, own, server)
		if err != nil {
			return err
		}
		if first.IsBuiltin {
			handler.Taken = project.Names(first.Problems)
		}
		fmt.Fprintf(a.stdout, "receiving problems from Competitive Companion on %s\n", port.Addr())
		receiving.Go(func() { arena.Serve(ctx, port, a.whileTrusted(c, handler)) })
	}
	address := a.announce(listener)
	fmt.Fprintf(a.stdout, "submissions are kept in %s\n", text.Inert(own.Submissions))
	fmt.Fprintf(a.stdout, "serving %s at http://%s/?token=%s\n", text.Inert(own.Title), address, server.Token)
	return arena.Serve(ctx, listener, server.Handler())
}

// listen takes any free port of loopback if the usual address is in use, and --listen names no other.
func listen(c *cli.Context, usual string) (net.Listener, error) {
	listener, err := net.Listen("tcp", cmp.Or(c.String("listen"), usual))
	if errors.Is(err, syscall.EADDRINUSE) && !c.IsSet("listen") {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen: %w; give --listen another HOST:PORT", err)
	}
	return listener, nil
}

// announce warns of a listener beyond loopback, and returns the address at which this machine reaches it.
func (a *app) announce(listener net.Listener) string {
	address := *listener.Addr().(*net.TCPAddr)
	if !address.IP.IsLoopback() {
		fmt.Fprintln(a.stdout, "note: this listens beyond loopback, without encryption; whoever sees the token can run code here")
	}
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return address.String()
}

// openArena opens the project as it is now. If the server started with the built-in problems, they stay when a manifest appears.
func (a *app) openArena(c *cli.Context, first loose.Target) (projects []arena.Project, _ error) {
	now, err := a.openProject(c)
	if err != nil {
		return nil, err
	}
	targets := []loose.Target{now}
	if first.IsBuiltin && !now.IsBuiltin {
		targets = append(targets, first)
	}
	for _, p := range targets {
		served := arena.Project{Project: p.Project, Title: "the built-in problems", Submissions: c.String("submissions")}
		dir := ""
		if !p.IsBuiltin {
			served.Title = filepath.Base(p.Dir)
			dir = p.Dir
		}
		if served.Submissions == "" {
			if served.Submissions, err = arena.SubmissionsFolder(dir); err != nil {
				return nil, err
			}
		}
		projects = append(projects, served)
	}
	return projects, nil
}

func (a *app) openCompanion(c *cli.Context, p arena.Project, server *arena.Server) (net.Listener, *arena.Companion, error) {
	path, _ := a.manifestPath(c)
	dir := filepath.Dir(path)
	hasOtherName := path != "" && filepath.Base(path) != manifest.FileName
	if c.Bool("flat") {
		dir = "."
	} else if c.Bool("builtin") || hasOtherName {
		return nil, nil, fmt.Errorf("--companion adds problems to a %s; leave out --builtin or --manifest", manifest.FileName)
	}
	language, err := p.Languages.Named(cmp.Or(c.String("lang"), "cpp"))
	if err != nil {
		return nil, nil, err
	}
	if len(language.Extensions) == 0 {
		return nil, nil, fmt.Errorf("there is no skeleton for %s; name another language", language.Name)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", cmp.Or(c.String("companion-port"), companionPort)))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot listen for Competitive Companion: %w; name another of its ports with "+
			"--companion-port, such as 10045", err)
	}
	receiver := &arena.Companion{Dir: dir, Language: language, Settings: path, Flat: c.Bool("flat"), Announce: server.Announce}
	receiver.Tell = func(outcome importer.Outcome, skeleton string, err error) {
		if err != nil {
			a.printError(err)
			return
		}
		a.printOutcome(outcome)
		if skeleton != "" {
			fmt.Fprintln(a.stdout, "  wrote", text.Inert(filepath.Join(dir, skeleton)))
		}
	}
	return listener, receiver, nil
}
