package loose

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Target is the project that a command works on.
type Target struct {
	*project.Project
	IsBuiltin bool
	// Found has an entry for each solution, if the problems were made up.
	Found []Found
	// Guessed lists the files that only a name ties to a built-in problem.
	Guessed []string

	settings string // the manifest without problems that the built-in ones are under, or ""
}

// A Search says where a command looks for its project.
type Search struct {
	Builtin fs.FS
	// Manifest is the one that the user named, or "" for the nearest.
	Manifest    string
	OnlyBuiltin bool
}

// ManifestPath is "" if there is no manifest to use.
func (s Search) ManifestPath() (string, error) {
	if s.Manifest == "" && !s.OnlyBuiltin {
		return project.Find()
	}
	return project.ManifestIn(s.Manifest), nil
}

// Open gives the manifest's problems; or else the built-in ones, under the user's settings.
func (s Search) Open() (Target, error) {
	path, err := s.ManifestPath()
	if err != nil {
		return Target{}, err
	}
	if path != "" {
		p, err := project.Open(path)
		if err == nil || !project.HasOnlySettings(path) {
			return Target{Project: p}, err
		}
	} else if !InProject() {
		path, _ = project.Find()
	}
	p, err := project.OpenBuiltin(s.Builtin, path)
	// In a project, such cases are the project's own.
	if err == nil && !InProject() {
		p.AddSaved(disk.Dir(p.Dir))
	}
	return Target{Project: p, IsBuiltin: true, settings: path}, err
}

// OpenBuiltin gives the built-in problems, under no settings.
func (s Search) OpenBuiltin() (Target, error) {
	p, err := project.OpenFS(s.Builtin)
	return Target{Project: p, IsBuiltin: true}, err
}

// InProject reports whether the nearest manifest lists problems.
func InProject() bool {
	around, _ := project.Find()
	return around != "" && !project.HasOnlySettings(around)
}

// Classify separates the names of problems from those of files. One that is exactly a problem's name is that problem.
func (s Search) Classify(t Target, names []string) (problems, files []string, err error) {
	if t.IsMadeUp {
		for _, found := range t.Found {
			files = append(files, found.Given)
		}
		return nil, files, nil
	}
	for _, name := range names {
		problem := t.Lookup(name)
		info, notFile := os.Stat(name)
		isFile := notFile == nil && !info.IsDir()
		switch {
		case problem != nil && problem.Name == name, problem != nil && !isFile:
			problems = append(problems, problem.Name)
		case notFile == nil, t.Lists(name):
			files = append(files, name)
		case strings.ContainsAny(name, "./"):
			return nil, nil, fmt.Errorf("cannot read %s: %w", name, disk.Reason(notFile))
		case s.hasBuiltin(name):
			return nil, nil, fmt.Errorf("this project has no problem %q; for the built-in one, add --builtin", name)
		default:
			_, err := t.Problem(name)
			return nil, nil, err
		}
	}
	return problems, files, nil
}

func (s Search) hasBuiltin(name string) bool {
	builtin, err := s.OpenBuiltin()
	return err == nil && slices.Contains(project.Names(builtin.Problems), name)
}

// PathTo leads from the current folder to the file that a report names.
func (t Target) PathTo(name string) string {
	inProject := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(t.Dir, name)
	}
	if _, err := os.Lstat(inProject(name)); err != nil {
		// Reports spell out the bytes of a name that are not UTF-8.
		name = text.Pattern(`\\x[89a-f][0-9a-f]`).ReplaceAllStringFunc(name, func(escape string) string {
			raw, _ := strconv.Unquote(`"` + escape + `"`)
			return raw
		})
	}
	current, _ := os.Getwd()
	if current, err := filepath.EvalSymlinks(current); err == nil && !t.IsBuiltin && !filepath.IsAbs(name) {
		name, _ = filepath.Rel(current, inProject(name))
	}
	return name
}
