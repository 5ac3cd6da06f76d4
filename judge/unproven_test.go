package judge_test

import (
	"strings"
	"testing"

	"github.com/gavel/gavel/judge"
	"github.com/gavel/gavel/judge/internal/judgetest"
)

func TestAnExpectedValueIsNotTheSolutionsToChange(t *testing.T) {
	t.Parallel()
	const cause = "has changed an argument"
	const list, unit = "xs = [3, 1, 2]\n", "import unittest\nclass T(unittest.TestCase):\n    xs = [3, 1]\n    def test(self): "
	for _, tests := range []string{
		list + "assert sort(xs) == sorted(xs)\n",
		list + "assert len(sort(xs)) >= 0\nassert sort(xs) == sorted(xs)\n",
		list + "got = sort(xs)\nfor x in xs: assert x in got and 9 not in got\nassert 9 not in got\n",
		list + "def check(before, after): assert set(before) == set(after)\ncheck(xs, sort(xs))\n",
		list + "wrong = 0\ntry: assert sort(xs) == sorted(xs)\nexcept AssertionError: wrong += 1\nassert not wrong\n",
		list + "all_got = []\nall_got.append(sort(xs))\nif all_got != [sorted(xs)]: raise AssertionError\n",
		list + "ok = sort(xs) == sorted(xs)\nassert ok == True\n",
		list + "def assert_sorted(_, before, after): assert sorted(before) == after\nassert_sorted('name', xs, sort(xs))\n",
		unit + "self.assertEqual(self.got, sorted(self.xs))\n    @classmethod\n    def setUpClass(cls): cls.got = sort(cls.xs)\n",
		list + "got = sort(xs)\nfor want in [sorted(xs)]:\n    if got == want: break\nelse: assert False\n",
		"xs = want = [1, 2]\nassert want == sort(xs)\n",
		"def run(xs): return sort(xs)\nfor xs in [[3, 1], []]:\n    got = run(xs)\n    want = sorted(xs)\n    assert want == got\n",
		unit + "self.assertEqual(sort(self.xs), sorted(self.xs))\n",
		unit + "self.assertCountEqual(sort(self.xs), self.xs)\n",
		"import pytest\ndef test():\n    xs = [.3, .2, .1]\n    assert sum(sort(xs)) == pytest.approx(sum(xs))\n",
	} {
		judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{
			"copies":  tried("def sort(xs): return sorted(xs)", judge.AC),
			"inPlace": tried("def sort(xs):\n    xs.sort()\n    return xs", judge.AC),
			"wrong":   tried("def sort(xs):\n    xs.clear()\n    return [9]", judge.WA),
			"empties": tried("def sort(xs):\n    xs.clear()\n    return xs", judge.JE, unproven, cause),
		})
	}
	for _, tests := range []string{"sort(xs, xs)\nassert xs == sorted(xs)\n", "sort(xs, xs)\nassert xs[:1] < [2]\nassert xs == sorted(xs)\n",
		"out = []\nsort(xs, out)\nassert sorted(xs) == out\n"} {
		judgeAttempts(t, "python3", "check.py", "", list+tests, map[string]attempt{
			"right":   tried("def sort(xs, out): out[:] = sorted(xs)", judge.AC),
			"empties": tried("def sort(xs, out): xs.clear()", judge.JE, unproven, cause),
		})
	}
	const own = "class Cell:\n    n = 0\ncell = Cell()\ncell.n = 21\nassert twice(cell) == 2 * cell.n\n"
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", own, map[string]attempt{
		"right":  tried("def twice(cell):\n    cell.seen = True\n    return 2 * cell.n", judge.AC),
		"zeroes": tried("def twice(cell):\n    cell.n = 0\n    return 0", judge.JE, "check.py:5", cause),
	})
	judgeAttempts(t, "python3", "check.py", "DATA = [2, 1]\n", "assert sort(DATA) == sorted(DATA)\n", map[string]attempt{
		"empties": tried("def sort(xs): return xs.clear() or []", judge.JE, cause),
	})
	judgeAttempts(t, "python3", "check.py", "", strings.Replace(own, "n = 0", "__slots__ = ['n']", 1), map[string]attempt{
		"zeroes": tried("def twice(cell):\n    cell.n = 0\n    return 0", judge.JE, cause),
	})
	judgeAttempts(t, "python3", "check.py", "", "m = [[1], [2]]\nwant = m[::-1]\nflip(m)\nassert m == want\n", map[string]attempt{
		"right":   tried("def flip(m): m.reverse()", judge.AC),
		"empties": tried("def flip(m):\n    for row in m: row.clear()", judge.JE, cause),
	})
	const prefixes = "xs = [1, -9]\nk = best(xs)\nassert sum(xs[:k]) == max(sum(xs[:n]) for n in range(3))\n"
	judgeAttempts(t, "python3", "check.py", "", prefixes, map[string]attempt{
		"right":   tried("def best(xs): return 1", judge.AC),
		"empties": tried("def best(xs): return xs.clear() or 0", judge.JE, cause),
	})
	judgeAttempts(t, "python3", "check.py", "", "xs = [1]\nw = W()\nw.load(xs)\nassert w.count == len(xs)\n", map[string]attempt{
		"empties": tried("class W:\n    count = 0\n    def load(self, xs): xs.clear()", judge.JE, cause),
	})
	const search = "xs = [1]\nat = find(xs, 1)\nif at is None: assert 1 not in xs\nelse: assert at == 0\n"
	judgeAttempts(t, "python3", "check.py", "", search, map[string]attempt{"empties": tried("def find(xs, _): xs.clear()", judge.JE, cause)})
	const bag = "class Bag:\n    def drop(self): self.items.pop()\nbag = Bag()\nbag.items = [1]\nassert total(bag) == sum(bag.items)\n"
	judgeAttempts(t, "python3", "check.py", "", bag, map[string]attempt{
		"right": tried("def total(bag): return sum(bag.items)", judge.AC),
		"drops": tried("def total(bag): return bag.drop() or 0", judge.JE, cause),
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

func TestOrdinaryTestsOfChangesNeedNoReference(t *testing.T) {
	t.Parallel()
	const solution = `import heapq
def pop(heap): return heapq.heappop(heap)
def push(heap, x): heapq.heappush(heap, x)
def store(table, key): table[key] = 1
def remove(xs, unwanted):
    xs[:] = [x for x in xs if x != unwanted]
    return len(xs)
def reverse(node, after=None):
    while node: node.next, after, node = after, node, node.next
    return after
def cut(node): node.next.next = None
def either(xs): xs.sort()
def new_row(): return [0]
def times(n, memo, k): return memo.setdefault(n, n * k)
def take_least(free): return free.remove(least := min(free)) or least
def turn(xs): return xs.reverse() or xs
def mark_all(nodes):
    for node in nodes: node.seen = True
    return nodes
class Worker:
    def __init__(self, items): self.items = items
    def step(self): return self.items.pop()
`
	const tests = `import pytest
class Node:
    def __init__(self, next=None): self.next = next
def length(node):
    n = 0
    while node: n, node = n + 1, node.next
    return n
def test_draining():
    heap, out = [], []
    for x in (3, 1, 2): push(heap, x)
    assert pop(heap) == 1
    while heap: out.append(pop(heap))
    assert out == [2, 3]
    with pytest.raises(IndexError): pop(heap)
def test_two_parts(table={}):
    store(table, "a")
    store(table, "b")
    assert table["a"] == table["b"]
def test_table():
    table = {}
    store(table, "a")
    entry = table["a"]
    assert entry == 1
def test_bounds(xs=[3, 2, 2]):
    k = remove(xs, 3)
    for i in range(k): assert xs[i] == 2
def test_known_result(xs=[3, 2, 2]):
    k = remove(xs, 3)
    assert k == 2 and len(xs) == k
def test_pair(xs=[3, 2, 2]): assert (remove(xs, 3), xs) == (2, [2, 2])
def test_identity():
    first = Node(Node(Node()))
    last = first.next.next
    head = reverse(first)
    assert head is last and head.next.next == first and length(head) == 3
def test_cycle():
    first = Node(Node())
    first.next.next = first
    cut(first)
    assert length(first) == 2
def test_either(xs=[2, 1]):
    got = either(xs)
    assert (xs if got is None else got) == [1, 2]
def test_or(xs=[2, 1]): assert (either(xs) or xs) == [1, 2]
def test_made_by_solution():
    row = new_row()
    store(row, 0)
    assert row[0] > 0 and row == [1]
def test_marked_nodes():
    a, b = Node(), Node()
    got = mark_all([a, b])
    assert got == [a, b] and got[0] in {a} and got[1].seen
def test_absent_key(heap=[1]):
    pop(heap)
    with pytest.raises(IndexError): heap[0]
def test_own_edits():
    heap = []
    push(heap, 1)
    heap.append(5)
    assert pop(heap) == 1
def test_resets(memo={}):
    for k in (1, 2):
        assert times(3, memo, k) == 3 * k
        memo.clear()
    store(memo, 3)
    memo[3] += 1
    assert times(3, memo, k) == k
def test_set(free={7, 15, 23}):
    for least in (7, 15): assert take_least(free) == least
def test_result_passed_again(xs=[1, 2], turned=[2, 1]):
    assert turn(turn(xs)) != turned
    assert turn(xs) == turned
def test_result_edited_unseen(xs=[1, 2], turned=[3, 1, 2]):
    got = turn(xs)
    got += [3]
    assert turn(got) == turned
def test_assignment_in_a_loop(heap=[0, 1]):
    while (least := pop(heap)) < 1: pass
def test_held_list():
    queue = [1, 2]
    worker, out = Worker(queue), []
    while queue: out.append(worker.step())
    assert out == [2, 1]
def test_list_that_comes_back():
    worker = Worker([1, 2])
    worker.step()
    items = worker.items
    items.append(7)
    assert worker.step() == 7 and len(items) == 1
`
	judgeAttempts(t, "/usr/bin/python3", "check.py", "", tests, map[string]attempt{"right": tried(solution, judge.AC)})
}

func TestAReferenceShowsWhetherABoundMayBeChosen(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	p := warmProject(t, judgetest.Files{
		"judge.yaml": "problems:\n  P: {tests: check.py, reference: s/right.py, solutions: s/*}\n",
		"check.py":   "xs = [1, 2, -9]\nk = best(xs)\nassert sum(xs[:k]) == max(sum(xs[:n]) for n in range(4))\n",
		"s/right.py": "def best(xs): return max(range(4), key=lambda n: sum(xs[:n]))\n",
		"s/zero.py":  "def best(xs): return xs.clear() or 0\n",
	})
	report := p.Run(judge.Options{})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/right.py"), judge.AC)
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/zero.py"), judge.WA, "check.py:3", "line 2")
}

func TestTheReferenceExcusesOnlyTheLinesAtWhichItsOwnPassIsUnproven(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "/usr/bin/python3")
	const push = "def push(xs, x):\n    xs.append(x)\n    return len(xs)\n"
	const sort, later = "def sort(xs): return sorted(xs)\n", "def later(n, done): done(n)\n"
	p := warmProject(t, judgetest.Files{
		"judge.yaml": debianPython + "problems:\n  P: {tests: check.py, reference: s/right.py, solutions: s/*}\n",
		"check.py": `def test_later():
    for n in (0, 1):
        def done(got): assert got is n
        later(n, done)
def test_both(xs=[2, 1]):
    assert push(xs, 0) == len(xs)
    assert sort(xs) == sorted(xs)
def test_push(xs=[]): assert push(xs, 0) == len(xs)
`,
		"s/right.py":   push + sort + later,
		"s/empties.py": push + later + "def sort(xs): return xs.clear() or []\n",
		"s/worse.py":   "def push(*_): __import__('os').abort()\ndef later(*_): pass\n",
		"s/lazy.py":    push + sort + "def later(n, done): n or done(0)\n",
	})
	want := map[string]string{"s/right.py": "AC AC AC", "s/empties.py": "AC WA AC", "s/lazy.py": "WA AC AC", "s/worse.py": "WA RE RE"}
	for _, r := range p.Run(judge.Options{All: true}).Results {
		if got := judgetest.Verdicts(r); got != want[r.Solution] {
			t.Errorf("%s got %s\n%s", r.Solution, got, judgetest.Explanation(&r))
		}
	}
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

func TestALaterCrashLeavesAnObjectionStanding(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	p := warmProject(t, judgetest.Files{
		"judge.yaml": "problems:\n  P: {tests: check.py, solutions: a.py}\n",
		"check.py":   "assert V(1) + V(2) == V(3)\nassert f()\n",
		"a.py":       "class V:\n    __init__ = lambda *_: None\n    __add__ = __eq__ = lambda v, _: v\ndef f(): __import__('os').abort()\n",
	})
	if got := judgetest.Verdicts(p.Run(judge.Options{All: true}).Results[0]); got != "JE RE" {
		t.Errorf("got %s", got)
	}
}

func TestAnObserverThatAssertsMustBeCalled(t *testing.T) {
	t.Parallel()
	const tests = "class Observer:\n    def update(self, got): assert got == 4\nnotify(2, Observer())\n"
	judgeAttempts(t, "python3", "check.py", "", tests, map[string]attempt{
		"right":  tried("def notify(n, observer): observer.update(2 * n)", judge.AC),
		"silent": tried("def notify(n, observer): pass", judge.JE, "check.py:2", "never called"),
	})
}

// A right solution may need a key less often than the reference does, so that leaves a doubt.
func TestACallbackThatReturnsAValueMustBeCalledWhereTheReferenceCallsIt(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	judgetest.Needs(t, "node")
	p := warmProject(t, judgetest.Files{
		"judge.yaml": `problems:
  Calls: {tests: check.py, reference: s/calls.py, solutions: s/*.py}
  Skips: {tests: check.py, reference: s/skips.py, solutions: s/*.py}
  Script: {tests: check.js, reference: s/calls.js, solutions: s/*.js}
`,
		"check.py":   "def key(x):\n    assert x > 0\n    return -x\nassert best([1], key) == 1\n",
		"s/calls.py": "def best(xs, key): return max(xs, key=key)\n",
		"s/skips.py": "def best(xs, key): return xs[0]\n",
		"check.js":   "const assert = require('assert');\nlater(2, r => { assert.equal(r, 4); return true });\n",
		"s/calls.js": "function later(n, done) { done(2 * n) }\n",
		"s/skips.js": "function later() {}\n",
	})
	for _, r := range p.Run(judge.Options{}).Results {
		if r.Problem != "Skips" && strings.Contains(r.Solution, "skips") {
			judgetest.ExpectVerdict(t, &r, judge.JE, "never called", "a right solution may differ")
		} else {
			judgetest.ExpectVerdict(t, &r, judge.AC)
		}
	}
}

func TestAnEqualityNeedsASideThatTheSolutionHasNotChosen(t *testing.T) {
	t.Parallel()
	const cause = "has changed an argument"
	judgeAttempts(t, "python3", "check.py", "", "xs = [3, 1, 2]\nsort(xs)\nassert list(xs) == sorted(xs)\n", map[string]attempt{
		"right":   tried("def sort(xs): xs.sort()", judge.AC),
		"empties": tried("def sort(xs): xs.clear()", judge.JE, cause),
	})
	const removal = "xs = [3, 2]\nk = remove(xs, 3)\nassert k == len(xs)\nassert 3 not in xs\n"
	judgeAttempts(t, "python3", "check.py", "", removal, map[string]attempt{
		"empties": tried("def remove(xs, _): return xs.clear() or 0", judge.JE, cause),
	})
	const right, backwards = "def copy_into(a, b): b[:] = a\n", "def copy_into(a, b): a[:] = b\n"
	judgeAttempts(t, "python3", "check.py", "", "a, b = [1], []\ncopy_into(a, b)\nassert a == b\n", map[string]attempt{
		"right":     tried(right, judge.AC),
		"backwards": tried(backwards, judge.JE, cause),
	})
	for _, tests := range []string{
		"a, b = [1], [2]\ncopy_into(a, b)\nassert a == b\n",
		"a, b = [1], [2]\ncopy_into(a, b)\nassert list(a) == list(b)\n",
		"d = {'a': [1], 'b': [2]}\ncopy_into(d['a'], d['b'])\nassert d['b'] == d['a']\n",
	} {
		p := warmProject(t, judgetest.Files{
			"judge.yaml":     "problems:\n  P: {tests: check.py, reference: s/right.py, solutions: s/*}\n",
			"check.py":       tests,
			"s/right.py":     right,
			"s/backwards.py": backwards,
		})
		report := p.Run(judge.Options{})
		judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/right.py"), judge.AC)
		judgetest.ExpectVerdict(t, judgetest.ResultOf(t, report, "s/backwards.py"), judge.JE, "check.py:3", cause)
	}
}

func TestAControlRunThatStopsGoesOnWithTheNextCase(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "/usr/bin/python3")
	const push = "def push(xs): xs.append(0)\n"
	p := warmProject(t, judgetest.Files{
		"judge.yaml": debianPython + "problems:\n  P: {tests: check.py, reference: s/right.py, solutions: s/*}\n",
		"check.py": "import os\ndef test_stops(xs=[]):\n    push(xs)\n    xs or os._exit(1)\n" +
			"def test_sort(xs=[2, 1]): assert sort(xs) == sorted(xs)\n",
		"s/right.py": push + "def sort(xs): return sorted(xs)\n",
		"s/wrong.py": push + "def sort(xs): return xs.clear() or []\n",
	})
	want := map[string]string{"s/right.py": "AC AC", "s/wrong.py": "AC WA"}
	for _, r := range p.Run(judge.Options{All: true}).Results {
		if got := judgetest.Verdicts(r); got != want[r.Solution] {
			t.Errorf("%s got %s\n%s", r.Solution, got, judgetest.Explanation(&r))
		}
	}
}

func TestRightSolutionsMayMakeTheirChangeInAnotherCallThanTheReference(t *testing.T) {
	t.Parallel()
	judgetest.Needs(t, "python3")
	p := warmProject(t, judgetest.Files{
		"judge.yaml": "problems:\n  P: {tests: check.py, reference: s/eager.py, solutions: s/*}\n",
		"check.py":   "out = []\nwrite(out, 1)\ncount = close(out)\nassert count == len(out)\n",
		"s/eager.py": "def write(out, x): out.append(x)\ndef close(out): return len(out)\n",
		"s/late.py":  "held = []\ndef write(_, x): held.append(x)\ndef close(out): return out.extend(held) or len(out)\n",
	})
	judgetest.ExpectVerdict(t, judgetest.ResultOf(t, p.Run(judge.Options{}), "s/late.py"), judge.AC)
}

// The tests take random steps on shared lists, once with the solution's functions and once with their own.
func TestTheSolutionKeepsItsViewOfSharedListsInAControlRun(t *testing.T) {
	t.Parallel()
	const functions = `def push(xs, x): xs.append(x)
def turn(xs): return xs.reverse() or xs
def push_all(lists):
    for xs in lists: xs.append(0)
def content(xs): return list(xs)
`
	tests := "import random, solution\nclass Own:\n    " + strings.ReplaceAll(functions, "\n", "\n    ") + `
def play(seed, side):
    choose, lists, seen = random.Random(seed).randrange, [[3, 1], [5], [7]], []
    for x in range(9):
        step, xs = choose(7), lists[choose(3)]
        if step == 0: side.push(xs, x)
        if step == 1: lists[2] = side.turn(xs)
        if step == 2: side.push_all([xs, lists[2]])
        if step == 3: xs.append(x)
        if step == 4: xs.clear()
        if step == 5: xs[:] = [x, 1]
        seen.append(side.content(lists[choose(3)]))
    return seen
for seed in range(100):
    assert play(seed, solution) == play(seed, Own)
`
	judgeAttempts(t, "python3", "check.py", "", tests, map[string]attempt{"right": tried(functions, judge.AC)})
}
