"""Tells, from the source of some tests, whether a statement uses a result of the solution.

It goes by names, and not by the order of the statements. So it errs towards saying that one does.
"""
from __future__ import annotations

import ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterable

# A call of one of these gives no result of the solution, even on a line that has one.
PLAIN_CALLS = ("len", "sorted", "list", "set", "tuple", "reversed")
COLLECTING_METHODS = ("append", "appendleft", "add", "extend", "insert", "update", "put", "setdefault")
EQUALITIES = ("assertEqual", "assertListEqual", "assertTupleEqual", "assertSequenceEqual", "assertDictEqual", "assert_array_equal")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def variable(node: Any) -> str:
    """Names a node that is a variable, such as xs or self.xs, and gives "" for any other. cls.xs is self.xs."""
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in ("self", "cls"):
        return "self." + node.attr
    return node.id if isinstance(node, ast.Name) and node.id not in ("self", "cls") else ""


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
    call = getattr(statement, "value", None)
    if isinstance(call, ast.Call) and callee(call).startswith("assert"):
        operands = call.args[:2] if callee(call) in EQUALITIES else call.args
        return [*operands, *[keyword.value for keyword in call.keywords if keyword.arg != "msg"]]
    return header_of(statement)


def bare(node: Any) -> Any:
    """Looks through the call by which the judge keeps an operand."""
    return node.args[1] if callee(node) == "__gavel_note__" else node


def sides_of(statement: Any) -> list[Any]:
    """Gives the operands of a statement that asserts an equality and nothing else."""
    if isinstance(statement, ast.Expr) and callee(statement.value) in EQUALITIES:
        return expressions_of(statement)[:2]
    test = bare(statement.test) if isinstance(statement, ast.Assert) else None
    if isinstance(test, ast.Compare) and all(isinstance(operator, ast.Eq) for operator in test.ops):
        return [bare(side) for side in (test.left, *test.comparators)]
    return []


def written_by(node: Any) -> str:
    """Names the variable to which, or to a part of which, a node gives a value."""
    if isinstance(node, ast.Call) and callee(node) in COLLECTING_METHODS:
        node = getattr(node.func, "value", None)
    elif not isinstance(getattr(node, "ctx", None), ast.Store):
        return ""
    while (isinstance(node, (ast.Subscript, ast.Attribute)) and not variable(node)) or callee(node) == "__gavel_editor__":
        node = node.args[-1] if isinstance(node, ast.Call) else node.value
    return variable(node)


def bounds_in(parts: list[Any]) -> list[Any]:
    """Finds what only says how much of an argument to look at, as k does in xs[:k] and in range(k)."""
    slices = [part for part in parts if isinstance(part, ast.Slice)]
    return walk(slices + [part for part in parts if callee(part) == "range"])


def find_choices(statement: Any) -> list[Any]:
    """Finds where tests ask whether there is a result, so as to take either that or an argument that was changed in place."""

    def takes_variable(node: Any) -> bool:
        sides = [node.left, *node.comparators] if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq) else sides_of(node)
        return any(map(variable, [node, *sides, getattr(node, "value", None)]))

    choices = []
    for node in [statement, *walk(header_of(statement))]:
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or) and takes_variable(node.values[-1]):
            choices.append(node.values[0])
        elif isinstance(node, ast.IfExp) and takes_variable(node.body) and takes_variable(node.orelse):
            choices.append(node.test)
        elif isinstance(node, ast.If) and all(map(takes_variable, node.body + node.orelse)):
            choices.append(node.test)
    return choices


class Flow:
    def __init__(self, tree: ast.AST, is_strict: bool) -> None:
        """is_strict says that a reference will excuse what the tests mean, so that a doubt may go against the solution."""
        self.is_strict = is_strict
        self.optional: dict[Any, set[Any]] = {}  # the variables and lines for which None is no result, by the test function or None
        self.functions = {node.name: node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)}
        # The lines from which the solution has been called: all of them, and those to which it has given more than None.
        self.calling_lines: set[int] = set()
        self.lines_with_values: set[int] = set()
        self.assignments: dict[Any, list[tuple[set[Any], str]]] = {}  # sources and target, by the test function, or None

    def sources(self, expressions: list[Any]) -> set[Any]:
        """Gives the variables that some expressions read, and the lines of their calls."""
        parts = walk(expressions)
        if not self.is_strict:
            bounds = set(bounds_in(parts))
            parts = [part for part in parts if part not in bounds]
        calls = [part for part in parts if isinstance(part, ast.Call) and callee(part) not in PLAIN_CALLS]
        calls = [call for call in calls if not callee(call).startswith("__gavel_")]
        lines = {line for call in calls for line in range(call.lineno, getattr(call, "end_lineno", call.lineno) + 1)}
        return {*lines, *variables_in(expressions).intersection(map(variable, parts)), *map(callee, calls)}

    def add_assignments(self, statement: Any, conditions: list[Any], function: Any, test: Any) -> None:
        """Notes what a statement assigns. It runs under some conditions, in a function, in a test; either may be None."""
        expressions = expressions_of(statement)
        parts = walk(expressions)
        targets = variables_in(expressions).intersection(map(written_by, parts))
        if function and any(isinstance(part, (ast.Return, ast.Yield, ast.YieldFrom)) for part in [statement, *parts]):
            targets.add(function.name)
        if targets:
            sources = self.sources(expressions + conditions)
            self.assignments.setdefault(test, []).extend((sources, target) for target in targets)

    def add_choices(self, statement: Any, test: Any) -> None:
        self.optional.setdefault(test, set()).update(self.sources(find_choices(statement)))

    def add_parameters(self, statement: Any, test: Any) -> None:
        """Notes what a statement passes to the tests' own functions."""
        assignments = self.assignments.setdefault(test, [])
        for call in walk(header_of(statement)):
            if callee(call) in self.functions:
                declared = self.functions[callee(call)].args
                parameters = [parameter.arg for parameter in declared.args if parameter.arg not in ("self", "cls")]
                for place, argument in enumerate(call.args):
                    is_spread = isinstance(argument, ast.Starred)
                    names = parameters[place:None if is_spread else place + 1] or [getattr(declared.vararg, "arg", "")]
                    assignments += [(self.sources([argument]), name) for name in names]
                assignments += [(self.sources([keyword.value]), keyword.arg) for keyword in call.keywords]

    def uses_result(self, used: set[Any], tests: list[Any], arguments: Iterable[str]) -> bool:
        """Reports whether some sources have a result, which the variables in arguments are not.

        It looks only into the tests that are running, since the others have variables of their own.
        """
        assignments = [assignment for test in {None, *tests} for assignment in self.assignments.get(test, ())]
        optional = {source for test in {None, *tests} for source in self.optional.get(test, ())}
        lines = self.lines_with_values | (self.calling_lines - optional)
        results: set[Any] = set()
        while True:
            count = len(results)
            for sources, target in assignments:
                has_call = not sources.isdisjoint(self.lines_with_values if target in optional else lines)
                if (has_call or not sources.isdisjoint(results)) and target not in arguments:
                    results.add(target)
            if len(results) == count:
                return not used.isdisjoint(results | lines)
