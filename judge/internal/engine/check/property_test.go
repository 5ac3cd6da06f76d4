package check

import (
	"flag"
	"io"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"pgregory.net/rapid"
)

var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// naivelyAgree is the checker's rule, written for clarity alone.
func naivelyAgree(rule result.Checker, output, answer string) bool {
	const space = " \t\n\v\f\r"
	split := func(s string) []string {
		if rule.IgnoreCase {
			s = strings.NewReplacer("A", "a", "E", "e", "É", "é").Replace(s)
		}
		switch rule.Compare {
		case result.Tokens:
			return strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(space, r) })
		case result.Lines:
			lines := strings.Split(strings.TrimRight(s, space), "\n")
			for i := range lines {
				lines[i] = strings.TrimRight(lines[i], space)
			}
			return lines
		}
		return []string{s}
	}
	return slices.EqualFunc(split(output), split(answer), func(got, want string) bool {
		if got == want || rule.Tolerance == 0 || !decimal.MatchString(got) || !decimal.MatchString(want) {
			return got == want
		}
		x, xErr := strconv.ParseFloat(got, 64)
		y, yErr := strconv.ParseFloat(want, 64)
		return xErr == nil && yErr == nil && math.Abs(x-y) <= rule.Tolerance*max(1, math.Abs(y))
	})
}

// A chunkedReader gives its text in pieces whose sizes go round a list.
type chunkedReader struct {
	text  string
	sizes []int
	reads int
}

func (r *chunkedReader) Read(p []byte) (int, error) {
	if r.text == "" {
		return 0, io.EOF
	}
	n := copy(p[:min(len(p), r.sizes[r.reads%len(r.sizes)])], r.text)
	r.text = r.text[n:]
	r.reads++
	return n, nil
}

func TestTextAgreesWithNaiveComparer(t *testing.T) {
	// Flags on the command line win, to search further than the usual run does.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			flag.Set(name, value)
		}
	}
	// Pieces of one family often pass for each other, so many pairs agree.
	families := [][]string{
		{" ", "\n", "\r\n", " \n", "\t", "\n\n", "", strings.Repeat(" ", margin+9)},
		{"\n", " \n", "\r\n"},
		{"a", "A"}, {"é", "É", "\xc3", "\x00"}, {"e", "E", "-", "."},
		{"1", "1.0", "1.0000001", "0.9999999", "1e0", "+1", "-1", "1.1"},
	}
	rules := []result.Checker{
		byTokens, byLines, exactly, anyCase, {Compare: result.Lines, IgnoreCase: true}, {Compare: result.Exact, IgnoreCase: true},
		{Compare: result.Tokens, Tolerance: 3.7e-6}, {Compare: result.Tokens, Tolerance: 3.7e-6, IgnoreCase: true},
	}
	filler := strings.Repeat("some filler text\n", bufferSize/16)
	sizes := rapid.SliceOfN(rapid.SampledFrom([]int{1, 2, 7, 1000, margin, bufferSize}), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		rule := rapid.SampledFrom(rules).Draw(t, "rule")
		edge := rapid.SampledFrom([]int{0, 0, 0, margin, bufferSize / 2, bufferSize}).Draw(t, "edge")
		output := filler[:max(0, edge-rapid.IntRange(0, 20).Draw(t, "short"))]
		answer := output
		for _, family := range rapid.SliceOfN(rapid.IntRange(0, len(families)-1), 0, 14).Draw(t, "families") {
			pick := func() string { return families[family][rapid.IntRange(0, len(families[family])-1).Draw(t, "piece")] }
			piece := pick()
			output += piece
			if rapid.Bool().Draw(t, "vary") {
				piece = pick()
			}
			answer += piece
		}
		whole, err := Text(rule, strings.NewReader(output), strings.NewReader(answer))
		if want := naivelyAgree(rule, output, answer); err != nil || (whole == nil) != want {
			t.Fatalf("got %+v, %v; the naive comparer's agreement is %v", whole, err, want)
		}
		if whole != nil && !slices.ContainsFunc(whole.Detail.Diff, func(l result.DiffLine) bool { return l.Side != result.SideBoth }) {
			t.Fatalf("the diff marks nothing: %+v", whole)
		}
		chunked, err := Text(rule, &chunkedReader{text: output, sizes: sizes.Draw(t, "output sizes")}, &chunkedReader{
			text: answer, sizes: sizes.Draw(t, "answer sizes"),
		})
		if err != nil || !reflect.DeepEqual(whole, chunked) {
			t.Fatalf("read whole: %+v\nin chunks: %+v, %v", whole, chunked, err)
		}
	})
}
