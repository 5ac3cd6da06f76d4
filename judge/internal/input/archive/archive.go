// Package archive finds cases in a project: folders, zips, JSON lines and embedded files alike.
package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/engine/kind"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Source is one entry in a problem's list of cases.
type Source struct {
	Paths []string // files and folders; none for an inline case
	// Base is the folder that the names of loose files start from. Without one, a
	// listed folder stands alone: an in/ gets no answers from the out/ beside it.
	Base string
	// Answers, if there is one for each of Paths, spares the search of folders that may hold thousands of other cases.
	Answers []string
	Inline  *Record
	Origin  string
	// CheckerArgs replace the problem's for these cases.
	CheckerArgs []string
	// AnswerOptional gives a case that has no answer an empty one.
	AnswerOptional bool
	// IsForReference has the problem's reference make all the answers.
	IsForReference bool
	// Given are cases that have been read already, from the files GivenIn.
	Given   []model.Case
	GivenIn []string
	// IsLoose says that no manifest lists these cases.
	IsLoose bool
	// KeepsUnanswered makes a case of an input that has no answer. Otherwise that is a fault, or left out if it is Given.
	KeepsUnanswered bool
	// These give the entry's position in the manifest.
	File string
	Line int
}

// A found case has not yet been given its final name.
type found struct {
	model.Case
	holder string // the folder or file whose name goes in front on a clash; "" for a name that the user gave
	file   string
	line   int
}

type loader struct {
	project *origin
	kind    kind.Cases
	cases   []found
	faults  []error
	inlines int

	answerOptional, keepsUnanswered bool // of the source that is being loaded
}

func (l *loader) failf(file string, line int, format string, args ...any) {
	l.faults = append(l.faults, model.Faultf(file, line, format, args...))
}

// Load finds a problem's cases, in archive order. A nil kind is stdin/stdout.
// The error joins every fault that was found.
func Load(fsys fs.FS, k kind.Cases, sources []Source) ([]model.Case, error) {
	if k == nil {
		k = kind.CasesOf(model.Kind{})
	}
	l := &loader{project: &origin{fsys: fsys}, kind: k}
	for _, source := range sources {
		first := len(l.cases)
		faults := len(l.faults)
		l.answerOptional = source.AnswerOptional || source.IsForReference
		l.keepsUnanswered = source.KeepsUnanswered
		l.load(source)
		for i := first; i < len(l.cases); i++ {
			l.cases[i].Origin = source.Origin
			l.cases[i].CheckerArgs = source.CheckerArgs
			if source.IsForReference {
				l.cases[i].Answer = &model.Generated{}
			}
		}
		if len(l.cases) == first && len(l.faults) == faults && source.Given == nil {
			l.failf(source.File, source.Line, "no cases in %s; a folder holds NAME.in with NAME.ans or NAME.out, a .jsonl file a case a line",
				strings.Join(source.Paths[:min(3, len(source.Paths))], ", "))
		}
	}
	l.resolveNameClashes()
	cases := make([]model.Case, len(l.cases))
	for i := range l.cases {
		cases[i] = l.cases[i].Case
	}
	return cases, errors.Join(l.faults...)
}

func (l *loader) load(source Source) {
	for _, c := range source.Given {
		if !c.Unanswered || l.keepsUnanswered {
			l.cases = append(l.cases, found{c, path.Dir(source.File), source.File, source.Line})
		}
	}
	if source.Inline != nil {
		l.addRecord(*source.Inline, fmt.Sprintf("inline/%d", l.inlines), "", source.File, source.Line)
		l.inlines++
		return
	}
	var loose []string
	walked := map[string]bool{}
	for _, name := range source.Paths {
		if walked[path.Dir(name)] { // a ** matches a folder, and then all that is in it
			walked[name] = true
			continue
		}
		info, err := fs.Stat(l.project.fsys, name)
		switch extension := strings.ToLower(path.Ext(name)); {
		case err != nil:
			l.failf(source.File, source.Line, "cannot read %s: %v", name, disk.Reason(err))
		case info.IsDir() && source.Base != "" && holdsAnswersFor(l.project.fsys, name, source.Paths):
		case info.IsDir():
			walked[name] = true
			var beside []string
			if source.Base != "" {
				beside = AnswerFolders(l.project.fsys, name)
			}
			l.loadFolder(l.project, name, name, beside)
		case extension == ".jsonl":
			l.loadLines(l.project, name)
		case extension == ".zip":
			l.loadZip(name)
		default:
			loose = append(loose, name)
		}
	}
	l.loadLoose(source, loose)
}

// resolveNameClashes puts their folders' names in front of the cases of folders that
// clash, and reports the clashes that remain.
func (l *loader) resolveNameClashes() {
	const mostFolders = 8
	for depth := 1; depth <= mostFolders; depth++ {
		clashing := map[string]bool{}
		l.eachClash(func(a, b *found) {
			if a.holder != b.holder && a.holder != "" && b.holder != "" {
				clashing[a.holder], clashing[b.holder] = true, true
			}
		})
		if len(clashing) == 0 {
			break
		}
		for i := range l.cases {
			if c := &l.cases[i]; clashing[c.holder] && c.holder != "." && c.holder != "/" {
				c.Name = path.Base(c.holder) + "/" + c.Name
				c.holder = path.Dir(c.holder)
			}
		}
	}
	l.eachClash(func(first, again *found) {
		l.failf(again.file, again.line, "the case name %q is already used at %s; rename one, or list it once",
			again.Name, model.Place(first.file, first.line))
	})
}

func (l *loader) eachClash(report func(first, again *found)) {
	byName := make(map[string]*found, len(l.cases))
	for i := range l.cases {
		if c := &l.cases[i]; byName[c.Name] != nil {
			report(byName[c.Name], c)
		} else {
			byName[c.Name] = c
		}
	}
}
