package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/suite"
)

func projectFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "manifest", Usage: "use `FILE`, not the judge.yaml in or above this folder"},
		&cli.BoolFlag{Name: "builtin", Usage: "use the built-in problems, even if there is a manifest", DisableDefaultText: true},
	}
}

// A project is the suite that a command works on.
type project struct {
	*suite.Suite
	path      string // of its manifest, if that is on disk
	isBuiltin bool
	guessed   []string // the files that only a name ties to a built-in problem
}

// manifestPath is "" if there is no manifest to use.
func manifestPath(c *cli.Context) (string, error) {
	switch path := c.String("manifest"); {
	case c.IsSet("manifest") && c.Bool("builtin"):
		return "", errors.New("--manifest and --builtin name different problems; choose one")
	case c.IsSet("manifest") && path == "":
		return "", errors.New("--manifest is empty; name a file")
	case path == "" && !c.Bool("builtin"):
		return suite.Find()
	default:
		return suite.ManifestIn(path), nil
	}
}

func (a *app) openProject(c *cli.Context) (project, error) {
	path, err := manifestPath(c)
	if err != nil {
		return project{}, err
	}
	if path != "" {
		s, err := suite.Open(path)
		return project{Suite: s, path: path}, err
	}
	p, err := a.openBuiltin()
	// In a project, such cases are the project's own.
	if around, _ := suite.Find(); err == nil && around == "" {
		p.AddSaved(archive.Dir(p.Dir))
	}
	return p, err
}

func (a *app) openBuiltin() (project, error) {
	s, err := suite.OpenFS(a.builtin)
	return project{Suite: s, isBuiltin: true}, err
}

func (a *app) isBuiltinProblem(name string) bool {
	builtin, err := a.openBuiltin()
	return err == nil && slices.Contains(suite.Names(builtin.Problems), name)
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
