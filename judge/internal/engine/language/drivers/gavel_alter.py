"""Alters the numbers, texts, dates and truth values in a request to the solution, so that it builds a wrong object."""
from __future__ import annotations

import datetime
import itertools
import numbers
import re

from gavel_channel import ARITHMETIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# Values get different steps, so that a ratio seldom stays, and two equal objects seldom stay equal.
STEPS = itertools.cycle((1, 13, 29, 41))


def argument_places(request: str, parts: Any) -> list[int]:
    """Leaves out the parts that are counts or names."""
    if request in ("make", "call"):
        end = 2 + parts[1]
        return [*range(2, end), *range(end + 1, len(parts), 2)]
    if request in ("set", "setitem"):
        return [2]
    return [0, 1] if request in ARITHMETIC or request[1:] in ARITHMETIC else []


class Alteration:
    def __init__(self, is_slight: bool, remake: Callable[[Any, Alteration], Any] = lambda value, _: value) -> None:
        """A slight one lowers only the first number, and keeps the form of a text. remake is given the values of other kinds."""
        self.is_slight, self.remake = is_slight, remake
        self.altered: list[Any] = []

    def of_request(self, request: str, parts: Any) -> list[Any] | None:
        """Gives None if there is nothing to alter."""
        count, others = len(self.altered), list(parts)
        try:
            for place in argument_places(request, parts):
                others[place] = self.of(parts[place])
        except Exception:
            return None
        return others if len(self.altered) > count else None

    def of(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple, set, frozenset):
            return kind(map(self.of, value))
        if kind is dict:
            return {key: self.of(item) for key, item in value.items()}
        if kind is bytes:
            return self.of(value.decode("latin-1")).encode("latin-1")
        if kind is range:
            return range(value.start, self.of(value.stop), value.step)
        if (kind.__module__, kind.__name__) == ("numpy", "ndarray"):
            return __import__("numpy").array(self.of(value.tolist()))
        if not issubclass(kind, (str, numbers.Number, datetime.date, datetime.timedelta)):
            return self.remake(value, self)
        other = self.of_text(value) if issubclass(kind, str) else self.of_quantity(value)
        if other != value:
            self.altered.append(other)
        return other

    def of_text(self, value: str) -> str:
        if self.is_slight:
            return re.sub(r"[^\W_](?=[\W_]*$)", lambda last: chr(ord(last[0]) + (1 if last[0] in "0aA" else -1)), value)
        return value + chr(ord("a") + next(STEPS) % 26)

    def of_quantity(self, value: Any) -> Any:
        if self.is_slight and not all(isinstance(earlier, str) for earlier in self.altered):
            return value
        if isinstance(value, bool):
            return not value
        if not isinstance(value, numbers.Number):
            return value + datetime.timedelta(days=-1 if self.is_slight else next(STEPS))
        number: Any = value
        if self.is_slight:
            return number // 2 if number > 0 else number * 2 - 1  # This goes past any tolerance.
        return number + next(STEPS)
