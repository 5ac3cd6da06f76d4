"""Finds the passes of isolated tests that prove nothing, since the solution has had a hand in the check itself.

Some tests mean that to happen. So such a pass is reported as unproven, and the judge lets the reference decide.
"""
from __future__ import annotations

import sys
from operator import is_
from types import FunctionType, MethodType

from gavel_values import content_of, fill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

TESTS_FILE = "test_gavel.py"


def line_in_tests() -> int:
    frame: Any = sys._getframe()
    while frame and not frame.f_code.co_filename.endswith(TESTS_FILE):
        frame = frame.f_back
    return frame.f_lineno if frame else 0


def has_check(code: Any) -> bool:
    """Reports whether a function of the tests has an assertion that can pass. `assert False` marks one that must not run."""
    asserts = any(name == "__gavel_note__" or name.startswith("assert") for name in code.co_names)
    return asserts and bool(code.co_filename.endswith(TESTS_FILE))


def code_of(value: Any) -> Any:
    function = value.__func__ if type(value) is MethodType else value
    return function.__code__ if type(function) is FunctionType else None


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


class Proof:
    def __init__(self, channel: Any) -> None:
        self.channel = channel
        self.objection: tuple[str, int] | None = None  # its cause, and its line in the tests
        self.changes_by: dict[int, list[Any]] = {}  # each result's: the kind, the value, and its content before and after
        self.was_called: dict[Any, bool] = {}  # by the code of each callback that has a check
        self.failed: dict[int, tuple[AssertionError, int]] = {}  # a callback's check and its line, by the call that has it now

    def object_to(self, cause: str) -> None:
        self.objection = self.objection or (cause, line_in_tests())

    def result(self, key: int, compute: Callable[[], Any]) -> Any:
        """Evaluates one side of a comparison, and notes what the solution changes meanwhile."""
        channel = self.channel
        outer, own = channel.changes, {}  # type: ignore
        channel.changes = own
        try:
            return compute()
        finally:
            channel.changes = outer if outer is None else {**own, **outer}
            self.changes_by[key] = [(kind, value, before, content_of(kind, value)) for kind, value, before in own.values()]

    def expected(self, keys: list[int], compute: Callable[[], Any]) -> Any:
        """Evaluates the other side, and objects if that would be another value without the solution's changes."""
        calls = self.channel.calls
        value = compute()
        changes = [change for key in sorted(set(keys), reverse=True) for change in self.changes_by.get(key, ())]
        if not changes or self.channel.calls != calls:
            return value
        undone = []
        try:
            for kind, changed, before, after in changes:
                now = content_of(kind, changed)
                # What has been changed again since then is not that call's doing.
                if len(now) == len(after) and all(map(is_, now, after)):
                    undone.append((kind, changed, now))
                    fill(kind, changed, before)
            try:
                without = __import__("copy").deepcopy(compute()) if undone else value
            finally:
                for kind, changed, now in reversed(undone):
                    fill(kind, changed, now)
            if undone and differ(value, without):
                self.object_to("the expected value comes from an argument that the solution has changed")
        except Exception:
            pass  # The expression has no value without the changes, so the tests rely on them.
        return value

    def note_export(self, value: Any) -> None:
        code = code_of(value)
        if code and has_check(code):
            self.was_called.setdefault(code, False)

    def note_call(self, value: Any) -> None:
        self.was_called[code_of(value)] = True

    def note_failure(self, failure: AssertionError) -> None:
        trace = failure.__traceback__
        while trace:
            if has_check(trace.tb_frame.f_code):
                self.failed[self.channel.calls] = (failure, trace.tb_lineno)
            trace = trace.tb_next

    def objection_so_far(self) -> tuple[str, int] | None:
        caught = [("it failed, but the solution caught that", line) for _, line in self.failed.values()]
        return caught[0] if caught else self.objection

    def uncalled_callback(self, noted: Any) -> tuple[str, int] | None:
        """Is asked at the end, since a later test may be the one to cause the call. noted has the comparisons that ran."""
        for code in [code for code, was_called in self.was_called.items() if not was_called]:
            # The solution may have handed it back, for the tests to call.
            steps = [step.argval for step in __import__("dis").get_instructions(code) if step.opname != "EXTENDED_ARG"]
            if not any(name == "__gavel_note__" and key in noted for name, key in zip(steps, steps[1:])):
                return "this callback was never called, so its assertions did not run", code.co_firstlineno
        return None
