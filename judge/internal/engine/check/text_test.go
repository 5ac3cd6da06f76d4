package check

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/gavel/gavel/judge/result"
)

var (
	byTokens = result.Checker{Compare: result.Tokens}
	byLines  = result.Checker{Compare: result.Lines}
	exactly  = result.Checker{Compare: result.Exact}
	anyCase  = result.Checker{Compare: result.Tokens, IgnoreCase: true}
	roughly  = result.Checker{Compare: result.Tokens, Tolerance: 1e-6}
)

// compareText also demands that one-byte readers give the very same result.
func compareText(t *testing.T, rule result.Checker, output, answer string) Difference {
	t.Helper()
	whole, err := Text(rule, strings.NewReader(output), strings.NewReader(answer))
	if err != nil {
		t.Fatal(err)
	}
	slow, err := Text(rule, iotest.OneByteReader(strings.NewReader(output)),
		iotest.DataErrReader(iotest.OneByteReader(strings.NewReader(answer))))
	if err != nil || !reflect.DeepEqual(whole, slow) {
		t.Errorf("read whole: %+v\nbyte by byte: %+v, %v", whole, slow, err)
	}
	if whole == nil {
		return Difference{}
	}
	return *whole
}

func TestTextMessages(t *testing.T) {
	const accepted = ""
	for _, c := range []struct {
		rule                    result.Checker
		output, answer, message string
	}{
		{byTokens, "", "", accepted},
		{byTokens, " \n", "", accepted},
		{byTokens, "1\r\n2\r\n", "1\n2\n", accepted},
		{byTokens, "1\n2\n", "1 \r\n\r\n2\t\r\n\r\n", accepted},
		{byTokens, "\n 1\n\n2 \n\n", "1 2", accepted},
		{byTokens, "12", "1 2", `line 1, column 1: expected "1", got "12"`},
		{byTokens, "1", "12", `line 1, column 1: expected "12", got "1"`},
		{byTokens, "1\n2 35\n", "1 2 34", `line 2, column 3: expected "34", got "35"`},
		{byTokens, "yes", "YES", `line 1, column 1: expected "YES", got "yes"; only the letter case differs`},
		{byTokens, "1.0", "1", `line 1, column 1: expected "1", got "1.0"`},
		{byTokens, "", "1\n", `the output ends early: line 1 of the answer goes on with "1"`},
		{byTokens, "1\n", "1\n2\n", `the output ends early: line 2 of the answer goes on with "2"`},
		{byTokens, "1", "1\n2\n", `the output ends early: line 2 of the answer goes on with "2"`},
		{byTokens, "1\n2\n", "1\n", `line 2, column 1: expected the end of the output, got "2"`},
		{byTokens, "1\n2\n", "1", `line 2, column 1: expected the end of the output, got "2"`},
		{byTokens, "1\x00", "1", `line 1, column 1: expected "1", got "1\x00"`},
		{byTokens, "\xff\x1b[0m", "1", `line 1, column 1: expected "1", got "\xff\x1b[0m"`},
		{byTokens, "1\u00a02", "1 2", `line 1, column 1: expected "1", got "1\u00a02"`},

		{byLines, "a b \r\nc\t\n\n\n", "a b\nc", accepted},
		{byLines, "a b\nc", "a b \r\nc\r\n\r\n", accepted},
		{byLines, "a  b", "a b", `line 1, column 3: expected "b", got a space`},
		{byLines, "a\tb", "a b", `line 1, column 2: expected a space, got a tab (\t)`},
		{byLines, " a", "a", `line 1, column 1: expected "a", got a space`},
		{byLines, "a\nb", "a b", `line 1, column 2: expected a space, got a newline (\n)`},
		{byLines, "a\n\nb", "a\nb", `line 2, column 1: expected "b", got a newline (\n)`},
		{byLines, "a", "a\nb", `line 1, column 2: expected "b", got the end of the output`},

		{exactly, "a \r\n", "a \r\n", accepted},
		{exactly, "1\r\n", "1\n", `line 1, column 2: expected a newline (\n), got a carriage return (\r)`},
		{exactly, "1\n", "1\r\n", `line 1, column 2: expected a carriage return (\r), got a newline (\n)`},
		{exactly, "1 \n", "1\n", `line 1, column 2: expected a newline (\n), got a space`},
		{exactly, "1\n\n", "1\n", `line 2, column 1: expected the end of the output, got a newline (\n)`},
		{exactly, "1", "1\n", `line 1, column 2: expected a newline (\n), got the end of the output`},
		{exactly, "1\x00", "1", `line 1, column 2: expected the end of the output, got the byte \x00`},

		{anyCase, "yEs Été ДА", "YES éTÉ да", accepted},
		{anyCase, "\u212a", "k", "line 1, column 1: expected \"k\", got \"\u212a\""},
		{anyCase, "[", "{", `line 1, column 1: expected "{", got "["`},
		{anyCase, "\xfe", "\xff", `line 1, column 1: expected "\xff", got "\xfe"`},
		{result.Checker{Compare: result.Exact, IgnoreCase: true}, "Yes\n", "YES\n", accepted},

		{roughly, "1.000001 0.0000009 -0.0 +5 1E3 .5", "1 0 0 5.0 1000 0.5", accepted},
		{roughly, "1000000900", "1e9", accepted},
		{roughly, "0.33333333333333333333333333", "0.333333", accepted},
		{roughly, "1.000002", "1", `line 1, column 1: expected "1", got "1.000002" (off by 2e-06; the tolerance is 1e-06)`},
		{roughly, "1.5", "-1.5", `line 1, column 1: expected "-1.5", got "1.5" (off by 2; the tolerance is 1e-06)`},
		{roughly, "nan", "1", `line 1, column 1: expected "1", got "nan"`},
		{roughly, "1", "inf", `line 1, column 1: expected "inf", got "1"`},
		{roughly, "2e999", "1e999", `line 1, column 1: expected "1e999", got "2e999"`},
		{roughly, "0x10", "16", `line 1, column 1: expected "16", got "0x10"`},
		{roughly, "x1.0", "x1.00", `line 1, column 1: expected "x1.00", got "x1.0"`},
	} {
		if got := compareText(t, c.rule, c.output, c.answer).Message; got != c.message {
			t.Errorf("%+v, output %q, answer %q:\n got %s\nwant %s", c.rule, c.output, c.answer, got, c.message)
		}
	}
}

func showDiff(d Difference) string {
	var lines []string
	for _, line := range d.Detail.Diff {
		mark := map[string]string{result.SideExpected: "-", result.SideGot: "+", result.SideBoth: "="}[line.Side]
		lines = append(lines, fmt.Sprintf("%d%s%s", line.Line, mark, line.Text))
	}
	return strings.Join(lines, "|")
}

func TestTextDiffs(t *testing.T) {
	for _, c := range []struct {
		name                 string
		rule                 result.Checker
		output, answer, diff string
	}{
		{"changed", byTokens, "a\nb\nc\nX\ne\nf\ng\n", "a\nb\nc\nd\ne\nf\ng\n", "2=b|3=c|4-d|4+X|5=e|6=f"},
		{"missing", byTokens, "a\nc\n", "a\nb\nc\n", "1=a|2-b|2=c"},
		{"extra", byTokens, "a\nX\nb\n", "a\nb\n", "1=a|2+X|3=b"},
		{"nothing printed", byTokens, "", "a\n", "1-a"},
		{"output lacks its last newline", byTokens, "a", "a\nb\n", "1=a|2-b"},
		{"answer lacks its last newline", byTokens, "a\nb\n", "a", "1=a|2+b"},
		{"line stops short", byTokens, "1 2\n5\n", "1 2 3\n5\n", "1-1 2 3|1+1 2|2=5"},
		{"line goes on", byTokens, "1 2 3\n5\n", "1 2\n5\n", "1-1 2|1+1 2 3|2=5"},
		{"tolerated lines are context", roughly, "9\n2.0000001\n", "1\n2\n", "1-1|1+9|2=2.0000001"},
		{"exact keeps space", exactly, "a \r\n", "a\n", "1-a|1+a \r"},
		{"broken UTF-8", byTokens, "\xff\n", "a\n", `1-a|1+\xff`},
	} {
		if got := showDiff(compareText(t, c.rule, c.output, c.answer)); got != c.diff {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.diff)
		}
	}
}

func TestOneLineInAHundredThousand(t *testing.T) {
	var answer strings.Builder
	for i := 1; i <= 100_000; i++ {
		fmt.Fprintln(&answer, "n", i)
	}
	d := compareText(t, byTokens, strings.Replace(answer.String(), "n 76543\n", "n 0\n", 1), answer.String())
	if want := `line 76543, column 3: expected "76543", got "0"`; d.Message != want {
		t.Errorf("got %s, want %s", d.Message, want)
	}
	if want := "76541=n 76541|76542=n 76542|76543-n 76543|76543+n 0|76544=n 76544|76545=n 76545"; showDiff(d) != want {
		t.Errorf("got %s, want %s", showDiff(d), want)
	}
}

func TestDifferencesAtBufferEdges(t *testing.T) {
	for _, edge := range []int{margin, bufferSize / 2, bufferSize, 2*bufferSize - margin} {
		for column := edge - 4; column <= edge+1; column++ {
			lead := strings.Repeat("x", column-1) + " "
			for _, c := range []struct {
				rule           result.Checker
				output, answer string
			}{{byLines, "a \r\nb", "a\nb"}, {anyCase, "Éé", "éÉ"}, {roughly, "0.9999999", "1.0"}, {roughly, "1.2500001", "1.25"}} {
				if d := compareText(t, c.rule, lead+c.output, lead+c.answer); d.Message != "" {
					t.Errorf("%q after %d bytes: %s", c.output, column, d.Message)
				}
			}
			want := fmt.Sprintf(`line 1, column %d: expected "1234", got "1235"`, column+1)
			if d := compareText(t, byTokens, lead+"1235", lead+"1234"); d.Message != want {
				t.Errorf("got %s, want %s", d.Message, want)
			}
		}
	}
}

func TestRunsLongerThanTheBuffer(t *testing.T) {
	digits := strings.Repeat("7", 2*bufferSize)
	spaces := strings.Repeat(" ", 2*bufferSize)
	tail := digits[:shownBefore]
	want := fmt.Sprintf(`line 1, column %d: expected "…%s1", got "…%[2]s2"`, len(digits)+1, tail)
	for _, rule := range []result.Checker{byTokens, byLines, exactly, anyCase, roughly} {
		if d := compareText(t, rule, digits, digits); d.Message != "" {
			t.Errorf("%+v: %s", rule, d.Message)
		}
		if d := compareText(t, rule, digits+"2", digits+"1"); d.Message != want {
			t.Errorf("%+v:\n got %s\nwant %s", rule, d.Message, want)
		}
	}
	for _, rule := range []result.Checker{byTokens, byLines} {
		if d := compareText(t, rule, "a"+spaces+"\nb", "a\nb"); d.Message != "" {
			t.Errorf("%+v: %s", rule, d.Message)
		}
	}
	for _, gap := range []int{margin - 1, margin, margin + 1, len(spaces)} {
		if d := compareText(t, byLines, "a"+spaces[:gap]+"b", "a\nb"); d.Message == "" {
			t.Errorf("%d spaces passed for a newline", gap)
		}
	}
}

func TestReadErrorsAreNotWrongAnswers(t *testing.T) {
	broken := errors.New("disk on fire")
	failing := func() io.Reader { return io.MultiReader(strings.NewReader("1 "), iotest.ErrReader(broken)) }
	if _, err := Text(byTokens, strings.NewReader("1 2"), failing()); err != broken {
		t.Errorf("a broken answer gave %v", err)
	}
	if _, err := Text(byTokens, failing(), strings.NewReader("1")); err != broken {
		t.Errorf("a broken output gave %v", err)
	}
}

func BenchmarkText(b *testing.B) {
	answer := strings.Repeat("123456 0.250000\n", 1<<19)
	for _, c := range []struct {
		name, line string
		rule       result.Checker
	}{
		{"same", "123456 0.250000\n", byTokens},
		{"tokens", "123456 0.250000 \r\n", byTokens},
		{"lines", "123456 0.250000 \r\n", byLines},
		{"tolerance", "123456 0.2500001\n", roughly},
	} {
		output := strings.Repeat(c.line, 1<<19)
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(output)))
			for b.Loop() {
				if d, err := Text(c.rule, strings.NewReader(output), strings.NewReader(answer)); d != nil || err != nil {
					b.Fatal(d, err)
				}
			}
		})
	}
}

func TestLinesMayIgnoreSpacingAndBlankLines(t *testing.T) {
	long := strings.Repeat(" ", 10_000)
	answer := "a b\n" + long + "c\n"
	for output, want := range map[string][2]bool{
		answer:                    {true, true},
		"\t a \t b \r\nc":         {true, false},
		"\na b\n \n" + long + "c": {false, true},
		"a\nb\n" + long + "c":     {false, false},
		"ab\n" + long + "c":       {false, false},
	} {
		for i, rule := range []result.Checker{{Compare: result.Lines, IgnoreSpacing: true}, {Compare: result.Lines, IgnoreBlankLines: true}} {
			if difference, err := Text(rule, strings.NewReader(output), strings.NewReader(answer)); (difference == nil) != want[i] || err != nil {
				t.Errorf("%.20q under %+v: %v, %v", output, rule, difference, err)
			}
		}
	}
}
