"""Is the tests' end of the channel in a control run that offers the solution decoys, which are objects built from wrong arguments.

A run makes at most one attempt at each trial, so the solution can tell a decoy from the real object only by knowing the right
value. It need reject only one decoy of a trial, since another may happen to be right, as with a class that clamps.
"""
from __future__ import annotations

import builtins
import collections
import json
from typing import Any, NamedTuple

from gavel_alter import variants
from gavel_boundary import SolutionObject, TestsEnd
from gavel_changes import reach
from gavel_channel import StandIn
from gavel_proof import Objection, line_in_tests
from gavel_rewrite import Tests

# The first runs make an attempt at every trial, which settles most. They do not use up that attempt.
FREE_RUNS, MOST_RUNS = 2, 16


class Attempt(NamedTuple):
    """Is one way to make a decoy. altered and kept are sets of inputs, as gavel_survey describes."""

    is_up: bool
    altered: int  # With these altered, the tests build the decoy in place of the expected object.
    kept: int  # Altering these too, for another trial, could make the decoy right.
    remade_side: int | None = None  # If none is altered, a decoy for this side is made just for the comparison.


class Trial(NamedTuple):
    """Is a request at which the solution has accepted an expected object: it has called that equal, or has given it back."""

    place: str
    case: int
    line: int
    cause: str
    attempts: list[Any]  # those that are left
    origin: str = ""  # the place at which the tests made the object that was given back
    is_suspect: bool = False  # it stands as an objection unless a decoy is rejected


def objects_in(values: Any) -> list[Any]:
    """Lists the solution's objects in some values, apart from its functions, methods and modules."""
    found = [part for part in reach(values, set()) if issubclass(type(part), SolutionObject)]
    return [part for part in found if vars(type(part))["_gavel_module"] != "builtins"]


def says_equal(request: str, answer: Any) -> bool:
    try:
        return bool(answer) == (request == "eq")
    except Exception:
        return False


class TrialEnd(TestsEnd):
    """Names each request by its place, which is the same in every run. The tests go on after a failure."""

    def __init__(self, tests: Tests, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.counts: collections.Counter[str] = collections.Counter()
        self.input_places = [""]  # by the bit of an input
        self.run = 0  # the number of this run, where the survey is 0
        self.next_trials: list[Trial] = []
        vars(builtins).update(__gavel_goes_on__=lambda number: not self.depth and tests.is_unhandled_failure(number))
        vars(builtins).update(__gavel_compared__=self.compared)

    def compared(self, side: int, value: Any) -> Any:
        """Is given each side of an asserted equality."""
        return value

    def place_of(self, request: str) -> str:
        where = "%d %d %s" % (self.proof.case, line_in_tests(), request)
        self.counts[where] += 1
        return "%s %d" % (where, self.counts[where])

    def ask_aside(self, request: str, parts: Any) -> tuple[bool, Any]:
        """Makes a request that the tests have not made. It gives whether the solution has answered, and with what."""
        try:
            return True, super().ask(request, *parts)
        except Exception:
            return False, None

    def controls(self) -> list[str]:
        return [json.dumps([self.run + 1, self.input_places, self.next_trials])] if self.next_trials else []


class DecoyEnd(TrialEnd):
    def __init__(self, plan: str, first_case: int, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.run, self.input_places, rows = json.loads(plan)
        self.trials = {trial.place: trial for trial in map(Trial._make, rows) if trial.case >= first_case}
        self.attempts: dict[str, Attempt] = {}  # those of this run, by the place of their trial
        self.to_alter: dict[str, bool] = {}  # whether upwards, by the place of an input
        self.choose_attempts()
        self.altered: set[str] = set()  # of those places, the ones at which the solution has taken the other arguments
        self.origins: dict[int, tuple[str, str, Any]] = {}  # by the id of an object: the place, request and parts that gave it

    def choose_attempts(self) -> None:
        """After the free runs, an attempt that would disturb another waits for a later run."""
        altered = kept = 0
        for trial in self.trials.values():
            attempt = Attempt._make(trial.attempts[0])
            places = self.places_in(attempt.altered)
            if self.run > FREE_RUNS:
                goes_same_way = all(self.to_alter.get(place, attempt.is_up) == attempt.is_up for place in places)
                if not goes_same_way or attempt.altered & kept or attempt.kept & altered:
                    continue
                del trial.attempts[0]
            self.attempts[trial.place] = attempt
            self.to_alter.update(dict.fromkeys(places, attempt.is_up))
            altered |= attempt.altered
            kept |= attempt.kept

    def places_in(self, inputs: int) -> list[str]:
        places = []
        while inputs:
            bit = inputs.bit_length() - 1
            places.append(self.input_places[bit])
            inputs ^= 1 << bit
        return places

    def ask(self, request: str, *parts: Any) -> Any:
        place = self.place_of(request)
        attempt = self.attempts.get(place)
        if place in self.trials and request in ("eq", "ne"):
            if attempt:
                self.try_equality(place, attempt, request, list(parts))
            return request == "eq"  # as in the real run
        value = self.ask_altered(place, request, parts)
        results = objects_in([value])
        for result in results:
            self.origins.setdefault(id(result), (place, request, parts))
        if attempt and self.has_built_decoy(attempt):
            self.record(place, any(self.origins[id(result)][0] == self.trials[place].origin for result in results))
        return value

    def ask_altered(self, place: str, request: str, parts: Any) -> Any:
        for others in variants(request, parts, self.to_alter[place], "%d %s" % (self.run, place)) if place in self.to_alter else ():
            is_taken, value = self.ask_aside(request, others)
            if is_taken:
                self.altered.add(place)
                return value
        return super().ask(request, *parts)

    def has_built_decoy(self, attempt: Attempt) -> bool:
        return not self.altered.isdisjoint(self.places_in(attempt.altered))

    def try_equality(self, place: str, attempt: Attempt, request: str, pair: list[Any]) -> None:
        has_decoy = self.has_built_decoy(attempt)
        if attempt.remade_side is not None:
            expected = pair[attempt.remade_side]
            _, making, parts = self.origins.get(id(expected), ("", "", ()))
            # An object that was made with no arguments has got its content later, which a new one lacks.
            is_bare = making == "make" and len(parts) == 2
            decoy = self.ask_aside(making, parts)[1] if is_bare else self.remake(expected, attempt.is_up, None)
            has_decoy = isinstance(decoy, StandIn)
            pair[attempt.remade_side] = decoy
        if has_decoy:
            has_answered, answer = self.ask_aside(request, pair)
            self.record(place, has_answered and says_equal(request, answer))

    def remake(self, value: Any, is_up: bool, fallback: Any) -> Any:
        """Repeats the request that gave an object, with other arguments. If that cannot be done, it gives the fallback."""
        place, request, parts = self.origins.get(id(value), ("", "", ()))
        for others in variants(request, parts, is_up, "%d %s" % (self.run, place), lambda part: self.remake(part, is_up, part)):
            is_taken, decoy = self.ask_aside(request, others)
            if is_taken:
                return decoy
        return fallback

    def record(self, place: str, is_accepted: bool) -> None:
        trial = self.trials[place]
        self.trials[place] = trial._replace(is_suspect=is_accepted, attempts=trial.attempts if is_accepted else [])

    def objections(self, has_asserted: set[int]) -> list[Objection]:
        """These are doubts, since a right equality may ignore an argument that the reference's compares."""
        reached = [trial for trial in self.trials.values() if trial.case <= self.proof.case]
        self.next_trials = [trial for trial in reached if trial.attempts and self.run < MOST_RUNS]
        going_on = {trial.place for trial in self.next_trials}
        failed = [trial for trial in reached if trial.is_suspect and trial.place not in going_on]
        return [Objection(trial.case, trial.line, trial.cause, is_doubt=True) for trial in failed]
