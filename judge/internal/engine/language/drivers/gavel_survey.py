"""Is the tests' end of the channel in a control run that lists the trials for gavel_decoys.

It follows the inputs of the solution's objects, which are the requests by which the tests have built them. A set of inputs is
an integer with a bit for each.
"""
from __future__ import annotations

import dis
import functools

from gavel_alter import Alteration
from gavel_boundary import SolutionClass
from gavel_channel import StandIn
from gavel_decoys import TrialEnd, objects_in, says_equal
from gavel_proof import Objection, frames_in_tests, line_in_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_INPUTS = 10_000  # The later ones share the lowest bit, which counts as shown.
MOST_ALTERED = 8  # inputs, for one decoy


@functools.lru_cache(maxsize=None)
def discarding_offsets(code: Any) -> set[int]:
    steps = list(dis.get_instructions(code))
    return {offset for step, after in zip(steps, steps[1:]) if after.opname == "POP_TOP" for offset in range(step.offset, after.offset)}


def is_result_discarded() -> bool:
    return any(frame.f_lasti in discarding_offsets(frame.f_code) for frame in frames_in_tests()[:1])


class SurveyEnd(TrialEnd):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.places = [""]  # by the bit of an input
        self.alterable = 1  # the inputs that have something to alter
        self.shown = 1  # the inputs of which the tests may have passed something on. The solution may rightly know them.
        self.trials: list[Any] = []
        # These go by the id of a stand-in.
        self.inputs: dict[int, int] = {}
        self.owners: dict[int, Any] = {}  # what it is an attribute of
        self.constructed: dict[int, str] = {}  # the place at which the tests have called its class, or a method of that
        self.passed: set[int] = set()  # as an argument

    def ask(self, request: str, *parts: Any) -> Any:
        place, known = self.place_of(request), len(self.imported)
        value = super().ask(request, *parts)
        is_new_attribute = request == "get" and isinstance(value, StandIn) and len(self.imported) > known
        if is_new_attribute:
            self.owners.setdefault(id(value), parts[0])
        if request in ("eq", "ne"):
            if says_equal(request, value):
                self.note_equality(place, parts)
        elif parts and (objects_in([value]) or not is_new_attribute):
            self.follow(place, request, parts, value)
        return value

    def with_owners(self, value: Any) -> list[Any]:
        chain = {id(value): value}
        while id(value) in self.owners and id(self.owners[id(value)]) not in chain:
            value = self.owners[id(value)]
            chain[id(value)] = value
        return list(chain.values())

    def follow(self, place: str, request: str, parts: Any, value: Any) -> None:
        """Hands the inputs of a request's objects on to those that it gives, or that it is meant to change."""
        chain = self.with_owners(parts[0])
        receivers, arguments = objects_in(chain), objects_in(parts[1:])
        self.passed.update(map(id, arguments))
        inputs = functools.reduce(int.__or__, [self.inputs.get(id(each), 0) for each in receivers + arguments], 0)
        is_command = request in ("set", "setitem") or (request == "call" and (value is None or is_result_discarded()))
        targets = receivers if is_command else objects_in([value])
        if not targets:
            self.shown |= inputs
            return
        is_of_class = not receivers and any(isinstance(each, SolutionClass) for each in chain)
        is_alterable = Alteration(False).of_request(request, parts) is not None
        constructs = is_of_class and request in ("make", "call")
        own = self.add_input(place, is_alterable) if is_alterable or constructs else 0
        # A class may well list its instances.
        may_know_all = request == "make" or (is_of_class and not is_alterable)
        for target in targets:
            key = id(target)
            is_unrelated = key in self.constructed and key not in self.passed and not self.inputs[key] & inputs
            if is_unrelated and not may_know_all:
                self.note_return(place, target)
                continue
            if constructs and (key not in self.inputs or request == "make"):
                self.constructed[key] = place
            self.inputs[key] = self.inputs.get(key, 0) | inputs | own

    def add_input(self, place: str, is_alterable: bool) -> int:
        if len(self.places) > MOST_INPUTS:
            return 1
        bit = 1 << len(self.places)
        self.places.append(place)
        self.alterable |= bit if is_alterable else 0
        return bit

    def note_return(self, place: str, value: Any) -> None:
        """Is told that the solution has given an object that the tests have built, but have not given it."""
        cause = "the solution gives back the %s that the tests have made, whatever its arguments" % type(value).__name__
        self.add_trial(place, cause, self.substitutions(self.inputs[id(value)]), origin=self.constructed[id(value)])

    def note_equality(self, place: str, pair: Any) -> None:
        inputs = [self.inputs.get(id(each), 0) for each in pair]
        sides = [side for side in (0, 1) if id(pair[side]) in self.constructed]
        if len(sides) != 1:
            sides = sorted((0, 1), key=lambda side: -inputs[side])  # Either may be the expected one. The later comes first.
        # An object such as Stack() or Color.RED holds no value to keep from the solution, and many others may equal it.
        is_constant = pair[0] is pair[1] and id(pair[0]) not in self.constructed
        if is_constant or not all(inputs[side] & self.alterable for side in sides):
            return
        shared = inputs[0] & inputs[1]
        attempts = [attempt for side in sides for attempt in self.substitutions(inputs[side] & ~shared)]
        # In copy(v) == v, the other side would follow a substitute. So there a decoy is made just for the comparison.
        for side in sides:
            if inputs[side] & (shared | self.shown):
                attempts += [{"inputs": [], "side": side, "is_slight": is_slight} for is_slight in (False, True)]
        self.add_trial(place, "the solution says that a %s made from other arguments is equal too" % type(pair[1]).__name__, attempts)

    def substitutions(self, inputs: int) -> list[Any]:
        """Gives the attempts in which the tests build a decoy in place of the object that has some inputs."""
        inputs &= self.alterable & ~self.shown
        places: list[str] = []
        while inputs and len(places) < MOST_ALTERED:
            bit = inputs.bit_length() - 1
            places.append(self.places[bit])
            inputs ^= 1 << bit
        return [{"inputs": places, "is_slight": is_slight} for is_slight in (False, True) if places]

    def add_trial(self, place: str, cause: str, attempts: list[Any], origin: str = "") -> None:
        if attempts:
            trial = {"place": place, "case": self.proof.case, "line": line_in_tests(), "cause": cause, "origin": origin}
            self.trials.append({**trial, "attempts": attempts, "has_accepted": False})

    def objections(self, has_asserted: set[int]) -> list[Objection]:
        self.next_trials = self.trials
        return []
