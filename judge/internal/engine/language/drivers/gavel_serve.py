"""Runs a solution in a process of its own, and serves the requests of the tests' process. Nothing here is trusted."""
from __future__ import annotations

import builtins
import io
import os
import sys
from types import MethodType

from gavel_channel import BINARY, UNARY, Channel, StandIn, call, message_of, rebuild_failure, spread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MODULE = "solution"
# The solution may replace any built-in name, or any attribute of a module.
__builtins__ = dict(vars(builtins))  # type: ignore
exit_at_once = os._exit
channel: SolutionEnd


def load(name: str) -> Any:
    """Runs the solution's file as a module that is not the main one."""
    path = os.path.join(os.path.dirname(sys.argv[0]), name)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True, optimize=0)
    module = type(sys)(MODULE)
    vars(module).update(__file__=path, __builtins__=builtins)
    sys.modules[MODULE] = sys.modules["__main__"] = module
    exec(code, vars(module))
    return module


def die_of(failure: BaseException) -> None:
    """Prints a traceback without the judge's own frames, and ends the process."""
    kept = None
    frames = []
    trace = failure.__traceback__
    while trace:
        name = os.path.basename(trace.tb_frame.f_code.co_filename)
        if name.startswith("gavel_solution") or not name.startswith(("gavel_", "test_gavel")):
            frames.append(trace)
        trace = trace.tb_next
    for trace in reversed(frames):
        kept = type(trace)(kept, trace.tb_frame, trace.tb_lasti, trace.tb_lineno)
    sys.stderr = sys.__stderr__
    sys.__excepthook__(type(failure), failure.with_traceback(kept), kept)
    sys.stderr.flush()
    exit_at_once(1)


class Printer(io.RawIOBase):
    """Takes what is printed to the tests' stream of the same name."""

    def __init__(self, name: str) -> None:
        self.stream = name

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1 if self.stream == "stdout" else 2

    def write(self, data: Any) -> int:
        if channel.is_forked:
            return os.write(self.fileno(), data)
        with channel.lock:
            channel.send("print", self.stream, bytes(data).decode("utf-8", "surrogateescape"))
        return len(data)


class TestsObject(StandIn):
    """Stands in for an object of the tests."""

    __slots__ = ("__weakref__",)

    def __getattr__(self, name: str) -> Any:
        return channel.ask("get", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        channel.ask("set", self, name, value)

    def __deepcopy__(self, _: Any) -> Any:
        return channel.ask("copy", self, "deepcopy")

    def __copy__(self) -> Any:
        return channel.ask("copy", self, "copy")


class TestsFunction(TestsObject):
    __slots__ = ()

    def __call__(*arguments: Any, **keywords: Any) -> Any:
        return channel.ask("call", arguments[0], *spread(arguments[1:], keywords))

    def __get__(self, instance: Any, _: Any = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __instancecheck__(self, instance: Any) -> Any:
        return channel.ask("isinstance", instance, self)


class Fields:
    """Passes on a request for a dataclass's fields, which Python puts to the class. The tests then know that it was refused."""

    def __init__(self, instance: TestsObject) -> None:
        self.instance = instance

    def __get__(self, *_: Any) -> Any:
        return channel.ask("get", self.instance, "__dataclass_fields__")


def forward(name: str, is_reflected: bool = False) -> Any:
    if is_reflected:
        return lambda self, other: channel.ask(name, other, self)
    return lambda self, *others: channel.ask(name, self, *others)


def stand_in_class(name: str, specials: str) -> Any:
    """Has the special methods of the tests' class, since Python looks for those in the class alone."""
    methods: dict[str, Any] = {"__slots__": ()}
    for special in specials.split():
        if special in UNARY or special in BINARY:
            methods["__%s__" % special] = forward(special)
        elif special[1:] in BINARY:
            methods["__%s__" % special] = forward(special[1:], is_reflected=True)
    return type(name, (TestsFunction if "call" in specials.split() else TestsObject,), methods)


class SolutionEnd(Channel):
    def __init__(self) -> None:
        super().__init__()
        self.is_forked = False  # this is a process that the solution has started
        os.register_at_fork(after_in_child=lambda: setattr(self, "is_forked", True))
        self.module: Any = None
        self.shaped: frozenset[str] = frozenset()
        self.failures: list[BaseException] = []
        self.classes: dict[tuple[str, str], Any] = {}
        self.originals = {"print": builtins.print, "input": builtins.input, "stdin": sys.stdin}
        self.streams = [
            io.TextIOWrapper(io.BufferedWriter(Printer(name), 1 << 16), "utf-8", "surrogateescape")
            for name in ("stdout", "stderr")
        ]
        sys.stdout, sys.stderr = self.streams

    def hang_up(self, is_garbled: bool) -> None:
        exit_at_once(int(is_garbled))

    def shaped_class(self, name: str) -> Any:
        return getattr(self.module, name, None) if name in self.shaped else None

    def is_kept(self, value: object) -> bool:
        enum = sys.modules.get("enum")
        is_member = enum is not None and issubclass(type(value), enum.Enum)
        return id(value) in self.export_numbers or issubclass(type(value), StandIn) or is_member

    def describe_other(self, value: Any) -> list[Any]:
        if id(value) in self.import_numbers:
            return ["yours", self.import_numbers[id(value)]]
        if isinstance(value, type):
            bases = [self.refer(base) for base in value.__bases__]
            return ["class", self.export(value), value.__name__, str(value.__module__), *bases]
        kind = type(value)
        specials = " ".join(name for name in ("call", "iter", "next", "len", "getitem", "await") if hasattr(kind, "__%s__" % name))
        return ["object", self.export(value), self.refer(kind), specials]

    def make_other(self, kind: str, parts: list[Any]) -> Any:
        if kind == "yours":
            return self.exported[parts[0]]
        if kind == "global":
            __import__(parts[0])
            return getattr(sys.modules[parts[0]], parts[1])
        if kind == "shaped":
            return self.shaped_class(parts[0])
        number, name, detail = parts
        if number in self.imported:
            return self.imported[number]
        if kind == "error":
            return self.remember(number, type(name, (detail,), {}))
        if (name, detail) in self.classes:
            return self.remember(number, object.__new__(self.classes[name, detail]))
        own = self.classes[name, detail] = stand_in_class(name, detail)
        first = object.__new__(own)
        own.__dataclass_fields__ = Fields(first)
        return self.remember(number, first)

    def pack_failure(self, failure: BaseException) -> list[Any]:
        self.failures.append(failure)
        if len(self.failures) > 16:
            self.failures[-17] = None  # type: ignore
        details = {name: getattr(failure, name) for name in ("code", "value", "filename") if hasattr(failure, name)}
        details.update(vars(failure))
        if failure.__cause__ is not None:
            details["__cause__"] = (type(failure.__cause__), failure.__cause__.args, message_of(failure.__cause__))
        return [len(self.failures) - 1, type(failure), failure.args, message_of(failure), details]

    def unpack_failure(self, request: str, parts: list[Any]) -> BaseException:
        return rebuild_failure(*parts)

    def take_notice(self, notice: str, parts: list[Any]) -> None:
        if notice == "keep":
            self.keep([int(number) for number in parts[0].split()])
        elif notice == "shaped":
            self.shaped = frozenset(parts)
        elif notice == "changes":
            pass  # Every message carries them.
        elif notice == "recursion":
            sys.setrecursionlimit(parts[0])
        elif notice == "die":
            die_of(self.failures[parts[0]] or RuntimeError("an earlier call failed"))
        elif notice == "folder":
            os.chdir(parts[0])
        elif notice == "variables":
            os.environ.update(parts[0])
            for name in parts[1]:
                os.environ.pop(name, None)
        elif notice == "random":
            __import__("random").setstate(parts[0])
        elif notice == "numpy":
            __import__("numpy.random").random.set_state(parts[0])
        elif notice == "argv":
            sys.argv = parts[0]
        else:
            setattr(sys if notice == "stdin" else builtins, notice, self.originals[notice] if parts[0] is None else parts[0])

    def answer(self, request: str, parts: list[Any]) -> None:
        # The solution's threads may print, or call back, while it works.
        self.lock.release()
        try:
            reply = ["value", call(*parts) if request == "call" else self.serve(request, parts)]
        except BaseException as failure:
            reply = ["failure", *self.pack_failure(failure)]
        for stream in self.streams:
            if not stream.closed:
                stream.flush()
        if self.is_forked:
            exit_at_once(0)
        self.lock.acquire()
        self.send(*reply)

    def serve(self, request: str, parts: list[Any]) -> Any:
        if request == "make":
            # An instance of a class that the tests name keeps its methods, even if it is a list or the like.
            made = call(*parts)
            if type(made).__module__ != "builtins" and type(made).__name__ not in self.shaped and not isinstance(made, tuple):
                self.export(made)
            return made
        if request == "load":
            self.module = load(parts[0])
            folder = os.listdir(os.path.dirname(self.module.__file__))
            modules = [name.partition(".")[0] for name in folder if not name.startswith("gavel_")]
            return " ".join(vars(self.module)) + "\n" + " ".join(modules)
        if request == "held":
            numbers = [int(number) for number in parts[0].split()]
            places = {number: str(place) for place, number in enumerate(numbers)}
            return " ".join(places[number] for number in self.keep_held(numbers))
        if request == "has":
            return any(parts[1] in vars(base) for base in type(parts[0]).__mro__[:-1])
        if request == "global":
            return getattr(self.module, parts[0])
        if request == "module":
            return self.module
        if request == "import":
            __import__(parts[0])
            return sys.modules[parts[0]]
        if request == "await":
            return self.finish(parts[0])
        others = {"get": getattr, "set": setattr, "delete": delattr, "dir": dir}
        return (others.get(request) or UNARY.get(request) or BINARY[request])(*parts)  # type: ignore

    def finish(self, awaitable: Any) -> Any:
        if not hasattr(self, "loop"):
            self.loop = __import__("asyncio").new_event_loop()
        return self.loop.run_until_complete(awaitable)


def run(file: str) -> None:
    global channel
    channel = SolutionEnd()
    channel.lock.acquire()
    # The tests do not ask for this, so that it goes on while they start.
    channel.answer("load", [file])
    channel.await_answer("")
