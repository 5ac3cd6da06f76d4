"""Tells, from the source of some tests, whether a statement uses a result of the solution.

It goes by names, and not by the order of the statements. So it errs towards saying that one does.
"""
from __future__ import annotations

import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable

# A call of one of these gives no result of the solution, even on a line that has one.
PLAIN_CALLS = ("len", "sorted", "list", "set", "tuple", "__gavel_note__", "__gavel_begin__", "__gavel_original__")
COLLECTING_METHODS = ("append", "appendleft", "add", "extend", "insert", "update", "put", "setdefault")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def variable(node: Any) -> str:
    """Names a node that is a variable, such as xs or self.xs, and gives "" for any other."""
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
        return "self." + node.attr
    return node.id if isinstance(node, ast.Name) and node.id != "self" else ""


def callee(node: Any) -> str:
    """Gives the last word of what a node calls, or ""."""
    return str(getattr(node.func, "id", None) or getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def walk(nodes: Iterable[Any]) -> list[Any]:
    return [part for node in nodes for part in ast.walk(node)]


def variables_in(nodes: Iterable[Any]) -> set[str]:
    parts = walk(nodes)
    loops = [part.target for part in parts if isinstance(part, ast.comprehension)]
    return set(map(variable, parts)) - set(map(variable, walk(loops))) - {""}


def header_of(statement: Any) -> list[Any]:
    return [child for child in ast.iter_child_nodes(statement) if isinstance(child, (ast.expr, ast.withitem))]


def expressions_of(statement: Any) -> list[Any]:
    """Lists what decides a statement's outcome, which its blocks and the message of an assertion do not."""
    if isinstance(statement, ast.Assert):
        return [statement.test]
    if isinstance(statement, ast.Expr) and callee(statement.value).startswith("assert"):
        call: Any = statement.value
        return [*call.args[:2], *[keyword.value for keyword in call.keywords if keyword.arg != "msg"]]
    return header_of(statement)


def written_by(node: Any) -> str:
    """Names the variable to which, or to a part of which, a node gives a value."""
    if isinstance(node, ast.Call) and callee(node) in COLLECTING_METHODS:
        node = getattr(node.func, "value", None)
    elif not isinstance(getattr(node, "ctx", None), ast.Store):
        return ""
    while isinstance(node, (ast.Subscript, ast.Attribute)) and not variable(node):
        node = node.value
    return variable(node)


def bounds_in(parts: list[Any]) -> list[Any]:
    """Finds what only says how much of an argument to look at, as k does in xs[:k] and in range(k)."""
    slices = [part for part in parts if isinstance(part, ast.Slice)]
    return walk(slices + [part for part in parts if callee(part) == "range"])


def optional_results(tree: ast.AST) -> set[str]:
    """Finds the variables that may be None. Tests that take either a result or a change in place have one."""
    choices = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.If, ast.IfExp)):
            is_identity = isinstance(node.test, ast.Compare) and isinstance(node.test.ops[0], (ast.Is, ast.IsNot))
            choices += [node.test] if is_identity or variable(node.test) else []
        elif isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or) and variable(node.values[0]):
            choices.append(node.values[0])
    return variables_in(choices)


class Flow:
    def __init__(self, tree: ast.AST, counts_bounds: bool) -> None:
        self.counts_bounds = counts_bounds
        self.optional = optional_results(tree)
        self.functions = {node.name: node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)}
        # The lines from which the solution has been called: all of them, and those to which it has given more than None.
        self.calling_lines: set[int] = set()
        self.lines_with_values: set[int] = set()
        self.assignments: dict[Any, list[tuple[set[Any], str]]] = {}  # sources and target, by the test function, or None

    def sources(self, expressions: list[Any]) -> set[Any]:
        """Gives the variables that some expressions read, and the lines of their calls."""
        parts = walk(expressions)
        if not self.counts_bounds:
            bounds = set(bounds_in(parts))
            parts = [part for part in parts if part not in bounds]
        calls = [part for part in parts if isinstance(part, ast.Call) and callee(part) not in PLAIN_CALLS]
        lines = {line for call in calls for line in range(call.lineno, getattr(call, "end_lineno", call.lineno) + 1)}
        return {*lines, *variables_in(expressions).intersection(map(variable, parts)), *map(callee, calls)}

    def add(self, statement: Any, conditions: list[Any], function: Any, test: Any) -> None:
        """Notes what a statement assigns. It runs under some conditions, in a function, in a test; either may be None."""
        expressions = expressions_of(statement)
        parts = walk(expressions)
        targets = variables_in(expressions).intersection(map(written_by, parts))
        if function and any(isinstance(part, (ast.Return, ast.Yield, ast.YieldFrom)) for part in [statement, *parts]):
            targets.add(function.name)
        assignments = self.assignments.setdefault(test, [])
        if targets:
            sources = self.sources(expressions + conditions)
            assignments += [(sources, target) for target in targets]
        for call in parts:
            if callee(call) in self.functions:
                declared = self.functions[callee(call)].args
                parameters = [parameter.arg for parameter in declared.args if parameter.arg != "self"]
                for place, argument in enumerate(call.args):
                    is_spread = isinstance(argument, ast.Starred)
                    names = parameters[place:None if is_spread else place + 1] or [getattr(declared.vararg, "arg", "")]
                    assignments += [(self.sources([argument]), name) for name in names]
                assignments += [(self.sources([keyword.value]), keyword.arg) for keyword in call.keywords]

    def uses_result(self, expressions: list[Any], tests: list[Any]) -> bool:
        """Looks only into the test functions that are running, since the others have variables of their own."""
        assignments = [assignment for test in {None, *tests} for assignment in self.assignments.get(test, ())]
        results: set[Any] = set()
        while True:
            count = len(results)
            for sources, target in assignments:
                lines = self.lines_with_values if target in self.optional else self.calling_lines
                if not sources.isdisjoint(results) or not sources.isdisjoint(lines):
                    results.add(target)
            if len(results) == count:
                return not self.sources(expressions).isdisjoint(results | self.calling_lines)
