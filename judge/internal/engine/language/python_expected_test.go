package language

import (
	"regexp"
	"strings"
	"testing"
)

func TestExpectedValuesThatFollowACallAreMarked(t *testing.T) {
	t.Parallel()
	opening := regexp.MustCompile(`__gavel_(r|e)\w+\((?:\d+, __gavel_calls__\(\)|__gavel_unchanged__\(.*?"\)), \(`)
	// Each has r« before a result, e« before an expected value, and » after either.
	for _, want := range []string{
		"assert r«sort(xs)» == e«sorted(xs)», 'm'",
		"assert sorted(xs) == [1, 2] and f([1]) == sorted([1]) and f(xs) == xs and f(a) == a.b[0] and f(a) == (a, 1)",
		"got = r«f(xs)»; want = e«xs[::-1]»\nassert want == got",
		"want = r«sorted(xs)»\nassert e«f(xs)» == want",
		"k = f(xs)\nassert xs[:k] == sorted(xs[:k])",
		"self.got = r«f(self.xs)»\nself.assertEqual(self.got[0], e«min(self.xs)», 'm')\nself.assertLessEqual(self.got, min(self.xs))",
		"assert abs(r«mean(xs)» - e«sum(xs) / n») < 1",
		"assert abs(f(a) - a - b) + abs(f(a) - a + b) + abs(f(a) * 1e-3 * a) + abs(f(a) * -g(a)) + abs(f(a) - a * 2 & 1) < 1",
		"assert pop(xs) == model.pop() and f(self.a) == g(self.b)",
		"s = r«S(xs)»\nassert r«s.sort()» == e«sorted(xs)»",
		"if r«f(xs)» != e«g(xs)»: raise Exception\nassert f(xs) != g(xs)",
		"assert all(r«f(xs)» == e«g(xs)» for xs in lists)",
		"def a():\n  got = f(xs)\ndef b():\n  assert got == g(xs)",
		"class A:\n  async def t(self): assert r«await f(xs)» == e«g(xs)»",
		"got, want = r«f(xs)», e«g(xs)»\nif not got == want: raise Exception",
		"r«f(xs)» == e«g(xs)»\nmatch f(xs) == g(xs):\n  case _: assert f(a) == approx(a.get('b'))",
		"same(*f(xs), g(xs))\nsame(f(xs), key=g(xs))",
	} {
		source := strings.NewReplacer("r«", "", "e«", "", "»", "").Replace(want)
		got := opening.ReplaceAllString(markExpectedValues(source), "${1}«")
		if got != strings.ReplaceAll(want, "»", "))") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
