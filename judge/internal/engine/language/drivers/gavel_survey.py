"""Is the tests' end of the channel in a control run that lists the trials for gavel_decoys.

It follows the inputs of the solution's objects, which are the requests by which the tests have built them. A set of inputs is
an integer with a bit for each.
"""
from __future__ import annotations

import _thread
import dis
import functools
import itertools
import pickle

from gavel_alter import variants
from gavel_boundary import SolutionClass
from gavel_channel import StandIn
from gavel_decoys import Attempt, Trial, TrialEnd, objects_in, says_equal
from gavel_proof import Objection, frames_in_tests, line_in_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_INPUTS = 10_000  # The later ones share the lowest bit, which counts as shown.
MOST_ALTERED = 8  # inputs, for one decoy
MOST_OTHERS = 8  # objects, with which one is compared to see its equality say no
MOST_OWNERS = 4  # Each node of a linked list has all the earlier ones as its owners.


@functools.lru_cache(maxsize=None)
def discarding_offsets(code: Any) -> set[int]:
    steps = list(dis.get_instructions(code))
    return {offset for step, after in zip(steps, steps[1:]) if after.opname == "POP_TOP" for offset in range(step.offset, after.offset)}


def is_result_discarded() -> bool:
    return any(frame.f_lasti in discarding_offsets(frame.f_code) for frame in frames_in_tests()[:1])


class SurveyEnd(TrialEnd):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.alterable = 1  # the inputs that have something to alter
        self.shown = 1  # the inputs of which the tests may have passed something on. The solution may rightly know them.
        self.trials: dict[str, Trial] = {}
        self.found: list[Objection] = []
        self.left_side: list[Any] = []  # the objects in that side of the latest asserted equality
        self.discerning: set[type] = set()  # the classes that have called two of their objects unequal
        # These go by the id of a stand-in.
        self.inputs: dict[int, int] = {}
        self.owners: dict[int, Any] = {}  # what it is an attribute of
        self.constructed: dict[int, str] = {}  # the place at which the tests have called its class, or a method of that
        self.constants: set[int] = set()  # the attributes of classes
        self.worked_on: set[int] = set()  # what has had a command with nothing to alter, such as pop(), which may undo its inputs
        self.linked: set[int] = set()  # what has been an argument, or has been given an object as one
        self.returns: dict[int, Trial] = {}  # where the solution has given back an object to which it was given no way

    def ask(self, request: str, *parts: Any) -> Any:
        place, known = self.place_of(request), len(self.imported)
        value = super().ask(request, *parts)
        is_attribute = request == "get" and isinstance(value, StandIn)
        if is_attribute and len(self.imported) > known:
            self.owners.setdefault(id(value), parts[0])
        if is_attribute and isinstance(parts[0], SolutionClass):
            self.constants.add(id(value))
        if request in ("eq", "ne"):
            if says_equal(request, value):
                self.note_equality(place, parts)
            else:
                self.discerning.add(type(parts[0]))
        elif parts and (objects_in([value]) or not is_attribute):
            self.follow(place, request, parts, value)
        return value

    def follow(self, place: str, request: str, parts: Any, value: Any) -> None:
        """Hands the inputs of a request's objects on to those that it gives, or that it is meant to change."""
        chain = [parts[0]]
        while id(chain[-1]) in self.owners and len(chain) <= MOST_OWNERS:
            chain.append(self.owners[id(chain[-1])])
        receivers, arguments = objects_in(chain), objects_in(parts[1:])
        if arguments:
            self.linked.update(map(id, arguments + receivers))
        inputs = functools.reduce(int.__or__, [self.inputs.get(id(each), 0) for each in receivers + arguments], 0)
        is_command = request in ("set", "setitem") or (request == "call" and (value is None or is_result_discarded()))
        targets = receivers if is_command else objects_in([value])
        if not targets:
            self.shown |= inputs
            return
        is_alterable = any(variants(request, parts, True, ""))
        if is_command and not is_alterable and not arguments:
            self.worked_on.update(map(id, receivers))
        constructs = request in ("make", "call") and not receivers and isinstance(chain[-1], SolutionClass)
        own = self.add_input(place, is_alterable) if is_alterable or constructs else 0
        for target in targets:
            key = id(target)
            is_unrelated = key in self.constructed and key not in self.linked and not self.inputs[key] & inputs
            if is_unrelated and request != "make":
                # A call that is given nothing may well list the instances.
                if is_alterable or inputs:
                    self.note_return(place, target)
                continue
            if constructs and (key not in self.inputs or request == "make"):
                self.constructed[key] = place
            self.inputs[key] = self.inputs.get(key, 0) | inputs | own

    def add_input(self, place: str, is_alterable: bool) -> int:
        if len(self.input_places) > MOST_INPUTS:
            return 1
        bit = 1 << len(self.input_places)
        self.input_places.append(place)
        self.alterable |= bit if is_alterable else 0
        return bit

    def note_return(self, place: str, value: Any) -> None:
        """Is told that the solution has given back an object that the tests have not passed to it.

        That matters only if the tests then take the object for both the result and the expected value.
        """
        cause = "the solution gives back the %s that the tests have made, whatever its arguments" % type(value).__name__
        attempts = self.substitutions(self.inputs[id(value)], kept=0)
        self.returns[id(value)] = Trial(place, self.proof.case, line_in_tests(), cause, attempts, self.constructed[id(value)])

    def compared(self, side: int, value: Any) -> Any:
        """Finds the objects that are on both sides, since Python does not ask whether an item of a list equals itself."""
        objects = objects_in([value]) if self.returns or side == 0 else []
        if side == 0:
            self.left_side = objects
        else:
            self.try_returns({*map(id, objects)}.intersection(map(id, self.left_side)))
        return value

    def try_returns(self, keys: set[int]) -> None:
        for key in sorted((keys & self.returns.keys()) - self.constants, key=self.inputs.__getitem__):
            trial = self.returns.pop(key)
            if trial.attempts:
                self.trials.setdefault(trial.place, trial)

    def note_equality(self, place: str, pair: Any) -> None:
        name, case, line = type(pair[0]).__name__, self.proof.case, line_in_tests()
        if self.ask_aside("eq", (pair[0], "an unrelated text"))[1] is True:
            cause = "the solution says that its %s equals an unrelated text too" % name
            self.found.append(Objection(case, line, cause, excuses=("%d equals anything" % line,)))
            return
        if pair[0] is pair[1]:
            self.try_returns({id(pair[0])})
        # Requests from several threads have other places in each run.
        attempts = [] if _thread._count() else self.attempts_at(pair)
        is_suspect = self.is_unfounded(*pair)
        if attempts:
            cause = "the solution's equality also accepts each %s that is made from other arguments" % name
            self.trials[place] = Trial(place, case, line, cause, attempts, is_suspect=is_suspect)
        elif is_suspect:
            cause = "the solution's equality accepts a %s with other attributes, and has rejected none" % name
            self.found.append(Objection(case, line, cause, is_doubt=True))

    def is_unfounded(self, a: Any, b: Any) -> bool:
        """Reports whether two objects differ inside, and nothing shows that their equality can say no. A decoy may yet show it."""
        if a is b or type(a) in self.discerning:
            return False
        latest_first = (other for other in reversed(self.imported.values()) if type(other) is type(a))
        others = list(itertools.islice(latest_first, MOST_OTHERS))
        if any(not says_equal("eq", self.ask_aside("eq", (a, other))[1]) for other in others):
            self.discerning.add(type(a))
            return False
        return self.ask_aside("call", (pickle.dumps, 1, a)) != self.ask_aside("call", (pickle.dumps, 1, b))

    def attempts_at(self, pair: Any) -> list[Attempt]:
        keys = [id(each) for each in pair]
        inputs = [self.inputs.get(key, 0) for key in keys]
        # Where either side may be the expected one, the later comes first.
        sides = sorted((side for side in (0, 1) if self.may_be_expected(keys[side])), key=lambda side: -inputs[side])
        attempts = [attempt for side in sides for attempt in self.substitutions(inputs[side], kept=inputs[1 - side])]
        # In copy(v) == v, the other side would follow a substitute.
        for side in sides:
            if inputs[side] & (inputs[1 - side] | self.shown):
                attempts += [Attempt(is_up, 0, inputs[0] | inputs[1], side) for is_up in (True, False)]
        return attempts

    def may_be_expected(self, key: int) -> bool:
        """An object such as Stack() or Color.RED holds no value to keep from the solution."""
        is_built = key in self.constructed and key not in self.constants and key not in self.worked_on
        return is_built and bool(self.inputs[key] & self.alterable)

    def substitutions(self, inputs: int, kept: int) -> list[Attempt]:
        """Gives the attempts that alter the latest of some inputs."""
        left = free = inputs & self.alterable & ~self.shown & ~kept
        for _ in range(MOST_ALTERED):
            left &= (1 << max(left.bit_length() - 1, 0)) - 1  # This clears the highest bit.
        return [Attempt(is_up, free & ~left, kept) for is_up in (True, False) if free]

    def objections(self, has_asserted: set[int]) -> list[Objection]:
        self.next_trials = list(self.trials.values())
        return self.found
