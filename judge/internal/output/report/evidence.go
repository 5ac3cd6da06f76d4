package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// evidence prints the labelled rows under a failed case.
type evidence struct {
	Screen
	width, most int // of labels, and of a row's lines
}

type evidenceKey struct {
	solution, name string
	width          int
}

func (t *Terminal) startEvidence(solution, caseName string, d *result.Detail) evidence {
	e := evidence{t.Screen, len("expected"), 20}
	for _, field := range d.Input {
		e.width = max(e.width, text.Width(field.Name))
	}
	if t.Verbose {
		e.most = 200
	}
	t.shown = evidenceKey{solution, caseName, e.width}
	return e
}

func (e evidence) lead(label string) Span {
	return Dim(fmt.Sprintf("%*s%s  ", detailIndent, "", text.Pad(label, e.width)))
}

func (e evidence) block(label, content string) {
	if content != "" {
		e.Block(detailIndent, label, e.width, content, e.most)
	}
}

// inputs reports whether a part of the input was left out.
func (e evidence) inputs(d *result.Detail) (cut bool) {
	const longLine = 200 // beyond which a terminal's line may be cut
	for _, field := range d.Input {
		lines := strings.Split(strings.TrimSuffix(field.Value, "\n"), "\n")
		shown := field.Value
		// The report holds only the start of such an input, so its other lines cannot be counted.
		if strings.HasSuffix(shown, "…") && len(lines) > e.most+1 {
			shown = strings.Join(lines[:e.most], "\n") + "\n…"
		}
		e.block(field.Name, shown)
		isTooWide := e.Width != nil && slices.ContainsFunc(lines, func(line string) bool { return text.Width(text.Inert(line)) > longLine })
		cut = cut || strings.Contains(field.Value, "…") || len(lines) > e.most+1 || isTooWide
	}
	return cut
}

// place tells how to see a case's whole input.
func (e evidence) place(file, command string) {
	if file != "" {
		e.Whole(e.lead("file"), Plain("%s", file))
	}
	e.Whole(e.lead("see all"), Plain("%s", command))
}

func (e evidence) logs(d *result.Detail, isClass bool) {
	e.block("exchange", lastLines(d.Transcript, e.most))
	if isClass {
		e.block("printed", lastLines(d.Stderr, e.most))
	} else {
		e.block("stderr", lastLines(d.Stderr, e.most))
	}
	e.crash("crash", d.Crash)
}

func (e evidence) crash(label string, c *result.Crash) {
	if c == nil {
		return
	}
	e.Wrap(e.lead(label), Bold(model.DescribeCrash(c)))
	for i, f := range c.Frames {
		if i == 0 {
			e.Line(e.lead(""), Plain("  %s", f.Source))
		} else {
			e.Line(e.lead(""), Dim("from "+model.Place(f.File, f.Line)+": "), Plain("%s", f.Source))
		}
	}
	for _, fault := range c.Earlier {
		e.Wrap(e.lead("earlier"), Plain("%s", fault))
	}
}

// printDiagnosis continues its case's evidence, if nothing has come between.
func (t *Terminal) printDiagnosis(r *result.Result) {
	d := r.Diagnosis
	e := evidence{Screen: t.Screen, width: t.shown.width}
	if t.shown.solution != r.Solution || t.shown.name != d.Case {
		t.Line()
		t.Wrap(Plain("    "), Bold(fmt.Sprintf("%s on case %s", r.Solution, d.Case)))
		e = t.startEvidence(r.Solution, d.Case, &result.Detail{})
	}
	e.crash("cause", d.Crash)
	if d.Note != "" && d.Crash != nil {
		t.Wrap(e.lead("note"), Plain("%s", d.Note))
	} else if d.Note != "" {
		t.Wrap(e.lead("cause"), Plain("%s", d.Note))
	}
	if d.Debug != "" {
		t.Whole(e.lead("debug"), Plain("%s", d.Debug))
	}
}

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
