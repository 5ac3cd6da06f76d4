package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

// junitSize leaves a margin under the 30 MB that GitLab reads.
const junitSize = 28_000_000

// WriteJUnit writes JUnit XML, with a suite for each solution and a test for
// each case. It has a failure or an error exactly when the exit status is not 0.
func WriteJUnit(w io.Writer, report *result.Report) error {
	// Every test must be listed, so a dry run finds how many bytes are left for messages and evidence.
	dry := newJUnitWriter(io.Discard)
	var total junitCounts
	suitesWithText := 0
	for a := range assess(report) {
		dry.suite(a, 0)
		total.add(a)
		if a.worst().severity != isPass {
			suitesWithText++
		}
	}
	spare := junitSize - dry.written

	j := newJUnitWriter(w)
	j.printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gavel\" %s time=\"%.3f\">\n", total, report.WallMS/1000)
	for a := range assess(report) {
		if a.worst().severity == isPass {
			j.suite(a, 0)
			continue
		}
		spare -= j.suite(a, spare/suitesWithText)
		suitesWithText--
	}
	j.printf("</testsuites>\n")
	return j.out.Flush()
}

type junitCounts [isRunError + 1]int

func (c *junitCounts) add(a assessment) {
	for _, f := range a.findings {
		c[f.severity]++
	}
}

func (c junitCounts) String() string {
	tests := 0
	for _, n := range c {
		tests += n
	}
	return fmt.Sprintf(`tests="%d" failures="%d" errors="%d" skipped="%d"`, tests, c[isFailure], c[isRunError], c[isSkipped])
}

type junitWriter struct {
	out     *bufio.Writer // it keeps the first error for Flush
	written int
	classes uniqueNames
	// escape takes inert text to XML.
	escape func(string) string
}

func newJUnitWriter(w io.Writer) *junitWriter {
	// GitLab and Jenkins would publish whatever file an attachment marker names.
	escaper := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "[[ATTACHMENT|", `[[ATTACHMENT\x7c`)
	return &junitWriter{out: bufio.NewWriterSize(w, 64<<10), classes: uniqueNames{}, escape: escaper.Replace}
}

func (j *junitWriter) printf(format string, args ...any) {
	n, _ := fmt.Fprintf(j.out, format, args...)
	j.written += n
}

// suite spends up to room bytes on messages and evidence, and returns how many it spent.
func (j *junitWriter) suite(a assessment, room int) (spent int) {
	var counts junitCounts
	counts.add(a)
	wallMS := 0.0
	for _, f := range a.findings {
		wallMS += f.wallMS()
	}
	j.printf("<testsuite name=\"%s\" %s time=\"%.3f\">\n", j.escape(text.Inert(a.title())), counts, wallMS/1000)

	// Jenkins takes what follows the last dot for the class, and the rest for its package.
	class := a.title()
	if a.solution != "" {
		class = a.problem + "." + strings.ReplaceAll(a.solution, ".", "_")
	}
	class = j.escape(j.classes.claim(text.Inert(class)))

	messages, evidence := make([]string, len(a.findings)), make([]string, len(a.findings))
	reserve := func(cost, limit int) bool {
		if spent+cost > limit {
			return false
		}
		spent += cost
		return true
	}
	// Errors come before failures, and those before the rest. Messages may take
	// only half the room, so that the first failures always have their evidence.
	for w := isRunError; w > isPass && room > 0; w-- {
		limit := spent + (room-spent)/2
		for i, f := range a.findings {
			if f.severity != w {
				continue
			}
			if message := j.escape(inertClip(f.message, 500)); reserve(2*len(message), limit) {
				messages[i] = message
			}
		}
		for i, f := range a.findings {
			if f.severity != w || w < isFailure {
				continue
			}
			evidenceItems := j.escape(f.plainEvidence())
			if !reserve(len(evidenceItems), room) {
				break
			}
			evidence[i] = evidenceItems
		}
	}

	names := uniqueNames{}
	for i, f := range a.findings {
		j.printf(` <testcase classname="%s" name="%s" time="%.3f"`, class, j.escape(names.claim(text.Inert(f.name))), f.wallMS()/1000)
		j.outcome(f, messages[i], evidence[i])
	}
	j.printf("</testsuite>\n")
	return spent
}

// outcome ends a testcase. GitLab shows an element's text, and Jenkins its message too.
func (j *junitWriter) outcome(f finding, message, evidence string) {
	kind := j.escape(inertClip(f.kind, 20))
	if message == "" {
		message = kind
	}
	switch f.severity {
	case isPass:
		j.printf("/>\n")
	case isAllowed:
		j.printf("><system-out>%s</system-out></testcase>\n", message)
	case isSkipped:
		j.printf("><skipped message=\"%s\">%[1]s</skipped></testcase>\n", message)
	case isFailure:
		j.printf("><failure type=\"%s\" message=\"%s\">%[2]s%s</failure></testcase>\n", kind, message, evidence)
	case isRunError:
		j.printf("><error type=\"%s\" message=\"%s\">%[2]s%s</error></testcase>\n", kind, message, evidence)
	}
}

func (f finding) wallMS() float64 {
	if f.judged == nil {
		return 0
	}
	return f.judged.WallMS
}

// uniqueNames adds a number to names that escaping has made equal, because GitLab counts only the first test of a
// name.
type uniqueNames map[string]int

func (u uniqueNames) claim(name string) string {
	u[name]++
	if u[name] > 1 {
		return u.claim(fmt.Sprintf("%s (%d)", name, u[name]))
	}
	return name
}
