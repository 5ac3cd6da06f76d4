// Package report shows runs: on a terminal, and as JSON. It works from events
// and reports alone.
package report

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/fatih/color"

	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

// A Screen is somewhere to write lines for people.
type Screen struct {
	Out   io.Writer
	Color bool
	// Width gives the columns of a terminal. It is nil for a file or a pipe.
	Width func() int
}

// A Span is part of a line, in one style. Its text may hold anything.
type Span struct {
	Text  string
	Style []color.Attribute
}

// Plain makes an unstyled Span.
func Plain(format string, args ...any) Span { return Span{Text: fmt.Sprintf(format, args...)} }

// Bold makes a Span that stands out.
func Bold(s string) Span { return Span{s, []color.Attribute{color.Bold}} }

// Dim makes a faint Span.
func Dim(s string) Span { return Span{s, []color.Attribute{color.Faint}} }

// Good makes a green Span.
func Good(s string) Span { return Span{s, []color.Attribute{color.FgGreen}} }

// Bad makes a red Span.
func Bad(s string) Span { return Span{s, []color.Attribute{color.FgRed}} }

// Caution makes a yellow Span.
func Caution(s string) Span { return Span{s, []color.Attribute{color.FgYellow}} }

func verdictSpan(v result.Verdict) Span {
	hue := map[result.Verdict]color.Attribute{
		result.AC: color.FgGreen, result.WA: color.FgRed, result.TLE: color.FgYellow, result.MLE: color.FgYellow, result.OLE: color.FgYellow,
		result.RE: color.FgMagenta, result.CE: color.FgCyan, result.JE: color.FgHiRed, result.SKIP: color.Faint,
	}[v]
	return Span{text.Pad(string(v), 4), []color.Attribute{color.Bold, hue}}
}

func (s Screen) columns() int {
	if s.Width == nil {
		return math.MaxInt32
	}
	return s.Width()
}

// render makes spans inert, and cuts them to a width.
func (s Screen) render(columns int, spans ...Span) string {
	var line strings.Builder
	for i, span := range spans {
		shown := text.Inert(span.Text)
		if i == len(spans)-1 {
			shown = strings.TrimRight(shown, " ")
		}
		fitted := text.Fit(shown, columns)
		columns -= text.Width(fitted)
		if s.Color && len(span.Style) > 0 && fitted != "" {
			painter := color.New(span.Style...)
			painter.EnableColor()
			line.WriteString(painter.Sprint(fitted))
		} else {
			line.WriteString(fitted)
		}
		if fitted != shown || columns <= 0 {
			break
		}
	}
	return strings.TrimRight(line.String(), " ")
}

// Line writes spans as one line, cut to the screen's width.
func (s Screen) Line(spans ...Span) { fmt.Fprintln(s.Out, s.render(s.columns(), spans...)) }

// Status replaces the temporary line at the bottom of a terminal. Without spans, it erases that line.
func (s Screen) Status(spans ...Span) {
	if s.Width != nil {
		fmt.Fprint(s.Out, eraseLine+s.render(s.columns()-1, spans...))
	}
}

// Whole writes a line that must not be cut, such as a command to copy.
func (s Screen) Whole(spans ...Span) { fmt.Fprintln(s.Out, s.render(math.MaxInt32, spans...)) }

// Wrap writes a prefix and then prose. The prose is word-wrapped to the screen, and indented past the prefix.
func (s Screen) Wrap(lead Span, prose Span) {
	indent := text.Width(text.Inert(lead.Text))
	room := max(16, s.columns()-indent)
	line := ""
	for word := range strings.SplitAfterSeq(prose.Text, " ") {
		if line != "" && text.Width(text.Inert(line+strings.TrimSuffix(word, " "))) > room {
			s.Whole(lead, Span{line, prose.Style})
			lead = Span{Text: strings.Repeat(" ", indent)}
			line = ""
		}
		line += word
	}
	s.Whole(lead, Span{line, prose.Style})
}

// Block writes a label with content beside it, cut off after about most lines.
func (s Screen) Block(indent int, label string, labelWidth int, content string, most int) {
	lines := strings.Split(strings.TrimSuffix(content, "\n"), "\n")
	for i, line := range lines {
		lead := Dim(strings.Repeat(" ", indent) + text.Pad(label, labelWidth) + "  ")
		label = ""
		if i == most && len(lines) > most+1 {
			s.Line(lead, Dim("… "+text.Count(len(lines)-most, "more line")))
			return
		}
		s.fold([]Span{lead}, Span{Text: line})
	}
}

// fold writes a prefix and a line of content. A long line continues on further lines, indented past the prefix, since
// cutting it at the screen's edge would often hide the part that matters.
func (s Screen) fold(lead []Span, content Span) {
	const mostColumns = 200
	indent := 0
	for _, span := range lead {
		indent += text.Width(text.Inert(span.Text))
	}
	room := max(8, s.columns()-indent)
	rest := strings.TrimRight(text.Inert(content.Text), " ")
	if s.Width != nil {
		rest = text.Fit(rest, max(room, mostColumns))
	}
	for first := true; first || rest != ""; first = false {
		content.Text, rest = text.Split(rest, room)
		s.Whole(append(lead, content)...)
		lead = []Span{Plain("%*s", indent, "")}
	}
}

// Heading writes a problem's name, cases and limits: on one line, if they fit.
func (s Screen) Heading(p *result.ProblemInfo, remarks ...string) {
	cases := DescribeCases(p)
	limits := strings.Join(append([]string{
		model.FormatDuration(duration(p.Limits.TimeMS)), model.FormatSize(p.Limits.MemoryKiB * model.KB),
	}, remarks...), "  ")
	if text.Width(text.Inert(p.Name+"  "+cases+"  "+limits)) <= s.columns() {
		s.Line(Bold(p.Name+"  "), Dim(cases+"  "+limits))
		return
	}
	s.Wrap(Bold(p.Name+"  "), Dim(limits))
	s.Wrap(Plain(""), Dim(cases))
}

func formatTime(ms float64) string {
	switch {
	case ms < 9.95:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 999.5:
		return fmt.Sprintf("%.0f ms", ms)
	}
	return fmt.Sprintf("%.2f s", ms/1000)
}

func formatMemory(kib int64, isBound bool) string {
	shown := fmt.Sprintf("%.1f MB", float64(kib)/1024)
	if kib >= 100*1024 {
		shown = fmt.Sprintf("%.0f MB", float64(kib)/1024)
	}
	if isBound {
		return "≤" + shown
	}
	return shown
}

func duration(ms float64) time.Duration { return time.Duration(math.Round(ms*1000)) * time.Microsecond }

// DescribeCases counts a problem's cases, and says where they came from.
func DescribeCases(p *result.ProblemInfo) string {
	count := text.Count(len(p.Cases), "case")
	if len(p.Cases) < p.TotalCases {
		count = fmt.Sprintf("%d of %d cases", len(p.Cases), p.TotalCases)
	}
	var origins []string
	counts := map[string]int{}
	for _, c := range p.Cases {
		counts[c.Origin]++
		if counts[c.Origin] == 1 && c.Origin != "" {
			origins = append(origins, c.Origin)
		}
	}
	for i, origin := range origins {
		switch origin {
		case "statement":
			origins[i] = fmt.Sprintf("%d from the statement", counts[origin])
		default:
			origins[i] = fmt.Sprintf("%d %s", counts[origin], origin)
		}
	}
	if len(origins) == 0 {
		return count
	}
	return count + " (" + strings.Join(origins, ", ") + ")"
}
