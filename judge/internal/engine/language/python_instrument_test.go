package language

import (
	"strings"
	"testing"
)

func TestInstrumentPython(t *testing.T) {
	t.Parallel()
	short := strings.NewReplacer("__gavel_begin__", "B", "__gavel_note__", "N", "__gavel_sides__", "S")
	for source, want := range map[string]string{
		"assert a + 1 == b[0]  # c == d":     "assert N(0, a + 1) == N(1, b[0]), S(0)  # c == d",
		"if a: assert (b is not c), 'm'; d":  "if a: assert (N(0, b) is not N(1, c)), S(0, 'm'); d",
		"assert a not in f(), \\\n  m":       "assert N(0, a) not in N(1, f()), \\\n  S(0, m)",
		"assert not a == b or c != r'\\'=='": "assert  N(-1, (not a == b or c != r'\\'=='))",
		"assert False, m":                    "assert False, m",
		"assert 1 < a <= 2":                  "assert  N(-1, (1 < a <= 2))",
		"assert a\nassert b == c":            "if B(0): assert  N(-1, (a))\nif B(1): assert N(0, b) == N(1, c), S(0)",
		"print('''\n(":                       "print('''\n(",
	} {
		if got := short.Replace(readPythonTests(source).instrumented); got != want {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
	}
}

func FuzzInstrumentPython(f *testing.F) {
	for _, seed := range []string{"assert", "assert ,", "assert (", "assert a ==", "a == (b\\", "assert (a == b),", ")", "assert 1 == '"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if got := readPythonTests(source).instrumented; strings.Count(got, "\n") != strings.Count(source, "\n") {
			t.Errorf("the lines of %q moved: %q", source, got)
		}
	})
}

func TestPythonTestsAreGivenTheirRunnerAndCases(t *testing.T) {
	t.Parallel()
	const unit = "import unittest\nclass T(unittest.TestCase):\n  def test_b(self): pass\n  def test_a(self): pass\n"
	for source, want := range map[string]string{
		"assert f()":                                  "script tests",
		"x = 1\nassert f()\nassert g()":               "script assert/1 assert/2",
		"assert f()\nx = 1\nassert g()":               "script tests",
		"def test_a(): assert f()\ntest_a()":          "script tests",
		"def test_b(): pass\ndef test_a(): pass":      "pytest test_b test_a",
		"@fixture\ndef test_x(): 1\ndef test_a(): 1":  "pytest test_a",
		"class TestX:\n  def test_a(self): pass":      "pytest TestX.test_a",
		unit:                                          "unittest T.test_a T.test_b",
		unit + "def test_c(): pass":                   "pytest test_c T.test_b T.test_a",
		"def test_a(): pass\nALL = [test_a]\nprint()": "pytest test_a",
		"class TestX:\n  class TestY:\n    def test_a(self):\n      def test_b(): 1": "pytest TestX.TestY.test_a",
		"class A:\n  def test_a(self): 1\nclass T(A, TestCase): pass":                "unittest T.test_a",
		"class T(TestCase): pass\nsetattr(T, 'test_a', f)":                           "unittest tests",
	} {
		file := readPythonTests(source)
		if got := file.runner + " " + strings.Join(file.cases, " "); got != want {
			t.Errorf("%q gave %q, want %q", source, got, want)
		}
	}
}
