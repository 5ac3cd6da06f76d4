"""Alters the arguments of a request to the solution, so that it builds a wrong object."""
from __future__ import annotations

import collections
import copy
import datetime
import functools
import numbers
import pathlib
import random
import re

from gavel_channel import ARITHMETIC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

LARGEST_STEP = 4  # A number may be a size.
MOST_SINGLES = 8


def variants(request: str, parts: Any, is_up: bool, seed: str, remake: Callable[[Any], Any] = lambda value: value) -> Iterator[Any]:
    """Gives the parts with all their values altered, and then with one at a time, since a class may refuse some.

    The seed chooses the steps upwards. remake is given each value of a kind that cannot be altered here.
    """
    for only in [None, *range(MOST_SINGLES)]:
        alteration, others = Alteration(is_up, only, seed, remake), list(parts)
        try:
            for place in argument_places(request, parts):
                others[place] = alteration.of(parts[place])
        except Exception:
            continue
        if alteration.has_altered:
            yield others
        elif only is None:
            return


def argument_places(request: str, parts: Any) -> list[int]:
    """Leaves out the parts that are counts or names."""
    if request in ("make", "call"):
        end = 2 + parts[1]
        return [*range(2, end), *range(end + 1, len(parts), 2)]
    if request in ("set", "setitem"):
        return [2]
    return [0, 1] if request in ARITHMETIC or request[1:] in ARITHMETIC else []


@functools.lru_cache(maxsize=None)
def members_of(kind: Any) -> list[Any]:
    """Lists the members of an enumeration. Any other class has none."""
    try:
        return list(kind)
    except Exception:
        return []


def far_below(number: Any) -> Any:
    """Goes past any tolerance, and keeps the sign."""
    return number // 2 if number > 0 else number * 2 - 1


class Alteration:
    def __init__(self, is_up: bool, only: int | None, seed: str, remake: Callable[[Any], Any]) -> None:
        """only is the number of the one value to alter, or None for all."""
        self.is_up, self.only, self.remake = is_up, only, remake
        self.random = random.Random(seed)
        self.count = 0
        self.has_altered = False

    def of(self, value: Any) -> Any:
        kind = type(value)
        if kind in (list, tuple, set, frozenset, collections.deque):
            return kind(map(self.of, value))
        if issubclass(kind, tuple) and hasattr(kind, "_make"):
            return type(value)._make(map(self.of, value))
        if issubclass(kind, dict):
            other = copy.copy(value)
            for key, item in value.items():
                other[key] = self.of(item)
            return other
        if (kind.__module__, kind.__name__) == ("numpy", "ndarray"):
            return __import__("numpy").array(self.of(value.tolist()))
        self.count += 1
        other = self.of_single(value) if self.only in (None, self.count - 1) else value
        self.has_altered = self.has_altered or other is not value
        return other

    def of_single(self, value: Any) -> Any:
        kind: Any = type(value)
        step = self.random.randint(1, LARGEST_STEP) if self.is_up else -1
        if members_of(kind):
            return next((member for member in members_of(kind)[::1 if self.is_up else -1] if member is not value), value)
        if kind is bool:
            return not value
        if issubclass(kind, numbers.Number):
            other = value + step if self.is_up else far_below(value)
            return value if other == value else other
        if issubclass(kind, (datetime.date, datetime.timedelta)):
            return value + datetime.timedelta(days=step)
        if kind is datetime.time:
            return value.replace(hour=(value.hour + step) % 24)
        if kind is range:
            return range(value.start, value.stop + step, value.step)
        if kind is bytes:
            return self.of_text(value.decode("latin-1"), step).encode("latin-1")
        return kind(self.of_text(str(value), step)) if issubclass(kind, (str, pathlib.PurePath)) else self.remake(value)

    def of_text(self, text: str, step: int) -> str:
        """Downwards it keeps the text's form. Upwards it alters both ends, since a class may ignore either."""
        lower = re.sub(r"[^\W_](?=[\W_]*$)", lambda last: chr(ord(last[0]) + (1 if last[0] in "0aA" else -1)), text)
        if not self.is_up and lower != text:
            return lower
        raised = re.sub("[0-8]", lambda digit: str(int(digit[0]) + 1), text, count=1)
        return raised + (text[-1] if text[-1:].isalnum() else "x") * abs(step)
