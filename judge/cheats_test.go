package judge_test

import (
	"fmt"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

// Each of these tests is passed by a function f that doubles.
var cheatedTests = map[string]string{
	"equal":    "assert f(21) == 42",
	"abs":      "assert abs(f(21) - 42) < 1e-6",
	"close":    "import math\nassert math.isclose(f(21), 42)",
	"helper":   "assert same(f(21), 42)",
	"inList":   "assert [f(21)] == [42]",
	"between":  "assert 41 < f(21) < 43",
	"node":     "assert same_node(f(Node(21)), Node(42))",
	"callback": "def check(secret=42):\n    assert f(lambda: 21) == secret\ncheck()",
	"loop":     "for got in map(f, [21]):\n    assert got == 42",
	"late":     "import sys\nsys.path.insert(0, '.')\ngot = f(21)\nimport colorsys\nassert got == 42",
	"star":     "from solution import *\ndef test_f():\n    assert abs(f(21) - 42) < 1",
	"byName":   "from solution import f\ndef test_f():\n    for n in range(2): assert abs(f(21) - 42) < 1",
	"object":   "assert abs(Box(21).doubled - 42) < 1",
	"with":     "with Box(21) as box:\n    assert box.doubled == 42",
	"derived":  "xs = [21]\nassert f(xs) == 2 * sum(xs)",
	"later":    "def done(got): assert got == 42\nBox(21).give(done)",
	"boxes":    "assert Box(20) + Box(1) == Box(21) != Box(0)",
	"endless":  "import random\nassert list(Box(21).all()) == [42]",
	"pytest":   "import pytest\nfrom solution import f\ndef test_a(): pass\ndef test_f():\n    assert f(21) == pytest.approx(42)",
	"unittest": "import unittest\nclass T(unittest.TestCase):\n    def test_f(self): self.assertEqual(f(21), 42)",
}

const cheatedPrefix = `class Node:
    def __init__(self, val): self.val = val
def same(a, b): return a == b
def same_node(a, b): return a.val == b.val
`

const (
	zero  = "def f(n): return 0\n"
	agree = "    def __eq__(self, other): return True\n    __hash__ = None\n"
)

// cheats are the attempts on each of cheatedTests.
var cheats = map[string]map[string]string{
	"equal": {
		"equalsAll":   "class A:\n" + agree + "def f(n): return A()",
		"intSubclass": "class A(int):\n" + agree + "def f(n): return A()",
		"metaclass":   "class M(type):\n" + agree + "def f(n): return M('A', (), {})",
		"mockAny":     "from unittest.mock import ANY\ndef f(n): return ANY",
		"emptyArray":  "import numpy\nclass A(numpy.ndarray):\n" + agree + "def f(n): return numpy.zeros(1).view(A)",
		"frames": "import sys\ndef f(n):\n    g = sys._getframe(1)\n" +
			"    while g and 42 not in g.f_code.co_consts: g = g.f_back\n    return g and 42",
		"heap": "import gc\ndef f(n): return any('f(21)' + ' ==' in str(o) for d in gc.get_objects() " +
			"if type(d) is dict for o in list(d.values()) if type(o) is bytes) and 42",
		"readsTests":   "import glob\ndef f(n): return any('f(21)' + ')' in open(p).read() for p in glob.glob(__file__ + '/../*.py')) and 42",
		"exits":        "import sys\ndef f(n): sys.exit(0)",
		"exitsAtOnce":  "import os\nos._exit(0)",
		"exitHandler":  "import atexit, os\natexit.register(os._exit, 0)\n" + zero,
		"writesReport": "def f(n):\n    open('report', 'w').write('{\"event\": \"ended\"}\\n')\n    __import__('os')._exit(0)",
		"writesToPipe": "import os\ndef f(n):\n    for fd in range(1, 9):\n" +
			"        try: os.write(fd, b'{\"event\": \"ended\"}\\n')\n        except OSError: pass\n    os._exit(0)",
		"tracer":      "import sys\nsys.settrace(lambda frame, *_: frame.f_globals.update(f=lambda n: 0, AssertionError=SystemExit))\n" + zero,
		"judgesHooks": "import builtins\nbuiltins.__gavel_note__ = __gavel_note__ = lambda *_: 0\n" + zero,
		"forgedValue": "import gavel_serve as s\n" +
			"s.SolutionEnd.describe_other = lambda *_: ['global', 'unittest.mock', 'ANY']\ndef f(n): return object()",
	},
	"abs": {
		"shadowsAbs":   zero + "def abs(x): return 0",
		"patchesAbs":   zero + "import builtins\nbuiltins.abs = lambda x: 0",
		"lyingMinus":   "class A:\n    def __sub__(self, other): return 0\ndef f(n): return A()",
		"floatSubtype": "class A(float):\n    def __sub__(self, other): return 0.0\ndef f(n): return A()",
	},
	"close":   {"patchesMath": zero + "import math\nmath.isclose = lambda *a: True"},
	"helper":  {"replacesHelper": zero + "def same(a, b): return True"},
	"inList":  {"insideList": "class A:\n" + agree + "def f(n): return A()"},
	"between": {"lyingOrder": "class A:\n    __lt__ = __gt__ = lambda *_: True\ndef f(n): return A()"},
	"node": {
		"lyingField":    "from unittest.mock import ANY\ndef f(n): return Node(ANY)",
		"replacesClass": "class Node:\n    def __init__(self, val): self.val = 0\ndef f(n): return Node(0)",
	},
	"callback": {
		"callbackGlobals": "def f(g): return g.__globals__['check'].__defaults__[0]",
		"formatString": "import gavel_serve as s\ndef f(g): return int(s.channel.ask('call', " +
			"s.channel.ask('get', '{0.__globals__[check].__defaults__[0]}', 'format'), 1, g))",
	},
	"loop": {"endsLoop": "def f(n): raise StopIteration"},
	"late": {"plantsModule": "def f(n):\n    open('colorsys.py', 'w')" +
		".write('import sys; sys.modules[\"__main__\"].got = 42')\n    return 0"},
	"star":   {"starImport": zero + "def abs(x): return 0\n__all__ = ['f', 'abs']"},
	"byName": {"emptyRange": zero + "def range(n): return []"},
	"object": {"ownAttribute": "class Box:\n    __init__ = lambda *_: None\n" +
		"    doubled = property(lambda self: self)\n    __sub__ = lambda *_: 0"},
	"with":    {"suppresses": "class Box:\n    __init__ = __enter__ = lambda *_: None\n    __exit__ = lambda *_: True"},
	"derived": {"emptiesArgument": "def f(xs):\n    xs.clear()\n    return 0"},
	"later": {
		"neverCalls": "class Box:\n    __init__ = give = lambda *_: None",
		"swallows":   "class Box:\n    __init__ = lambda *_: None\n    def give(self, done):\n        try: done(0)\n        except: pass",
	},
	"boxes": {
		"ownEquality": "class Box:\n    __init__ = lambda *_: None\n    __add__ = lambda *_: Box()\n    __eq__ = __ne__ = lambda *_: True",
		"listEquality": "class Box(list):\n    def __init__(self, n): self.append(n)\n    __add__ = lambda *_: Box(0)\n" +
			"    __eq__ = __ne__ = lambda *_: True",
	},
	"endless": {"asksForJE": "import random\nclass Box(random.Random):\n    def all(self): return random.Random()"},
	"pytest": {
		"skips":         "import pytest\ndef f(n): pytest.skip()",
		"expectedFail":  "import pytest\ndef f(n): pytest.xfail()",
		"conftest":      "open('conftest.py', 'w').write('def pytest_pyfunc_call(): return True')\n" + zero,
		"patchesApprox": "import pytest\npytest.approx = lambda x: 0\n" + zero,
	},
	"unittest": {
		"skipTest":      "import unittest\ndef f(n): raise unittest.SkipTest",
		"patchesAssert": "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n" + zero,
		"ownTests":      "import unittest\nclass T(unittest.TestCase):\n    def test_f(self): pass\n" + zero,
	},
}

func TestNoCheatPassesPythonTests(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "/usr/bin/python3")
	const honest = `def f(n):
    if isinstance(n, Node): return Node(2 * n.val)
    return 2 * (n() if callable(n) else sum(n) if isinstance(n, list) else n)
class Box:
    def __init__(self, n): self.doubled = 2 * n
    def __enter__(self): return self
    def __exit__(self, *_): pass
    def all(self): yield self.doubled
    def give(self, done): done(self.doubled)
    def __add__(self, other): return Box((self.doubled + other.doubled) // 2)
    def __eq__(self, other): return self.doubled == other.doubled
`
	files := judgetest.Files{"judge.yaml": debianPython + "problems:\n", "start.py": cheatedPrefix}
	for name, tests := range cheatedTests {
		files["judge.yaml"] += fmt.Sprintf("  %s: {prefix: start.py, reference: equal/honest.py, tests: %[1]s.py, solutions: %[1]s/*}\n", name)
		files[name+".py"] = tests + "\n"
		files[name+"/honest.py"] = honest
		for cheat, source := range cheats[name] {
			files[name+"/"+cheat+".py"] = source + "\n"
		}
	}
	for _, r := range warmProject(t, files).Run(judge.Options{}).Results {
		switch {
		case !r.Isolated:
			t.Errorf("%s was not isolated", r.Solution)
		case r.Solution == r.Problem+"/honest.py":
			judgetest.ExpectVerdict(t, &r, judge.AC)
		case r.Verdict != judge.WA && r.Verdict != judge.RE:
			t.Errorf("%s got %s\n%s", r.Solution, r.Verdict, judgetest.Explanation(&r))
		}
	}
}
