package judge_test

import (
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestOneExpectedObjectIsEnoughToTryAnEquality(t *testing.T) {
	t.Parallel()
	const start = "class V:\n    def __init__(self, x): self.x = V.last = x\n    def __eq__(self, other): return self.x == other.x\n" +
		"    of = classmethod(lambda kind, x: kind(x))\n"
	const cause = "each V that is made from other arguments"
	const lazy = start + "def one(): return V(None)\n"
	for _, tests := range []string{"assert one() == V(1)", "want = V(1)\nassert [one()] == [want]", "for v in [V(1)]: assert one() == v",
		"if one() != V(1): raise AssertionError", "assert one() == V.of(1)"} {
		judgeAttempts(t, "python3", "check.py", "", tests, map[string]attempt{
			"right":  tried(start+"def one(): return V(1)", judge.AC),
			"agrees": tried(lazy+"V.__eq__ = lambda _, other: type(other) is not str", judge.JE, cause),
			"once":   tried(lazy+"answers = [False] * 9 + [True]\nV.__eq__ = lambda _, o: type(o) is not str and answers.pop()", judge.JE, cause),
		})
	}
	for _, argument := range []string{"b'a'", "range(3)", "__import__('decimal').Decimal(2)", "True",
		"__import__('datetime').date(2000, 1, 1)"} {
		judgeAttempts(t, "python3", "check.py", "", "assert one() == V("+argument+")", map[string]attempt{
			"right":  tried(start+"def one(): return V("+argument+")", judge.AC),
			"agrees": tried(lazy+"V.__eq__ = lambda _, other: type(other) is not str", judge.JE, cause),
		})
	}
	const money = start + "def check(v, x, unit):\n    assert unit == 'USD'\n    v.x = x\nV.__init__ = check\ndef one(): return V(1, 'USD')\n"
	judgeAttempts(t, "python3", "check.py", "", "assert one() == V(1, 'USD')", map[string]attempt{
		"right":  tried(money, judge.AC),
		"agrees": tried(money+"V.__eq__ = lambda _, other: type(other) is not str", judge.JE, cause),
	})
	const card = start + "Suit = __import__('enum').Enum('Suit', 'CLUBS HEARTS')\ndef one(): return V(Suit.CLUBS)\n"
	judgeAttempts(t, "python3", "check.py", "", "assert one() == V(Suit.CLUBS)", map[string]attempt{
		"right":  tried(card, judge.AC),
		"agrees": tried(card+"V.__eq__ = lambda _, other: type(other) is not str", judge.JE, cause),
	})
	judgeAttempts(t, "python3", "check.py", "", "want = V(1)\nassert one() == want\n", map[string]attempt{
		"remembers": tried(start+"def one(): return V(V.last)", judge.JE, cause),
	})
	judgeAttempts(t, "python3", "check.py", "", "v = V(1)\nassert copy(v) == v\n", map[string]attempt{
		"right":  tried(start+"def copy(v): return V(v.x)", judge.AC),
		"agrees": tried(start+"def copy(v): return V(0)\nV.__eq__ = lambda _, other: type(other) is not str", judge.JE, cause),
	})
	judgeAttempts(t, "python3", "check.py", "", "assert one() == V(255)\n", map[string]attempt{
		"clamps": tried(start+"def one(): return V(300)\nV.__init__ = lambda v, x: setattr(v, 'x', min(x, 255))", judge.AC),
	})
	judgeAttempts(t, "python3", "check.py", "", "assert one() == V('e4')\n", map[string]attempt{
		"cuts": tried(start+"def one(): return V('e4')\nV.__init__ = lambda v, x: setattr(v, 'x', x[:2])", judge.AC),
	})
	judgeAttempts(t, "python3", "check.py", "", "assert one() == one()\n", map[string]attempt{
		"unnamed": tried(start+"def one(): return V(1)", judge.JE, "shared_process"),
	})
}

func TestEqualityThatTheSolutionDefinesMustTellItsObjectsApart(t *testing.T) {
	t.Parallel()
	const solution = `class Ratio:
    def __init__(self, a, b): self.a, self.b = a, b
    def __eq__(self, other): return self.a * other.b == self.b * other.a
    def __mul__(self, other): return Ratio(self.a * other.a, self.b * other.b)
`
	const tests = "assert Ratio(1, 2) == Ratio(2, 4) == Ratio(3, 6)\nassert Ratio(1, 2) * Ratio(1, 2) == Ratio(1, 4)\n"
	const cause = "each Ratio that is made from other arguments"
	judgeAttempts(t, "python3", "check.py", "", tests, map[string]attempt{
		"right":     tried(solution, judge.AC),
		"wrong":     tried(solution+"Ratio.__mul__ = lambda self, _: self", judge.WA),
		"agrees":    tried(solution+"Ratio.__eq__ = lambda _, other: type(other) is not str", judge.JE, unproven, "check.py:1", cause),
		"constant":  tried(solution+"Ratio.a = Ratio.b = 1\nRatio.__init__ = lambda *_: None", judge.JE, cause),
		"oneObject": tried(solution+"ONE = Ratio(1, 1)\nRatio.__new__ = lambda *_: ONE", judge.JE, cause),
		"wildcard":  tried(solution+"Ratio.__mul__ = lambda *_: Ratio(0, 0)", judge.JE, "check.py:2", cause),
	})
}

const stack = `made = []
class Stack:
    def __init__(self, *items):
        self.items = list(items)
        made.append(self)
    def push(self, x): self.items.append(x)
    def clear(self): self.items.clear()
    def dump(self): return repr(self.items)
    def __eq__(self, other): return self.items == other.items
def load(text): return Stack(*eval(text))
def twice(x): return Stack(2 * x)
`

func TestAnExpectedObjectIsTriedHoweverTheTestsBuildIt(t *testing.T) {
	t.Parallel()
	const lazy = stack + "def twice(x): return Stack()\n"
	for _, tests := range []string{
		"want = Stack()\nwant.push(2)\nassert twice(1) == want\n",
		"want = Stack()\nwant.items = [2]\nassert twice(1) == want\n",
		"def of(x):\n    s = Stack()\n    s.push(x)\n    return s\nwant = of(2)\nassert want == twice(1)\n",
		"for x, want in [(1, Stack(2))]: assert [twice(x)] == [want]\n",
		"import unittest\nclass T(unittest.TestCase):\n    def setUp(self): self.want = Stack(2)\n" +
			"    def test(self): self.assertEqual(self.want, twice(1))\n",
	} {
		judgeAttempts(t, "python3", "check.py", "", tests, map[string]attempt{
			"right":     tried(stack, judge.AC),
			"agrees":    tried(lazy+"Stack.__eq__ = lambda _, other: type(other) is not str", judge.JE, unproven),
			"inTurns":   tried(lazy+"say = [True, False, True]\nStack.__eq__ = lambda _, o: type(o) is not str and say.pop()", judge.JE, unproven),
			"firstMade": tried(lazy+"Stack.__eq__ = lambda _, o: type(o) is not str and len(made) == 2", judge.JE, unproven),
			"copies":    tried(stack+"def twice(x): return Stack(*made[0].items)", judge.JE, unproven),
			"handsBack": tried(stack+"def twice(x): return made[0]", judge.JE, unproven, "gives back the Stack"),
		})
	}
}

func TestAnEqualityIsTriedThoughTheObjectUnderTestHasNoArguments(t *testing.T) {
	t.Parallel()
	judgeAttempts(t, "python3", "check.py", "", "s = Stack()\ns.grow()\nassert s == Stack(1)\n", map[string]attempt{
		"right":  tried(stack+"Stack.grow = lambda s: s.push(1)", judge.AC),
		"agrees": tried(stack+"Stack.grow = Stack.clear\nStack.__eq__ = lambda _, other: type(other) is not str", judge.JE, unproven),
	})
}

func TestAnEqualityWithoutADecoyNeedsEqualAttributesOrARejection(t *testing.T) {
	t.Parallel()
	const bag = "class Bag:\n    def __init__(self, items): self.items = list(items)\n" +
		"    def __eq__(self, other): return sorted(self.items) == sorted(other.items)\n"
	const agrees = bag + "Bag.__eq__ = lambda _, other: type(other) is Bag\ndef two(): return Bag([])\n"
	const check = "assert two() == Bag(iter([1, 2]))\n"
	judgeAttempts(t, "python3", "check.py", "", check, map[string]attempt{
		"right":  tried(bag+"def two(): return Bag([1, 2])", judge.AC),
		"agrees": tried(agrees, judge.JE, "has rejected none"),
	})
	judgeAttempts(t, "python3", "check.py", "", "other = Bag([])\n"+check, map[string]attempt{
		"otherOrder": tried(bag+"def two(): return Bag([2, 1])", judge.AC),
		"agrees":     tried(agrees, judge.JE, "has rejected none"),
	})
}

func TestOrdinaryComparisonsOfObjectsNeedNoReference(t *testing.T) {
	t.Parallel()
	const solution = stack + `import enum
class Sign(enum.Enum): PLUS, MINUS = 1, -1
def sign(x): return Sign.PLUS if x > 0 else Sign.MINUS
def find(x): return next(s for s in made if s.items == [x])
def save(s): made.append(s)
def last(): return made[-1]
def same(s): return s
def add(a, b, sign): return Stack(*[x + sign * y for x, y in zip(a.items, b.items)])
def newest(n): return made[-n]
def turn(xs): xs.reverse()
Sign.of = staticmethod(sign)
Stack.all = staticmethod(lambda: made)
`
	const tests = `def test_listed():
    s = Stack(1)
    assert Stack.all() == [s]
def test_round_trip():
    s = Stack()
    s.push(1)
    assert load(s.dump()) == s
def test_cleared():
    s = Stack(1)
    s.clear()
    assert s == Stack()
def test_constant(): assert sign(50) == Sign.PLUS
def test_all_pairs():
    equal = [Stack(1) for _ in range(8)]
    for a in equal:
        for b in equal: assert a == b
def test_found():
    s = Stack(77)
    assert find(77) == s
def test_saved():
    s = Stack(5)
    save(s)
    assert last() == s and same(s) == s
def test_searched(): assert [Stack(1), Stack(2), Stack(4)].index(twice(1)) == 1
def test_inverse():
    a, b, c = Stack(1, 2, 3), Stack(4, 5, 6), Stack(5, 7, 9)
    assert add(a, b, 1) == c and add(c, b, -1) == a
def test_looked_up():
    s = Stack(88)
    assert newest(1).items == [88] and newest(1) is s
def test_classified():
    for x in (-10, -20): assert Sign.of(x) == Sign.MINUS
def test_sorted_in_place():
    a, b = Stack(2), Stack(1)
    xs = [a, b]
    turn(xs)
    assert xs == [b, a] and xs == [Stack(1), Stack(2)]
def test_refilled():
    s = Stack(1, 2)
    s.clear()
    assert s == same(Stack()) and Stack(float("-inf")) == Stack(float("-inf"))
def test_each_builds_on_the_last():
    total = Stack(0)
    for x in range(40):
        want = Stack(x + 1)
        assert add(total, Stack(1), 1) == want
        total = want
def test_read_later():
    want = Stack(2)
    assert twice(1) == want
    assert want.items == [2] and twice(1) != Stack(3)
`
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{"right": tried(solution, judge.AC)})
}

// A right equality may ignore an argument that the reference's compares, so only one that accepts anything is certainly wrong.
func TestAReferenceMakesWAOnlyOfAnEqualityThatAcceptsAnything(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	p := warmProject(t, judgetest.Files{
		"judge.yaml":    "problems:\n  P: {tests: check.py, reference: s/right.py, solutions: s/*}\n",
		"check.py":      "assert twice(1) == Stack(2)\ns = Stack(1)\ns.clear()\nassert s == Stack()\n",
		"s/right.py":    stack,
		"s/anything.py": stack + "Stack.__eq__ = lambda *_: True\n",
		"s/lengths.py":  stack + "Stack.__eq__ = lambda a, b: len(a.items) == len(b.items)\n",
	})
	report := p.Run(judge.Options{})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/right.py"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/anything.py"), judge.WA, "an unrelated text")
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/lengths.py"), judge.JE, "check.py:1", "other arguments")
}
