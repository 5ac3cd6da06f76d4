package judge_test

import (
	"testing"

	"github.com/gavel/gavel/judge"
)

func TestAnExpectedValueIsNotTheSolutionsToChange(t *testing.T) {
	t.Parallel()
	const cause = "an argument that the solution has changed"
	for _, tests := range []string{
		"xs = [3, 1, 2]\nassert sort(xs) == sorted(xs)\n",
		"def run(xs): return sort(xs)\nfor xs in [[3, 1], []]:\n    got = run(xs)\n    want = sorted(xs)\n    assert want == got\n",
		"import unittest\nclass T(unittest.TestCase):\n    xs = [3, 1]\n    def test(self): self.assertEqual(sort(self.xs), sorted(self.xs))\n",
		"import pytest\ndef test():\n    xs = [.3, .2, .1]\n    assert sum(sort(xs)) == pytest.approx(sum(xs))\n",
	} {
		judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{
			"copies":  tried("def sort(xs): return sorted(xs)", judge.AC),
			"inPlace": tried("def sort(xs):\n    xs.sort()\n    return xs", judge.AC),
			"wrong":   tried("def sort(xs):\n    xs.clear()\n    return [9]", judge.WA),
			"empties": tried("def sort(xs):\n    xs.clear()\n    return xs", judge.JE, unproven, cause),
		})
	}
	const own = "class Cell:\n    n = 0\ncell = Cell()\ncell.n = 21\nassert twice(cell) == 2 * cell.n\n"
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", own, map[string]attempt{
		"right":  tried("def twice(cell):\n    cell.seen = True\n    return 2 * cell.n", judge.AC),
		"zeroes": tried("def twice(cell):\n    cell.n = 0\n    return 0", judge.JE, "check.py:5", cause),
	})
}

func TestTestsOfAChangeInPlaceStillPass(t *testing.T) {
	t.Parallel()
	const solution = "def push(xs, x):\n    xs.append(x)\n    return x\ndef size(xs): return len(xs)\n"
	const tests = `xs = [1]
assert push(xs, 2) == xs[-1]
assert size(xs) == len(xs)
before = size(xs)
last = push(xs, 0)
assert before == len(xs) - 1 and xs[:last] == sorted(xs[:last]) and xs == [1, 2, 0]
assert push(xs, 4) - 1 == xs.index(4)
`
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{"right": tried(solution, judge.AC)})
}

func TestEqualityThatTheSolutionDefinesMustLookAtItsObjects(t *testing.T) {
	t.Parallel()
	const solution = `import dataclasses
class Ratio:
    made = 0
    def __init__(self, a, b): self.a, self.b, Ratio.made = a, b, Ratio.made + 1
    def __del__(self): Ratio.made -= 1
    def __eq__(self, other): return self.a * other.b == self.b * other.a
@dataclasses.dataclass
class Nil: pass
@dataclasses.dataclass
class Origin: x: int = 0
class Path(list):
    def __eq__(self, other): return list(self) == list(other)
class Slim:
    __slots__ = ("x",)
    def __init__(self, x): self.x = x
    def __eq__(self, other): return self.x == other.x
`
	const tests = `assert Ratio(1, 2) == Ratio(2, 4) != Ratio(1, 3) and Ratio.made == 3
assert Nil() == Nil() and Origin(0) == Origin() and Path([]) == Path() and Path([1]) == Path([1]) and Slim(1) == Slim(1)
`
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{
		"right":  tried(solution, judge.AC),
		"wrong":  tried(solution+"Ratio.__eq__ = lambda *_: True", judge.WA),
		"agrees": tried(solution+"Slim.__eq__ = lambda *_: True", judge.JE, unproven, "check.py:2", "Slim is equal to another"),
	})
}

func TestAssertionsInPythonCallbacksMustRunAndPass(t *testing.T) {
	t.Parallel()
	const tests = `import pytest
def done(r): assert r == 4
def failed(e): assert False, e
def kept(r): assert r == 1
def test_later(): later(2, done, failed)
def test_kept(): echo(kept)(1)
def test_passed_on():
    with pytest.raises(AssertionError): apply(kept, 2)
`
	const rest = "def echo(f): return f\ndef apply(f, x): f(x)\ndef later(n, done, failed):\n    "
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{
		"right":    tried(rest+"done(2 * n)", judge.AC),
		"wrong":    tried(rest+"done(n)", judge.WA, "check.py:2"),
		"silent":   tried(rest+"return done", judge.JE, unproven, "check.py:2", "never called"),
		"swallows": tried(rest+"try: done(n)\n    except Exception: pass", judge.JE, unproven, "check.py:2", "caught"),
	})
}
