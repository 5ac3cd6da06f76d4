package report

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

// GitHub keeps this many annotations of each kind in a step, and this much of a message.
const mostAnnotations, annotationSize = 10, 4096

// An annotation's message is inert. Its file is named as the report names it.
type annotation struct {
	file, line, column string
	title, message     string
	severity           severity
}

// WriteAnnotations writes GitHub's workflow commands: an error for each reason
// that the run failed, and a warning for each of its warnings and each comparison
// that it could not make. pathOf gives a file's path in the repository, or "" if it has none.
func WriteAnnotations(w io.Writer, report *result.Report, pathOf func(solution string) string) error {
	var failures, warnings []annotation
	for a := range assess(report) {
		switch worst := a.worst(); {
		case a.solutionKey == solutionKey{} && worst.severity == isRunError:
			failures = append(failures, annotateRunError(runError(report))...)
		case worst.severity >= isFailure:
			failures = append(failures, annotateFailure(a))
		}
	}
	slices.SortStableFunc(failures, func(a, b annotation) int { return cmp.Compare(b.severity, a.severity) })
	for _, warning := range report.Warnings {
		warnings = append(warnings, annotation{title: "gavel", message: text.InertLines(warning)})
	}
	for _, c := range cmp.Or(report.Gate, &result.Gate{}).Changes {
		if c.Kind == result.Unchecked && !c.Regression {
			warnings = append(warnings, annotation{
				title:   assessment{solutionKey: solutionKey{c.Problem, c.Solution}}.title(),
				message: text.Inert(c.Message),
			})
		}
	}

	var out strings.Builder
	write := func(kind string, all []annotation) {
		for _, a := range all[:min(mostAnnotations, len(all))] {
			out.WriteString(a.command(kind, pathOf))
		}
		if rest := len(all) - mostAnnotations; rest > 0 {
			message := fmt.Sprintf("%s left out, since GitHub shows only %d", text.Count(rest, "more "+kind), mostAnnotations)
			out.WriteString(annotation{title: "gavel", message: message}.command("notice", pathOf))
		}
	}
	write("error", failures)
	write("warning", warnings)
	_, err := io.WriteString(w, out.String())
	return err
}

// annotateRunError puts each fault on its line, and all that has no place in one annotation.
func annotateRunError(cause string) []annotation {
	fault := text.Pattern(`^(.+?):([1-9]\d{0,8}): `)
	var placed []annotation
	var rest []string
	for line := range strings.SplitSeq(cause, "\n") {
		if m := fault.FindStringSubmatch(line); m != nil {
			placed = append(placed, annotation{file: m[1], line: m[2], title: "gavel", message: text.Inert(line), severity: isRunError})
		} else if line != "" {
			rest = append(rest, text.Inert(line))
		}
	}
	if len(rest) == 0 && len(placed) > 0 {
		return placed
	}
	return slices.Insert(placed, 0, annotation{title: "gavel", message: strings.Join(rest, "\n"), severity: isRunError})
}

func annotateFailure(a assessment) annotation {
	worst := a.worst()
	note := annotation{title: a.title(), message: inertClip(a.headline(), 1000) + worst.plainEvidence(), severity: worst.severity}
	if a.result == nil {
		return note // it vanished, and perhaps its file with it
	}
	note.file = cmp.Or(a.result.Path, a.solution)
	if a.result.Verdict == result.CE {
		if m := compileErrorPlace(note.file, a.result.CompilerOutput); m != nil {
			note.file = m[1]
			note.line = m[2]
			note.column = m[3]
		}
	} else if crash := worst.crash; crash != nil && len(crash.Frames) > 0 {
		note.file = crash.Frames[0].File
		note.line = strconv.Itoa(crash.Frames[0].Line)
	}
	return note
}

// compileErrorPlace matches the file, line and column of the first error in a
// solution, or in a file inside it. It is nil if the compiler names none.
func compileErrorPlace(solution, output string) []string {
	place := regexp.MustCompile(`(?:^|[\s"])(` + regexp.QuoteMeta(text.Valid(solution)) +
		`(?:/[^\s:"]+)?)(?::|", line )([1-9]\d{0,8})(?::([1-9]\d{0,8}))?`)
	labelPattern := text.Pattern(`(?:^|: )(?:fatal )?(error|warning|note)[:\[]`)
	var unlabelled []string
	previous := ""
	for line := range strings.Lines(output) {
		m := place.FindStringSubmatch(line)
		label := labelPattern.FindStringSubmatch(line)
		if strings.HasPrefix(strings.TrimSpace(line), "-->") {
			label = labelPattern.FindStringSubmatch(previous) // rustc gives the place a line of its own
		}
		if m != nil && label != nil && label[1] == "error" {
			return m
		}
		previous = line
		if label == nil && unlabelled == nil {
			unlabelled = m
		}
	}
	return unlabelled
}

func (a annotation) command(kind string, pathOf func(string) string) string {
	var properties []string
	add := func(key, value string) {
		if value != "" {
			properties = append(properties, key+"="+strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C").Replace(value))
		}
	}
	if a.file != "" {
		// A path that needs escaping would no longer name the file, so it is left out.
		if path := pathOf(a.file); path != "" && text.Inert(path) == path {
			add("file", path)
			add("line", a.line)
			add("col", a.column)
		}
	}
	add("title", inertClip(a.title, 200))

	message := strings.NewReplacer("%", "%25", "\n", "%0A").Replace(a.message)
	if len(message) > annotationSize {
		message = strings.TrimSuffix(text.Clip(message, annotationSize-len("…")), "…")
		if i := strings.LastIndexByte(message, '%'); i > len(message)-len("%0A") {
			message = message[:i]
		}
		message += "…"
	}
	return fmt.Sprintf("::%s %s::%s\n", kind, strings.Join(properties, ","), message)
}
