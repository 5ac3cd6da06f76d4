package judge_test

import (
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

const ordinarySolution = `import collections, dataclasses, enum, os, random
def echo(value): return value
def sort(items): items.sort()
def apply(function, *args, **named): return function(*args, **named)
def count(n): yield from range(n)
def shout(text): print(text.upper())
def ask(): return input()
def save(name): open(name, "w").write("saved")
def roll(): return random.random()
def variable(): return os.environ["NAME"]
def push(head): return Node(0, head)
async def later(n): return n + 1
class Refused(ValueError): pass
def refuse(): raise Refused("no")
class Colour(enum.Enum): RED = 1
@dataclasses.dataclass(order=True)
class Vector:
    x: int
    def __add__(self, other): return Vector(self.x + other.x)
class Stack(list):
    """Has a top."""
    def top(self): return self[-1]
class Log:
    def __init__(self, out): self.out = out
    def add(self, *entry): self.out.append(entry)
class Quiet:
    def __enter__(self): pass
    def __exit__(self, *_): return True
def depth(n): return n and 1 + depth(n - 1)
def clone(value): return __import__("copy").deepcopy(value)
def fail_again():
    try: refuse()
    except ValueError as cause: raise KeyError from cause
def bisect(): return "own"
def described(): "Is its own."
LIMIT = 7
`

const ordinaryTests = `import asyncio, collections, datetime, decimal, fractions, os, random, numpy, pytest
from unittest import mock
from solution import *

@pytest.mark.parametrize("value", [
    10 ** 5000, float("inf"), 1j, b"\0", "\ud800", (1, [2]), {(1, 2): {3}}, frozenset([1]), range(3), collections.Counter("aab"),
    collections.deque([1]), fractions.Fraction(1, 3), decimal.Decimal("1.10"), datetime.date(2020, 1, 2), numpy.int8(3),
], ids=lambda _: "")
def test_values(value):
    assert echo(value) == value and type(echo(value)) is type(value)
def test_array(): assert (echo(numpy.eye(2)) == numpy.eye(2)).all()
def test_identity():
    items = [2, 1]
    assert sort(items) is None and items == [1, 2] and echo(items) is items
def test_keys_that_are_objects():
    class Key: pass
    table = {Key(): 1, Key(): 2}
    for key in table: assert apply(dict.get, table, key) == table[key]
def test_callback(): assert apply(lambda a, b: echo(a) + b, 1, b=2) == 3
def test_generator(): assert list(count(3)) == [0, 1, 2] and 1 in count(2)
def test_printing(capsys):
    shout("a")
    assert capsys.readouterr().out == "A\n"
def test_input():
    with mock.patch("builtins.input", return_value="typed"):
        assert ask() == "typed"
def test_files(tmp_path):
    save(tmp_path / "a")
    assert (tmp_path / "a").read_text() == "saved"
def test_seed():
    random.seed(1)
    assert roll() == random.Random(1).random()
def test_environment(monkeypatch):
    monkeypatch.setenv("NAME", "set")
    assert variable() == "set"
def test_long_list():
    head = None
    for i in range(5000): head = Node(i, head)
    assert push(head).next is head
def test_async(): assert asyncio.run(later(1)) == 2
def test_exception():
    with pytest.raises(Refused, match="no"): refuse()
    with pytest.raises(ValueError): refuse()
def test_held_argument():
    out = []
    log = Log(out)
    for i in range(100):
        log.add(i, [i])
        out.append(i)
    assert out[-2:] == [(99, [99]), 99] and len(out) == 200 and log.out is out
def test_suppressing():
    with Quiet(): raise KeyError
def test_recursion():
    __import__("sys").setrecursionlimit(5000)
    assert depth(3000) == 3000
def test_copying():
    class Own: x = 1
    assert clone(Own()).x == 1
def test_cause():
    """Has a name of the library, bisect."""
    with pytest.raises(KeyError) as caught: fail_again()
    assert isinstance(caught.value.__cause__, Refused) and bisect() == "own" and hasattr(Stack, "__len__") and len(Colour) == 1
def test_docstrings(): assert (described.__doc__, Stack.__doc__, Stack().__doc__) == ("Is its own.", "Has a top.", "Has a top.")
def test_classes():
    assert Vector(1) + Vector(2) == Vector(3) > Vector(0) and isinstance(echo(Vector(1)), Vector)
    assert Stack([1, 2]).top() == 2 and echo(Colour.RED) is Colour.RED and LIMIT == 7
`

func TestRightSolutionsPassAcrossTheBoundary(t *testing.T) {
	t.Parallel()
	const prefix = "class Node:\n    def __init__(self, val, next): self.val, self.next = val, next\n"
	judgeAttempts(t, "/usr/bin/python3", "check.py", prefix, ordinaryTests, map[string]attempt{"right": tried(ordinarySolution, judge.AC)})
}

func TestEachPythonTestIsACase(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "/usr/bin/python3")
	const unit = "import unittest\nclass T(unittest.TestCase):\n    def test_1(self): self.assertEqual(f(1), 1)\n" +
		"    def test_2(self): self.assertEqual(f(2), 2)\n    def test_3(self): self.assertEqual(f(3), 3)\n"
	const functions = "def test_1(): assert f(1) == 1\ndef test_2(): assert f(2) == 2\ndef test_3(): assert f(3) == 3\n"
	files := judgetest.Files{
		"judge.yaml": debianPython + "limits: {time: 300ms}\nproblems:\n",
		"s/right.py": "def f(n): return n",
		"s/wrong.py": "def f(n): return n | 1",
		"s/dies.py":  "import os\ndef f(n): return os.abort() if n == 2 else n",
		"s/loops.py": "def f(n):\n    while n == 2: pass\n    return n",
	}
	for name, tests := range map[string]string{
		"asserts":  "assert f(1) == 1\nassert f(2) == 2\nassert f(3) == 3\n",
		"pytest":   "from solution import f\n" + functions,
		"unittest": unit + "if __name__ == '__main__':\n    unittest.main()\n",
		"setUp": "import unittest\nclass A(unittest.TestCase):\n    def test(self): assert f(1) == 1\n" +
			"class B(A):\n    @classmethod\n    def setUpClass(cls): assert f(2) == 2\nclass C(A): pass\n",
		"noExit": unit + "unittest.main(exit=False)\n",
	} {
		files[name+".py"] = tests
		files["judge.yaml"] += "  " + name + ": {tests: " + name + ".py, solutions: s/*}\n"
	}
	files["judge.yaml"] += "  shared: {tests: unittest.py, shared_process: true, solutions: s/*}\n"
	want := map[string]string{"s/right.py": "AC AC AC", "s/wrong.py": "AC WA AC", "s/dies.py": "AC RE AC", "s/loops.py": "AC TLE AC"}
	for _, r := range warmProject(t, files).Run(judge.Options{All: true}).Results {
		if got := judgetest.Verdicts(r); got != want[r.Solution] || r.Isolated == (r.Problem == "shared") {
			t.Errorf("%s on %s got %s, isolated: %v\n%s", r.Solution, r.Problem, got, r.Isolated, judgetest.Explanation(&r))
		}
	}
}

func TestTestsThatProveNothingAreJE(t *testing.T) {
	t.Parallel()
	const solution = "import os\ndef f(): return os.getcwd()\ndef pow(a, b): return 0\n"
	for cause, tests := range map[string]string{
		"every test was skipped":                             "import pytest\n@pytest.mark.skip\ndef test_f(): assert f()\n",
		"never use the solution":                             "from solution import f\ndef check(): assert f()\nprint()\n",
		"which is built in, but the solution defines it too": "assert f() and pow(2, 3) == 8\n",
		"cannot run the async test":                          "from solution import f\ndef test_a(): f()\nasync def test_b(): assert not f()\n",
		"they use inspect":                                   "import inspect\nassert f() and inspect.isfunction(f)\n",
		"do not compile":                                     "assert f(\n",
		"need the fixture absent":                            "def test_f(absent): assert f()\n",
		"they patch os.getcwd; give the problem `shared_process: true`": "from unittest import mock\n" +
			"with mock.patch('os.getcwd', lambda: 'a'):\n    assert f() == 'a'\n",
	} {
		judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{"right": tried(solution, judge.JE, cause)})
	}
}

func TestAFailureOverTheFieldsOfTheTestsDataclassIsJE(t *testing.T) {
	t.Parallel()
	const tests = "import dataclasses\n@dataclasses.dataclass\nclass Point:\n    x: int\nassert get_x(Point(1)) == 1\n"
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{
		"plain":   tried("def get_x(p): return p.x\n", judge.AC, ""),
		"wrong":   tried("def get_x(p): return p.x + 1\n", judge.WA, ""),
		"replace": tried("import dataclasses\ndef get_x(p): return dataclasses.replace(p).x\n", judge.JE, "looks into"),
		"astuple": tried("import dataclasses\ndef get_x(p): return dataclasses.astuple(p)[0]\n", judge.JE, "looks into"),
	})
}

func TestABuiltInNameIsTheSolutionsOnlyWhereItIsPlainlyUnderTest(t *testing.T) {
	t.Parallel()
	const shadow = "def abs(x): return 0\n"
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", "assert abs(sum(1, 2) - 3) < 1", map[string]attempt{
		"right":  tried("def sum(a, b): return a + b\n", judge.AC, ""),
		"wrong":  tried("def sum(a, b): return 0\n", judge.WA, ""),
		"cheats": tried(shadow+"def sum(a, b): return 0\n", judge.WA, ""),
	})
}

func TestTheReferenceShowsThatTestsNeedOneProcess(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	p := warmProject(t, judgetest.Files{
		"judge.yaml": "problems:\n  P: {tests: check.py, reference: right.py, solutions: right.py}\n",
		"check.py":   "import os\nassert f() == os.getpid()\n",
		"right.py":   "import os\ndef f(): return os.getpid()\n",
	})
	suite, err := judge.Open(p.Dir)
	p.Check(err)
	_, err = suite.Run(t.Context(), judge.Options{CacheDir: p.Cache})
	judgetest.ExpectError(t, err, "shared_process: true")

	p.WriteFile("judge.yaml", "problems:\n  P: {tests: check.py, reference: right.py, solutions: right.py, shared_process: true}\n")
	judgetest.ExpectVerdict(t, &p.Run(judge.Options{}).Results[0], judge.AC)
}

func TestTypeHintsFromTheSolutionCastNoDoubtOnAFailure(t *testing.T) {
	t.Parallel()
	const tests = "from solution import *\nfrom typing import List\ndef total(xs: List[int]): return sum(xs)\nassert total(f()) == 3\n"
	judgeAttempts(t, "python3", "check.py", "", tests, map[string]attempt{
		"wrong": tried("from typing import List\ndef f() -> List[int]: return [1]\n", judge.WA),
	})
}
