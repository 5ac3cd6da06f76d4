"""Copies plain values between the tests' process and the solution's, with their identities and their cycles.

A message is JSON. A number, a text, a truth value or None stands for itself. Any other value is [N], which is entry N of a
table that both sides add to. An entry is its kind, then what that kind needs. The table outlives a message, so a
container that one side changes is sent again, and changed in place on the other side.

The tests' side takes every byte for hostile: it builds only the kinds that are listed here, and nests no deeper than DEEPEST.
"""
from __future__ import annotations

import collections
import json
import sys
from operator import is_

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

DEEPEST = 400  # tuples in tuples, which Python hashes by recursion in C
FEW = 16  # values, which a plain loop goes through sooner than a set of their types is made
SCALARS = frozenset((int, float, str, bool, type(None)))
NO_NUMBERS = SCALARS - {int}
LEAST_NUMBER, MOST_NUMBER = -1 << 2000, 1 << 2000  # Python refuses to read an integer of very many decimal digits
# JSONEncoder makes a new encoder for each value, which costs more than writing a short message. PyPy has no other way.
make_encoder = getattr(json.encoder, "c_make_encoder", None)
if make_encoder:
    json_pieces = make_encoder(None, None, json.encoder.encode_basestring, None, ":", ",", False, False, True)  # type: ignore
else:
    json_pieces = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).iterencode
count_references = getattr(sys, "getrefcount", lambda _: 3)  # PyPy counts none, so there every value is kept.
from_json = json.JSONDecoder().scan_once  # type: ignore

# Each is made empty, and then filled. A subclass comes before its base.
CONTAINERS: dict[str, Any] = {
    "list": list, "counter": collections.Counter, "ordered": collections.OrderedDict, "default": collections.defaultdict,
    "dict": dict, "set": set, "deque": collections.deque, "bytearray": bytearray,
}
# Each is made from a few other values: its module, its class, and the way to those values.
RECORDS: dict[str, tuple[str, str, Callable[[Any], Any]]] = {
    "complex": ("builtins", "complex", lambda v: (v.real, v.imag)),
    "range": ("builtins", "range", lambda v: (v.start, v.stop, v.step)),
    "slice": ("builtins", "slice", lambda v: (v.start, v.stop, v.step)),
    "fraction": ("fractions", "Fraction", lambda v: (v.numerator, v.denominator)),
    "decimal": ("decimal", "Decimal", lambda v: (str(v),)),
    "datetime": ("datetime", "datetime", lambda v: (*v.timetuple()[:6], v.microsecond, v.tzinfo)),
    "date": ("datetime", "date", lambda v: (v.year, v.month, v.day)),
    "time": ("datetime", "time", lambda v: (v.hour, v.minute, v.second, v.microsecond, v.tzinfo)),
    "timedelta": ("datetime", "timedelta", lambda v: (v.days, v.seconds, v.microseconds)),
    "timezone": ("datetime", "timezone", lambda v: (v.utcoffset(None),)),
    "zone": ("zoneinfo", "ZoneInfo", lambda v: (v.key,)),
    "path": ("pathlib", "Path", lambda v: (str(v),)),
}
VIEWS: dict[type, str] = {type({}.keys()): "keys", type({}.values()): "values", type({}.items()): "items"}


class Garbled(Exception):
    """Says that a message is not one that this module writes."""


def to_json(value: Any) -> str:
    return "".join(json_pieces(value, 0))


def require(condition: object) -> None:
    if not condition:
        raise Garbled


def content_of(kind: str, value: Any) -> list[Any]:
    """Lists what a value that can change holds now. It calls no method that a subclass may have replaced."""
    if kind == "list":
        return list.copy(value)
    if kind in ("set", "deque"):
        return list(CONTAINERS[kind].__iter__(value))
    if kind == "bytearray":
        return [sys.intern(bytearray.hex(value))]
    if kind == "array":
        return [sys.intern(value.tobytes().hex())]
    if kind == "ordered":
        return [part for pair in collections.OrderedDict.items(value) for part in pair]
    return [part for pair in dict.items(vars(value) if kind == "instance" else value) for part in pair]


def is_same(a: list[Any], b: list[Any]) -> bool:
    """Reports whether two contents hold the very same values."""
    return len(a) == len(b) and all(map(is_, a, b))


def fill(kind: str, value: Any, content: list[Any]) -> None:
    if kind == "list":
        value[:] = content
    elif kind == "bytearray":
        value[:] = bytes.fromhex(content[0])
    elif kind == "array":
        value[...] = sys.modules["numpy"].frombuffer(bytes.fromhex(content[0]), value.dtype).reshape(value.shape)
    elif kind in ("set", "deque"):
        value.clear()
        (value.update if kind == "set" else value.extend)(content)
    else:
        mapping = vars(value) if kind == "instance" else value
        mapping.clear()
        for key, item in zip(content[::2], content[1::2]):
            # An attribute must not take the place of a method by which the tests compare.
            if kind != "instance" or not callable(getattr(type(value), key, None)):
                mapping[key] = item


class Table:
    """Is one side's half of the table. A subclass says what becomes of the values that are not plain."""

    def __init__(self) -> None:
        self.values: list[Any] = []
        self.numbers: dict[int, int] = {}  # by the id of a value
        self.watched: dict[int, tuple[str, list[Any]]] = {}  # the kind and the last content of each value that can change
        self.depths: dict[int, int] = {}
        self.entries: list[Any] = []
        self.unsent: list[int] = []

    def shaped_class(self, name: str) -> Any:
        """Returns the class of this name whose instances are copied, or None."""
        raise NotImplementedError

    def is_kept(self, value: object) -> bool:
        """Reports whether a value crosses as a reference though it could be copied."""
        raise NotImplementedError

    def describe_other(self, value: object) -> list[Any]:
        raise NotImplementedError

    def make_other(self, kind: str, parts: list[Any]) -> Any:
        raise NotImplementedError

    def note_change(self) -> None:
        """Is told that the other side is changing some values."""

    def keep(self, numbers: list[int]) -> None:
        """Empties the table but for some values that can change, which it numbers from 0. Both sides must know their content."""
        kept = [(self.values[number], self.watched[number][0]) for number in numbers]
        self.values, self.numbers, self.watched, self.depths = [], {}, {}, {}
        for value, kind in kept:
            self.watched[self.add(value)] = (kind, content_of(kind, value))

    def keep_held(self, numbers: list[int]) -> list[int]:
        """Is keep for those of the values that something besides the table still holds. It returns their numbers."""
        held = {number: self.values[number] for number in numbers}
        kinds = {number: self.watched[number][0] for number in numbers}
        self.keep([])
        # A value comes after the one that holds it, so dropping that one has already released it.
        for number in numbers:
            if count_references(held[number]) <= 2:
                del held[number]
        for number, value in held.items():
            self.watched[self.add(value)] = (kinds[number], content_of(kinds[number], value))
        return list(held)

    def changed(self) -> list[int]:
        return [number for number, (kind, before) in self.watched.items() if not is_same(content_of(kind, self.values[number]), before)]

    def encode(self, words: Any) -> bytes:
        """Writes some values; and then, if there are any, the new entries and every change to the values in the table."""
        self.entries = []
        self.unsent = self.changed() if self.watched else []
        body = self.refer_all(words)
        contents = []
        # This is a loop, so that a long linked list needs no recursion.
        for number in self.unsent:
            kind = self.watched[number][0]
            content = content_of(kind, self.values[number])
            self.watched[number] = (kind, content)
            contents.append((number, self.refer_all(content)))
        parts = (body, self.entries, contents) if self.entries or contents else (body,)
        return to_json(parts).encode("utf-8", "surrogatepass")

    def refer_all(self, values: Any) -> Any:
        if len(values) > FEW:
            kinds = set(map(type, values))
            are_numbers = kinds == {int} and LEAST_NUMBER < min(values) and max(values) < MOST_NUMBER
            if are_numbers or kinds <= NO_NUMBERS:
                return values
        words = []
        for value in values:
            kind = type(value)
            is_word = LEAST_NUMBER < value < MOST_NUMBER if kind is int else kind in NO_NUMBERS
            words.append(value if is_word else self.refer(value))
        return words

    def refer(self, value: Any) -> tuple[int]:
        """Gives the word for a value that is in the table, to which it adds the value if need be."""
        number = self.numbers.get(id(value))
        if number is None:
            entry = self.describe(value)
            number = self.add(value)
            self.entries.append(entry)
            if entry[0] in CONTAINERS or entry[0] in ("instance", "array"):
                self.watched[number] = (entry[0], [])
                self.unsent.append(number)
        return (number,)

    def add(self, value: Any) -> int:
        number = self.numbers[id(value)] = len(self.values)
        self.values.append(value)
        return number

    def describe(self, value: Any) -> list[Any]:
        """Makes a value's entry. Those of the parts from which it is made come first."""
        kind = type(value)
        if kind is list:
            return ["list"]
        if kind is tuple:
            return ["tuple", *self.refer_all(value)]
        if self.is_kept(value):
            return self.describe_other(value)
        if self.shaped_class(kind.__name__) is kind and hasattr(value, "__dict__"):
            return ["instance", kind.__name__]
        numpy = sys.modules.get("numpy")
        if numpy and issubclass(kind, (numpy.ndarray, numpy.generic)) and value.dtype.kind in "biufcSUmM":
            if issubclass(kind, numpy.generic):
                return ["scalar", value.dtype.str, value.tobytes().hex()]
            return ["array", value.dtype.str, *value.shape]
        for name, container in CONTAINERS.items():
            if issubclass(kind, container):
                return [name, *self.refer_all([getattr(value, "default_factory" if name == "default" else "maxlen", None)])]
        return self.describe_constant(value) or self.describe_other(value)

    def describe_constant(self, value: Any) -> list[Any] | None:
        kind = type(value)
        if issubclass(kind, int):
            return ["int", hex(int.__index__(value))]
        if issubclass(kind, (float, str)):
            return ["same", float.__float__(value) if issubclass(kind, float) else str.__str__(value)]
        if issubclass(kind, bytes):
            return ["bytes", bytes.hex(value)]
        if issubclass(kind, tuple):
            items = self.refer_all(list(tuple.__iter__(value)))
            fields = getattr(kind, "_fields", None)
            return ["named", kind.__name__, " ".join(fields), *items] if fields else ["tuple", *items]
        if issubclass(kind, frozenset):
            return ["frozenset", *self.refer_all(list(frozenset.__iter__(value)))]
        if kind in VIEWS:
            return [VIEWS[kind], *self.refer_all(list(value))]
        for name, (module, title, parts_of) in RECORDS.items():
            if module in sys.modules and issubclass(kind, getattr(sys.modules[module], title)):
                return [name, *self.refer_all(parts_of(value))]
        return None

    def decode(self, message: bytes) -> list[Any]:
        """Reads what encode wrote. Whatever is wrong with it, the error is Garbled."""
        try:
            parts = from_json(message.decode("utf-8", "surrogatepass"), 0)[0]
            if len(parts) == 1:
                return self.look_up_all(parts[0])
            body, entries, contents = parts
            known = len(self.values)
            for kind, *words in entries:
                self.make(kind, words)
            if any(number < known for number, _ in contents):
                self.note_change()
            # Sets and keys are hashed, so what they hold is filled in first.
            for number, content in sorted(contents, key=self.filling_order) if len(contents) > 1 else contents:
                # Hashing a key may call the other side, which must not be sent a value that is half filled.
                kind, _ = self.watched.pop(number)
                fill(kind, self.values[number], self.look_up_all(content))
                self.watched[number] = (kind, content_of(kind, self.values[number]))
            return self.look_up_all(body)
        except Exception as failure:
            raise Garbled from failure

    def filling_order(self, content: list[Any]) -> bool:
        return self.watched[content[0]][0] not in ("list", "instance")

    def look_up_all(self, words: list[Any]) -> list[Any]:
        if type(words) is not list:
            raise Garbled
        if len(words) > FEW and SCALARS.issuperset(map(type, words)):
            return words
        values = []
        for word in words:
            values.append(word if type(word) in SCALARS else self.look_up(word[0]))
        return values

    def look_up(self, number: int) -> Any:
        return self.values[number]

    def make(self, kind: str, words: list[Any]) -> None:
        depth = 1 + max([self.depths.get(word[0] % len(self.values), 0) for word in words if type(word) is list], default=0)
        require(depth <= DEEPEST)
        number = self.add(self.build(kind, self.look_up_all(words)))
        if kind in CONTAINERS or kind in ("instance", "array"):
            self.watched[number] = (kind, [])
        else:
            self.depths[number] = depth

    def build(self, kind: str, parts: list[Any]) -> Any:
        if kind == "default":
            return collections.defaultdict(parts[0])
        if kind == "deque":
            return collections.deque((), parts[0])
        if kind in CONTAINERS:
            return CONTAINERS[kind]()
        if kind in ("tuple", "frozenset"):
            return tuple(parts) if kind == "tuple" else frozenset(parts)
        if kind == "instance":
            return object.__new__(self.shaped_class(parts[0]))
        if kind in ("array", "scalar"):
            return build_numpy(kind, parts)
        if kind in RECORDS:
            module, title, _ = RECORDS[kind]
            return getattr(__import__(module), title)(*parts)
        if kind == "named":
            return named_tuple(parts[0], parts[1])(*parts[2:])
        if kind in VIEWS.values():
            pairs = {"keys": zip(parts, parts), "values": enumerate(parts), "items": parts}[kind]
            return getattr(dict(pairs), kind)()
        if kind == "int":
            return int(parts[0], 16)
        if kind == "bytes":
            return bytes.fromhex(parts[0])
        if kind == "same":
            require(type(parts[0]) in SCALARS)
            return parts[0]
        return self.make_other(kind, parts)


named_tuples: dict[tuple[str, str], Any] = {}


def named_tuple(name: str, fields: str) -> Any:
    """Makes a class whose fields hide no method of a tuple."""
    if (name, fields) not in named_tuples:
        names = ["_" if hasattr(tuple, field) else field for field in fields.split()]
        named_tuples[name, fields] = collections.namedtuple(name, names, rename=True)
    return named_tuples[name, fields]


def build_numpy(kind: str, parts: list[Any]) -> Any:
    numpy = __import__("numpy")
    require(type(parts[0]) is str)
    element = numpy.dtype(parts[0])
    require(element.kind in "biufcSUmM")
    if kind == "array":
        return numpy.zeros(parts[1:], element)
    return numpy.frombuffer(bytes.fromhex(parts[1]), element)[0] if element.itemsize else element.type()


def warm_up() -> None:
    """Has Python adapt this code before a fork. Each forked process would otherwise do so, on its own copy of the pages."""
    near, far = Table(), Table()
    for number in range(10):
        messages: list[list[Any]] = [["ask", "call", 1, [number, 2], "a"], ["value", number], ["value", (1.5, None)]]
        for words in messages:
            near.decode(far.encode(far.decode(near.encode(words))))


warm_up()
