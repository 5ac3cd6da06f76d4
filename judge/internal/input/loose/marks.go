package loose

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/input/manifest"
	"github.com/gavel/gavel/judge/internal/input/project"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// Marks are what a library's verification file says about itself, for verification-helper or competitive-verifier.
type Marks struct {
	url                           string // "" for a file that stands alone
	tolerance, seconds, megabytes float64
	isIgnored                     bool
}

// readMarks gives nil for a source that is no verification file.
func readMarks(file, source string, l *model.Language) (*Marks, error) {
	const mark = `^[ \t]*(?:#[ \t]*define[ \t]+|(?://|#|--)+[ \t]*(?:competitive-verifier|verification-helper|verify-helper):[ \t]*)` +
		`([A-Z_]+)\b(?:[ \t]|\\\r?\n)*"?([^"\s]*)`
	var m Marks
	var fault error
	isStandalone := false
	compiler := "IGNORE_IF_GCC"
	if len(l.Compile) > 0 && strings.Contains(l.Compile[0], "clang") {
		compiler = "IGNORE_IF_CLANG"
	}
	numbers := map[string]*float64{"ERROR": &m.tolerance, "TLE": &m.seconds, "MLE": &m.megabytes}
	for _, at := range text.LinePattern(mark).FindAllStringSubmatchIndex(source, -1) {
		before, name, value := source[:at[0]], source[at[2]:at[3]], source[at[4]:at[5]]
		switch {
		case name == "PROBLEM" && strings.Contains(value, "://"):
			m.url = cmp.Or(m.url, value)
		case name == "STANDALONE":
			isStandalone = !strings.Contains(source[at[0]:at[2]], "define")
		case name == "IGNORE" || name == compiler:
			// A condition cannot be told without the compiler, and a file that is judged needlessly hides nothing.
			isConditional := strings.Count(before, "#if") > strings.Count(before, "#endif")
			m.isIgnored = m.isIgnored || !isConditional
		case numbers[name] != nil:
			number, err := strconv.ParseFloat(value, 64)
			isSane := number > 0 && number < math.MaxInt32
			if err != nil || !isSane {
				fault = model.Faultf(file, strings.Count(before, "\n")+1, "the mark %s is %q; write a number above 0", name, value)
			}
			*numbers[name] = number
		}
	}
	if isStandalone {
		m.url = ""
	} else if m.url == "" {
		return nil, nil
	}
	return &m, fault
}

// addMarked adds the problem that a verification file names.
func (f *finder) addMarked(file string, m Marks) (p *manifest.Problem, err error) {
	_, name, _ := strings.Cut(m.url, "://")
	library := text.Pattern(`\A(?:old\.yosupo|judge\.yosupo)\.jp/problem/(\w+)/?\z`).FindStringSubmatch(name)
	if library != nil {
		name = library[1]
	}
	if name == "" || slices.Contains(project.Names(f.Problems), name) {
		name = file
	}
	name = text.Valid(name)
	switch downloaded := f.downloadedFor(file, m.url); {
	case m.url == "":
		p = f.AddStandalone(name)
	case library != nil:
		if p, err = f.AddFromLibraryChecker(name, library[1]); err != nil {
			return nil, err
		}
	case downloaded != "":
		p = f.AddVerified(name, []string{downloaded})
		p.Checker.Tolerance = m.tolerance
	default:
		p = f.AddWithoutCases(name, "its cases have not been downloaded; fetch them with competitive-verifier or verification-helper")
	}
	p.Limits.Time = cmp.Or(time.Duration(m.seconds*float64(time.Second)), p.Limits.Time)
	p.Limits.Memory = cmp.Or(int64(m.megabytes*model.MB), p.Limits.Memory)
	if err := model.Complete(&p.Problem); err != nil {
		return nil, model.Faultf(file, 0, "its marks cannot be used: %v", err)
	}
	return p, nil
}

// downloadedFor finds the folder in which one of those tools keeps the cases of a problem, above a file. It is "" if there is none.
func (f *finder) downloadedFor(file, url string) string {
	key := fmt.Sprintf("%x", md5.Sum([]byte(url)))
	for dir := path.Dir(file); ; dir = path.Join(dir, "..") {
		for _, cache := range []string{".competitive-verifier/cache/problems", ".verify-helper/cache"} {
			folder := path.Join(dir, cache, key, "test")
			if entries, _ := fs.ReadDir(f.FS, folder); len(entries) > 0 {
				return folder
			}
		}
		// Those tools work at the root of a repository.
		_, notRoot := fs.Stat(f.FS, path.Join(dir, ".git"))
		if notRoot == nil || filepath.Join(f.Dir, dir) == "/" {
			return ""
		}
	}
}
