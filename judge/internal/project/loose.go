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
}

// Loose makes a project of files that no manifest knows, or of the solutions in folders. Each has the cases that lie near
// it, and files with the same cases share a problem. They get the settings of the manifest at manifestPath, unless that is "".
func Loose(manifestPath string, names []string, language string) (*Project, error) {
	return LooseExcept(manifestPath, names, language, func(Found) bool { return false })
}

// LooseExcept is Loose, but leaves out of each folder the files that belong to a manifest's problems.
func LooseExcept(manifestPath string, names []string, language string, isOwned func(Found) bool) (*Project, error) {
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
	f := &finder{Project: proj, isOwned: isOwned, names: map[string][]string{}, mentions: map[string][]string{}}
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
	found := f.find(source)
	if built := f.builtFrom(source); built != nil && len(found.Paths()) == 0 {
		found = f.find(*built)
	}
	found.Given = file
	return looseFile{found, source}, nil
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
		known := len(proj.Files)
		if file.Suite != nil {
			p.AddSuite(file.Suite)
			if needs := file.Suite.Needs; needs != "" && len(proj.inFolder) > 0 {
				p.Unresolved = []string{fmt.Sprintf("%s says that it needs its %s; judge the file alone, with --%[2]s FILE", suiteFile, needs)}
			}
			proj.AddSuiteFile(archive.Dir(proj.Dir), file.Suite)
		}
		if err := proj.applySidecar(p, file.Found); err != nil {
			return err
		}
		for _, beside := range proj.Files[known:] {
			beside.Solution = file.Given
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

// Claims reports whether the manifest lists a file or a folder, or its name or its class gives a problem.
func (proj *Project) Claims(name string) bool {
	inProject, _ := proj.pathOf(name)
	return proj.lists(inProject) || proj.Guess(name) != nil
}

func (proj *Project) lists(name string) bool {
	info, err := os.Stat(filepath.Join(proj.Dir, name))
	return err == nil && len(proj.index().byFile()[identify(name, info)]) > 0
}

// Disowns reports whether a file that was found with cases is better judged on those than on one of the project's problems.
func (proj *Project) Disowns(found Found) bool {
	file := filepath.Join(proj.Dir, found.File)
	// Any file may be meant for a project's only problem, so there its cases must be named for it, or lie in its own folder.
	isOwn := found.IsNamed() || path.Dir(found.File) != "."
	inDoubt := !found.HasCases() || len(proj.Problems) == 1 && !isOwn || proj.Guess(file) != nil
	if inDoubt && proj.SidecarOf(found) == "" || proj.lists(found.File) {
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
