"""Is what both ends of the channel between the tests and the solution share: its frames, and calls across it.

A message is a list of values. It is a request, an answer to the last open request, or a notice that needs no answer. While
one side waits for an answer it serves the other's requests, so a callback may call back in turn. An object that is not
plain crosses as a reference, whose stand-in forwards what is done to it.
"""
from __future__ import annotations

import _thread
import builtins
import operator
import os
import select
import sys
import time

from gavel_values import Garbled, Table, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

LARGEST_MESSAGE = 1 << 30
# The solution pays for its own looking, so that may cost it little more CPU time than sleeping does.
QUICK_REQUEST, QUICK_ANSWER = 15e-6, 50e-6  # seconds
ARITHMETIC = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift".split()
COMPARISONS = "eq ne lt le gt ge".split()
# The special methods that can be forwarded. No other special name can be reached through a reference to the tests' objects.
UNARY: dict[str, Callable[..., Any]] = {
    "iter": iter, "next": next, "len": len, "bool": bool, "str": str, "repr": repr, "format": format, "reversed": reversed,
    "int": int, "float": float, "index": operator.index, "neg": operator.neg, "pos": operator.pos, "abs": abs,
    "invert": operator.invert, "hash": hash, "getitem": operator.getitem, "setitem": operator.setitem, "delitem": operator.delitem,
    "enter": lambda target: type(target).__enter__(target), "exit": lambda target, *failure: type(target).__exit__(target, *failure),
    "fspath": os.fspath, "round": round,
}
BINARY: dict[str, Callable[..., Any]] = {name: getattr(operator, "__%s__" % name) for name in ARITHMETIC + COMPARISONS + ["contains"]}
BINARY.update({"i" + name: getattr(operator, "__i%s__" % name) for name in ARITHMETIC})
read, write, number_from, clock = os.read, os.write, int.from_bytes, time.monotonic


class StandIn:
    """Marks a stand-in for an object of the other process."""

    __slots__ = ()


class Channel(Table):
    """Is one end. A subclass says what the other end may ask for."""

    def __init__(self) -> None:
        super().__init__()
        # The code that runs here must find neither end of the channel among its standard streams.
        self.incoming, self.outgoing = os.dup(0), os.dup(3)
        empty = os.open(os.devnull, os.O_RDONLY)
        os.dup2(empty, 0)
        os.close(empty)
        os.close(3)
        self.unread = b""
        self.lock = _thread.RLock()  # type: ignore
        self.exported: list[Any] = []
        self.export_numbers: dict[int, int] = {}  # by the id of an object
        self.imported: dict[int, Any] = {}
        self.import_numbers: dict[int, int] = {}  # by the id of a stand-in
        self.waits_to_sleep = self.backoff = 32  # The first messages of a process are never quick.
        self.poller = select.poll()
        self.poller.register(self.incoming)

    def read_some(self, size: int) -> bytes:
        self.look_without_sleeping(QUICK_REQUEST)
        return read(self.incoming, size)

    def look_without_sleeping(self, seconds: float) -> bool:
        """Waits for a quick message, which takes less time than being woken does.

        That only delays a side that is slow, or that needs this core. So each time it fails, it is left out for twice as long.
        """
        if self.waits_to_sleep:
            self.waits_to_sleep -= 1
            return False
        poll, until = self.poller.poll, clock() + seconds
        while not poll(0):
            if clock() > until:
                self.waits_to_sleep = self.backoff = min(2 * self.backoff + 1, 1000)
                return False
        self.backoff //= 2
        return True

    def hang_up(self, is_garbled: bool) -> None:
        """Ends this process, since the other has ended or makes no sense."""
        raise NotImplementedError

    def serve(self, request: str, parts: list[Any]) -> Any:
        raise NotImplementedError

    def take_notice(self, notice: str, parts: list[Any]) -> None:
        raise NotImplementedError

    def pack_failure(self, failure: BaseException) -> list[Any]:
        raise NotImplementedError

    def unpack_failure(self, request: str, parts: list[Any]) -> BaseException:
        raise NotImplementedError

    def send(self, *words: Any) -> None:
        message = self.encode(words)
        frame = len(message).to_bytes(4, "big") + message
        try:
            written = write(self.outgoing, frame)
            while written < len(frame):
                written += write(self.outgoing, memoryview(frame)[written:])
        except OSError:
            self.hang_up(False)

    def receive(self) -> list[Any]:
        data = self.unread
        while len(data) < 4:
            data += self.read_some(1 << 16) or self.hang_up(False) or b""  # type: ignore
        end = 4 + number_from(data[:4], "big")
        if len(data) < end:
            require(end <= LARGEST_MESSAGE)
            whole = bytearray(data)
            while len(whole) < end:
                whole += self.read_some(1 << 16) or self.hang_up(False) or b""  # type: ignore
            data = bytes(whole)
        self.unread = data[end:]
        words = self.decode(data[4:end])
        if len(words) < 2 or type(words[0]) is not str:
            raise Garbled
        return words

    def ask(self, request: str, *parts: Any) -> Any:
        with self.lock:
            self.send("ask", request, *parts)
            return self.await_answer(request)

    def await_answer(self, request: str) -> Any:
        while True:
            try:
                words = self.receive()
                kind = words[0]
                if kind == "value":
                    return words[1]
                if kind == "failure":
                    failure = self.unpack_failure(request, words[1:])
                    break
                if kind != "ask":
                    self.take_notice(kind, words[1:])
                    continue
            except Garbled:
                self.hang_up(True)
            self.answer(words[1], words[2:])
        raise failure

    def answer(self, request: str, parts: list[Any]) -> None:
        try:
            reply = ["value", self.serve(request, parts)]
        except BaseException as failure:
            reply = ["failure", *self.pack_failure(failure)]
        self.send(*reply)

    def export(self, value: object) -> int:
        if id(value) not in self.export_numbers:
            self.export_numbers[id(value)] = len(self.exported)
            self.exported.append(value)
        return self.export_numbers[id(value)]

    def remember(self, number: int, stand_in: Any) -> Any:
        self.imported[number] = stand_in
        self.import_numbers[id(stand_in)] = number
        return stand_in


def call(target: Any, count: int, *arguments: Any) -> Any:
    """Serves a call: count arguments go by their places, and then each name is followed by its value."""
    if count == len(arguments):
        return target(*arguments)
    return target(*arguments[:count], **dict(zip(arguments[count::2], arguments[count + 1::2])))


def spread(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
    if not keywords:
        return (len(arguments), *arguments)
    return (len(arguments), *arguments, *[part for pair in keywords.items() for part in pair])


def rebuild_failure(kind: Any, arguments: Any, message: str) -> BaseException:
    """Makes an exception of a class that this process has, with the message that it had in the other."""
    failure: BaseException
    try:
        failure = kind(*arguments) if kind.__module__ == "builtins" else kind.__new__(kind, *arguments)
        failure.args = tuple(arguments)
        if issubclass(type(failure), kind) and str(failure) == message:
            return failure
    except Exception:
        pass
    kind = type(kind.__name__, (kind,), {"__str__": lambda _: message, "__module__": kind.__module__, "_gavel_module": ""})
    failure = kind.__new__(kind)
    failure.args = tuple(arguments)
    return failure


def global_name(value: Any) -> tuple[str, str] | None:
    """Gives the module and the name under which a class or a function can be imported."""
    module, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
    if isinstance(module, str) and isinstance(name, str) and getattr(sys.modules.get(module), name, None) is value:
        return module, name
    return None


def message_of(failure: BaseException) -> str:
    try:
        return builtins.str(failure)
    except Exception:
        return ""
