package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/input/trust"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) trustCommand() *cli.Command {
	return &cli.Command{
		Name:      "trust",
		Usage:     "let a judge.yaml reach beyond reading its own folder",
		ArgsUsage: "[FILE]",
		Description: `A judge.yaml that is found, and not named with --manifest, needs consent to write,
to read outside its folder, to pass on your variables or to run a program outside
the sandbox. Consent lasts until the file asks for more.

Examples:
  gavel trust                 each judge.yaml in force in this folder
  gavel trust ../judge.yaml   only that one
  gavel trust a.cpp           the terms beside a solution, such as a.problem.yaml
  gavel trust --revoke        take the consent back`,
		Flags:  []cli.Flag{toggle("revoke", "take back the consent that was given")},
		Action: a.trust,
	}
}

func (a *app) trust(c *cli.Context) error {
	if _, err := arguments(c, 0, 1); err != nil {
		return err
	}
	find, change := trust.ToGrant, a.grant
	if c.Bool("revoke") {
		find, change = trust.ToRevoke, a.revoke
	}
	requests, err := find(c.Args().First())
	if err != nil {
		return err
	}
	for _, request := range requests {
		if err := change(request); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) grant(request trust.Request) error {
	if err := request.Grant(); err != nil {
		return err
	}
	if len(request.Needs) == 0 {
		fmt.Fprintln(a.stdout, text.Inert(request.Shown), "needs no consent")
		return nil
	}
	fmt.Fprintln(a.stdout, text.Inert(request.Shown), "may now:")
	for _, need := range request.Needs {
		fmt.Fprintln(a.stdout, " ", trust.Describe(need))
	}
	return nil
}

func (a *app) revoke(request trust.Request) error {
	wasTrusted, err := trust.Revoke(request.Path)
	if wasTrusted {
		fmt.Fprintln(a.stdout, text.Inert(request.Shown), "is no longer trusted")
	} else if err == nil {
		fmt.Fprintln(a.stdout, text.Inert(request.Shown), "was not trusted")
	}
	return err
}

// admit names the found manifests of a project that are not in the current folder, and checks that each file that the
// user did not name has consent. Every project passes through here before anything of it is run.
func (a *app) admit(c *cli.Context, p *project.Project) error {
	named := ""
	if c.IsSet("manifest") {
		named = project.ManifestIn(c.String("manifest"))
	}
	for _, refused := range p.Refused {
		a.sayOnce(refused + " belongs to another user and lies in a shared folder, so it is not used")
	}
	nearest, _ := a.manifestPath(c)
	var faults []error
	for _, request := range trust.Requests(named, p) {
		err := request.Check(request.Is(nearest))
		if err == nil && request.Solution == "" && !isCurrentFolder(filepath.Dir(request.Path)) {
			a.sayOnce("using " + request.Shown)
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// admitSettings is admit for the settings of loose files, which templates come from. It returns the nearest manifest's path.
func (a *app) admitSettings(c *cli.Context) (string, error) {
	path, err := a.manifestPath(c)
	if err != nil {
		return "", err
	}
	settings, err := project.OpenSettings(path)
	if err != nil {
		return "", err
	}
	return path, a.admit(c, settings)
}

// whileTrusted guards a handler that reads the settings afresh for each request.
func (a *app) whileTrusted(c *cli.Context, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, err := a.admitSettings(c); err != nil {
			a.printError(err)
			http.Error(w, "the settings cannot be used; the terminal says why", http.StatusConflict)
			return
		}
		handler.ServeHTTP(w, r)
	})
}

func (a *app) sayOnce(remark string) {
	if _, said := a.said.LoadOrStore(remark, true); !said {
		fmt.Fprintln(a.stderr, "gavel:", text.Inert(remark))
	}
}

func isCurrentFolder(dir string) bool {
	current, currentErr := os.Stat(".")
	other, otherErr := os.Stat(dir)
	return currentErr == nil && otherErr == nil && os.SameFile(current, other)
}
