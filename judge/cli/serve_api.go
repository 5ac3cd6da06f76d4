package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/gavel/gavel/judge/internal/app/api"
	"github.com/gavel/gavel/judge/internal/app/web"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/text"
)

const apiAddress = "127.0.0.1:7421"

func (a *app) serveAPI(c *cli.Context, options judgingOptions) error {
	if err := refuseCombination(c, "api", "serves no arena", "submissions", "companion", "companion-port", "lang"); err != nil {
		return err
	}
	token := os.Getenv("GAVEL_TOKEN")
	if token != "" && !text.Pattern(`^[\w+=~-][\w+=~.-]*$`).MatchString(token) {
		return errors.New("GAVEL_TOKEN must fit in a URL's path; use letters, digits, - and _")
	}
	projects, err := a.openWithBuiltin(c)
	if err != nil {
		return err
	}
	options.engine.OthersCode = true
	options.engine.NeverPauses = true
	options.engine.Overtakes = cmp.Or(options.selection.Memory, api.MostMemory)
	e, err := newEngine(options.engine, a.noteProtection)
	if err != nil {
		return err
	}
	defer e.Close()
	listener, err := listen(c, apiAddress)
	if err != nil {
		return err
	}
	defer listener.Close()
	config := api.Config{
		Engine: e, Projects: projects, Token: cmp.Or(token, rand.Text()),
		Time: options.selection.Time, Memory: options.selection.Memory, TimeFactor: options.run.TimeFactor,
		SharedProcess: c.Bool("shared-process"),
	}
	if c.IsSet("problems") {
		if config.Set, err = openProblems(c, e); err != nil {
			return err
		}
		defer config.Set.Close()
		if faults := config.Set.Faults(); len(faults) > 0 {
			a.printError(errors.Join(faults...))
		}
	}
	server := api.New(config)

	ctx, stop := context.WithCancel(c.Context)
	var precompiling sync.WaitGroup
	defer precompiling.Wait()
	defer stop()
	precompiling.Go(func() { server.Precompile(ctx) })
	address := a.announce(listener)
	if token == "" {
		fmt.Fprintln(a.stdout, "token:", config.Token)
	}
	fmt.Fprintf(a.stdout, "serving the API at http://%s\n", address)
	return web.Serve(ctx, listener, server.Handler(), web.Drain)
}

// openWithBuiltin gives the project, and after it the built-in problems.
func (a *app) openWithBuiltin(c *cli.Context) ([]*project.Project, error) {
	own, err := a.openProject(c)
	if err != nil || own.IsBuiltin {
		return []*project.Project{own.Project}, err
	}
	builtin, err := a.openBuiltin()
	return []*project.Project{own.Project, builtin.Project}, err
}
