"""Runs a test program, and reports as language.Tests describes.

The judge has added calls of vet, note and Sides to the tests. This is read for every
run, so it imports only what is built in.
"""
import builtins
import posix
import sys

SCALARS = frozenset((int, float, str, bool, bytes, complex, type(None)))
BUILT_IN_METHOD = type(object.__eq__)
# No honest value equals both of a pair.
PROBES = (
    (object(), object()), (False, True), (7, 8), (0.25, 0.75), ("a", "b"), (b"a", b"b"),
    ([7], [8]), ((7,), (8,)), ({7}, {8}), ({7: 7}, {8: 8}),
)
noted: "dict[int, object]" = {}
first_line = 0  # of the tests, in the program


def finish(reply: bytes) -> None:
    """Ends the process at once, so that no thread or exit handler of the solution's can change the outcome."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except Exception:
            pass
    posix.write(3, reply)
    posix._exit(0)


def fail(line: int, message: str) -> None:
    finish(("failed %d\n%s" % (line - first_line + 1, message[:2000])).encode("utf-8", "replace"))


def equals_anything(value: object) -> bool:
    for pair in PROBES:
        try:
            if all(value == probe for probe in pair) or not any(value != probe for probe in pair):
                return True
        except Exception:
            pass  # An honest method may expect only its own class.
    return False


def parts_of(value: object) -> "list[object]":
    """Lists what a value holds, without calling any method that its class may have replaced."""
    kind = type(value)
    parts: "list[object]" = []
    if issubclass(kind, dict):
        parts += dict.keys(value)  # type: ignore
        parts += dict.values(value)  # type: ignore
    for base in (list, tuple, set, frozenset, getattr(sys.modules.get("_collections"), "deque", list)):
        if issubclass(kind, base):
            parts += base.__iter__(value)  # type: ignore
            break
    if kind.__dictoffset__ and not callable(value) and not issubclass(kind, type(sys)):
        parts += getattr(value, "__dict__", {}).values()
    return parts


def vet(value: object) -> object:
    """Fails the tests if a value, or any part of it, claims to equal everything."""
    if type(value) in SCALARS:
        return value
    pending = [value]
    seen = {}  # It holds the values, so that no id is used twice.
    while pending:
        item = pending.pop()
        kind = type(item)
        if kind in SCALARS or id(item) in seen:
            continue
        seen[id(item)] = item
        if kind is list or kind is tuple:
            if not SCALARS.issuperset(map(type, item)):  # type: ignore
                pending += item  # type: ignore
            continue
        has_own_equality = type(kind.__eq__) is not BUILT_IN_METHOD or type(kind.__ne__) is not BUILT_IN_METHOD
        if has_own_equality and equals_anything(item):
            fail(sys._getframe(1).f_lineno, "an object of class %s claims to equal everything" % kind.__name__)
        pending += parts_of(item)
    return value


def note(key: int, value: object) -> object:
    """Keeps one side of an asserted comparison."""
    noted[key] = value
    return value


def show(value: object, convert: object = repr) -> str:
    try:
        text: str = convert(value)  # type: ignore
    except Exception:
        return "<%s>" % type(value).__name__
    return text if len(text) <= 200 else text[:200] + "…"


class Sides:
    """The message of an asserted comparison. Python makes it only if the comparison fails."""

    def __init__(self, key: int, message: object = "") -> None:
        self.values = "left is %s, right is %s" % (show(noted[key]), show(noted[key + 1]))
        self.message = show(message, str)

    def __str__(self) -> str:
        return self.message


def report_assertion(failure: AssertionError, path: str) -> None:
    """Returns only if the assertion is the solution's own."""
    line = 0
    trace = failure.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == path:
            line = trace.tb_lineno
        trace = trace.tb_next
    if line >= first_line:
        values = [arg.values for arg in failure.args if isinstance(arg, Sides)]
        fail(line, "; ".join(filter(None, values + [show(failure, str)])))


def run(name: str, tests_line: int) -> None:
    global first_line
    first_line = tests_line
    secret = posix.read(0, 100)
    empty = posix.open("/dev/null", posix.O_RDONLY)
    posix.dup2(empty, 0)
    posix.close(empty)
    path = sys.argv[0][:sys.argv[0].rfind("/") + 1] + name
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True, optimize=0)
    vars(builtins).update(__gavel_vet__=vet, __gavel_note__=note, __gavel_sides__=Sides)
    module = type(sys)("gavel_solution")
    module.__file__ = path
    # A test runner looks for the tests in __main__.
    sys.modules["gavel_solution"] = sys.modules["__main__"] = module
    try:
        exec(code, vars(module))
    except Exception as failure:
        if isinstance(failure, AssertionError):
            report_assertion(failure, path)
        # The traceback is to start in the program's own lines.
        own = failure.__traceback__.tb_next if failure.__traceback__ else None
        sys.__excepthook__(type(failure), failure.with_traceback(own), own)
        sys.exit(1)
    finish(secret)
