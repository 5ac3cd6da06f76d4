"""Keeps from the tests what a solution changes in their values. The solution itself still sees its changes in every later call."""
from __future__ import annotations

import contextlib
import copy
from operator import delitem, setitem
from types import BuiltinMethodType, MemberDescriptorType, MethodType, SimpleNamespace

import gavel_values
from gavel_values import CONTAINERS, SCALARS, is_same

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterable, Iterator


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
    if kind == "set":
        return sorted(set.__iter__(value), key=id)  # Filling a set changes its order.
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


class Change:
    """Is a value of the tests, with the content that they see and the content that the solution has given it."""

    def __init__(self, kind: str, value: Any) -> None:
        self.kind, self.value = kind, value
        self.before = self.after = content_of(kind, value)
        self.call = self.line = 0  # the number and the line of the last call that has changed it
        self.copy: Any = None  # what has taken its place in a result, and is kept up to date

    def give_to_value(self) -> None:
        """If the tests have changed the value unseen, as through a library's function, their content stands."""
        now = content_of(self.kind, self.value)
        if is_same(now, self.before):
            fill(self.kind, self.value, self.after)
        else:
            self.before = self.after = now


class Editor:
    """Takes the place of a value in a statement of the tests that edits it, so that both of its contents get the edit."""

    def __init__(self, edit: Callable[[Callable[[Any], Any]], Any], with_changes: Callable[[], Any]) -> None:
        vars(self).update(_gavel_edit=edit, _gavel_with_changes=with_changes)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._gavel_with_changes(), name)
        if type(found) not in (MethodType, BuiltinMethodType):
            return found  # for +=
        return lambda *arguments, **keywords: self._gavel_edit(lambda value: getattr(value, name)(*arguments, **keywords))

    def __setattr__(self, name: str, item: Any) -> None:
        self._gavel_edit(lambda value: setattr(value, name, item))

    def __getitem__(self, key: Any) -> Any:
        return self._gavel_with_changes()[key]  # for +=

    def __setitem__(self, key: Any, item: Any) -> None:
        self._gavel_edit(lambda value: setitem(value, key, item))

    def __delitem__(self, key: Any) -> None:
        self._gavel_edit(lambda value: delitem(value, key))


class Changes:
    def __init__(self) -> None:
        # Each of these goes by the id of a value.
        self.passed: dict[int, Any] = {}  # all that the tests have given the solution, and that can change
        self.hidden: dict[int, Change] = {}
        self.shown: dict[int, Change] = {}  # during a call, what that can reach
        self.seen: set[int] = set()  # by show, during that call
        self.originals: dict[int, tuple[Any, Any]] = {}  # a copy, and what it is a copy of
        self.contents_of_copies: dict[int, list[Any]] = {}
        self.last: Change | None = None

    def show(self, roots: Iterable[Any]) -> None:
        """Gives values the content that the solution knows, until hide is called."""
        for value in reach(roots, self.seen):
            kind = kind_of(value)
            if self.is_true_copy(value):
                self.show([self.original(value)])
            elif id(value) in self.hidden:
                self.shown[id(value)] = self.hidden.pop(id(value))
                self.shown[id(value)].give_to_value()
            elif kind:
                self.passed[id(value)] = value
                self.shown[id(value)] = Change(kind, value)

    def is_true_copy(self, value: Any) -> bool:
        """A copy that the tests have changed unseen, as through a library's function, becomes a value of its own."""
        if id(value) in self.originals and not is_same(content_of(kind_of(value), value), self.contents_of_copies[id(value)]):
            original = self.originals.pop(id(value))[1]
            change = self.hidden.get(id(original)) or self.shown.get(id(original))
            if change and change.copy is value:
                change.copy = None
        return id(value) in self.originals

    def note_changes(self) -> list[Change]:
        """Takes in the content that the shown values have now, and gives those that have changed."""
        changed = []
        for change in self.shown.values():
            now = content_of(change.kind, change.value)
            if not is_same(now, change.after):
                change.after = now
                changed.append(change)
        return changed

    def note_call(self, call: int, line: int) -> None:
        for change in self.note_changes():
            change.call, change.line = call, line
            self.last = change

    def hide(self, result: Any) -> Any:
        """Undoes the changes to what is shown. It gives a result that keeps them."""
        changed = {key: each for key, each in self.shown.items() if each.copy is not None or not is_same(each.after, each.before)}
        if changed:
            copied = [change.value for change in changed.values() if self.is_true_copy(change.copy)]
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
            self.hidden.popitem()[1].give_to_value()

    def editor_of(self, value: Any) -> Any:
        is_twofold = id(value) in self.hidden or self.is_true_copy(value)
        if not is_twofold or self.shown:
            return value
        return Editor(lambda action: self.edit(value, action), lambda: self.with_changes(self.original(value)))

    def edit(self, value: Any, action: Callable[[Any], Any]) -> Any:
        """The tests get the outcome of the edit to what they see."""
        original = self.original(value)
        change = self.hidden.setdefault(id(original), Change(kind_of(original), original))
        try:
            return action(value)
        finally:
            if value is original:
                change.before = content_of(change.kind, value)
            else:
                self.contents_of_copies[id(value)] = content_of(change.kind, value)
            self.show([original])
            with contextlib.suppress(Exception):
                action(original)
            self.note_changes()
            self.hide(None)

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
            self.contents_of_copies[id(value)] = content_of(kind, value)
            if key in changed:
                changed[key].copy = value
        return counterpart(whole)

    def shallow_copy(self, value: Any, change: Change | None) -> Any:
        if change and change.copy is not None:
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
