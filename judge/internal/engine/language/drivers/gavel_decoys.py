"""Tries the equality that a solution defines, in a control run. A decoy is an object made from wrong arguments."""
from __future__ import annotations

from gavel_boundary import SolutionClass, TestsEnd
from gavel_channel import StandIn
from gavel_proof import line_in_tests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Recipe = tuple[Any, Any, Any]  # a class, and the arguments and keywords for it

MOST_EXTRA_DECOYS = 5  # at one line
# What is added to the arguments, in turn. The first row is unlikely to keep a ratio, and the second to leave a range.
ADDITIONS = ((1, 13, 29, 41), (-1, 0, 0, 0))


class DecoyEnd(TestsEnd):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.recipes: dict[int, Recipe] = {}  # by the id of a stand-in
        self.substitutes: dict[int, Recipe] = {}  # by the id of a decoy that the tests hold, what they asked for
        self.extra_decoys: dict[int, int] = {}  # how many each line has had
        self.objections_on_failure: dict[tuple[int, int], str] = {}  # by case and line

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
            decoy = self.make_decoy((kind, arguments, keywords))
            if decoy is None:
                return kind(*arguments, **keywords)
            self.substitutes[id(decoy)] = (kind, arguments, keywords)
            return decoy

        return make

    def make_decoy(self, recipe: Recipe) -> Any:
        """Gives None if there is nothing to alter, or the class refuses what is altered."""
        for row in ADDITIONS:
            altered: list[Any] = []
            try:
                arguments, keywords = self.alter(recipe[1:], row, altered)
                decoy = super().make_instance(recipe[0], arguments, keywords) if altered else None
            except Exception:
                continue
            return decoy if isinstance(decoy, StandIn) else None
        return None

    def alter(self, value: Any, additions: tuple[int, ...], altered: list[Any]) -> Any:
        """Gives a value with other numbers and texts, which it adds to altered."""
        addition = additions[len(altered) % len(additions)]
        if type(value) in (list, tuple, set, frozenset):
            return type(value)(self.alter(item, additions, altered) for item in value)
        if type(value) is dict:
            return {key: self.alter(item, additions, altered) for key, item in value.items()}
        if id(value) in self.recipes:
            return super().make_instance(*self.alter(self.recipes[id(value)], additions, altered))
        if type(value) in (int, float) and value + addition != value:
            altered.append(value + addition)
        elif type(value) is str and addition > 0:
            altered.append(value + "x" * addition)
        else:
            return value
        return altered[-1]

    def equals(self, a: Any, b: Any) -> Any:
        line = line_in_tests()
        # Two decoys may be wrong in the same way. But one that has come back as a result is the solution's doing.
        if id(a) in self.substitutes and id(b) in self.substitutes and id(a) in self.made:
            a = super().make_instance(*self.substitutes[id(a)])
        if id(a) in self.substitutes or id(b) in self.substitutes:
            accepts = self.accepts(a, b)
            answer = True  # as in the real run
        else:
            accepts = self.accepts_extra_decoy(a, b, line)
            answer = super().equals(a, b)
        if accepts:
            # Where the tests require a difference, the decoy may happen to be right.
            found = self.proof.objections if answer else self.objections_on_failure
            found[self.proof.case, line] = "the solution says that a %s made from other arguments is equal too" % type(b).__name__
        return answer

    def accepts_extra_decoy(self, a: Any, b: Any, line: int) -> bool:
        """Serves where the tests have another use for the expected object, as in copy(v) == v."""
        made = b if id(b) in self.recipes else a
        count = self.extra_decoys.get(line, 0)
        if id(made) not in self.recipes or count >= MOST_EXTRA_DECOYS:
            return False
        self.extra_decoys[line] = count + 1
        decoy = self.make_decoy(self.recipes[id(made)])
        if decoy is None:
            return False
        return self.accepts(a, decoy) if made is b else self.accepts(decoy, b)

    def accepts(self, a: Any, b: Any) -> bool:
        try:
            return bool(super().equals(a, b))
        except Exception:
            return False
