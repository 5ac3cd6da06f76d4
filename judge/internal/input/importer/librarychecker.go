package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/build"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
	"github.com/gavel/gavel/judge/internal/input/librarychecker"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
)

// A libraryImport copies the files of a problem of Library Checker's into a draft.
type libraryImport struct {
	draft.Problem
	read *librarychecker.Problem
	err  error
}

func readLibraryChecker(p place) ([]draft.Problem, error) {
	folder, err := fs.Sub(p.fsys, p.name)
	if err != nil {
		return nil, err
	}
	var common fs.FS = fstest.MapFS{}
	if root, err := os.OpenRoot(path.Join(p.parent, p.name, "../..", librarychecker.Common)); err == nil {
		defer root.Close()
		common = root.FS()
	}
	read, err := librarychecker.Read(folder, common, p.name)
	if err != nil {
		return nil, err
	}
	if _, err := fs.Stat(common, "testlib.h"); err != nil {
		return nil, fmt.Errorf("%s needs the headers in common/, two folders above it; import it from a whole clone", p.name)
	}
	im := &libraryImport{read: read, Problem: draft.Problem{Name: path.Base(p.name), Format: "Library Checker problem"}}
	limits := read.Limits(model.DefaultLimits)
	im.Limits = draft.Limits{Time: limits.Time, Memory: limits.Memory, Output: limits.Output, Checker: limits.Jury}
	im.Checker.Program = draft.Program{Convention: "testlib", Path: im.copyProgram("checkers", read.Checker)}
	if len(read.Tests) > 0 {
		im.addTests()
		im.addSolutions()
	} else {
		im.addMadeCases()
	}
	if im.err != nil {
		return nil, fmt.Errorf("%s: %w", p.name, im.err)
	}
	return withSource([]draft.Problem{im.Problem}, p), nil
}

// copyFile reads the file at once, since the folder of common headers is not kept open.
func (im *libraryImport) copyFile(top, to, from string) string {
	to = path.Join(top, im.Name, to)
	content, err := fs.ReadFile(im.read.FS, from)
	if err != nil {
		im.err = cmp.Or(im.err, fmt.Errorf("cannot read %s: %w", from, disk.Reason(err)))
	}
	if !slices.ContainsFunc(im.Files, func(f draft.File) bool { return f.Path == to }) {
		im.Files = append(im.Files, draft.File{Path: to, Data: content})
	}
	return to
}

// copyProgram copies a source with all that it includes. The common headers go beside each of those files.
func (im *libraryImport) copyProgram(top, name string) string {
	cpp, _ := manifest.Empty(nil).Languages.Named("cpp") // It is built in.
	builder := build.Builder{Project: &model.Project{}}
	files, _, _ := builder.Files(im.read.Source(name, cpp)) // Copying the source reports that it cannot be read.
	isCommon := func(file string) bool { return strings.HasPrefix(file, librarychecker.Common+"/") }
	for _, own := range slices.DeleteFunc(slices.Clone(files), isCommon) {
		im.copyFile(top, own, own)
		for _, header := range files {
			if isCommon(header) && own != "params.h" {
				im.copyFile(top, path.Join(path.Dir(own), path.Base(header)), header)
			}
		}
	}
	return im.copyFile(top, name, name)
}

func (im *libraryImport) addTests() {
	im.Validator = im.copyProgram("checkers", im.read.Verifier)
	for _, test := range im.read.Tests {
		switch {
		case test.Number == 0:
		case test.IsWritten():
			for i := range test.Number {
				name := test.Case(i) + ".in"
				im.copyFile("cases", path.Join(test.Stem(), name), path.Join("gen", name))
			}
			im.Cases = append(im.Cases, draft.Cases{Path: path.Join("cases", im.Name, test.Stem()), IsForReference: true})
		default:
			generator := im.copyProgram("checkers", path.Join("gen", test.Name))
			im.Cases = append(im.Cases, draft.Cases{Generator: generator, Seeds: test.Number})
		}
	}
}

// addMadeCases takes what Library Checker's own script has left in the folder.
func (im *libraryImport) addMadeCases() {
	inputs, _ := fs.Glob(im.read.FS, "in/*.in")
	answers, _ := fs.Glob(im.read.FS, "out/*.out")
	for _, name := range slices.Concat(inputs, answers) {
		im.copyFile("cases", path.Base(name), name)
	}
	im.Cases = []draft.Cases{{Path: path.Join("cases", im.Name)}}
}

func (im *libraryImport) addSolutions() {
	im.Reference = im.copyProgram("solutions", librarychecker.Reference)
	im.Solutions = []draft.Solution{{Path: im.Reference, Expect: []string{"AC"}}}
	for _, listed := range im.read.Solutions {
		name := path.Join("sol", listed.Name)
		if listed.Function {
			im.Notef("%s is left out: it is a function, with no main", name)
		}
		if listed.Function || name == librarychecker.Reference {
			continue
		}
		s := draft.Solution{Path: im.copyProgram("solutions", name), Expect: []string{cmp.Or(listed.Expect, "AC")}}
		for verdict, isAllowed := range map[string]bool{"WA": listed.AllowsWA, "TLE": listed.AllowsTLE, "RE": listed.AllowsRE} {
			if isAllowed && verdict != listed.Expect {
				s.Permit = append(s.Permit, verdict)
			}
		}
		// Library Checker's script has no limit on memory, and a solution that runs out of it is RE there.
		if listed.Expect == "RE" {
			s.Expect = append(s.Expect, "MLE")
		}
		slices.Sort(s.Permit)
		im.Solutions = append(im.Solutions, s)
	}
}
