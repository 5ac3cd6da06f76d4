package check

import (
	"bytes"
	"slices"
	"strings"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/text"
)

const (
	linesBefore, linesAfter = 2, 6
	lineBefore, lineWidth   = 30, 120
)

// An excerpt is some lines of a stream, from the one that holds the cursor.
type excerpt struct {
	before, lines []string
	number        int  // the line number of lines[0], from 1
	cut           bool // the stream has more
	midLine       bool // other tokens come before the cursor's on its line
}

// stepBack makes the excerpt begin a line earlier.
func (e *excerpt) stepBack() {
	last := len(e.before) - 1
	if last < 0 {
		return
	}
	e.before, e.lines, e.number = e.before[:last], slices.Insert(e.lines, 0, e.before[last]), e.number-1
	if len(e.lines) > linesAfter {
		e.lines = e.lines[:linesAfter]
		e.cut = true
	}
}

// excerpt returns the lines around the token that starts back bytes before the cursor.
func (c *cursor) excerpt(back int, keepSpace bool) excerpt {
	c.ahead(margin)
	// Only the margin is used, because how much more is buffered depends on timing, and the diff must be reproducible.
	window := c.window[max(0, c.pos-margin):min(len(c.window), c.pos+margin)]
	pos := min(c.pos, margin)
	start := bytes.LastIndexByte(window[:pos], '\n') + 1
	line, _ := c.place(c.pos)
	e := excerpt{number: line + 1, cut: len(window)-pos == margin}
	e.midLine = len(bytes.TrimSpace(window[start:pos-back])) > 0
	tidy := func(line []byte) []byte {
		if keepSpace {
			return bytes.TrimSuffix(line, []byte{'\n'})
		}
		return bytes.TrimRightFunc(line, func(r rune) bool { return isSpace(int(r)) })
	}

	before := slices.Collect(bytes.Lines(window[:start]))
	if pos == margin && len(before) > 0 {
		before = before[1:] // The first line may start before the window.
	}
	for _, line := range before[max(0, len(before)-linesBefore):] {
		e.before = append(e.before, text.Clip(string(tidy(line)), lineWidth))
	}
	rest := window[start:]
	if !keepSpace && !e.cut {
		rest = tidy(rest)
	}
	for line := range bytes.Lines(rest) {
		if len(e.lines) == linesAfter {
			e.cut = true
			break
		}
		line := tidy(line)
		at := 0
		if len(e.lines) == 0 && len(line) > 2*lineBefore {
			at = min(pos-start, len(line))
		}
		e.lines = append(e.lines, around(line, at, lineBefore, lineWidth-min(at, lineBefore)))
	}
	return e
}

// diff aligns the lines around the difference. Lines that the checker would
// accept count as the same, so only real faults are marked.
func (c *comparison) diff() []result.DiffLine {
	back := c.intoTokens()
	keepSpace := c.Compare == result.Exact
	got, want := c.got.excerpt(back, keepSpace), c.want.excerpt(back, keepSpace)
	// If one line has fewer tokens, its cursor is already on the next line, so that excerpt starts a line earlier.
	inStep := got.midLine == want.midLine
	if !inStep && got.midLine {
		want.stepBack()
	} else if !inStep {
		got.stepBack()
	}
	var lines []result.DiffLine
	add := func(side string, number int, line string) {
		lines = append(lines, result.DiffLine{Side: side, Line: number, Text: text.Valid(line)})
	}
	for i, line := range got.before {
		add(result.SideBoth, got.number-len(got.before)+i, line)
	}

	// cost[i][j] is the fewest edits that turn want.lines[i:] into got.lines[j:].
	var cost, change [linesAfter + 1][linesAfter + 1]int
	n, m := len(want.lines), len(got.lines)
	for i := n; i >= 0; i-- {
		for j := m; j >= 0; j-- {
			if i == n || j == m {
				cost[i][j] = n - i + m - j
				continue
			}
			// Clipping may hide the difference in the cursors' own lines.
			atCursors := i+j == 0 && inStep
			if atCursors || !c.sameLine(got.lines[j], want.lines[i]) {
				change[i][j] = 1
			}
			cost[i][j] = min(cost[i+1][j+1]+change[i][j], cost[i+1][j]+1, cost[i][j+1]+1)
		}
	}
	for i, j := 0, 0; i < n || j < m; {
		// The diff ends where a cut excerpt does, since the other's remaining lines have nothing to be compared with.
		wantRanOut := i == n && want.cut
		gotRanOut := j == m && got.cut
		if wantRanOut || gotRanOut {
			break
		}
		paired := i < n && j < m && cost[i][j] == cost[i+1][j+1]+change[i][j]
		if paired && change[i][j] == 0 {
			add(result.SideBoth, got.number+j, got.lines[j])
			i, j = i+1, j+1
			continue
		}
		dropped := i < n && cost[i][j] == cost[i+1][j]+1
		missing := paired || dropped
		if missing {
			add(result.SideExpected, want.number+i, want.lines[i])
			i++
		}
		if paired || !missing {
			add(result.SideGot, got.number+j, got.lines[j])
			j++
		}
	}
	return trimContext(lines)
}

func trimContext(lines []result.DiffLine) []result.DiffLine {
	end := len(lines)
	for end > 0 && lines[end-1].Side == result.SideBoth {
		end--
	}
	return lines[:min(len(lines), end+linesBefore)]
}

func (c *comparison) sameLine(got, want string) bool {
	line := comparison{c.Checker, c.tolerance, newCursor(strings.NewReader(got)), newCursor(strings.NewReader(want))}
	defer line.release()
	return line.agree()
}
