"""Is the tests' end of the channel: the stand-ins for the solution's objects, and what the solution may do to the tests'.

Everything that comes from the solution is hostile. It must learn no expected value that it was not called with, and must
not be the one to say whether two values are equal.
"""
from __future__ import annotations

import sys
import types

from gavel_channel import ARITHMETIC, BINARY, COMPARISONS, QUICK_ANSWER, UNARY, Channel, StandIn
from gavel_channel import call, clock, global_name, message_of, read, rebuild_failure, spread
from gavel_proof import TESTS_FILE, Objection, Proof, frames_in_tests
from gavel_values import CONTAINERS, RECORDS, SCALARS, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

PLAIN_CLASSES = {kind.__name__: kind for kind in (
    object, type(None), bool, int, float, complex, str, bytes, tuple, frozenset, range, *CONTAINERS.values())}
# What isinstance may take a stand-in for.
NATIVE_CLASSES = {kind.__name__: kind for kind in (types.GeneratorType, map, filter, zip, enumerate, reversed)}
INSIDES = (types.FrameType, types.CodeType, types.TracebackType, types.ModuleType)
# Tests ask these of a text or a set in place of a comparison. An object of any other class must not answer them.
PREDICATES = frozenset("""startswith endswith isalnum isalpha isascii isdecimal isdigit islower isnumeric isspace istitle isupper
    issubset issuperset isdisjoint is_integer""".split())
SPECIAL_ATTRIBUTES = frozenset("__name__ __qualname__ __doc__ __dict__ __annotations__ __members__ __all__ __cause__".split())
TEST_RUNNERS = ("unittest", "pytest", "_pytest", "gavel_", "test_gavel")
# The objects of any other module that the tests use may be passed to it, where a stand-in does not serve.
USUAL_SOURCES = ("builtins", "solution", "itertools", "re", *TEST_RUNNERS)
channel: TestsEnd


class SolutionClass(type):
    """Is the class of the stand-ins for the solution's classes. Those are real classes, so isinstance and except work on them."""

    def __init__(cls, name: str, bases: Any, namespace: dict[str, Any]) -> None:
        if "_gavel_module" not in namespace:
            channel.refuse("they derive the class %s from one of the solution's" % name)

    def __call__(*arguments: Any, **keywords: Any) -> Any:
        if issubclass(arguments[0], BaseException):
            return type.__call__(*arguments)
        return channel.make_instance(arguments[0], arguments[1:], keywords)

    def __getattr__(cls, name: str) -> Any:
        return attribute_of(cls, name)

    def __setattr__(cls, name: str, value: Any) -> None:
        channel.ask("set", cls, name, value)

    def __iter__(cls) -> Any:
        return channel.ask("iter", cls)

    def __len__(cls) -> Any:
        return channel.ask("len", cls)

    def __bool__(cls) -> bool:
        return True

    def __getitem__(cls, key: Any) -> Any:
        return channel.ask("getitem", cls, key)


class SolutionObject(StandIn):
    """Stands in for an object of the solution."""

    __slots__ = ("__weakref__",)
    __array_ufunc__ = None  # NumPy must not ask it about each of an expected array's items.

    def __getattr__(self, name: str) -> Any:
        if name in PREDICATES and not is_named(self):
            raise AttributeError("%r object has no attribute %r" % (type(self).__name__, name))
        return attribute_of(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        channel.ask("set", self, name, value)

    def __delattr__(self, name: str) -> None:
        channel.ask("delete", self, name)

    def __dir__(self) -> Any:
        return channel.ask("dir", self)

    def __hash__(self) -> Any:
        return channel.ask("hash", self) if is_named(self) else id(self) >> 4

    def __contains__(self, item: Any) -> Any:
        if id(self) in channel.made:
            return channel.ask("contains", self, item)
        return any(item == own for own in channel.ask("iter", self))

    def __exit__(self, kind: Any, failure: Any, trace: Any) -> bool:
        """Lets the solution suppress only what the tests have raised on purpose, or it could skip their assertions."""
        if not channel.ask("exit", self, kind, failure, None) or failure is None or isinstance(failure, AssertionError):
            return False
        while trace.tb_next:
            trace = trace.tb_next
        code = trace.tb_frame.f_code
        if code.co_filename.endswith(TESTS_FILE) and __import__("dis").opname[code.co_code[trace.tb_lasti]] == "RAISE_VARARGS":
            return True
        channel.doubt = "the solution may not suppress their %s" % kind.__name__
        return False

    def __deepcopy__(self, _: Any) -> Any:
        return channel.ask("call", __import__("copy").deepcopy, 1, self)

    def __copy__(self) -> Any:
        return channel.ask("call", __import__("copy").copy, 1, self)


class Docstring:
    """Forwards __doc__, which Python would otherwise find in the stand-in's own class."""

    def __get__(self, instance: Any, owner: Any) -> Any:
        return attribute_of(instance if isinstance(instance, StandIn) else owner, "__doc__")


def attribute_of(target: Any, name: str) -> Any:
    # Test runners look for their own names in everything.
    is_for_tests = sys._getframe(2).f_code.co_filename.endswith(TESTS_FILE)
    is_reserved = name.startswith(("__", "_pytest", "pytest", "_gavel")) and name not in SPECIAL_ATTRIBUTES
    if is_reserved and not is_for_tests:
        raise AttributeError(name)
    channel.has_used = channel.has_used or is_for_tests
    return channel.ask("get", target, name)


def is_named(stand_in: Any) -> bool:
    return any(id(kind) in channel.named for kind in type(stand_in).__mro__)


def may_pass_variable() -> bool:
    """Reports whether the code that calls the solution has any data that outlives a call. A list of asserts on constants has none."""
    frames = frames_in_tests()
    if not frames:
        return True
    frame, code = frames[0], frames[0].f_code
    variables = {**frame.f_globals, **frame.f_locals}
    for name in code.co_varnames + code.co_cellvars + code.co_freevars + code.co_names:
        value = variables.get(name, frame.f_builtins.get(name))
        is_tests_own = name in variables and not isinstance(value, StandIn)
        is_data = type(value) not in SCALARS and type(value) is not types.ModuleType
        if is_data and (is_tests_own or not callable(value)):
            return True
    return False


def forward(name: str) -> Any:
    return lambda self, *others: channel.ask(name, self, *others)


def forward_operator(name: str, is_reflected: bool) -> Any:
    """An operand may be an expected value. So it is handed only to what the tests have made of a class that they name."""

    def method(self: Any, other: Any) -> Any:
        is_plain = not isinstance(other, StandIn)
        if is_plain and (name in ("eq", "ne") or not is_named(self)):
            return NotImplemented
        if not is_named(self) or (is_plain and id(self) not in channel.made):
            if channel.ask("has", self, "__%s%s__" % ("r" * is_reflected, "eq" if name == "ne" else name)) is True:
                channel.doubt = "they apply an operator to a %s that they did not make" % type(self).__name__
            return NotImplemented
        if name in ("eq", "ne"):
            channel.needed.add("survey")
        return channel.mark_made(channel.ask(name, other, self) if is_reflected else channel.ask(name, self, other))

    return method


def call_solution(*arguments: Any, **keywords: Any) -> Any:
    return channel.ask("call", arguments[0], *spread(arguments[1:], keywords))


async def await_solution(awaitable: Any) -> Any:
    return channel.ask("await", awaitable)


# A class gets these only if the solution's has them, since tests may ask whether it is callable or iterable.
OPTIONAL_METHODS = {"call": call_solution, **{name: forward(name) for name in ("iter", "next", "len", "getitem")}}
for special in UNARY.keys() - OPTIONAL_METHODS.keys() - {"hash", "fspath", "index", "exit"}:
    setattr(SolutionObject, "__%s__" % special, forward(special))
for special in ARITHMETIC + COMPARISONS:
    setattr(SolutionObject, "__%s__" % special, forward_operator(special, False))
for special in ARITHMETIC:
    setattr(SolutionObject, "__r%s__" % special, forward_operator(special, True))
    setattr(SolutionObject, "__i%s__" % special, forward_operator("i" + special, False))
SPECIALS = [*UNARY, *BINARY, *["r" + name for name in ARITHMETIC], "call"]


class TestsEnd(Channel):
    # Each call looks through the table for changes. So once it has this many values, those that a side has let go are dropped.
    MOST_SHARED = 48

    def __init__(self, patience: float, words: frozenset[str], end: Callable[[str, str], None]) -> None:
        """patience is how long the solution may take. words are the names in the tests. end reports an event, and exits."""
        super().__init__()
        global channel
        channel = self
        self.patience, self.words, self.end = patience, words, end
        self.waited = 0.0
        self.deadline = patience
        self.calls = self.depth = 0
        self.shaped: dict[str, type] = {}
        self.named: set[int] = set()  # the ids of the classes that the tests have named
        self.made: set[int] = set()  # the ids of the objects that the tests have made of those
        self.proof = Proof(self)
        self.needed: set[str] = set()  # the control runs, since the solution may have had a hand in a check
        self.has_used = False  # the tests have done more than import names
        self.doubt = ""  # why a failure may be the fault of the boundary
        self.most_shared = self.MOST_SHARED
        self.before_request: Callable[[], None] | None = None

    def refuse(self, reason: str) -> None:
        self.end("refused", reason)

    def hang_up(self, is_garbled: bool) -> None:
        self.end("crashed" if is_garbled else "gone", "it gave a value that cannot be read" if is_garbled else "")

    def read_some(self, size: int) -> bytes:
        start = clock()
        is_ready = self.look_without_sleeping(QUICK_ANSWER) or self.poller.poll(max(0.0, self.deadline - self.waited) * 1000)
        self.waited += clock() - start
        if not is_ready or self.waited > self.deadline:
            self.end("slow", "")
        return read(self.incoming, size)

    def ask(self, request: str, *parts: Any) -> Any:
        with self.lock:
            if not self.depth:
                self.calls += 1
                self.has_used = self.has_used or request not in ("global", "module", "import", "dir", "get")
                if self.before_request:
                    self.before_request()
                if len(self.values) > self.most_shared and request in ("call", "make"):
                    self.prune()
            self.depth += 1
            try:
                self.send("ask", request, *parts)
                return self.await_answer(request)
            finally:
                self.depth -= 1

    def prune(self) -> None:
        """Keeps in the table only what both sides hold, since only there can a change be seen."""
        if self.changed():
            self.send("changes", None)
        held = " ".join(map(str, self.keep_held(list(self.watched))))
        if not held:
            self.send("keep", "")
        else:
            self.send("ask", "held", held)
            try:
                self.keep([int(place) for place in str.split(self.await_answer("held"))])
            except Exception:
                self.hang_up(True)
        self.most_shared = self.MOST_SHARED + 2 * len(self.values)

    def mark_made(self, value: Any) -> Any:
        if isinstance(value, StandIn) and is_named(value):
            self.made.add(id(value))
        return value

    def make_instance(self, kind: Any, arguments: Any, keywords: Any) -> Any:
        return self.mark_made(self.ask("make", kind, *spread(arguments, keywords)))

    def controls(self) -> list[str]:
        return sorted(self.needed)

    def objections(self, has_asserted: set[int]) -> list[Objection]:
        return self.proof.conclude(has_asserted)

    def look_up(self, number: int) -> Any:
        value = self.values[number]
        if id(value) in self.made:
            # An object that comes back in any other way, as an attribute may, can be standing in for a number or a result.
            self.made.remove(id(value))
            self.needed.add("survey")
        self.proof.note_use(self.proof.returned, value)
        return value

    def note_change(self) -> None:
        if "hiding" not in self.needed and may_pass_variable():
            self.needed.add("hiding")

    def shaped_class(self, name: str) -> Any:
        return self.shaped.get(name)

    def is_kept(self, value: object) -> bool:
        return id(value) in self.import_numbers

    def describe_other(self, value: Any) -> list[Any]:
        if id(value) in self.import_numbers:
            return ["yours", self.import_numbers[id(value)]]
        if isinstance(value, type) and self.shaped.get(value.__name__) is value:
            return ["shaped", value.__name__]
        place = global_name(value) if callable(value) else None
        if place and not place[0].startswith(("__main__", "gavel_", "test_gavel")):
            return ["global", *place]
        if isinstance(value, type) and issubclass(value, BaseException):
            return ["error", self.export(value), value.__name__, self.refer(value.__bases__[0])]
        self.proof.note_export(value)
        kind = type(value)
        specials = [name for name in SPECIALS if any("__%s__" % name in vars(base) for base in kind.__mro__[:-1])]
        return ["object", self.export(value), kind.__name__, " ".join({*specials, "hash", "repr"})]

    def make_other(self, kind: str, parts: list[Any]) -> Any:
        number = parts[0]
        require(type(number) is int)
        if kind == "yours":
            return self.exported[number]
        if number in self.imported:
            return self.imported[number]
        if kind == "class":
            return self.class_for(*parts)
        require(kind == "object")
        own, specials = parts[1], parts[2].split()
        if not isinstance(own, SolutionClass) or issubclass(own, BaseException):
            own = self.new_class(own.__name__, "builtins", [])
        for name in OPTIONAL_METHODS.keys() & specials:
            type.__setattr__(own, "__%s__" % name, OPTIONAL_METHODS[name])
        library = own._gavel_module.partition(".")[0]
        # A star brings in the solution's List and the like, which the tests' own hints then use.
        is_hint = library == "typing" and "__annotations__" not in self.words
        if library in self.words and library in sys.modules and library not in USUAL_SOURCES and not is_hint:
            self.doubt = "they examine an object of " + library
        stand_in = self.remember(number, object.__new__(own))
        return await_solution(stand_in) if "await" in specials else stand_in

    def class_for(self, number: int, name: str, module: str, *bases: Any) -> Any:
        require(type(name) is str and type(module) is str)
        if module in ("builtins", "collections") and name in PLAIN_CLASSES:
            return PLAIN_CLASSES[name]
        if name in self.shaped:
            return self.shaped[name]
        known = vars(sys.modules[module]).get(name) if type(sys.modules.get(module)) is types.ModuleType else None
        is_error = isinstance(known, type) and issubclass(known, (Exception, SystemExit))
        is_record = known is not None and any((module, name) == record[:2] for record in RECORDS.values())
        # A test runner's own exceptions would skip a test.
        if (is_error or is_record) and not known.__module__.startswith(TEST_RUNNERS):
            return known
        return self.remember(number, self.new_class(name, module, bases))

    def new_class(self, name: str, module: str, bases: Any) -> Any:
        errors = [base for base in bases if issubclass(base, (Exception, SystemExit))]
        own = [base for base in bases if isinstance(base, SolutionClass) and not issubclass(base, BaseException)]
        namespace: dict[str, Any] = {"_gavel_module": module, "__module__": "solution", "__slots__": (), "__doc__": Docstring()}
        namespace["_gavel_copied"] = any(base in (tuple, int, float, str) or vars(base).get("_gavel_copied") for base in bases)
        if module == "builtins" and name in NATIVE_CLASSES:
            namespace["__class__"] = NATIVE_CLASSES[name]
        return SolutionClass(name, tuple(errors or own or [SolutionObject]), namespace)

    def pack_failure(self, failure: BaseException) -> list[Any]:
        # The message of a failed assertion may hold an expected value.
        if isinstance(failure, AssertionError):
            self.proof.note_failure(failure)
            return [AssertionError, (), ""]
        return [type(failure), failure.args, message_of(failure)]

    def unpack_failure(self, request: str, parts: list[Any]) -> BaseException:
        require(len(parts) == 5)
        number, kind, arguments, message, details = parts
        own, _, _ = self.proof.failure_in_solution.pop(self.calls, (None, 0, 0))
        if own and kind is AssertionError:
            return own
        require(type(arguments) is tuple and type(message) is str and type(details) is dict)
        is_error = isinstance(kind, type) and issubclass(kind, (Exception, SystemExit))
        # This one would quietly end a loop of the tests over the solution's results.
        ends_loop = is_error and issubclass(kind, StopIteration) and request != "next" and "StopIteration" not in self.words
        failure = rebuild_failure(kind if is_error and not ends_loop else RuntimeError, arguments, message)
        for name, value in details.items():
            if type(name) is str and not name.startswith("_") and not callable(getattr(type(failure), name, None)):
                try:
                    setattr(failure, name, value)
                except Exception:
                    pass  # Some are read-only, and follow from the arguments.
        cause = details.get("__cause__")
        if type(cause) is tuple and len(cause) == 3:
            failure.__cause__ = self.unpack_failure(request, [number, *cause, {}])
        vars(failure)["_gavel_failure"] = number
        return failure

    def take_notice(self, notice: str, parts: list[Any]) -> None:
        require(notice == "print" and len(parts) == 2 and parts[0] in ("stdout", "stderr") and type(parts[1]) is str)
        try:
            getattr(sys, parts[0]).write(parts[1])
        except ValueError:
            pass  # The tests have closed the stream, or it cannot take that text.

    def serve(self, request: str, parts: list[Any]) -> Any:
        """Works only on what the tests have passed, since a plain value's methods, such as format, can reach far."""
        if not any(id(part) in self.export_numbers for part in parts[:1 if request in ("call", "get", "set", "copy") else 2]):
            raise TypeError("that is no object of the tests")
        if request not in ("get", "next") and type(parts[0]) is not types.FunctionType:
            self.note_change()
        if request == "call":
            self.proof.note_use(self.proof.called, parts[0])
            value = call(*parts)
        elif request == "copy":
            copy = __import__("copy")
            value = copy.deepcopy(parts[0]) if parts[1] == "deepcopy" else copy.copy(parts[0])
        elif request in ("get", "set"):
            value = self.serve_attribute(request, *parts)
        else:
            value = (isinstance if request == "isinstance" else UNARY.get(request) or BINARY[request])(*parts)  # type: ignore
        if issubclass(type(value), INSIDES) or (type(value) is dict and "__builtins__" in value):
            raise AttributeError("that belongs to the tests")
        return value

    def serve_attribute(self, request: str, target: Any, name: str, *value: Any) -> Any:
        is_inside = name.startswith(("__", "_mock", "gi_", "cr_", "ag_")) and name not in ("__name__", "__qualname__", "__doc__")
        if name in ("__dict__", "__dataclass_fields__") and not callable(target):
            self.doubt = "the solution looks into one of their objects"
        if type(name) is not str or is_inside:
            raise AttributeError(name)
        if request == "get":
            return getattr(target, name)
        if isinstance(target, type) or callable(getattr(type(target), name, None)):
            raise AttributeError("a method of the tests' objects cannot be replaced")
        return setattr(target, name, *value)
