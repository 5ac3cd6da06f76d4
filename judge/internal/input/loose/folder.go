package loose

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/language"
	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
)

// mostInFolder bounds the entries that are searched, since a folder may be named by mistake.
const mostInFolder = 100_000

// sourcesIn lists the sources in a folder, at any depth.
func (f *finder) sourcesIn(folder string) (files []string, err error) {
	seen := 0
	root := strings.TrimSuffix(folder, "/") + "/" // so that a link to a folder is followed
	err = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", name, disk.Reason(err))
		case seen > mostInFolder:
			return fmt.Errorf("%s holds more than %d files; name a folder inside it", folder, mostInFolder)
		case name == root:
		case !entry.IsDir():
			if f.Languages.OfFile(name) != nil && !disk.IsJunkFile(entry.Name()) {
				files = append(files, name)
			}
		case disk.IsJunkFile(entry.Name()) || slices.Contains(disk.BuildFolders, entry.Name()) || f.isClone(name):
			return fs.SkipDir
		case hasProblems(name):
			f.leaveOut(name, "a project of its own, with a "+manifest.FileName)
			return fs.SkipDir
		}
		return nil
	})
	return files, err
}

func (f *finder) isClone(folder string) bool {
	absolute, _ := filepath.Abs(folder)
	return f.LibraryChecker != "" && disk.RealPath(absolute) == disk.RealPath(f.LibraryChecker)
}

func hasProblems(folder string) bool {
	path := filepath.Join(folder, manifest.FileName)
	_, err := os.Lstat(path)
	return err == nil && !project.HasOnlySettings(path)
}

// solutionsIn finds the sources in a folder that have cases, and leaves the others out.
func (f *finder) solutionsIn(folder string, only *model.Language) ([]looseFile, error) {
	files, err := f.sourcesIn(folder)
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		isOther := only != nil && f.Languages.OfFile(file) != only && !language.SameSyntax(f.Languages.OfFile(file), only)
		if isOther {
			f.leaveOut(file, "not in "+only.Name)
		}
		return isOther
	})
	f.willJudge(files)
	var all, solutions []looseFile
	included := map[string]bool{}
	sources, nonHelpers := map[string]int{}, map[string]int{} // by folder
	for _, file := range files {
		loose, err := f.read(file, only)
		if err != nil {
			return nil, err
		}
		all = append(all, loose)
		sources[path.Dir(loose.File)]++
		if !loose.seemsHelper() {
			nonHelpers[path.Dir(loose.File)]++
		}
		for _, part := range loose.parts {
			if part != loose.File && !isHelper(file) {
				included[part] = true
			}
		}
	}
	for _, loose := range all {
		switch {
		case loose.Fault == nil && !loose.HasCases() && len(loose.Written) == 0:
			f.leaveOut(loose.Given, "no cases")
		case loose.Marks != nil && loose.Marks.isIgnored:
			f.leaveOut(loose.Given, "marked IGNORE")
		case loose.seemsHelper() && nonHelpers[path.Dir(loose.File)] > 0:
			f.leaveOut(loose.Given, "not a solution, by the name")
		case loose.seemsHelper() && sources[path.Dir(loose.File)] > 1:
			return nil, fmt.Errorf("%s and the sources beside it all have helpers' names, so their cases have no solution; "+
				"name the file to judge, or rename it", loose.Given)
		case f.isOwned(loose.Found):
			f.leaveOut(loose.Given, "taken for a solution of a problem in "+manifest.FileName+"; judge it by its name")
		case !loose.hasOwnCases() && included[loose.File]:
			f.leaveOut(loose.Given, "part of another source")
		case loose.Fault == nil && !loose.HasCases() && loose.owner == "":
			f.leaveOut(loose.Given, "no answer that can be trusted")
		default:
			solutions = append(solutions, loose)
		}
	}
	if len(solutions) == 0 {
		first := fmt.Sprintf("%s holds no solution with cases, such as a.cpp beside a1.in and a1.out, so nothing was judged", folder)
		return nil, errors.New(strings.Join(append([]string{first}, f.LeftOut.Notes()...), "\n  "))
	}
	return solutions, nil
}

// seemsHelper reports whether a source has a helper's name, and no cases that are named after it.
func (l looseFile) seemsHelper() bool { return isHelper(l.File) && !l.hasOwnCases() }

func (l looseFile) hasOwnCases() bool {
	return l.Suite != nil || l.Marks != nil || l.owner == stemOf(l.File)
}

func (f *finder) leaveOut(name, reason string) { f.LeftOut[reason] = append(f.LeftOut[reason], name) }

var helperWords = strings.Fields(`gen generator generate genrand rand random brute bruteforce bf naive slow stress
	check checker chk val validator validate inter interactor grader template templates tmpl`)

// isHelper reports whether a source's name, such as gen.py or a_brute.cpp, says that it is not the solution to judge.
func isHelper(file string) bool {
	words := strings.FieldsFunc(stemOf(file), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(helperWords, word) })
}
