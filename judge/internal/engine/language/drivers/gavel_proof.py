"""Finds the passes of isolated tests that prove nothing, since the solution has had a hand in the check itself.

Some tests mean that to happen. So this only gathers objections, and the judge drops those that the reference gets too.
"""
from __future__ import annotations

import _thread
import os
import sys
from types import FunctionType, MethodType

from gavel_channel import StandIn
from gavel_values import content_of, fill, has_content, to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Change = tuple[str, Any, list[Any]]  # the kind of a value, the value, and its content before the change

TESTS_FILE = "test_gavel.py"
MOST_TRIES, MOST_TRIES_OF_ONE = 200, 5  # Each second evaluation of an expected value costs a fork.
LEAST_EXAMPLES, MOST_EXAMPLES = 3, 20  # Two objects of a class may well be two spellings of one value.
exit_at_once = os._exit


def line_in_tests() -> int:
    frame: Any = sys._getframe()
    while frame and not frame.f_code.co_filename.endswith(TESTS_FILE):
        frame = frame.f_back
    return int(frame.f_lineno) if frame else 0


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


def returns_value(code: Any) -> bool:
    """Reports whether a function returns more than a call's result. A solution calls a key or the like only as it needs to."""
    steps = list(__import__("dis").get_instructions(code))
    for before, step in zip(steps, steps[1:]):
        last = before if step.opname == "RETURN_VALUE" else step
        is_none = last.opname.endswith("_CONST") and last.argval is None
        if step.opname in ("RETURN_VALUE", "RETURN_CONST") and not is_none and not last.opname.startswith("CALL"):
            return True
    return False


def outline(value: Any) -> Any:
    """Gives the content of a value as plain lists and dictionaries, since a node of a list has no equality."""
    if isinstance(value, StandIn) or hasattr(type(value), "__next__"):
        return None
    if hasattr(type(value), "tolist"):
        return value.tolist()
    if isinstance(value, (list, tuple)):
        return [outline(item) for item in value]
    if isinstance(value, dict):
        return {key: outline(item) for key, item in value.items()}
    return outline(vars(value)) if getattr(value, "__dict__", None) else value


def differ(a: Any, b: Any) -> bool:
    """Compares two outlines. Numbers that were summed in another order agree."""
    if isinstance(a, (float, complex)) and isinstance(b, (float, complex)):
        return abs(a - b) > 1e-9 * max(1.0, abs(a))
    if isinstance(a, list) and isinstance(b, list):
        return len(a) != len(b) or any(map(differ, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() != b.keys() or any(differ(a[key], b[key]) for key in a)
    return type(a) is not object and bool(a != b)


def evaluate_in_child(changes: list[Change], source: str, variables: dict[str, Any]) -> list[Any]:
    """Gives the outline of an expression's value before some changes, or [] if it has none in good time.

    A process of its own does that, with none of the open files, so that the tests see no effect of it.
    """
    pickle, signal, random = __import__("pickle"), __import__("signal"), sys.modules.get("random")
    seeds = random and random.getstate()
    reader, writer = os.pipe()
    with open(reader, "rb") as answer:
        try:
            child = os.fork()
            if child == 0:
                try:
                    os.closerange(0, writer)
                    os.closerange(writer + 1, 1024)
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    signal.alarm(1)
                    if random:
                        random.setstate(seeds)  # A fork has seeded it anew.
                    for change in changes:
                        fill(*change)
                    with open(writer, "wb") as output:
                        pickle.dump([outline(eval(source, variables))], output)
                finally:
                    exit_at_once(0)
        finally:
            os.close(writer)
        written = answer.read()
    os.waitpid(child, 0)
    return list(pickle.loads(written)) if written else []


class Proof:
    def __init__(self, channel: Any) -> None:
        self.channel = channel
        self.case = 0
        self.objections: dict[tuple[int, int], str] = {}  # by their cases, and their lines in the tests

        self.last_changing_call = 0
        self.last_changes: dict[int, Change] = {}  # by the id of a value
        self.changes_by_result: dict[int, list[tuple[Change, list[Any]]]] = {}  # each with the content after it
        self.tries: dict[tuple[int, str], int] = {}  # by case and source
        self.tries_left = MOST_TRIES

        self.examples: dict[type, dict[str, Any]] = {}  # of each of the solution's classes, by their arguments
        self.compared: dict[tuple[int, int], tuple[Any, Any]] = {}  # by case and line
        self.equal_to_all: dict[tuple[int, int], str] = {}  # as in objections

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
                # What has been changed again since then is not that call's doing.
                if has_content(change[0], change[1], after):
                    changes.append(change)
        place = (self.case, source)
        tries = self.tries.get(place, 0)
        # A process that has threads cannot be forked safely.
        if not changes or not self.tries_left or tries >= MOST_TRIES_OF_ONE or _thread._count():
            return []
        frame = sys._getframe(1)
        try:
            unchanged = evaluate_in_child(changes, source, {**frame.f_globals, **frame.f_locals})
        except Exception:
            unchanged = []
        self.tries_left -= 1
        # An expression that has a value only after the change is not tried again, since it may have run out of time.
        self.tries[place] = tries + 1 if unchanged else MOST_TRIES_OF_ONE
        return unchanged

    def compare_expected(self, unchanged: list[Any], value: Any) -> Any:
        try:
            if unchanged and differ(outline(value), unchanged[0]):
                self.objections[self.case, line_in_tests()] = "the expected value comes from an argument that the solution has changed"
        except Exception:
            pass  # It is too deep to compare.
        return value

    # Equality that the solution defines.

    def note_made(self, made: Any, arguments: Any) -> None:
        examples = self.examples.setdefault(type(made), {})
        if len(examples) < MOST_EXAMPLES:
            try:
                examples.setdefault(to_json(arguments), made)
            except Exception:
                pass  # Only plain arguments are sure to differ where their texts do.

    def note_comparison(self, a: Any, b: Any) -> None:
        self.compared.setdefault((self.case, line_in_tests()), (a, b))

    def try_equalities(self) -> None:
        """Is called after each case. It withdraws an objection once the tests have made an object that differs."""
        for place, (a, b) in list(self.compared.items()):
            pairs = [(a, self.examples.get(type(b), {})), (b, self.examples.get(type(a), {}))]
            tried = [self.equals_all(value, examples) for value, examples in pairs if len(examples) >= LEAST_EXAMPLES]
            if any(tried):
                self.equal_to_all[place] = "one side equals every %s that the tests have made" % type(b).__name__
            elif tried or not any(examples for _, examples in pairs):
                del self.compared[place]
                self.equal_to_all.pop(place, None)

    def equals_all(self, value: Any, examples: dict[str, Any]) -> bool:
        try:
            return all(self.channel.ask("eq", value, example) for example in examples.values())
        except Exception:
            return False

    # Callbacks.

    def note_export(self, value: Any) -> None:
        function = function_of(value)
        if function is None:
            # An observer has one method that asserts. Of several, some may be for what must not happen.
            public = [member for name, member in vars(type(value)).items() if not name.startswith(("_", "test"))]
            methods = [member for member in public if type(member) is FunctionType and asserts(function_of(member))]
            if len(methods) == 1:
                self.note_export(MethodType(methods[0], value))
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

    def conclude(self, has_asserted: set[int]) -> dict[tuple[int, int], str]:
        """Waits for the end, since a later test may cause a callback's call. has_asserted is as in gavel_tests."""
        for _, case, line in self.failure_in_solution.values():
            self.objections[case, line] = "this assertion failed, but the solution caught that"
        for callback, case in self.callbacks.items():
            code = function_of(callback).__code__
            was_run_by_tests = callback in self.returned and id(code) in has_asserted
            if callback not in self.called and not was_run_by_tests and not returns_value(code):
                self.objections[case, code.co_firstlineno] = "this callback was never called, so its assertions did not run"
        return {**self.objections, **self.equal_to_all}
