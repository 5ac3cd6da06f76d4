// Package trust keeps the user's consent to what found files grant. A file that the user did not name may have its own
// folder read. For anything more it needs consent, which is tied to the file's path and to those needs, not to its text.
package trust

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/model"

	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Request is a file, with what it needs.
type Request struct {
	*manifest.File
	Needs []manifest.Need
}

// Requests lists each file of some projects once, but for the one at the path named, which may be "".
func Requests(named string, projects ...*project.Project) []Request {
	var requests []Request
	for _, p := range projects {
		for _, file := range p.Files {
			if file.Solution == "" && file.Shown == named {
				continue
			}
			at := slices.IndexFunc(requests, func(r Request) bool { return r.Path == file.Path })
			if at < 0 {
				requests = append(requests, Request{file, file.Needs(p.Dir)})
			} else {
				requests[at].Needs = append(requests[at].Needs, uncovered(file.Needs(p.Dir), requests[at].Needs)...)
			}
		}
	}
	return requests
}

// Is reports whether the request is that of the file at path.
func (r Request) Is(path string) bool {
	own, ownErr := os.Lstat(r.Path)
	other, otherErr := os.Lstat(path)
	return ownErr == nil && otherErr == nil && os.SameFile(own, other)
}

// Check fails, and says what for, unless the user has consented to all that the file needs. isNearest says that no
// other manifest is laid over the file, so that naming it would change nothing else.
func (r Request) Check(isNearest bool) error {
	if len(r.Needs) == 0 {
		return nil
	}
	lacking := uncovered(r.Needs, load(r.Path))
	if len(lacking) == 0 {
		return nil
	}
	const mostShown = 20
	lines := []string{text.Inert(r.Shown) + " was found, not named, and needs your consent to:"}
	for _, need := range lacking[:min(len(lacking), mostShown)] {
		lines = append(lines, "  "+Describe(need))
	}
	if len(lacking) > mostShown {
		lines = append(lines, fmt.Sprintf("  and %d more", len(lacking)-mostShown))
	}
	cure := fmt.Sprintf("run `gavel trust %s` once", text.ShellWord(cmp.Or(r.Solution, r.Shown)))
	if isNearest {
		cure += ", or pass --manifest " + text.ShellWord(r.Shown)
	}
	return fmt.Errorf("%s\nIf you agree, %s", strings.Join(lines, "\n"), cure)
}

func uncovered(needs, given []manifest.Need) []manifest.Need {
	return slices.DeleteFunc(slices.Clone(needs), func(need manifest.Need) bool {
		return slices.ContainsFunc(given, func(n manifest.Need) bool { return n.Covers(need) })
	})
}

// Describe words a need for a terminal, on one line.
func Describe(need manifest.Need) string {
	format := map[manifest.Access]string{
		manifest.Read: "read %s", manifest.Write: "write to %s",
		manifest.Variable: "pass on your variable %s", manifest.Run: "run %s outside the sandbox",
	}[need.Access]
	described := fmt.Sprintf(format, text.Inert(need.Target))
	if need.Line > 0 {
		described += fmt.Sprintf(" (line %d)", need.Line)
	}
	return described
}

// ToGrant finds the files that the argument of `gavel trust` stands for. Without one, those are the manifests in force.
func ToGrant(file string) ([]Request, error) {
	if file == "" {
		nearest, err := project.Find()
		if err != nil {
			return nil, err
		}
		if nearest == "" {
			return nil, errors.New("there is no judge.yaml here or above; name the file to trust")
		}
		projects, err := project.OpenEveryWay(nearest)
		return Requests("", projects...), err
	}
	if strings.HasSuffix(strings.ToLower(file), model.SidecarSuffix) {
		return nil, fmt.Errorf("%s is read for a solution; name that solution", file)
	}
	file = project.ManifestIn(file)
	if !isYAML(file) {
		return requestsBeside(file)
	}
	if err := project.RefusePlanted(file); err != nil {
		return nil, err
	}
	projects, err := project.OpenEveryWay(file)
	return slices.DeleteFunc(Requests("", projects...), func(r Request) bool { return !r.Is(file) }), err
}

func isYAML(file string) bool { return slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(file)) }

// ToRevoke reads no manifest, since consent must be revocable when that is broken or gone.
func ToRevoke(file string) ([]Request, error) {
	paths := []string{project.ManifestIn(file)}
	if file == "" {
		nearest, _ := project.Find()
		paths = project.SettingsPaths(cmp.Or(nearest, manifest.FileName))
	} else if !isYAML(paths[0]) {
		return requestsBeside(file)
	}
	var requests []Request
	for _, path := range paths {
		if path != project.PersonalSettings() {
			absolute, _ := filepath.Abs(path)
			requests = append(requests, Request{File: manifest.FileAt(absolute, path)})
		}
	}
	return requests, nil
}

func requestsBeside(solution string) ([]Request, error) {
	nearest, err := project.Find()
	if err != nil {
		return nil, err
	}
	made, err := loose.Open(nearest, []string{solution}, "")
	if err != nil {
		return nil, err
	}
	requests := slices.DeleteFunc(Requests("", made.Project), func(r Request) bool { return r.Solution == "" })
	if len(requests) == 0 {
		return nil, fmt.Errorf("%s has no terms beside it; for judge.yaml, run `gavel trust` alone", solution)
	}
	return requests, nil
}
