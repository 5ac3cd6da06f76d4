package build

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A solution may include a source file. But one that takes its entry point from
// there is that other file's work, and would not compile if it were sent alone.

// An entryRule says how a source of one syntax shows that it starts the program.
type entryRule struct {
	ignored string // comments, and whatever else says nothing of that
	entry   string
}

const (
	slashComments = `//[^\n]*|/\*(?s:.*?)\*/`
	// A character such as '"' must not be taken for the start of a string.
	quotedText = `'\\?.'|"(?:\\.|[^"\\\n])*"`
	// A script may hand its arguments to main, and exit with what that returns.
	bareMainCall = `(?:await\s+)?[\w.]*\bmain\(\s*(?:(?:sys|process)\.argv(?:\[1:\]|\.slice\(2\))?)?\s*\)`
	mainCall     = `(?:raise\s+SystemExit|[\w.]*\bexit)\(\s*` + bareMainCall + `\s*\)|` + bareMainCall
	// An import may give names to what it imports.
	javaScriptImport = `(?:(?:const|let|var)\b[\w$\s{},:]+=\s*)?(?:await\s+)?` +
		`(?:require\s*\(|import\b[\w$\s{},*]*\bfrom|import\s*\(?)\s*['"][^'"\n]*['"]\s*\)?`
)

var cEntry = entryRule{slashComments + "|" + quotedText, `\bmain\s*\([^;{}]*\{`}

// A script has no main: it starts the program if it does more than import and call another's.
var entryRules = map[model.Syntax]entryRule{
	model.C:    cEntry,
	model.CPP:  cEntry,
	model.Rust: {slashComments + "|" + quotedText, `\bfn\s+main\s*\(`},
	model.Python: {
		`#[^\n]*|"""(?s:.*?)"""|'''(?s:.*?)'''|` + pythonImport + `|if\s+__name__\s*==\s*.__main__.\s*:|` + mainCall, `[^\s;]`,
	},
	model.JavaScript: {
		slashComments + `|^#![^\n]*|['"]use strict['"]|` + javaScriptImport + "|" + mainCall, `[^\s;]`,
	},
}

// borrowedEntry returns a note if a solution's main, or the class of a class problem, is in a file that it includes.
func (p *plan) borrowedEntry(solution *model.Source) []string {
	rule, known := entryRules[p.language.Syntax]
	if !known || len(p.includes) == 0 || len(solution.Grader) > 0 {
		return nil
	}
	what := "main"
	if p.sig != nil {
		what = "class " + p.sig.Class
		rule.entry = `\b(?:class|struct)\s+` + regexp.QuoteMeta(p.sig.Class) + `\b[^;{:]*[{:]`
	}
	ignored, entry := regexp.MustCompile(rule.ignored), regexp.MustCompile(rule.entry)
	hasEntry := func(source []byte) bool { return entry.Match(ignored.ReplaceAll(source, []byte(" "))) }
	if hasEntry(p.source) {
		return nil
	}
	var notes []string
	for _, staged := range slices.Sorted(maps.Keys(p.includes)) {
		if !hasEntry(p.includes[staged]) {
			continue
		}
		name := path.Clean(p.userRoot() + staged)
		if contains(path.Clean(solution.Name), name) {
			return nil // a folder's files are all its own
		}
		if notes == nil {
			notes = []string{fmt.Sprintf("its %s comes from another file, %s", what, text.Valid(name))}
		}
	}
	return notes
}
