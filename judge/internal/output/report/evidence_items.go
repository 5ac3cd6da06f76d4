package report

import (
	"fmt"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// An evidenceItem is one labelled part of the evidence for a finding. Its text is escaped and clipped.
type evidenceItem struct {
	label, content string
	isDiff         bool
}

// evidenceItems returns the evidence for a finding, which is at most about 10 KB.
func (f finding) evidenceItems() []evidenceItem {
	const mostBytes, mostLines, mostInputs = 1000, 20, 4
	var all []evidenceItem
	add := func(label, content string) {
		content = strings.TrimRight(content, "\n")
		if content != "" {
			all = append(all, evidenceItem{
				label:   inertClip(label, 60),
				content: text.Clip(text.InertLines(text.Clip(content, mostBytes)), mostBytes),
			})
		}
	}
	add("log", f.log)
	if f.judged == nil {
		return all
	}
	if d := f.judged.Detail; d != nil {
		for _, field := range d.Input[:min(mostInputs, len(d.Input))] {
			add(field.Name, lastLines(field.Value, mostLines))
		}
		if rest := len(d.Input) - mostInputs; rest > 0 {
			var lines []string
			for _, field := range d.Input[mostInputs:] {
				lines = append(lines, field.Name+" = "+text.Clip(field.Value, mostBytes/rest))
			}
			add("other arguments", strings.Join(lines, "\n"))
		}
		add("expected", d.Expected)
		add("got", d.Got)
		if len(d.Diff) > 0 {
			all = append(all, evidenceItem{"diff (- expected, + got)", text.Clip(plainDiff(d.Diff), 3*mostBytes), true})
		}
		add("output", d.Output)
		add("exchange", lastLines(d.Transcript, mostLines))
		add("stderr", lastLines(d.Stderr, mostLines))
		add("crash", model.TraceCrash(f.crash))
	}
	add("runs", describeRuns(f.judged.Runs))
	return all
}

func plainDiff(diff []result.DiffLine) string {
	digits := 0
	for _, line := range diff {
		digits = max(digits, len(fmt.Sprint(line.Line)))
	}
	lines := make([]string, len(diff))
	for i, line := range diff {
		mark := ' '
		switch line.Side {
		case result.SideExpected:
			mark = '-'
		case result.SideGot:
			mark = '+'
		}
		lines[i] = fmt.Sprintf("%c %*d  %s", mark, digits, line.Line, inertClip(line.Text, 300))
	}
	return strings.Join(lines, "\n")
}

// plainEvidence is the evidence as lines to follow a message, or "".
func (f finding) plainEvidence() string {
	var b strings.Builder
	for _, e := range f.evidenceItems() {
		fmt.Fprintf(&b, "\n\n%s\n  %s", e.label, strings.ReplaceAll(e.content, "\n", "\n  "))
	}
	return b.String()
}

// inertClip escapes s as one line of at most about limit bytes. Escaping lengthens text, so it clips afterwards too.
func inertClip(s string, limit int) string { return text.Clip(text.Inert(text.Clip(s, limit)), limit) }
