"""Is the tests' end of the channel in a control run, which shows whether a pass was the solution's to give itself.

The tests run as before, but for two things. They do not see what the solution changes in their values, and their checks of
its results must still hold. And the solution is given wrong objects in place of the expected ones, which it must not accept.
"""
from __future__ import annotations

import builtins
import signal
import sys

from gavel_boundary import SolutionClass
from gavel_changes import Change, Changes, reach
from gavel_channel import StandIn
from gavel_decoys import DecoyEnd
from gavel_proof import frames_in_tests, line_in_tests
from gavel_rewrite import Step, Tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class ControlEnd(DecoyEnd):
    MOST_SHARED = 6  # Here each value in the table costs a call several times as much.

    def __init__(self, tests: Tests, usual_seconds: float, *arguments: Any) -> None:
        """usual_seconds is the CPU time that the tests took in the real run."""
        super().__init__(*arguments)
        self.tests = tests
        self.changes = Changes()
        # A walk through a list whose cycle the solution has removed would never end.
        self.longest_wait = 0.2 + 5 * usual_seconds
        signal.signal(signal.SIGVTALRM, lambda *_: self.changes.reveal())
        self.compared_with_changes: set[Any] = set()  # of the tests' other_sides
        self.has_failed = False  # since the last call
        self.blamed: dict[Any, tuple[Any, str]] = {}  # by the place of an objection: the changed value, and the cause
        self.meant: set[int] = set()  # the ids of the values that the tests require to change
        vars(builtins).update(__gavel_goes_on__=self.goes_on, __gavel_with_changes__=self.with_changes)
        vars(builtins).update(__gavel_original__=self.changes.original, __gavel_expected__=self.expected)
        vars(builtins).update(__gavel_editor__=self.changes.editor_of)

    def ask(self, request: str, *parts: Any) -> Any:
        changes = self.changes
        with self.lock:
            if self.depth:
                return super().ask(request, *parts)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            line = line_in_tests()
            self.tests.flow.calling_lines.add(line)
            # The tests get the changes that they have failed without, so that their later checks are judged by themselves.
            if self.has_failed:
                changes.reveal()
                self.has_failed = False
            # The solution may still hold what is in the table.
            changes.show([*parts, *[changes.passed[key] for key in self.numbers.keys() & changes.passed.keys()]])
            value = None
            try:
                value = super().ask(request, *parts)
            finally:
                changes.note_call(self.calls, line)
                value = changes.hide(value)
                signal.setitimer(signal.ITIMER_VIRTUAL, self.longest_wait)
            if value is not None and not callable(value):
                self.tests.flow.lines_with_values.add(line)
            return value

    def refer(self, value: Any) -> tuple[int]:
        return super().refer(self.changes.original(value))

    def serve(self, request: str, parts: list[Any]) -> Any:
        self.changes.show(part for part in parts if id(part) in self.export_numbers)
        value = super().serve(request, parts)
        self.changes.show([value])
        return value

    def with_changes(self, number: int | None, value: Any) -> Any:
        """Gives an argument as the solution has left it: to a loop, or to a comparison with what is worked out from an argument."""
        with self.lock:
            if self.depth or id(value) not in self.changes.passed:
                return value
            if number is not None:
                other, frames = self.tests.other_sides[number], frames_in_tests()
                read = reach([look_up(name, frames[0]) for name in other.variables], set())
                reads_argument = any(id(part) in self.changes.passed for part in read)
                if not reads_argument or self.tests.uses_result(other.sources, frames):
                    return value
                self.compared_with_changes.add(other.nodes[0])
            return self.changes.with_changes(value)

    def goes_on(self, number: int) -> bool:
        """Is told that a statement has failed. Unless that is no doing of the control run, the tests go on with the next."""
        failure: Any = sys.exc_info()[1]
        step, frames = self.tests.steps[number], frames_in_tests()
        failed = vars(failure).setdefault("_gavel_steps", [])
        failed.append((step, frames[0]))
        is_guarded = step.is_guarded or any(frame.f_lineno in self.tests.guarded_lines for frame in frames[1:])
        # Python itself handles what a special method raises, such as StopIteration.
        is_handled = is_guarded or self.depth or any(frame.f_code.co_name.startswith("__") for frame in frames)
        has_interfered = self.changes.last or self.substitutes or self.extra_decoys
        if is_handled or not has_interfered or not is_failure(failure):
            return False
        for place in self.objections_on_failure.keys() & {(self.proof.case, frame.f_lineno) for frame in frames}:
            self.proof.objections[place] = self.objections_on_failure[place]
        if self.changes.last:
            self.has_failed = True
            with self.lock:
                self.blame(failed, frames, self.changes.last)
        return True

    def blame(self, failed: list[tuple[Step, Any]], frames: list[Any], last: Change) -> None:
        """A statement that uses no result tests the change itself. Any other has let the solution choose what to expect."""
        read = {name: look_up(name, frame) for step, frame in failed for name in step.variables}
        hidden = {name: self.changes.hidden_in(value) for name, value in read.items()}
        changed = {name for name in read if hidden[name]}
        changes = [change for name in changed for change in hidden[name]] or [last]
        # The solution may have made the value that it was then given to change, as with a board and a move.
        arguments = {name for name in changed if len(changed) == 1 and id(read[name]) in self.changes.passed}
        sources = {source for step, _ in failed for source in step.sources}
        has_seen_changes = any(not self.compared_with_changes.isdisjoint(step.nodes) for step, _ in failed)
        latest, line = max(changes, key=lambda change: change.call), line_in_tests()
        # Right solutions differ in which call makes a change, and in which check notices it. So the reference may excuse either line.
        place = (self.proof.case, line, latest.line)
        cause = "this holds only because %s has changed an argument" % ("its call" if line == latest.line else "line %d" % latest.line)
        step, frame = failed[0]
        if isinstance(look_up(step.called_for_constant, frame), (StandIn, SolutionClass)):
            return  # The real run has shown that result to be right. Here the solution must have been given other values.
        if self.tests.uses_result(sources, frames, arguments) and not has_seen_changes:
            self.blamed.setdefault(place, (latest.value, cause))
        elif has_seen_changes or self.differ([read[name] for name in step.equal_variables]):
            self.proof.objections.setdefault(place, cause)
        else:
            self.meant.update(id(change.value) for change in changes)

    def differ(self, values: list[Any]) -> bool:
        """Reports whether two variables that should be equal are so only with the changes to both."""
        if len(values) != 2 or not any(id(value) in self.changes.passed for value in values):
            return False
        a, b = values
        return (self.changes.with_changes(a) == b) is False and (a == self.changes.with_changes(b)) is False

    def objections(self, has_asserted: set[int]) -> dict[Any, str]:
        found = super().objections(has_asserted)
        for place, (value, cause) in self.blamed.items():
            if self.tests.flow.is_strict or id(value) not in self.meant:
                found[place] = cause
        return found


def is_failure(failure: BaseException) -> bool:
    if isinstance(failure, SystemExit):
        return bool(failure.code)
    return type(failure).__name__ == "Failed" or (isinstance(failure, Exception) and type(failure).__name__ != "SkipTest")


def look_up(name: str, frame: Any) -> Any:
    owner, _, attribute = name.replace("self.", "cls." if "cls" in frame.f_locals else "self.").partition(".")
    value = frame.f_locals.get(owner, frame.f_globals.get(owner, frame.f_builtins.get(owner)))
    return getattr(value, attribute, None) if attribute else value
