"""Calls a function with the JSON array on stdin, and writes what it returns to descriptor 3.

The reply is "=" and JSON in which a key may be any scalar, or "!" and the text of a value
that JSON cannot hold. This is read for every case, so it imports only what is built in.
"""
import sys

SCALARS = frozenset((int, float, str, bool, type(None)))
DEEPEST = 2000


class Unfit(Exception):
    """The function returned something that equals no JSON value."""


def with_integer_keys(pairs: "list[tuple[str, object]]") -> "dict[object, object]":
    return {int(key) if key.isascii() and key[key.startswith("-"):].isdigit() else key: value for key, value in pairs}


def encode(value: object, dumps: object, depth: int) -> str:
    kind = type(value)
    if depth > DEEPEST:
        raise Unfit
    if value is None or issubclass(kind, (int, float, str)):
        return dumps(value)  # type: ignore
    if isinstance(value, (list, tuple)):
        items = list(value)
        if SCALARS.issuperset(map(type, items)):
            return dumps(items)  # type: ignore
        return "[%s]" % ", ".join([encode(item, dumps, depth + 1) for item in items])
    if isinstance(value, dict):
        pairs = [(encode(key, dumps, depth + 1), encode(item, dumps, depth + 1)) for key, item in value.items()]
        if any(key[0] in "[{" for key, _ in pairs):
            raise Unfit
        return "{%s}" % ", ".join(map(": ".join, pairs))
    if kind.__module__ == "numpy":
        return encode(value.tolist(), dumps, depth + 1)  # type: ignore
    if kind.__module__ in ("fractions", "decimal"):
        for number in (int(value), float(value)):  # type: ignore
            if number == value:
                return dumps(number)  # type: ignore
    raise Unfit


def call(name: str, args: "list[object]", has_nodes: bool) -> "tuple[object, object]":
    """Returns the function, and what that returned."""
    try:
        module = __import__("gavel_solution")
        owner = getattr(module, "Solution", None)
        function = getattr(owner() if callable(owner) and hasattr(owner, name) else module, name, None)
        if not callable(function):
            sys.exit("expected a function %s, or class Solution with that method" % name)
        if has_nodes:
            args = __import__("gavel_nodes").build_arguments(module, function, args)
        return function, function(*args)
    except Exception as failure:
        # The traceback is to start in the solution's own lines, if it has any.
        trace = failure.__traceback__
        own = trace.tb_next or trace if trace else None
        sys.__excepthook__(type(failure), failure.with_traceback(own), own)
        sys.exit(1)


def run(name: str, integer_keys: bool, has_nodes: bool) -> None:
    from json import dumps, loads

    # Values may be integers of any size, but the solution keeps Python's usual limit.
    limit_digits = getattr(sys, "set_int_max_str_digits", int)
    usual = getattr(sys, "get_int_max_str_digits", int)()
    limit_digits(0)
    args = loads(sys.stdin.buffer.read(), object_pairs_hook=with_integer_keys if integer_keys else None)
    limit_digits(usual)
    function, result = call(name, args, has_nodes)
    limit_digits(0)
    try:
        if has_nodes:
            result = __import__("gavel_nodes").flatten_result(function, result)
        text = "=" + encode(result, dumps, 0)
    except (Unfit, RecursionError, TypeError, ValueError, OverflowError, AttributeError):
        text = "!" + repr(result)[:300]
    with open(3, "wb") as reply:
        reply.write(text.encode("utf-8", "replace"))
