package project

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A looseFile is a solution that no manifest knows, with what was found for it.
type looseFile struct {
	Found
	source model.Source
	given  string // its path from the current folder
}

// Loose makes a project of files that no manifest knows, or of the solutions in folders. Each has the cases that lie near
// it, and files with the same cases share a problem. They get the settings of the manifest at manifestPath, unless that is "".
func Loose(manifestPath string, names []string, language string) (*Project, error) {
	proj, err := OpenSettings(manifestPath)
	if err != nil {
		return nil, err
	}
	proj.Path = "" // so that a saved case goes beside the file, and not into the manifest
	proj.Found = []Found{}
	proj.inFolder = map[string][]string{}
	proj.leftOut = leftOut{}
	var given *model.Language
	if language != "" {
		if given, err = proj.Languages.Named(language); err != nil {
			return nil, err
		}
	}
	f := &finder{Project: proj, names: map[string][]string{}, mentions: map[string][]string{}}
	byCases := map[string]*manifest.Problem{}
	for _, name := range names {
		files := make([]looseFile, 1)
		if info, statErr := os.Stat(name); statErr == nil && info.IsDir() {
			files, err = f.solutionsIn(name, given)
		} else {
			files[0], err = f.read(name, given)
		}
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if err := proj.addLoose(file, byCases); err != nil {
				return nil, err
			}
		}
	}
	return proj, nil
}

func (f *finder) read(file string, language *model.Language) (looseFile, error) {
	name, err := f.pathOf(file)
	if err != nil {
		return looseFile{}, fmt.Errorf("cannot read %s: %w", file, archive.Reason(err))
	}
	source := model.Source{Name: text.Valid(name), FS: f.FS, Path: name, Language: language}
	if err := f.Languages.Complete(&source, model.Kind{}, nil, nil); err != nil {
		return looseFile{}, fmt.Errorf("%s %w", file, err)
	}
	return looseFile{f.find(source), source, file}, nil
}

func (proj *Project) addLoose(file looseFile, byCases map[string]*manifest.Problem) error {
	proj.Found = append(proj.Found, file.Found)
	suiteFile := ""
	if file.Suite != nil {
		suiteFile = file.Suite.Files[0]
	}
	key := strings.Join(append(file.Paths(), proj.SidecarOf(file.Found), suiteFile), "\x00")
	p := byCases[key]
	if p == nil {
		title := titleOf(file.File)
		// In a contest's folder, each problem's solution may be called main.
		if slices.Contains(Names(proj.Problems), title) || len(proj.inFolder) > 0 && strings.EqualFold(title, "main") {
			title = file.File
		}
		p = proj.AddProblem(text.Valid(title), file.Inputs, path.Dir(file.File))
		p.AddUnanswered(file.unanswered)
		if file.Suite != nil {
			p.AddSuite(file.Suite)
		}
		if err := proj.applySidecar(p, file.Found); err != nil {
			return err
		}
		byCases[key] = p
	}
	for _, files := range file.files {
		if p.Files == (model.Files{}) && !slices.Contains(p.PossibleFiles, files) {
			p.PossibleFiles = append(p.PossibleFiles, files)
		}
	}
	p.Solutions = append(p.Solutions, model.ExpectedToPass(file.source))
	return nil
}

// Disowns reports whether a file that was found with cases is better judged on those than on one of the project's problems.
func (proj *Project) Disowns(found Found) bool {
	file := filepath.Join(proj.Dir, found.File)
	// Any file may be meant for a project's only problem, so there its cases must be named for it.
	isNamed := found.owner != "" || found.Suite != nil
	inDoubt := !found.HasCases() || len(proj.Problems) == 1 && !isNamed || proj.Guess(file) != nil
	if inDoubt && proj.SidecarOf(found) == "" {
		return false
	}
	if info, err := os.Stat(file); err != nil || len(proj.index().byFile()[identify(found.File, info)]) > 0 {
		return false
	}
	// A problem's cases must keep its checker and its limits.
	for _, p := range proj.Problems {
		files, err := p.CaseFiles()
		if err != nil || slices.ContainsFunc(found.Inputs, func(input string) bool {
			return slices.Contains(files, archive.Dir(proj.Dir).Path(input))
		}) {
			return false
		}
	}
	return true
}
