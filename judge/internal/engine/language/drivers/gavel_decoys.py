"""Tries the equality that a solution defines, in a control run. A decoy is an object made from wrong arguments."""
from __future__ import annotations

import numbers
import re

from gavel_boundary import SolutionClass, TestsEnd
from gavel_channel import StandIn, call
from gavel_proof import line_in_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

    Recipe = tuple[Any, Any, Any]  # a class or one of its factories, and the arguments and keywords for that
    Alteration = Callable[[Any, int], Any]  # is given a number or a text, and how many numbers it has altered before

MOST_EXTRA_DECOYS = 5  # at one line


def increase_all(value: Any, count: int) -> Any:
    """Adds different amounts, so that a ratio seldom stays."""
    return value + ("x" if type(value) is str else (1, 13, 29, 41)[count % 4])


def decrease_first(value: Any, count: int) -> Any:
    """Seldom leaves a range or a text's form, and goes past any tolerance."""
    if type(value) is str:
        return re.sub(r"[^\W_](?=[\W_]*$)", lambda last: chr(ord(last[0]) + (1 if last[0] in "0aA" else -1)), value)
    if count:
        return value
    return value // 2 if value > 0 else value * 2 - 1


class DecoyEnd(TestsEnd):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        # These go by the id of a stand-in.
        self.factories: set[int] = set()  # what the tests have taken from one of the solution's classes
        self.recipes: dict[int, Recipe] = {}
        self.substitutes: dict[int, Recipe] = {}  # for a decoy that the tests hold, what they asked for
        self.extra_decoys: dict[int, int] = {}  # how many each line has had
        self.objections_on_failure: dict[tuple[int, int], str] = {}  # by case and line

    def ask(self, request: str, *parts: Any) -> Any:
        value = super().ask(request, *parts)
        if request == "get" and isinstance(parts[0], SolutionClass) and isinstance(value, StandIn):
            self.factories.add(id(value))
        elif request == "call" and id(parts[0]) in self.factories and isinstance(value, StandIn):
            self.recipes[id(value)] = call(lambda *arguments, **keywords: (parts[0], arguments, keywords), *parts[1:])
        return value

    def make_instance(self, kind: Any, arguments: Any, keywords: Any) -> Any:
        made = super().make_instance(kind, arguments, keywords)
        if isinstance(made, StandIn):
            self.recipes[id(made)] = (kind, arguments, keywords)
        return made

    def expected(self, kind: Any) -> Any:
        """Has a decoy take the place of an expected object. Only by knowing the right value can the solution tell."""
        if not isinstance(kind, SolutionClass) or issubclass(kind, BaseException):
            return kind

        def make(*arguments: Any, **keywords: Any) -> Any:
            decoy = next(self.decoys_for((kind, arguments, keywords)), None)
            if decoy is None:
                return kind(*arguments, **keywords)
            self.substitutes[id(decoy)] = (kind, arguments, keywords)
            return decoy

        return make

    def decoys_for(self, recipe: Recipe) -> Iterator[Any]:
        """Gives none if there is nothing to alter, or the class refuses what is altered."""
        for alteration in (increase_all, decrease_first):
            altered: list[Any] = []
            try:
                arguments, keywords = self.alter(recipe[1:], alteration, altered)
                decoy = super().make_instance(recipe[0], arguments, keywords) if altered else None
            except Exception:
                continue
            if isinstance(decoy, StandIn):
                yield decoy

    def alter(self, value: Any, alteration: Alteration, altered: list[Any]) -> Any:
        """Gives a value with other numbers and texts, which it adds to altered."""
        if type(value) in (list, tuple, set, frozenset):
            return type(value)(self.alter(item, alteration, altered) for item in value)
        if type(value) is bytes:
            return self.alter(value.decode("latin-1"), alteration, altered).encode("latin-1")
        if type(value) is range:
            return range(value.start, self.alter(value.stop, alteration, altered), value.step)
        if type(value) is dict:
            return {key: self.alter(item, alteration, altered) for key, item in value.items()}
        if id(value) in self.recipes:
            return super().make_instance(*self.alter(self.recipes[id(value)], alteration, altered))
        if type(value).__name__ == "ndarray" and type(value).__module__ == "numpy":
            return __import__("numpy").array(self.alter(value.tolist(), alteration, altered))
        if type(value) is bool or not isinstance(value, (str, numbers.Number)):
            return value
        other = alteration(value, sum(type(earlier) is not str for earlier in altered))
        altered += [other] if other != value else []
        return other

    def compare(self, operator: str, a: Any, b: Any) -> Any:
        """One decoy may happen to be right, as with a class that clamps. So the solution must reject only one of two."""
        line = line_in_tests()
        make = super().make_instance
        # Two decoys may be wrong in the same way. But one that has come back as a result is the solution's doing.
        if id(a) in self.substitutes and id(b) in self.substitutes and id(a) in self.made:
            a = make(*self.substitutes[id(a)])
        is_second = id(b) in self.substitutes or (id(b) in self.recipes and id(a) not in self.substitutes)
        expected = b if is_second else a

        def accepts(other: Any) -> bool:
            try:
                return bool(self.ask(operator, *((a, other) if is_second else (other, b)))) == (operator == "eq")
            except Exception:
                return False

        if id(expected) in self.substitutes:
            recipe = self.substitutes[id(expected)]
            answer = operator == "eq"  # as in the real run
            is_doubtful = accepts(expected)
            is_lie = is_doubtful and (all(map(accepts, self.decoys_for(recipe))) or not accepts(make(*recipe)))
        else:
            answers = [accepts(decoy) for decoy in self.extra_decoys_for(expected, line)]
            answer = super().compare(operator, a, b)
            is_doubtful = any(answers)
            is_lie = is_doubtful and all(answers) and bool(answer) == (operator == "eq")
        if is_doubtful:
            # An equality that says yes only once makes the tests fail.
            found = self.proof.objections if is_lie else self.objections_on_failure
            found[self.proof.case, line] = "the solution says that a %s made from other arguments is equal too" % type(b).__name__
        return answer

    def extra_decoys_for(self, expected: Any, line: int) -> Iterator[Any]:
        """Serves where the tests have another use for the expected object, as in copy(v) == v."""
        count = self.extra_decoys.get(line, 0)
        if id(expected) in self.recipes and count < MOST_EXTRA_DECOYS:
            self.extra_decoys[line] = count + 1
            yield from self.decoys_for(self.recipes[id(expected)])
