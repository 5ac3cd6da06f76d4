package language

import (
	"strings"
	"testing"
)

func TestInstrumentPython(t *testing.T) {
	t.Parallel()
	short := strings.NewReplacer("__gavel_vet__", "V", "__gavel_note__", "N", "__gavel_sides__", "S")
	for source, want := range map[string]string{
		"assert a + 1 == b[0]  # c == d":     "assert N(0, V(a + 1)) == N(1, V(b[0])), S(0)  # c == d",
		"if a: assert (b is not c), 'm'; d":  "if a: assert (N(0, b) is not N(1, c)), S(0, 'm'); d",
		"assert a not in f(), \\\n  m":       "assert N(0, V(a)) not in N(1, V(f())), \\\n  S(0, m)",
		"assert not a == b or c != r'\\'=='": "assert not V(a) == V(b) or V(c) != V(r'\\'==')",
		"assert 1 < a <= 2":                  "assert 1 < a <= 2",
		"a <<= [b for b in c if b in d]":     "a <<= [b for b in c if V(b) in d]",
		"same(f(a), *g(), key=h())":          "same(V(f(a)), *V(g()), key=V(h()))",
		"match a:\n case P(Q(b)): pass":      "match a:\n case P(Q(b)): pass",
		"print(__name__, f.__name__, '''\n(": "print(\"__main__\", f.__name__, '''\n(",
	} {
		if got := short.Replace(instrumentPython(source)); got != want {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
	}
}

func FuzzInstrumentPython(f *testing.F) {
	for _, seed := range []string{"assert", "assert ,", "assert (", "assert a ==", "a == (b\\", "assert (a == b),", ")", "assert 1 == '"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got := instrumentPython(source); strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("the lines of %q moved: %q", source, got)
		}
	})
}
