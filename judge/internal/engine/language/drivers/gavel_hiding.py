"""Is the tests' end of the channel in a control run that shows whether the solution has changed what they expect.

The tests do not see what the solution changes in their values, and their checks of its results must still hold.
"""
from __future__ import annotations

import builtins
import signal
import sys

from gavel_boundary import SolutionClass, TestsEnd
from gavel_changes import Change, Changes, reach
from gavel_channel import StandIn
from gavel_proof import Objection, frames_in_tests, line_in_tests
from gavel_rewrite import Step, Tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PLAIN_REQUESTS = ("global", "eq", "ne", "has", "hash", "repr")


class HidingEnd(TestsEnd):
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
        self.made_at: dict[int, int] = {}  # the line at which the tests have made an object of the solution's, by its id
        self.examined: dict[int, int] = {}  # by a line, the call whose change was last blamed for its failure
        self.argument_places: dict[int, int] = {}  # where in its latest call a value has stood, by its id
        self.has_failed = False  # since the last call
        self.blamed: dict[Objection, Any] = {}  # each with the changed value that may excuse it, or None
        self.pinned: set[int] = set()  # the ids of the changed values from which the tests need a certain content
        vars(builtins).update(__gavel_goes_on__=self.goes_on, __gavel_with_changes__=self.with_changes)
        vars(builtins).update(__gavel_original__=self.changes.original, __gavel_editor__=self.changes.editor_of)

    def ask(self, request: str, *parts: Any) -> Any:
        changes = self.changes
        with self.lock:
            if self.depth:
                return super().ask(request, *parts)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            line = line_in_tests()
            # The tests get the changes that they have failed without, so that their later checks are judged by themselves.
            if self.has_failed:
                changes.reveal()
                self.has_failed = False
            # The solution may still hold what is in the table.
            changes.show([*parts, *[changes.passed[key] for key in self.numbers.keys() & changes.passed.keys()]])
            self.argument_places.update({id(part): place for place, part in enumerate(parts) if id(part) in changes.passed})
            value = None
            try:
                value = super().ask(request, *parts)
            finally:
                changes.note_call(self.calls, line)
                self.note_result(request, parts, value, line)
                value = changes.hide(value)
                signal.setitimer(signal.ITIMER_VIRTUAL, self.longest_wait)
            return value

    def note_result(self, request: str, parts: Any, value: Any, line: int) -> None:
        """An object that the tests only make and compare, as in `xs == [V(1), V(2)]`, is no result of the solution."""
        flow, last = self.tests.flow, self.changes.last
        has_changed = last is not None and last.call == self.calls
        is_plain = request in PLAIN_REQUESTS or (request == "make" and isinstance(value, StandIn))
        if is_plain and not has_changed:
            if request == "make":
                self.made_at[id(value)] = line
            return
        lines = [self.made_at[id(part)] for part in parts if id(part) in self.made_at]
        flow.calling_lines.update([line, *lines])
        flow.lines_with_values.update(lines if value is None or callable(value) else [line, *lines])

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
        if self.depth or not self.changes.last or not self.tests.is_unhandled_failure(number):
            return False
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
        cause = "this holds only because %s has changed an argument" % ("its call" if line == latest.line else "line %d" % latest.line)
        # Right solutions differ in which call makes a change, and in which check notices it. So the reference may excuse either line.
        objection = Objection(self.proof.case, line, cause, (line, latest.line))
        step, frame = failed[0]
        # A loop may fail at each item of a long list.
        is_first_here = self.examined.get(line) != latest.call
        self.examined[line] = latest.call
        if isinstance(look_up(step.called_for_constant, frame), (StandIn, SolutionClass)):
            return  # The real run has shown that result to be right. Here the solution must have been given other values.
        if self.tests.uses_result(sources, frames, arguments) and not has_seen_changes:
            self.blamed.setdefault(objection, latest.value)
        elif has_seen_changes:
            self.blamed[objection] = None
        elif is_first_here and self.needs_changes_to_both(step, frame, changes):
            self.blamed[objection._replace(is_doubt=True)] = latest.value
        elif self.may_be_backwards(step, read):
            places = {self.argument_places[id(part)] for part in self.arguments_in(read.values()) if self.changes.hidden_in(part)}
            excuse = "%d changes %s at %s" % (line, " ".join(sorted(changed)), sorted(places))
            self.blamed[objection._replace(excuses=(excuse,), is_doubt=True)] = None
        elif step.variables_by_side or not isinstance(sys.exc_info()[1], AssertionError):
            # A check such as `3 not in xs` would accept any other change too.
            self.pinned.update(id(change.value) for change in changes)

    def needs_changes_to_both(self, step: Step, frame: Any, changes: list[Change]) -> bool:
        """Reports whether an equality fails with the changes to either side alone, so that the solution has chosen both."""
        if not step.sides:
            return False
        variables = {**frame.f_globals, **frame.f_locals}
        before = [evaluate(side, variables) for side in step.sides]
        self.changes.show(change.value for change in changes)
        after = self.changes.hide([evaluate(side, variables) for side in step.sides])
        # A variable may have been worked out from a hidden value, which shows no difference here.
        are_variables = len(step.equal_variables) == 2 and any(id(side) in self.changes.passed for side in before)
        are_both_changed = are_variables or all(map(differ, before, after))
        return are_both_changed and differ(after[0], before[1]) and differ(before[0], after[1])

    def may_be_backwards(self, step: Step, read: dict[str, Any]) -> bool:
        """After copy_into(a, b), only a reference shows whether a or b was to change. Without one, an emptied one is suspect."""
        variables = [read[name] for name in step.equal_variables]
        are_arguments = len(variables) == 2 and all(id(value) in self.changes.passed for value in variables)
        if not self.tests.flow.is_strict:
            return are_arguments and any(not change.after for change in self.changes.hidden_in(variables))
        sides = [{*map(id, self.arguments_in(read.get(name) for name in names))} for names in step.variables_by_side]
        read_arguments = len(sides) == 2 and all(sides) and len(sides[0] | sides[1]) > 1
        return (are_arguments or read_arguments) and bool(self.changes.hidden_in(list(read.values())))

    def arguments_in(self, values: Any) -> list[Any]:
        return [part for part in reach(values, set()) if id(part) in self.argument_places]

    def controls(self) -> list[str]:
        return []

    def objections(self, has_asserted: set[int]) -> list[Objection]:
        excused = set() if self.tests.flow.is_strict else self.pinned
        return super().objections(has_asserted) + [each for each, value in self.blamed.items() if id(value) not in excused]


def evaluate(code: Any, variables: dict[str, Any]) -> Any:
    try:
        return eval(code, variables)
    except Exception:
        return NotImplemented


def differ(a: Any, b: Any) -> bool:
    try:
        return (a == b) is False
    except Exception:
        return False


def look_up(name: str, frame: Any) -> Any:
    owner, _, attribute = name.replace("self.", "cls." if "cls" in frame.f_locals else "self.").partition(".")
    value = frame.f_locals.get(owner, frame.f_globals.get(owner, frame.f_builtins.get(owner)))
    return getattr(value, attribute, None) if attribute else value
