package loose

import (
	"cmp"
	"crypto/md5"
	"fmt"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/input/manifest"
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
		`([A-Z_]+)(?:\r?$|(?:[ \t]|\\\r?\n)+"?([^"\s]*))`
	var m Marks
	var fault error
	isStandalone := false
	compiler := "IGNORE_IF_GCC"
	if len(l.Compile) > 0 && strings.Contains(l.Compile[0], "clang") {
		compiler = "IGNORE_IF_CLANG"
	}
	numbers := map[string]*float64{"ERROR": &m.tolerance, "TLE": &m.seconds, "MLE": &m.megabytes}
	source = withoutBlockComments(source)
	conditionalURL := ""
	for _, at := range text.LinePattern(mark).FindAllStringSubmatchIndex(source, -1) {
		before, name, value := source[:at[0]], source[at[2]:at[3]], source[max(0, at[4]):max(0, at[5])]
		isMacro := strings.Contains(source[at[0]:at[2]], "define")
		// A condition cannot be told without the compiler. Passing over such a mark makes no check more lenient.
		isConditional := len(text.FindAll(`^[ \t]*#[ \t]*if`, before)) > len(text.FindAll(`^[ \t]*#[ \t]*endif`, before))
		isURL := name == "PROBLEM" && strings.Contains(value, "://")
		switch {
		case isURL && isConditional:
			conditionalURL = cmp.Or(conditionalURL, value)
		case isConditional:
		case isURL:
			m.url = cmp.Or(m.url, value)
		case name == "STANDALONE":
			isStandalone = !isMacro
		case name == "IGNORE" || name == compiler:
			m.isIgnored = true
		case numbers[name] != nil:
			number, err := strconv.ParseFloat(strings.TrimRight(value, "LlFf"), 64)
			isSane := err == nil && number > 0 && number < math.MaxInt32
			// A program may have a macro ERROR of its own, such as -1.
			isTolerance := isSane && number < 1
			switch {
			case isMacro && name == "ERROR" && !isTolerance:
			case isSane:
				*numbers[name] = number
			default:
				fault = model.Faultf(file, strings.Count(before, "\n")+1, "the mark %s is %q; write a number above 0", name, value)
			}
		}
	}
	m.url = cmp.Or(m.url, conditionalURL)
	if isStandalone {
		m.url = ""
	} else if m.url == "" {
		return nil, nil
	}
	return &m, fault
}

// withoutBlockComments keeps the line breaks, and what only looks like such a comment in a string or after //.
func withoutBlockComments(source string) string {
	return text.Pattern(`//.*|"(?:\\.|[^"\\\n])*"|/\*(?s:.*?)\*/`).ReplaceAllStringFunc(source, func(found string) string {
		if strings.HasPrefix(found, "/*") {
			return strings.Repeat("\n", strings.Count(found, "\n"))
		}
		return found
	})
}

// terms words the marks that set a file apart from others for the same problem.
func (m Marks) terms() (words string) {
	for i, number := range []float64{m.tolerance, m.seconds, m.megabytes} {
		if number != 0 {
			words += fmt.Sprintf(" %s=%g", []string{"ERROR", "TLE", "MLE"}[i], number)
		}
	}
	return words
}

// addMarked adds the problem that a verification file names.
func (f *finder) addMarked(file string, m Marks) (p *manifest.Problem, err error) {
	_, name, _ := strings.Cut(m.url, "://")
	library := text.Pattern(`\A(?:old\.yosupo|judge\.yosupo)\.jp/problem/(\w+)/?\z`).FindStringSubmatch(name)
	if library != nil {
		name = library[1]
	}
	name += m.terms()
	if m.url == "" || f.titles[name] {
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
