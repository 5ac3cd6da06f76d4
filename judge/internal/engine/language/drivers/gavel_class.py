"""Calls a class solution.

This is read for every case, so it imports only what is built in.
"""
import sys
from _struct import error, pack, unpack_from  # type: ignore

NODES = ("ListNode", "TreeNode")
NULL = -1 << 63  # a missing child in a tree


class Unfit(Exception):
    """The method returned something that is not of its type."""


class Reader:
    def __init__(self) -> None:
        self.data = sys.stdin.buffer.read()
        self.at = 0

    def get(self, kind: str, depth: int) -> object:
        if kind in NODES and not depth:
            return [None if word == NULL else word for word in self.get("Long", 1)]  # type: ignore
        code = "d" if kind == "Double" else "q"
        self.at += 8
        word: int = unpack_from(">q" if depth else ">" + code, self.data, self.at - 8)[0]
        if depth == 1 and kind in ("Int", "Long", "Double"):
            self.at += 8 * word
            return list(unpack_from(">%d%s" % (word, code), self.data, self.at - 8 * word))
        if depth:
            return [self.get(kind, depth - 1) for _ in range(word)]
        if kind == "String":
            self.at += word
            return self.data[self.at - word:self.at].decode()
        return bool(word) if kind == "Bool" else chr(word) if kind == "Char" else word


def put(out: bytearray, kind: str, depth: int, value: object) -> None:
    if depth:
        is_unfit_text = isinstance(value, str) and (kind, depth) != ("Char", 1)
        if is_unfit_text or isinstance(value, (dict, set, frozenset)):
            raise Unfit
        items = list(value)  # type: ignore
        out += pack(">q", len(items))
        for item in items:
            put(out, kind, depth - 1, item)
    elif kind in NODES:
        if NULL in value:  # type: ignore
            raise Unfit
        put(out, "Long", 1, [NULL if item is None else item for item in value])  # type: ignore
    elif kind in ("String", "Char"):
        if not isinstance(value, str):
            raise Unfit
        data = value.encode("utf-8", "surrogatepass")
        if kind == "Char" and len(data) != 1:
            raise Unfit
        out += pack(">q", data[0]) if kind == "Char" else pack(">q", len(data)) + data
    elif kind == "Bool":
        if value not in (False, True):
            raise Unfit
        out += pack(">q", bool(value))
    else:
        out += pack(">d" if kind == "Double" else ">q", value)


def call(cls: str, method: str, params: "list[tuple[str, int]]", args: "list[object]", expectation: str) -> object:
    try:
        module = __import__("gavel_solution")
        solution = getattr(module, cls, None)
        if not hasattr(solution, method) or not callable(solution):
            sys.exit(expectation)
        for i, (kind, depth) in enumerate(params):
            if kind in NODES:
                args[i] = __import__("gavel_nodes").build(module, kind, depth, args[i])
        return getattr(solution(), method)(*args)
    except Exception as failure:
        # The traceback is to start in the contestant's own lines.
        own = failure.__traceback__.tb_next if failure.__traceback__ else None
        if own is None and not isinstance(failure, TypeError):
            raise
        sys.__excepthook__(type(failure), failure.with_traceback(own), own)
        sys.exit(1 if own else expectation)


def run(cls: str, method: str, params: "list[tuple[str, int]]", returns: "tuple[str, int]", changed: int, expectation: str) -> None:
    """Replies with what the method returns; or, unless changed is negative, with that argument."""
    reader = Reader()
    args = [reader.get(*param) for param in params]
    del reader
    result = call(cls, method, params, args, expectation)
    if changed >= 0:
        result = args[changed]
    out = bytearray(8)
    try:
        if returns[0] in NODES:
            result = __import__("gavel_nodes").flatten(*returns, result)
        put(out, *returns, result)
    except RecursionError as cycle:
        out = bytearray(pack(">q", 1))
        put(out, "String", 0, str(cycle))
    except (Unfit, TypeError, OverflowError, error):
        out = bytearray(pack(">q", 1))
        huge = isinstance(result, int) and result.bit_length() > 600
        put(out, "String", 0, "a huge integer" if huge else repr(result)[:300])
    with open(3, "wb") as reply:
        reply.write(out)
