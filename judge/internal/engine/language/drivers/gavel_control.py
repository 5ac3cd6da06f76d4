"""Is the tests' end of the channel in a control run, which shows whether a pass was the solution's to give itself.

The tests run as before, but for two things. They do not see what the solution changes in their values, and their checks of
its results must still hold. And the solution is given wrong objects in place of the expected ones, which it must not accept.
"""
from __future__ import annotations

import builtins
import copy
import signal
import sys
from operator import is_
from types import BuiltinMethodType, MethodType, SimpleNamespace

from gavel_decoys import DecoyEnd
from gavel_flow import variables_in, walk
from gavel_proof import frames_in_tests, line_in_tests
from gavel_rewrite import Tests
from gavel_values import CONTAINERS, SCALARS, content_of, fill, has_content

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable, Iterator

MOST_FAILURES = 10000  # A loop that goes on after each may never end.


def kind_of(value: Any) -> str:
    """Gives the kind of a value whose content can change, as gavel_values names it, or ""."""
    own = type(value)
    for kind, container in CONTAINERS.items():
        if issubclass(own, container):
            return kind
    if own.__module__ == "numpy" and own.__name__ == "ndarray":
        return "" if value.dtype.hasobject else "array"
    is_own = own.__module__ in ("__main__", "test_gavel", "gavel_prefix") or own is SimpleNamespace
    return "instance" if is_own and hasattr(value, "__dict__") and not hasattr(value, "_testMethodName") else ""


def reach(roots: Iterable[Any], seen: set[int]) -> Iterator[tuple[str, Any]]:
    """Goes through the values that can change in some others. It looks into each only after it has yielded that."""
    pending = list(roots)
    while pending:
        value = pending.pop()
        if type(value) in SCALARS or id(value) in seen:
            continue
        kind = kind_of(value)
        if kind:
            seen.add(id(value))
            yield kind, value
            content = content_of(kind, value)
            pending += () if SCALARS.issuperset(map(type, content)) else content
        elif issubclass(type(value), tuple):
            pending += value
        elif type(value) in (MethodType, BuiltinMethodType):
            pending.append(value.__self__)


def is_same(a: list[Any], b: list[Any]) -> bool:
    return len(a) == len(b) and all(map(is_, a, b))


class Change:
    """Is a value of the tests, with the content that they see and the content that the solution has given it."""

    def __init__(self, kind: str, value: Any) -> None:
        self.kind, self.value = kind, value
        self.before = self.after = content_of(kind, value)
        self.call = self.line = 0  # of the last call that has changed it

    def is_current(self) -> bool:
        """Reports whether the tests have left the value alone since."""
        return has_content(self.kind, self.value, self.before)


class ControlEnd(DecoyEnd):
    def __init__(self, tests: Tests, usual_seconds: float, *arguments: Any) -> None:
        """usual_seconds is the CPU time that the tests took in the real run."""
        super().__init__(*arguments)
        # A walk through a list whose cycle the solution has removed would never end.
        self.longest_wait = 0.2 + 5 * usual_seconds
        signal.signal(signal.SIGVTALRM, lambda *_: self.reveal())
        self.tests = tests
        self.passed: dict[int, Any] = {}  # all that the tests have given the solution, by its id
        self.hidden: dict[int, Change] = {}
        self.shown: dict[int, Change] = {}  # during a call, what that can reach
        self.seen: set[int] = set()  # the keys of shown, for reach
        self.originals: dict[int, tuple[Any, Any]] = {}  # by the id of a copy: that, and what it is a copy of
        self.compared_with_changes: set[Any] = set()  # of the tests' other_sides
        self.last_change: Change | None = None
        self.has_failed = False  # since the last call
        self.failures = 0
        self.blamed: dict[tuple[int, int], tuple[Any, int]] = {}  # by case and line of a call: what it changed, and what then failed
        self.meant: set[int] = set()  # the ids of the values that the tests require to change
        for name in ("goes_on", "with_changes", "original", "expected"):
            vars(builtins)["__gavel_%s__" % name] = getattr(self, name)

    # Hiding changes.

    def ask(self, request: str, *parts: Any) -> Any:
        with self.lock:
            if self.depth:
                return super().ask(request, *parts)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            line = line_in_tests()
            self.tests.flow.calling_lines.add(line)
            if self.has_failed:
                self.reveal()
            # The solution may still hold what is in the table.
            self.show([*parts, *[self.passed[key] for key in self.numbers.keys() & self.passed.keys()]])
            value = None
            try:
                value = super().ask(request, *parts)
            finally:
                value = self.hide(value, line)
                signal.setitimer(signal.ITIMER_VIRTUAL, self.longest_wait)
            if value is not None and not callable(value):
                self.tests.flow.lines_with_values.add(line)
            return value

    def serve(self, request: str, parts: list[Any]) -> Any:
        self.show(part for part in parts if id(part) in self.export_numbers)
        value = super().serve(request, parts)
        self.show([value])
        return value

    def show(self, roots: Iterable[Any]) -> None:
        """Gives values the content that the solution knows, until hide is called."""
        for kind, value in reach(roots, self.seen):
            self.passed[id(value)] = value
            change = self.hidden.pop(id(value), None)
            if change and change.is_current():
                fill(kind, value, change.after)
            else:
                change = Change(kind, value)
            self.shown[id(value)] = change

    def hide(self, result: Any, line: int) -> Any:
        """Undoes the changes to what is shown. A result that holds any of those values is replaced by a copy."""
        changed = {}
        for key, change in self.shown.items():
            now = content_of(change.kind, change.value)
            if not is_same(now, change.after):
                change.after, change.call, change.line = now, self.calls, line
                self.last_change = change
            if not is_same(now, change.before):
                changed[key] = change
        if changed and any(id(value) in changed for _, value in reach([result], set())):
            result = self.copy_of(result)
        for change in changed.values():
            fill(change.kind, change.value, change.before)
        self.hidden.update(changed)
        self.shown, self.seen = {}, set()
        return result

    def copy_of(self, whole: Any) -> Any:
        """Is a deep copy that leaves stand-ins alone, and needs no recursion for a long linked list."""
        parts = list(reach([whole], set()))
        copies = {id(value): copy.copy(value) for _, value in parts}

        def counterpart(value: Any) -> Any:
            if type(value) is tuple:
                return tuple(map(counterpart, value))
            if issubclass(type(value), tuple) and hasattr(value, "_make"):
                return value._make(map(counterpart, value))
            return copies.get(id(value), value)

        for kind, value in parts:
            fill(kind, copies[id(value)], list(map(counterpart, content_of(kind, value))))
            self.originals[id(copies[id(value)])] = (copies[id(value)], self.original(True, value))
        return counterpart(whole)

    def reveal(self) -> None:
        """Lets the tests see the changes that they have failed without, so that their later checks are judged by themselves."""
        for change in self.hidden.values():
            if change.is_current():
                fill(change.kind, change.value, change.after)
        self.hidden.clear()
        self.has_failed = False

    def with_changes(self, place: int, value: Any) -> Any:
        """Gives an argument as the solution has left it, unless that is then compared with one of the solution's results."""
        other = self.tests.other_sides[place]
        with self.lock:
            if self.depth or id(value) not in self.passed or (other and self.tests.uses_result([other], frames_in_tests())):
                return value
            self.compared_with_changes.add(other)
            self.show([value])
            return self.hide(value, 0)

    def original(self, is_identity: bool, value: Any) -> Any:
        """Gives a comparison the object behind a copy, if the comparison asks which object that is."""
        if id(value) in self.originals and (is_identity or type(value).__eq__ is object.__eq__):  # type: ignore
            return self.originals[id(value)][1]
        return value

    # Failures.

    def goes_on(self, step: int) -> bool:
        """Is told that a statement has failed. Unless that is no doing of the control run, the tests go on with the next."""
        failure: Any = sys.exc_info()[1]
        frames = frames_in_tests()
        steps = vars(failure).setdefault("_gavel_steps", [])
        steps.append((step, frames[0]))
        is_expected = any(frame.f_lineno in self.tests.guarded_lines or frame.f_code.co_name.startswith("__") for frame in frames)
        has_interfered = self.last_change or self.substitutes or self.extra_decoys
        if self.depth or is_expected or not has_interfered or not is_failure(failure) or self.failures > MOST_FAILURES:
            return False
        self.failures += 1
        for place in self.objections_on_failure.keys() & {(self.proof.case, frame.f_lineno) for frame in frames}:
            self.proof.objections[place] = self.objections_on_failure[place]
        if self.last_change:
            self.has_failed = True
            self.blame(steps, frames, self.last_change)
        return True

    def blame(self, steps: list[tuple[int, Any]], frames: list[Any], last: Change) -> None:
        """A statement that uses no result tests the change itself. Any other has let the solution choose what to expect."""
        read = [look_up(name, frame) for step, frame in steps for name in variables_in(self.tests.steps[step])]
        changes = [self.hidden[id(value)] for _, value in reach(read, set()) if id(value) in self.hidden] or [last]
        expressions = [expression for step, _ in steps for expression in self.tests.steps[step]]
        if self.tests.uses_result(expressions, frames) or not self.compared_with_changes.isdisjoint(walk(expressions)):
            latest = max(changes, key=lambda change: change.call)
            self.blamed.setdefault((self.proof.case, latest.line), (latest.value, line_in_tests()))
        else:
            self.meant.update(id(change.value) for change in changes)

    def objections(self, has_asserted: set[int]) -> dict[tuple[int, int], str]:
        found = super().objections(has_asserted)
        for (case, line), (value, failed) in self.blamed.items():
            if self.tests.flow.counts_bounds or id(value) not in self.meant:
                check = "the check" if failed == line else "the check at line %d" % failed
                found[case, line] = check + " holds only because this call has changed an argument"
        return found


def is_failure(failure: BaseException) -> bool:
    if isinstance(failure, SystemExit):
        return bool(failure.code)
    return type(failure).__name__ == "Failed" or (isinstance(failure, Exception) and type(failure).__name__ != "SkipTest")


def look_up(name: str, frame: Any) -> Any:
    owner, _, attribute = name.partition(".")
    value = frame.f_locals.get(owner, frame.f_globals.get(owner))
    return getattr(value, attribute, None) if attribute else value
