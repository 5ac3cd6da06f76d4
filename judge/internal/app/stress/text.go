package stress

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text has no types, so these guess at its counts and grids. The validator
// knows which guess is right.
var textReductions = []reduction{
	onLines(trimLines), onLines(dropLines), onLines(dropVertexLines), onLines(dropTokens), onLines(dropIndexTokens),
	onLines(dropChars), onLines(simplifyTokens), onLines(repaintTokens),
}

// lines are a text's tokens. An edit copies what it changes.
type lines [][]string

func onLines(edit func(l lines, offer func(lines) bool)) reduction {
	return func(input []byte) iter.Seq[[]byte] {
		body, ended := strings.CutSuffix(string(input), "\n")
		var l lines
		for line := range strings.SplitSeq(body, "\n") {
			l = append(l, strings.Split(line, " "))
		}
		return func(yield func([]byte) bool) {
			edit(l, func(edited lines) bool {
				joined := make([]string, len(edited))
				for i, line := range edited {
					joined[i] = strings.Join(line, " ")
				}
				if ended {
					joined = append(joined, "")
				}
				return yield([]byte(strings.Join(joined, "\n")))
			})
		}
	}
}

// A spot is the place of a token.
type spot struct{ line, token int }

func (l lines) with(at spot, token string) lines {
	edited := slices.Clone(l)
	edited[at.line] = slices.Clone(l[at.line])
	edited[at.line][at.token] = token
	return edited
}

func (l lines) number(at spot) (int64, bool) {
	token := l[at.line][at.token]
	n, err := strconv.ParseInt(token, 10, 64)
	return n, err == nil && strconv.FormatInt(n, 10) == token
}

func (l lines) lowered(by int, counts ...spot) lines {
	for _, at := range counts {
		n, _ := l.number(at)
		l = l.with(at, strconv.FormatInt(n-int64(by), 10))
	}
	return l
}

// counts finds numbers before a spot that fit: the nearest few, and the first few.
func (l lines) counts(before spot, fits func(n int64, at spot) bool) []spot {
	const few, shortLine = 3, 5
	var found []spot
	for i, line := range l[:min(len(l), before.line+1)] {
		for j := range line {
			isEarlier := i < before.line || j < before.token
			mayBeCount := j == 0 || len(line) <= shortLine
			at := spot{i, j}
			if isEarlier && mayBeCount {
				if n, ok := l.number(at); ok && fits(n, at) {
					found = append(found, at)
				}
			}
		}
	}
	if len(found) > 2*few {
		return slices.Concat(found[:few], found[len(found)-few:])
	}
	return found
}

func equalTo(length int) func(int64, spot) bool {
	return func(n int64, _ spot) bool { return n == int64(length) }
}

// offerCounted offers a text that has lost some elements: with each likely count
// lowered, with all of them, and with none.
func offerCounted(edited lines, lost int, counts []spot, offer func(lines) bool) bool {
	for _, at := range counts {
		if !offer(edited.lowered(lost, at)) {
			return false
		}
	}
	if len(counts) > 1 && !offer(edited.lowered(lost, counts...)) {
		return false
	}
	return offer(edited)
}

// trimLines drops the blanks that generators leave at the ends of lines, which would be counted as tokens.
func trimLines(l lines, offer func(lines) bool) {
	trimmed := make(lines, len(l))
	for i, line := range l {
		trimmed[i] = strings.Split(strings.TrimRight(strings.Join(line, " "), " \t\r"), " ")
	}
	offer(trimmed)
}

func dropLines(l lines, offer func(lines) bool) {
	for run := range spans(len(l)) {
		// A count may be of the lines that follow it, or of one fewer, as for a tree.
		reaches := func(n int64, at spot) bool { return n >= int64(run.len()) && n <= int64(len(l)-at.line) }
		if run.len() < len(l) && !offerCounted(without(l, run), run.len(), l.counts(spot{run.from, 0}, reaches), offer) {
			return
		}
	}
	// One of several tests in a file is a few lines, and counts as one.
	if tests, ok := l.number(spot{}); ok && tests > 1 && len(l[0]) == 1 {
		const mostLines = 12
		for from := 1; from < len(l); from++ {
			if from > 1 && !offer(without(l, span{1, from}).with(spot{}, strconv.FormatInt(tests-1, 10))) {
				return
			}
			if !offer(l[:from+1].with(spot{}, "1")) {
				return
			}
			for to := from + 2; to <= min(len(l), from+mostLines); to++ {
				if !offer(without(l, span{from, to}).lowered(1, spot{})) {
					return
				}
			}
		}
	}
}

// dropAcross drops a span from some rows that are equally long, and offers that;
// and if they make a square, also without those rows.
func dropAcross(l lines, rows []int, length int, start spot, cut func(line []string, run span) []string, offer func(lines) bool) bool {
	counts := l.counts(start, equalTo(length))
	for run := range spans(length) {
		edited := slices.Clone(l)
		for _, row := range rows {
			edited[row] = cut(l[row], run)
		}
		if !offerCounted(edited, run.len(), counts, offer) {
			return false
		}
		if len(rows) != length || length == run.len() || rows[length-1]-rows[0] != length-1 {
			continue
		}
		// In a small square, any row may go with a column.
		const smallSide = 12
		first, last := run.from, run.from
		if run.len() == 1 && length <= smallSide {
			first, last = 0, length-1
		}
		for row := rows[0] + first; row <= rows[0]+last; row++ {
			if !offerCounted(without(edited, span{row, row + run.len()}), run.len(), counts, offer) {
				return false
			}
		}
	}
	return true
}

// blocks lists the runs of neighbouring lines that have one measure above 0,
// and then each such line alone.
func (l lines) blocks(measure func(line []string) int) [][]int {
	var blocks, single [][]int
	for i, line := range l {
		if measure(line) == 0 {
			continue
		}
		single = append(single, []int{i})
		if i > 0 && measure(l[i-1]) == measure(line) {
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], i)
		} else {
			blocks = append(blocks, []int{i})
		}
	}
	var all [][]int
	for _, block := range blocks {
		// Its first line may be a heading that happens to be as long.
		for _, rows := range [][]int{block, block[1:]} {
			if len(rows) > 1 {
				all = append(all, rows)
			}
		}
	}
	return append(all, single...)
}

func dropTokens(l lines, offer func(lines) bool) {
	for _, rows := range l.blocks(func(line []string) int { return len(line) - 1 }) {
		line := l[rows[0]]
		if !dropAcross(l, rows, len(line), spot{rows[0], 0}, without, offer) {
			return
		}
		// A line may begin with its own count.
		if n, ok := l.number(spot{rows[0], 0}); ok && len(rows) == 1 && n == int64(len(line)-1) {
			cut := func(line []string, run span) []string { return without(line, span{run.from + 1, run.to + 1}) }
			if !dropAcross(l, rows, len(line)-1, spot{rows[0], 1}, cut, offer) {
				return
			}
		}
	}
}

// dropChars shortens the word that ends a line.
func dropChars(l lines, offer func(lines) bool) {
	lastLength := func(line []string) int {
		if word := line[len(line)-1]; len(word) > 1 && utf8.RuneCountInString(word) == len(word) {
			return len(word)
		}
		return 0
	}
	cut := func(line []string, run span) []string {
		last := len(line) - 1
		return append(slices.Clone(line[:last]), string(without([]byte(line[last]), run)))
	}
	for _, rows := range l.blocks(lastLength) {
		if line := l[rows[0]]; !dropAcross(l, rows, lastLength(line), spot{rows[0], len(line) - 1}, cut, offer) {
			return
		}
	}
}

func simplifyTokens(l lines, offer func(lines) bool) {
	for i, line := range l {
		for j := range line {
			n, ok := l.number(spot{i, j})
			if !ok {
				continue
			}
			for _, smaller := range smallerNumbers(n) {
				if !offer(l.with(spot{i, j}, strconv.FormatInt(smaller, 10))) {
					return
				}
			}
		}
	}
}

// repaintTokens leaves numbers alone, which it could make larger again.
func repaintTokens(l lines, offer func(lines) bool) {
	var chars []*byte
	words := map[spot][]byte{}
	for i, line := range l {
		for j, token := range line {
			if _, isNumber := l.number(spot{i, j}); !isNumber {
				word := []byte(token)
				words[spot{i, j}] = word
				for k, c := range word {
					if c > ' ' && c < utf8.RuneSelf && !unicode.IsDigit(rune(c)) {
						chars = append(chars, &word[k])
					}
				}
			}
		}
	}
	repaint(chars, func() bool {
		edited := make(lines, len(l))
		for i, line := range l {
			edited[i] = slices.Clone(line)
		}
		for at, word := range words {
			edited[at.line][at.token] = string(word)
		}
		return offer(edited)
	})
}
