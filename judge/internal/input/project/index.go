package project

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A problemIndex finds the problems that a file belongs to, without going through them all.
type problemIndex struct {
	problems      []*manifest.Problem
	byName        map[string][]*manifest.Problem // folded
	byDeclaration map[string][]*manifest.Problem
	sharedClasses map[string]bool             // the classes that tell a problem only together with a method
	bySolution    map[string][]listing        // by name, and by path
	byFile        func() map[fileID][]listing // reads the disk at its first call
	helpers       map[string]bool             // the names of checkers, interactors, generators and validators
}

// A listing is a solution that the manifest gives to a problem.
type listing struct {
	problem  *manifest.Problem
	solution *model.Solution
}

// A fileID is the same by whichever linked folder a file is reached.
type fileID struct {
	device, inode uint64
	base          string
}

func identify(path string, info fs.FileInfo) fileID {
	stat := info.Sys().(*syscall.Stat_t)
	return fileID{uint64(stat.Dev), stat.Ino, filepath.Base(path)}
}

func fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// index covers all the problems. None may be added after its first use.
func (proj *Project) index() *problemIndex {
	proj.indexing.Do(func() { proj.indexed = proj.newIndex(proj.Problems) })
	return proj.indexed
}

func (proj *Project) newIndex(problems []*manifest.Problem) *problemIndex {
	x := &problemIndex{
		problems: problems, byName: map[string][]*manifest.Problem{}, byDeclaration: map[string][]*manifest.Problem{},
		bySolution: map[string][]listing{}, helpers: map[string]bool{}, sharedClasses: map[string]bool{},
	}
	var listings []listing
	for _, p := range problems {
		x.byName[fold(p.Name)] = append(x.byName[fold(p.Name)], p)
		for _, declaration := range declarationsOf(p) {
			x.byDeclaration[declaration] = append(x.byDeclaration[declaration], p)
			if class, _, hasMethod := strings.Cut(declaration, "."); hasMethod {
				x.sharedClasses[class] = true
			}
		}
		for i, solution := range p.Solutions {
			listed := listing{p, &p.Solutions[i]}
			listings = append(listings, listed)
			x.bySolution[solution.Name] = append(x.bySolution[solution.Name], listed)
			if file := solution.FileName; file != "" && file != solution.Name {
				x.bySolution[file] = append(x.bySolution[file], listed)
			}
		}
		for _, helper := range append(p.JurySources(), p.Tools()...) {
			x.helpers[helper.Name] = true
		}
	}
	x.byFile = sync.OnceValue(func() map[fileID][]listing {
		byFile := map[fileID][]listing{}
		for _, listed := range listings {
			if info, err := os.Stat(disk.Dir(proj.Dir).Path(listed.solution.Path)); err == nil {
				id := identify(listed.solution.Path, info)
				byFile[id] = append(byFile[id], listed)
			}
		}
		return byFile
	})
	return x
}

// declarationsOf lists what marks a source as a solution of a class problem.
func declarationsOf(p *manifest.Problem) []string {
	return kind.SourcesOf(p.Kind).Declarations()
}

const declarationPattern = `\b(class|struct|func)\s+(\w+)`

const callPattern = `(\w+)\s*\(`

// wholeDisk takes absolute paths.
const wholeDisk = disk.Dir("/")

// declaredIn finds the problems' classes and methods that a file has.
func (x *problemIndex) declaredIn(fsys fs.FS, name string) (declared []string) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil
	}
	defer f.Close()
	source, _ := io.ReadAll(io.LimitReader(f, 4*model.MB))
	source, _ = text.Decode(source)
	add := func(declaration string) {
		if len(x.byDeclaration[declaration]) > 0 && !slices.Contains(declared, declaration) {
			declared = append(declared, declaration)
		}
	}
	searched := map[string]bool{}
	for _, m := range text.Pattern(declarationPattern).FindAllSubmatch(source, -1) {
		declaration := strings.Replace(string(m[1]), "struct", "class", 1) + " " + string(m[2])
		add(declaration)
		if x.sharedClasses[declaration] && !searched[declaration] {
			searched[declaration] = true
			for _, call := range text.Pattern(callPattern).FindAllSubmatch(source, -1) {
				add(declaration + "." + string(call[1]))
			}
		}
	}
	return declared
}

// guess goes by the file's class, then its name, then its folders. If they do
// not tell one problem, it returns some that the file could be for.
func (x *problemIndex) guess(fsys fs.FS, name string) (*manifest.Problem, []*manifest.Problem) {
	return x.guessBy(x.declaredIn(fsys, name), name)
}

func (x *problemIndex) guessBy(declared []string, name string) (*manifest.Problem, []*manifest.Problem) {
	candidates := x.problems
	if len(declared) > 0 {
		candidates = x.byDeclaration[declared[0]]
		namesAnother := func(declaration string) bool {
			problems := x.byDeclaration[declaration]
			return len(problems) > 1 || problems[0] != candidates[0]
		}
		if !slices.ContainsFunc(declared, namesAnother) {
			return candidates[0], nil
		}
		if len(candidates) == 1 {
			candidates = x.problems
		}
	}
	isDeclared := func(declaration string) bool { return slices.Contains(declared, declaration) }
	for place := strings.TrimSuffix(name, filepath.Ext(name)); place != filepath.Dir(place); place = filepath.Dir(place) {
		fitting := slices.DeleteFunc(slices.Clone(x.byName[fold(filepath.Base(place))]), func(p *manifest.Problem) bool {
			return len(declared) > 0 && !slices.ContainsFunc(declarationsOf(p), isDeclared)
		})
		if len(fitting) == 1 {
			return fitting[0], nil
		}
		if len(fitting) > 1 {
			return nil, fitting
		}
	}
	return nil, candidates
}
