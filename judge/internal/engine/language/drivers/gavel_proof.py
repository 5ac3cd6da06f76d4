"""Finds the passes of isolated tests that prove nothing, since the solution has kept a callback's assertions from counting.

Some tests mean that to happen. So this only gathers objections, and the judge drops those that the reference gets too.
"""
from __future__ import annotations

import sys
from collections import namedtuple
from types import FunctionType, MethodType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TESTS_FILE = "test_gavel.py"
# This is as check.Objection describes. Unless it is given excuses, it has its line as the only one.
Objection = namedtuple("Objection", "case line cause excuses is_doubt", defaults=((), False))


def frames_in_tests() -> list[Any]:
    """Lists the frames of the tests' own code that are running, from the innermost."""
    frames = []
    frame: Any = sys._getframe()
    while frame:
        if frame.f_code.co_filename.endswith(TESTS_FILE):
            frames.append(frame)
        frame = frame.f_back
    return frames


def line_in_tests() -> int:
    return next((int(frame.f_lineno) for frame in frames_in_tests()), 0)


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


class Proof:
    def __init__(self, channel: Any) -> None:
        self.channel = channel
        self.case = 0
        self.callbacks: dict[Any, int] = {}  # those that assert, each with the case that passed it
        self.called: set[Any] = set()
        self.returned: set[Any] = set()
        self.failure_in_solution: dict[int, tuple[AssertionError, int, int]] = {}  # with its case and line, by the call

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

    def conclude(self, has_asserted: set[int]) -> list[Objection]:
        """Waits for the end, since a later test may cause a callback's call. has_asserted is as in gavel_tests."""
        caught = self.failure_in_solution.values()
        found = [Objection(case, line, "this assertion failed, but the solution caught that") for _, case, line in caught]
        for callback, case in self.callbacks.items():
            code = function_of(callback).__code__
            was_run_by_tests = callback in self.returned and id(code) in has_asserted
            if callback not in self.called and not was_run_by_tests:
                cause = "this callback was never called, so its assertions did not run"
                found.append(Objection(case, code.co_firstlineno, cause, is_doubt=returns_value(code)))
        return found
