"""Is the tests' end of the channel in a control run that offers the solution decoys, which are objects built from wrong arguments.

A trial is a request at which the solution has accepted an expected object. gavel_survey lists them, each with its attempts.
A run makes only one attempt at each trial, so the solution can tell a decoy from the real object only by knowing the right value.
It must reject one of them, and not all, since a decoy may happen to be right, as with a class that clamps.
"""
from __future__ import annotations

import builtins
import collections
import json

from gavel_alter import Alteration
from gavel_boundary import SolutionObject, TestsEnd
from gavel_changes import reach
from gavel_proof import Objection, line_in_tests
from gavel_rewrite import Tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def says_equal(request: str, answer: Any) -> bool:
    try:
        return bool(answer) == (request == "eq")
    except Exception:
        return False


def objects_in(values: Any) -> list[Any]:
    """Lists the solution's objects in some values, apart from its functions, methods and modules."""
    found = [part for part in reach(values, set()) if issubclass(type(part), SolutionObject)]
    return [part for part in found if vars(type(part))["_gavel_module"] != "builtins"]


class TrialEnd(TestsEnd):
    """Names each request by its place, which is the same in every run. The tests go on after a failure."""

    def __init__(self, tests: Tests, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.counts: collections.Counter[str] = collections.Counter()
        self.next_trials: list[Any] = []
        vars(builtins).update(__gavel_goes_on__=lambda number: not self.depth and tests.is_unhandled_failure(number))

    def place_of(self, request: str) -> str:
        where = "%d %d %s" % (self.proof.case, line_in_tests(), request)
        self.counts[where] += 1
        return "%s %d" % (where, self.counts[where])

    def controls(self) -> list[str]:
        return [json.dumps(self.next_trials)] if self.next_trials else []


class DecoyEnd(TrialEnd):
    def __init__(self, plan: str, first_case: int, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.trials = {trial["place"]: trial for trial in json.loads(plan) if trial["case"] >= first_case}
        for trial in self.trials.values():
            trial["attempt"] = trial["attempts"].pop(0)
        attempts = [trial["attempt"] for trial in self.trials.values()]
        self.to_alter = {place: attempt["is_slight"] for attempt in attempts for place in attempt["inputs"]}
        self.altered: set[str] = set()  # of those places, the ones at which the solution has taken the other arguments
        self.origins: dict[int, tuple[str, str, Any]] = {}  # by the id of an object: the place, request and parts that gave it

    def ask(self, request: str, *parts: Any) -> Any:
        place = self.place_of(request)
        trial = self.trials.get(place)
        if trial and request in ("eq", "ne"):
            self.try_equality(trial, request, list(parts))
            return request == "eq"  # as in the real run
        value = self.ask_altered(place, request, parts)
        for result in objects_in([value]):
            self.origins.setdefault(id(result), (place, request, parts))
        if trial and self.altered.intersection(trial["attempt"]["inputs"]):
            self.record(trial, any(self.origins[id(result)][0] == trial["origin"] for result in objects_in([value])))
        return value

    def ask_altered(self, place: str, request: str, parts: Any) -> Any:
        others = Alteration(self.to_alter[place]).of_request(request, parts) if place in self.to_alter else None
        if others:
            try:
                value = super().ask(request, *others)
                self.altered.add(place)
                return value
            except Exception:
                pass  # The class refuses those arguments, so this attempt shows nothing.
        return super().ask(request, *parts)

    def try_equality(self, trial: Any, request: str, pair: list[Any]) -> None:
        attempt = trial["attempt"]
        if attempt["inputs"]:
            has_decoy = not self.altered.isdisjoint(attempt["inputs"])
        else:
            decoy = self.remake(pair[attempt["side"]], Alteration(attempt["is_slight"], self.remake_argument))
            has_decoy = decoy is not None
            pair[attempt["side"]] = decoy
        if has_decoy:
            try:
                self.record(trial, says_equal(request, super().ask(request, *pair)))
            except Exception:
                self.record(trial, False)

    def remake(self, value: Any, alteration: Alteration) -> Any:
        """Gives a decoy for an object, or None. One that was made with no arguments only lacks what the tests have put into it."""
        _, request, parts = self.origins.get(id(value), ("", "", ()))
        is_bare = request == "make" and len(parts) == 2
        others = parts if is_bare else alteration.of_request(request, parts)
        try:
            return super().ask(request, *others) if others else None
        except Exception:
            return None

    def remake_argument(self, value: Any, alteration: Alteration) -> Any:
        count = len(alteration.altered)
        decoy = self.remake(value, alteration)
        if decoy is None or len(alteration.altered) == count:
            del alteration.altered[count:]
            return value
        return decoy

    def record(self, trial: Any, is_accepted: bool) -> None:
        trial["has_accepted"] = is_accepted
        if not is_accepted:
            trial["attempts"] = []

    def objections(self, has_asserted: set[int]) -> list[Objection]:
        reached = [trial for trial in self.trials.values() if trial["case"] <= self.proof.case]
        self.next_trials = [trial for trial in reached if trial["attempts"]]
        failed = [trial for trial in reached if trial["has_accepted"] and not trial["attempts"]]
        return [Objection(trial["case"], trial["line"], trial["cause"]) for trial in failed]
