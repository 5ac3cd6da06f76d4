package cli

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/project"
)

func projectFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "manifest", Usage: "use `FILE`, not the judge.yaml in or above this folder"},
		&cli.BoolFlag{Name: "builtin", Usage: "use the built-in problems, even if there is a manifest", DisableDefaultText: true},
	}
}

// A target is the project that a command works on.
type target struct {
	*project.Project
	isBuiltin bool
	settings  string   // the manifest without problems that the built-in ones are under, or ""
	guessed   []string // the files that only a name ties to a built-in problem
}

func (p target) problemNames() []string { return project.Names(p.Problems) }

// manifestPath is "" if there is no manifest to use.
func manifestPath(c *cli.Context) (string, error) {
	switch path := c.String("manifest"); {
	case c.IsSet("manifest") && c.Bool("builtin"):
		return "", errors.New("--manifest and --builtin name different problems; choose one")
	case c.IsSet("manifest") && path == "":
		return "", errors.New("--manifest is empty; name a file")
	case path == "" && !c.Bool("builtin"):
		return project.Find()
	default:
		return project.ManifestIn(path), nil
	}
}

// openProject opens the project that the flags or the current folder give, if the user consents to what it grants.
func (a *app) openProject(c *cli.Context) (target, error) {
	p, err := a.openUnchecked(c)
	if err == nil {
		err = a.admit(c, p.Project)
	}
	return p, err
}

// openUnchecked is openProject for a caller that runs nothing, or that checks the result itself.
func (a *app) openUnchecked(c *cli.Context) (target, error) {
	path, err := manifestPath(c)
	if err != nil {
		return target{}, err
	}
	return a.openManifest(path)
}

// openManifest gives the built-in problems, under the user's settings, if the path is "" or has only settings.
func (a *app) openManifest(path string) (target, error) {
	if path != "" {
		s, err := project.Open(path)
		if err == nil || !project.HasOnlySettings(path) {
			return target{Project: s}, err
		}
	} else if !inProject() {
		path, _ = project.Find()
	}
	s, err := project.OpenBuiltin(a.builtin, path)
	// In a project, such cases are the project's own.
	if err == nil && !inProject() {
		s.AddSaved(archive.Dir(s.Dir))
	}
	return target{Project: s, isBuiltin: true, settings: path}, err
}

// inProject reports whether the nearest manifest lists problems.
func inProject() bool {
	around, _ := project.Find()
	return around != "" && !project.HasOnlySettings(around)
}

func (a *app) openBuiltin() (target, error) {
	s, err := project.OpenFS(a.builtin)
	return target{Project: s, isBuiltin: true}, err
}

func (a *app) isBuiltinProblem(name string) bool {
	builtin, err := a.openBuiltin()
	return err == nil && slices.Contains(project.Names(builtin.Problems), name)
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
