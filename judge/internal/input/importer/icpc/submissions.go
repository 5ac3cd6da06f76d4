package icpc

import (
	"cmp"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/input/importer/draft"
)

// Scores are compared within a millionth, so a strict bound stays well clear of that.
const scoreMargin = 1e-5

func (r *reader) readSubmissions() {
	rules := r.readRules()
	for _, folder := range r.list("submissions") {
		if dir := "submissions/" + folder; !r.isDir(dir) && dir != rulesFile {
			r.Notef("%s is left out: it is in no folder of submissions", dir)
		}
		for _, name := range r.list("submissions/" + folder) {
			name = folder + "/" + name
			r.addSubmission(name, slices.DeleteFunc(slices.Clone(rules), func(u rule) bool { return !u.matches(name) }))
		}
	}
}

// addSubmission adds a submission as a solution. If the project does not know its extension, the importer drops
// it later.
func (r *reader) addSubmission(name string, rules []rule) {
	from := "submissions/" + name
	s := draft.Solution{Path: path.Join("solutions", r.Name, name)}
	for _, u := range rules {
		s.Language = cmp.Or(u.Language, s.Language)
		s.Entry = cmp.Or(u.Entrypoint, s.Entry)
	}
	files := []string{""}
	if r.isDir(from) {
		files = r.walk(from)
		s.Entry = entryFile(s.Entry, files)
	} else {
		s.Entry = ""
		if path.Ext(name) == "" && s.Language == "" {
			r.Notef("%s is left out: it has no extension to tell its language", name)
			return
		}
	}
	var tagged verdicts
	for _, file := range files {
		if _, err := fs.Stat(r.fsys, r.path(path.Join(from, file))); err != nil {
			r.Notef("%s is left out: it cannot be read: %v", name, disk.Reason(err))
			return
		}
		source := string(r.bytes(path.Join(from, file)))
		if first, _, _ := strings.Cut(source, "\n"); strings.HasPrefix(first, "#!") && strings.Contains(first, "python2") {
			s.Language = cmp.Or(s.Language, "python2")
		}
		tagged |= expectedResults(source)
	}
	s.Language = languageNamed(s.Language)
	r.expect(&s, name, rules, tagged)
	for _, file := range files {
		r.copySource(path.Join(from, file), path.Join(s.Path, file))
	}
	r.Solutions = append(r.Solutions, s)
}

// entryFile finds the file of an entry point, which in Java is a class.
func entryFile(entry string, files []string) string {
	if class := strings.ReplaceAll(entry, ".", "/") + ".java"; slices.Contains(files, class) {
		return class
	}
	return entry
}

func languageNamed(code string) string {
	switch code {
	case "python3", "python3numpy":
		return "python"
	case "cppgmp":
		return "cpp"
	case "cgmp":
		return "c"
	}
	return code
}

// boundsTime reports whether a submission must be well within the time limit.
func (r *reader) boundsTime(d expectation, rules []rule) bool {
	if r.legacy {
		return d.permitted == ac
	}
	bounds := d.permitted&(tle|ce) == 0
	for _, u := range rules {
		switch strings.ToLower(u.ForTimeLimit) {
		case "false", "upper":
			bounds = false
		case "lower":
			bounds = true
		}
	}
	return bounds
}

func (r *reader) expect(s *draft.Solution, name string, rules []rule, tagged verdicts) {
	folder := path.Dir(name)
	d, labelled := folderExpectation(folder, r.legacy)
	if tagged != 0 {
		// The tag is about the final verdict, so other cases may fail otherwise.
		d = expectation{anyVerdict, tagged}
		labelled = true
		if tagged&ac != 0 || tagged == ce {
			d.permitted = tagged | ac
		}
	}
	// A rule whose glob is exactly the folder's name replaces the folder's default. Every other rule narrows it.
	for _, u := range rules {
		if u.glob == folder {
			d = expectation{cmp.Or(u.permitted, d.permitted), cmp.Or(u.required, d.required)}
		}
	}
	for _, u := range rules {
		labelled = labelled || u.permitted|u.required != 0 || u.score != nil
		d.permitted &= cmp.Or(u.permitted, d.permitted)
		if u.score != nil && len(r.Groups) > 0 {
			s.Score = u.score
		}
	}
	for _, u := range rules {
		have := d.required & d.permitted
		wanted := u.required & d.permitted
		switch {
		case u.required == 0 || have&^wanted == 0:
		case wanted != 0 && wanted&^have == 0:
			d.required = wanted
		default:
			r.Notef("%s: of several required verdicts, %s is not checked", name, strings.Join(u.Required, " or "))
		}
	}
	d.required &= d.permitted
	if d.required == 0 {
		r.Notef("%s: what is expected of it cannot hold, so any verdict will do", name)
		d = expectation{anyVerdict, anyVerdict}
	}
	if d.permitted&ac == 0 {
		r.Notef("%s: it is not checked that no case passes", name)
	}
	s.Expect = d.required.names()
	s.Permit = (d.permitted &^ d.required &^ ac).names()
	s.Timed = r.boundsTime(d, rules)

	partial := lettersOf(folder) == "partiallyaccepted"
	full, bounded := r.fullScore()
	hasRoomForPart := !bounded || full > 2*scoreMargin
	switch {
	case s.Score != nil:
	case partial && len(r.Groups) > 0 && r.Objective != "min" && hasRoomForPart:
		s.Score = []float64{scoreMargin, math.Inf(1)}
		if bounded {
			s.Score[1] = math.Floor(full*99999) / 100000
		}
		if !labelled {
			s.Expect = nil
		}
	case partial && !labelled: // there is no score to hold it to, but some case must pass
		s.Expect = ac.names()
		s.Permit = anyFailure.names()
	case bounded && d.permitted == ac && r.hasValidator() && !r.legacy:
		s.Score = []float64{0, full} // accepted does not promise the validator's full marks
	case bounded && d.permitted == ac && r.is("score"):
		s.Score = []float64{full} // only the package's range says what full marks are
	case !labelled:
		r.Notef("submissions/%s says nothing that Gavel can check, so any verdict will do there", folder)
	}
}

// includedProcesses leaves room for a driver that starts the solution as its child. The format sets no limit on processes.
const includedProcesses = 16

// readIncludes makes one grader of include/. Gavel sorts its files by language itself.
func (r *reader) readIncludes() {
	codes := strings.Fields("cpp cppgmp c cgmp java python3 python3numpy go rust javascript default")
	for _, name := range r.list("include") {
		if !slices.Contains(codes, name) || !r.isDir("include/"+name) {
			r.Unresolvedf("include/%s is left out; judge no solution in that language, or add its files to `grader`", name)
		}
	}
	taken := map[string]string{}
	for _, code := range codes {
		for _, name := range r.walk("include/" + code) {
			from := path.Join("include", code, name)
			switch first := taken[name]; {
			case strings.Contains(name, "/"):
				r.Unresolvedf("%s is left out, since a grader has no folders; make it work without one, and add it to `grader`", from)
			case first == "":
				taken[name] = from
				r.Grader = append(r.Grader, path.Join("checkers", r.Name, from))
				r.copySource(from, path.Join("checkers", r.Name, from))
			case !slices.Equal(r.bytes(first), r.bytes(from)):
				r.Unresolvedf("%s is left out, since %s serves every language; make one file of the two", from, first)
			}
		}
	}
	if len(r.Grader) > 0 {
		r.Limits.Processes = includedProcesses
	}
	for _, name := range []string{"grader.py", "main.py"} {
		isEntry := r.legacy && name == "main.py"
		if taken[name] != "" && taken["__main__.py"] == "" && !isEntry {
			r.Unresolvedf("%s starts each Python solution; if it is only to be imported, rename it", taken[name])
		}
	}
}
