package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// override applies a selection's checker, interactor and flags to what it has chosen.
func (proj *Project) override(chosen *choice, sel *Selection) error {
	if err := addFlags(chosen, sel.Flags); err != nil || sel.Override == (manifest.Override{}) {
		return err
	}
	checker := sel.Override.Checker
	_, err := os.Stat(checker)
	if errors.Is(err, fs.ErrNotExist) && checker != "" && !strings.ContainsAny(checker, "./:") &&
		!slices.Contains(manifest.CheckerModes, checker) {
		return fmt.Errorf("--checker: %q is neither a file nor a mode; %s", checker, text.Suggest(checker, manifest.CheckerModes))
	}
	locate := func(file string) (model.Source, error) {
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			return model.Source{}, fmt.Errorf("%s does not exist; name it from the current folder", file)
		}
		return proj.Program(file, nil, proj.Languages.CompleteTool)
	}
	for i, p := range chosen.problems {
		changed, err := p.Overridden(sel.Override, locate)
		if err != nil {
			return err
		}
		chosen.problems[i] = changed
		chosen.solutions[changed] = chosen.solutions[p]
		delete(chosen.solutions, p)
	}
	return nil
}

// addFlags gives the solutions their languages with more flags.
func addFlags(chosen *choice, flags []string) error {
	if len(flags) == 0 {
		return nil
	}
	flags, _ = splitIncludes(flags)
	var first *model.Language
	for _, p := range chosen.problems {
		for i := range chosen.solutions[p] {
			solution := &chosen.solutions[p][i]
			l := solution.Language
			if first == nil {
				first = l
			}
			switch {
			case l.Name != first.Name && !language.SameSyntax(l, first):
				return fmt.Errorf("--flags would go to both %s and %s; name the files of one language, or choose one with --lang", first.Name, l.Name)
			case !slices.Contains(slices.Concat(l.Compile, l.Run), "{flags}"):
				return fmt.Errorf("--flags: no command of %s takes flags; leave them out", l.Name)
			}
			solution.Language = withFlags(l, flags)
		}
	}
	return nil
}

func withFlags(l *model.Language, flags []string) *model.Language {
	changed := *l
	changed.Flags = slices.Concat(l.Flags, flags)
	return &changed
}

// splitIncludes takes each -I FOLDER out of some flags. A compiler runs on
// copies in a folder of its own, where the user's path would lead nowhere.
func splitIncludes(flags []string) (others, folders []string) {
	for i := 0; i < len(flags); i++ {
		folder, isInclude := strings.CutPrefix(flags[i], "-I")
		separate := isInclude && folder == "" && i+1 < len(flags)
		if separate {
			folder = flags[i+1]
		}
		info, err := os.Stat(folder)
		if !isInclude || err != nil || !info.IsDir() {
			others = append(others, flags[i])
			continue
		}
		absolute, _ := filepath.Abs(folder)
		folders = append(folders, absolute)
		if separate {
			i++
		}
	}
	return others, folders
}

// termsFor adds the folders that the selection's flags name to a project's terms.
func (sel *Selection) termsFor(terms *model.Project) *model.Project {
	_, folders := splitIncludes(sel.Flags)
	terms.Include = append(folders, terms.Include...)
	return terms
}
