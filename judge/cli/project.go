package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/input/loose"
)

func projectFlags() []cli.Flag {
	return []cli.Flag{
		option("manifest", "use `FILE`, not the judge.yaml in or above this folder"),
		toggle("builtin", "use the built-in problems, even if there is a manifest"),
	}
}

// searchOf says where the flags have a command look for its project.
func (a *app) searchOf(c *cli.Context) (loose.Search, error) {
	search := loose.Search{Builtin: a.builtin, Manifest: c.String("manifest"), OnlyBuiltin: c.Bool("builtin")}
	switch {
	case c.IsSet("manifest") && search.OnlyBuiltin:
		return search, errors.New("--manifest and --builtin name different problems; choose one")
	case c.IsSet("manifest") && search.Manifest == "":
		return search, errors.New("--manifest is empty; name a file")
	}
	return search, nil
}

// manifestPath is "" if there is no manifest to use.
func (a *app) manifestPath(c *cli.Context) (string, error) {
	search, err := a.searchOf(c)
	if err != nil {
		return "", err
	}
	return search.ManifestPath()
}

// openProject opens the project that the flags or the current folder give, if the user consents to what it grants.
func (a *app) openProject(c *cli.Context) (loose.Target, error) {
	return a.openFor(c, loose.Request{})
}

// openFor is openProject for a command that takes files, which may belong to no project.
func (a *app) openFor(c *cli.Context, request loose.Request) (loose.Target, error) {
	search, err := a.searchOf(c)
	if err != nil {
		return loose.Target{}, err
	}
	p, err := search.OpenFor(request)
	if err != nil {
		return p, err
	}
	return p, a.admit(c, p.Project)
}

func requestOf(c *cli.Context, use loose.Use, names []string) loose.Request {
	return loose.Request{Names: names, Language: c.String("lang"), Use: use, Override: overrideOf(c), Command: c.Command.Name}
}

func (a *app) openBuiltin() (loose.Target, error) {
	return loose.Search{Builtin: a.builtin}.OpenBuiltin()
}

// sameProject gives the flags with which another command finds this project.
func sameProject(c *cli.Context) []string {
	if c.IsSet("manifest") {
		return flagWith("manifest", c.String("manifest"))
	}
	if c.Bool("builtin") {
		return []string{"--builtin"}
	}
	return nil
}
