package suite

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/archive"
	"github.com/gavel/gavel/judge/internal/harness"
	"github.com/gavel/gavel/judge/internal/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// assignFile adds a file that the user named to the problems that it solves.
// One that the manifest lists keeps its language and its expectation.
func (s *Suite) assignFile(file string, problems []*manifest.Problem, named bool, language *model.Language, into map[*manifest.Problem][]model.Solution) error {
	add := func(p *manifest.Problem, solution model.Solution) error {
		if language != nil {
			solution.Language = language
		}
		if err := p.Complete(&solution); err != nil {
			return fmt.Errorf("%s %w", file, err)
		}
		solution.Optional = false
		if !slices.ContainsFunc(into[p], func(other model.Solution) bool { return other.Name == solution.Name }) {
			into[p] = append(into[p], solution)
		}
		return nil
	}

	info, statErr := os.Stat(file)
	path := file
	if statErr == nil {
		var err error
		if path, err = s.pathOf(file); err != nil {
			return err
		}
	}
	_, onDisk := s.FS.(archive.Dir)
	isListed := false
	for _, p := range problems {
		for _, listed := range p.Solutions {
			same := listed.Path == path && onDisk == (statErr == nil)
			if onDisk && statErr == nil && !same && filepath.Base(listed.Path) == filepath.Base(path) {
				other, err := os.Stat(archive.Dir(s.Dir).Path(listed.Path))
				same = err == nil && os.SameFile(info, other)
			}
			if !same {
				continue
			}
			isListed = true
			if err := add(p, listed); err != nil {
				return err
			}
		}
	}
	if isListed {
		return nil
	}
	if statErr != nil {
		return fmt.Errorf("cannot read %s: %w", file, archive.Reason(statErr))
	}
	if len(problems) > 1 || !named && !onDisk {
		var err error
		if problems, err = guessProblem(file, filepath.Join(s.Dir, path), problems); err != nil {
			return err
		}
	}
	return add(problems[0], model.Solution{Name: text.Valid(path), FS: archive.Dir(s.Dir), Path: path, Expect: []model.Verdict{model.AC}})
}

// pathOf leads from the suite's folder to a file that is named from the current one.
func (s *Suite) pathOf(file string) (string, error) {
	parent, name := filepath.Split(file)
	dir, err := realDir(parent)
	if err != nil {
		return "", err
	}
	return filepath.Rel(s.Dir, filepath.Join(dir, name))
}

// Declares reports whether a file has the class or the method of one of the suite's problems.
func (s *Suite) Declares(file string) bool {
	absolute, _ := filepath.Abs(file)
	return slices.ContainsFunc(s.Problems, declaredIn(absolute))
}

// Guess is the problem that a file's class, name or folder tells, or nil.
func (s *Suite) Guess(file string) *manifest.Problem {
	absolute, _ := filepath.Abs(file)
	if guessed, err := guessProblem(file, absolute, s.Problems); err == nil {
		return guessed[0]
	}
	return nil
}

// declaredIn tells the problems whose class or method a file has.
func declaredIn(absolute string) func(*manifest.Problem) bool {
	var source []byte
	if f, err := archive.Dir("/").Open(absolute); err == nil {
		source, _ = io.ReadAll(io.LimitReader(f, 4*model.MB))
		source, _ = text.Decode(source)
		f.Close()
	}
	declared := map[string]bool{}
	for _, m := range regexp.MustCompile(`\b(class|struct|func)\s+(\w+)`).FindAllSubmatch(source, -1) {
		declared[strings.Replace(string(m[1]), "struct", "class", 1)+" "+string(m[2])] = true
	}
	return func(p *manifest.Problem) bool {
		return p.Signature != nil && (declared["class "+p.Signature.Class] || declared["func "+harness.MethodName(model.Go, p.Signature)])
	}
}

// guessProblem goes by the file's class, then its name, then its folders.
func guessProblem(file, absolute string, problems []*manifest.Problem) ([]*manifest.Problem, error) {
	clues := []func(*manifest.Problem) bool{declaredIn(absolute)}
	for place := strings.TrimSuffix(absolute, filepath.Ext(absolute)); place != filepath.Dir(place); place = filepath.Dir(place) {
		name := filepath.Base(place)
		clues = append(clues, func(p *manifest.Problem) bool { return strings.EqualFold(p.Name, name) })
	}
	for _, fits := range clues {
		if fitting := slices.DeleteFunc(slices.Clone(problems), func(p *manifest.Problem) bool { return !fits(p) }); len(fitting) == 1 {
			return fitting, nil
		} else if len(fitting) > 1 {
			problems = fitting
		}
	}
	return nil, fmt.Errorf("cannot tell which problem %s solves; name the problem before it, and %s",
		file, text.Suggest("", Names(problems)))
}
