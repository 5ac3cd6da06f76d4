package stress

import (
	"iter"
	"math"
	"slices"
)

// A span is a run of elements to drop or to change.
type span struct{ from, to int }

func (s span) len() int { return s.to - s.from }

// spans cuts n elements in halves, then quarters, and so on down to each alone.
func spans(n int) iter.Seq[span] {
	return func(yield func(span) bool) {
		for width := n; width > 0; width = min(width-1, (width+1)/2) {
			for from := 0; from < n; from += width {
				if !yield(span{from, min(n, from+width)}) {
					return
				}
			}
		}
	}
}

func without[S ~[]E, E any](s S, drop span) S { return slices.Concat(s[:drop.from], s[drop.to:]) }

// smallerNumbers lead to the least that will do in a logarithmic number of steps.
func smallerNumbers(n int64) []int64 {
	var smaller []int64
	if n < 0 && n != math.MinInt64 {
		smaller = append(smaller, -n)
	}
	if n > 2 {
		smaller = append(smaller, 0, 1)
	}
	for step := n; step != 0; step /= 2 {
		smaller = append(smaller, n-step)
	}
	return smaller
}

// commonest is the background of a picture, or the plainest letter of a word.
func commonest(chars []byte) byte {
	var counts [256]int
	for _, c := range chars {
		counts[c]++
	}
	return byte(slices.Index(counts[:], slices.Max(counts[:])))
}

// repaint offers each run of the characters that differ from the commonest, changed to it.
func repaint(chars []*byte, offer func() bool) bool {
	original := make([]byte, len(chars))
	for i, c := range chars {
		original[i] = *c
	}
	background := commonest(original)
	var odd []int
	for i, c := range original {
		if c != background {
			odd = append(odd, i)
		}
	}
	for run := range spans(len(odd)) {
		for _, i := range odd[run.from:run.to] {
			*chars[i] = background
		}
		more := offer()
		for _, i := range odd[run.from:run.to] {
			*chars[i] = original[i]
		}
		if !more {
			return false
		}
	}
	return true
}
