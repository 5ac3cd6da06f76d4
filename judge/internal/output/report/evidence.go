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
