"""Keeps from the tests what a solution changes in their values. The solution itself still sees its changes in every later call."""
from __future__ import annotations

import copy
from operator import is_
from types import BuiltinMethodType, MemberDescriptorType, MethodType, SimpleNamespace

import gavel_values
from gavel_values import CONTAINERS, SCALARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable, Iterator

MAPPINGS = ("dict", "counter", "ordered", "default", "instance", "slots")


def kind_of(value: Any) -> str:
    """Gives the kind of a value whose content can change, or "". Apart from slots, the kinds are those of gavel_values."""
    own = type(value)
    for kind, container in CONTAINERS.items():
        if issubclass(own, container):
            return kind
    if own.__module__ == "numpy" and own.__name__ == "ndarray":
        return "" if value.dtype.hasobject else "array"
    is_tests_own = own.__module__ in ("__main__", "test_gavel", "gavel_prefix") or own is SimpleNamespace
    if not is_tests_own or hasattr(own, "assertEqual"):
        return ""
    return "instance" if hasattr(value, "__dict__") else "slots"


def content_of(kind: str, value: Any) -> list[Any]:
    if kind != "slots":
        return gavel_values.content_of(kind, value)
    slots = [name for base in type(value).__mro__ for name, member in vars(base).items() if type(member) is MemberDescriptorType]
    return [part for name in slots if hasattr(value, name) for part in (name, getattr(value, name))]


def fill(kind: str, value: Any, content: list[Any]) -> None:
    if kind != "slots":
        return gavel_values.fill(kind, value, content)
    for name, item in zip(content[::2], content[1::2]):
        object.__setattr__(value, name, item)


def parts_of(value: Any) -> list[Any]:
    kind = kind_of(value)
    if kind:
        content = content_of(kind, value)
        return [] if SCALARS.issuperset(map(type, content)) else content
    if type(value) in (MethodType, BuiltinMethodType):
        return [value.__self__]
    return list(value) if issubclass(type(value), tuple) else []


def reach(roots: Iterable[Any], seen: set[int]) -> Iterator[Any]:
    """Goes through some values and all that they hold. It looks into each only after it has yielded that."""
    pending = list(roots)
    while pending:
        value = pending.pop()
        if type(value) not in SCALARS and id(value) not in seen:
            seen.add(id(value))
            yield value
            pending += parts_of(value)


def is_same(a: list[Any], b: list[Any]) -> bool:
    return len(a) == len(b) and all(map(is_, a, b))


class Change:
    """Is a value of the tests, with the content that they see and the content that the solution has given it."""

    def __init__(self, kind: str, value: Any) -> None:
        self.kind, self.value = kind, value
        self.before = self.after = content_of(kind, value)
        self.call = self.line = 0  # the number and the line of the last call that has changed it
        # Once the value has come back as a result, the copy that took its place is kept up to date.
        self.copy: Any = None
        self.content_of_copy: list[Any] = []

    def apply(self) -> None:
        """Gives the value the solution's content, with what the tests have appended or set since. After any other edit, theirs stands."""
        now = content_of(self.kind, self.value)
        if self.kind in MAPPINGS and not is_same(now, self.before):
            before, edited, after = [dict(zip(content[::2], content[1::2])) for content in (self.before, now, self.after)]
            after.update({key: item for key, item in edited.items() if key not in before or before[key] is not item})
            self.after = [part for key, item in after.items() if key in edited or key not in before for part in (key, item)]
        elif is_same(now[:len(self.before)], self.before):
            self.after = self.after + now[len(self.before):]
        else:
            self.after = now
        self.before = now
        fill(self.kind, self.value, self.after)
        self.after = content_of(self.kind, self.value)


class Changes:
    def __init__(self) -> None:
        # Each of these goes by the id of a value.
        self.passed: dict[int, Any] = {}  # all that the tests have given the solution, and that can change
        self.hidden: dict[int, Change] = {}
        self.shown: dict[int, Change] = {}  # during a call, what that can reach
        self.seen: set[int] = set()  # by show, during that call
        self.originals: dict[int, tuple[Any, Any]] = {}  # a copy, and what it is a copy of
        self.last: Change | None = None

    def show(self, roots: Iterable[Any]) -> None:
        """Gives values the content that the solution knows, until hide is called."""
        for value in reach(roots, self.seen):
            kind = kind_of(value)
            if id(value) in self.hidden:
                self.shown[id(value)] = self.hidden.pop(id(value))
                self.apply(self.shown[id(value)])
            elif kind:
                self.passed[id(value)] = value
                self.shown[id(value)] = Change(kind, value)

    def apply(self, change: Change) -> None:
        """Takes in what the tests have done to the copy too."""
        if id(change.copy) in self.passed:
            change.copy = None  # The solution now knows it as a value of its own.
        now = change.content_of_copy if change.copy is None else content_of(change.kind, change.copy)
        if not is_same(now, change.content_of_copy):
            change.after = list(map(self.original, now))
        change.apply()

    def note_call(self, call: int, line: int) -> None:
        for change in self.shown.values():
            now = content_of(change.kind, change.value)
            if not is_same(now, change.after):
                change.after, change.call, change.line = now, call, line
                self.last = change

    def hide(self, result: Any) -> Any:
        """Undoes the changes to what is shown. It gives a result that keeps them."""
        changed = {key: change for key, change in self.shown.items() if not is_same(change.after, change.before)}
        if changed:
            copied = [change.value for change in changed.values() if change.copy is not None and id(change.copy) not in self.passed]
            result = self.copy_of((result, *copied), changed)[0]
        for change in changed.values():
            fill(change.kind, change.value, change.before)
        self.hidden.update(changed)
        self.shown, self.seen = {}, set()
        return result

    def with_changes(self, value: Any) -> Any:
        self.show([value])
        return self.hide(value)

    def reveal(self) -> None:
        while self.hidden:
            self.apply(self.hidden.popitem()[1])

    def hidden_in(self, value: Any) -> list[Change]:
        return [self.hidden[id(part)] for part in reach([value], set()) if id(part) in self.hidden]

    def copy_of(self, whole: Any, changed: dict[int, Change]) -> Any:
        """Copies the parts of a value that are changed, and all that holds them. It needs no recursion for a long linked list."""
        holders: dict[int, list[Any]] = {}
        pending = []
        for value in reach([whole], set()):
            for part in parts_of(value):
                holders.setdefault(id(part), []).append(value)
            if id(value) in changed:
                pending.append(value)
        stale = {}
        while pending:
            value = pending.pop()
            stale[id(value)] = value
            pending += holders.pop(id(value), ())
        copies = {key: self.shallow_copy(value, changed.get(key)) for key, value in stale.items() if kind_of(value)}

        def counterpart(value: Any) -> Any:
            if id(value) in stale and issubclass(type(value), tuple):
                return tuple.__new__(type(value), map(counterpart, value))
            return copies.get(id(value), value)

        for key, value in copies.items():
            kind = kind_of(value)
            fill(kind, value, list(map(counterpart, content_of(kind, stale[key]))))
            if key in changed:
                changed[key].copy, changed[key].content_of_copy = value, content_of(kind, value)
        return counterpart(whole)

    def shallow_copy(self, value: Any, change: Change | None) -> Any:
        if change and change.copy is not None and id(change.copy) not in self.passed:
            return change.copy
        # An object that equals only itself is made to equal its copies too.
        own: Any = type(value)
        if own.__eq__ is object.__eq__:
            own.__eq__ = lambda a, b: self.original(a) is self.original(b) or NotImplemented
        if own.__hash__ is object.__hash__:
            own.__hash__ = lambda a: object.__hash__(self.original(a))
        made = copy.copy(value)
        self.originals[id(made)] = (made, self.original(value))
        return made

    def original(self, value: Any) -> Any:
        return self.originals[id(value)][1] if id(value) in self.originals else value
