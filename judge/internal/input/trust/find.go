package trust

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/input/loose"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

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
