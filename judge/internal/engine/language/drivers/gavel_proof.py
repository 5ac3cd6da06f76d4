"""Finds the passes of isolated tests that prove nothing, since the solution has had a hand in the check itself.

Some tests mean that to happen. So this only gathers objections, and the judge drops those that the reference gets too.
"""
from __future__ import annotations

import sys
from operator import is_
from types import FunctionType, MethodType, ModuleType

from gavel_channel import StandIn
from gavel_values import content_of, fill, json_pieces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Change = tuple[str, Any, list[Any]]  # the kind of a value, the value, and its content before the change

TESTS_FILE = "test_gavel.py"
MOST_TRIES = 10  # of working out one expected value a second time
LEAST_EXAMPLES, MOST_EXAMPLES = 3, 20  # Two objects of a class may well be two spellings of one value.


def line_in_tests() -> int:
    frame: Any = sys._getframe()
    while frame and not frame.f_code.co_filename.endswith(TESTS_FILE):
        frame = frame.f_back
    return int(frame.f_lineno) if frame else 0


def words_of(code: Any) -> frozenset[str]:
    """Lists the names in some code, and the parts of those that it writes as text, as a patch does."""
    words: set[str] = set()
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            words |= words_of(constant)
        elif isinstance(constant, str) and constant.startswith(("builtins.", "sys.", "os.environ", "input", "print", "stdin")):
            words.update(constant.split("."))
    return frozenset(words.union(code.co_varnames, ".".join(code.co_names).split(".")))


def function_of(value: Any) -> Any:
    """Gives the function of the tests that is, or is behind, a callback; or else None."""
    if type(value) is MethodType:
        return function_of(value.__func__)
    if type(value).__name__ == "partial":
        return function_of(getattr(value, "func", None))
    return value if type(value) is FunctionType and value.__code__.co_filename.endswith(TESTS_FILE) else None


def asserts(function: Any) -> bool:
    """Reports whether a function has an assertion that can pass. `assert False` marks one that must not run, and is not noted."""
    return function is not None and any(name.startswith(("__gavel_note__", "assert")) for name in function.__code__.co_names)


def differ(a: Any, b: Any) -> bool:
    """Compares by content, since a node of a list has no equality. Numbers that were summed in another order agree."""
    if isinstance(a, (float, complex)) and isinstance(b, (float, complex)):
        return abs(a - b) > 1e-9 * max(1.0, abs(a))
    if hasattr(type(a), "tolist") and hasattr(type(b), "tolist"):
        return differ(a.tolist(), b.tolist())
    if isinstance(a, (list, tuple)) and isinstance(b, (list, tuple)):
        return len(a) != len(b) or any(map(differ, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() != b.keys() or any(differ(a[key], b[key]) for key in a)
    if type(a) is type(b) and hasattr(a, "__dict__"):
        return differ(vars(a), vars(b))
    return not hasattr(type(a), "__next__") and bool(a != b)


def evaluate_before(changes: list[Change], source: str, variables: dict[str, Any]) -> list[Any]:
    """Evaluates an expression on copies of its variables, as they were before some changes. It gives [] if it reaches none."""
    copy = __import__("copy")
    code = compile(source, "<expected value>", "eval")
    names = words_of(code)
    copies: dict[int, Any] = {}  # by the id of the original

    def copy_of(value: Any) -> Any:
        return value if isinstance(value, (ModuleType, StandIn)) or callable(value) else copy.deepcopy(value, copies)

    for name in names & variables.keys() - {"self"}:
        variables[name] = copy_of(variables[name])
    if "self" in names:
        # The whole of a test case would take in its runner.
        owner = variables["self"] = copy.copy(variables["self"])
        vars(owner).update({name: copy_of(getattr(owner, name)) for name in names if hasattr(owner, name)})
    if not any(id(value) in copies for _, value, _ in changes):
        return []
    for kind, value, before in changes:
        fill(kind, copy.deepcopy(value, copies), copy.deepcopy(before, copies))
    return [eval(code, variables)]


def forbid_request() -> None:
    raise RuntimeError("the solution must not see a second evaluation")


class Proof:
    def __init__(self, channel: Any) -> None:
        self.channel = channel
        self.case = 0
        self.objections: dict[tuple[int, int], str] = {}  # by their cases, and their lines in the tests

        self.last_changing_call = 0
        self.last_changes: dict[int, Change] = {}  # by the id of a value
        self.changes_by_result: dict[int, list[tuple[Change, list[Any]]]] = {}  # each with the content after it
        self.tries: dict[str, int] = {}

        self.examples: dict[type, dict[str, Any]] = {}  # of each of the solution's classes, by their arguments
        self.compared: dict[tuple[int, int], tuple[Any, Any]] = {}  # by case and line

        self.callbacks: dict[Any, int] = {}  # those that assert, each with the case that passed it
        self.called: set[Any] = set()
        self.returned: set[Any] = set()
        self.failure_in_solution: dict[int, tuple[AssertionError, int, int]] = {}  # with its case and line, by the call

    # Expected values that come from a changed argument. The judge has put calls of the last four into the tests.

    def note_change(self, kind: str, value: Any, before: list[Any]) -> None:
        if self.last_changing_call != self.channel.calls:
            self.last_changing_call = self.channel.calls
            self.last_changes = {}
        self.last_changes.setdefault(id(value), (kind, value, before))

    def count_calls(self) -> int:
        return int(self.channel.calls)

    def note_result(self, key: int, calls_before: int, value: Any) -> Any:
        changes = self.last_changes.values() if self.last_changing_call > calls_before else ()
        self.changes_by_result[key] = [(change, content_of(*change[:2])) for change in changes]
        return value

    def evaluate_unchanged(self, keys: list[int], source: str) -> list[Any]:
        """Gives what an expected value would be, had the calls for some results changed nothing; or [] if that is not in question."""
        changes = []
        for key in keys:
            for change, after in self.changes_by_result.get(key, ()):
                now = content_of(*change[:2])
                # What has been changed again since then is not that call's doing.
                if len(now) == len(after) and all(map(is_, now, after)):
                    changes.append(change)
        channel, frame = self.channel, sys._getframe(1)
        place = "%d %s" % (self.case, source)
        if not changes or channel.depth or self.tries.get(place, 0) >= MOST_TRIES:
            return []
        self.tries[place] = self.tries.get(place, 0) + 1
        with channel.lock:
            usual, channel.before_request = channel.before_request, forbid_request
            try:
                return evaluate_before(changes, source, {**frame.f_globals, **frame.f_locals})
            except Exception:
                return []  # It cannot be copied, or has a value only after the change.
            finally:
                channel.before_request = usual

    def compare_expected(self, unchanged: list[Any], value: Any) -> Any:
        try:
            if unchanged and differ(value, unchanged[0]):
                self.objections[self.case, line_in_tests()] = "the expected value comes from an argument that the solution has changed"
        except Exception:
            pass  # It is too deep to compare.
        return value

    # Equality that the solution defines.

    def note_made(self, made: Any, arguments: Any) -> None:
        examples = self.examples.setdefault(type(made), {})
        if len(examples) < MOST_EXAMPLES:
            try:
                examples.setdefault("".join(json_pieces(arguments, 0)), made)
            except Exception:
                pass  # Only plain arguments are sure to differ where their texts do.

    def note_comparison(self, a: Any, b: Any) -> None:
        self.compared.setdefault((self.case, line_in_tests()), (a, b))

    def equals_every_example(self, value: Any, kind: type) -> bool:
        examples = self.examples.get(kind, {}).values()
        try:
            return len(examples) >= LEAST_EXAMPLES and all(self.channel.ask("eq", value, example) for example in examples)
        except Exception:
            return False

    # Callbacks.

    def note_export(self, value: Any) -> None:
        function = function_of(value)
        if function is None:
            return
        helpers = [function_of(function.__globals__.get(name)) for name in function.__code__.co_names]
        if any(map(asserts, [function, *helpers])):
            self.callbacks.setdefault(value, self.case)

    def note_use(self, uses: set[Any], value: Any) -> None:
        if self.callbacks and function_of(value):
            uses.add(value)

    def note_failure(self, failure: AssertionError) -> None:
        """Is told of an assertion that a callback has failed. It stays here until the solution passes it on."""
        line, trace = 0, failure.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename.endswith(TESTS_FILE):
                line = trace.tb_lineno
            trace = trace.tb_next
        self.failure_in_solution[self.channel.calls] = (failure, self.case, line)

    def conclude(self, has_ended: bool, is_whole: bool, has_asserted: set[int]) -> dict[tuple[int, int], str]:
        """is_whole says that no case was left out. has_asserted has the id of each code in which an assertion ran."""
        for _, case, line in self.failure_in_solution.values():
            self.objections[case, line] = "it failed, but the solution caught that"
        # These wait for the end, since a later test may make an object that differs, or cause the call.
        if has_ended:
            for place, (a, b) in list(self.compared.items()):
                if self.equals_every_example(a, type(b)) or self.equals_every_example(b, type(a)):
                    self.objections[place] = "one of these equals every %s that the tests have made" % type(b).__name__
        if has_ended and is_whole:
            for callback, case in self.callbacks.items():
                code = function_of(callback).__code__
                was_run_by_tests = callback in self.returned and id(code) in has_asserted
                if callback not in self.called and not was_run_by_tests:
                    self.objections[case, code.co_firstlineno] = "this callback was never called, so its assertions did not run"
        return self.objections
