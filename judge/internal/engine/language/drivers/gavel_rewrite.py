"""Rewrites tests for a control run. That run's end of the channel has the functions whose calls it adds."""
from __future__ import annotations

import ast
import builtins
import re
import sys
from typing import Any, Iterable, NamedTuple

from gavel_flow import FUNCTIONS, PLAIN_CALLS, Flow, bare, callee, expressions_of, header_of, sides_of
from gavel_flow import variable, variables_in, walk, written_by
from gavel_proof import frames_in_tests

EXPECTS_FAILURE = re.compile("raises|suppress|xfail|expectedFailure", re.IGNORECASE)
EDITING_METHODS = """add append appendleft clear discard extend insert pop popleft popitem remove reverse setdefault sort
    update""".split()
DEEPEST = 4  # blocks around a block that gets one more around it. Python allows 20 in all.


def wrap(node: Any, name: str, *constants: Any) -> Any:
    call: Any = ast.parse("__gavel_%s__(*%r)" % (name, constants), mode="eval").body
    for part in ast.walk(call):
        ast.copy_location(part, node)
    call.args.append(node)
    return call


def expects_failure(statement: Any) -> bool:
    return bool(EXPECTS_FAILURE.search(" ".join(getattr(part, "attr", variable(part)) for part in walk(header_of(statement)))))


def converted_variable(node: Any) -> str:
    """Names the variable in xs, list(xs), len(set(xs)) and the like, and gives "" for any other node."""
    is_conversion = isinstance(node, ast.Call) and variable(node.func) in PLAIN_CALLS and len(node.args) == 1 and not node.keywords
    return converted_variable(node.args[0]) if is_conversion else variable(node)


def is_failure(failure: Any) -> bool:
    if isinstance(failure, SystemExit):
        return bool(failure.code)
    return type(failure).__name__ == "Failed" or (isinstance(failure, Exception) and type(failure).__name__ != "SkipTest")


def find_known_results(tree: Any) -> dict[Any, Any]:
    """Finds each assertion that a variable equals a constant, with its assignment. Elsewhere the variable is as good as a constant."""
    known = {}
    for block in [node.body for node in walk([tree]) if isinstance(getattr(node, "body", None), list)]:
        last: dict[str, Any] = {}  # the statement that has assigned each variable
        for statement in block:
            sides = sides_of(statement)
            if not all(variables_in([side]) for side in sides):
                known.update({statement: last[variable(side)] for side in sides if last.get(variable(side))})
            parts = walk(sides or [statement])
            passed = variables_in(part for part in parts if isinstance(part, ast.Call))
            last.update(dict.fromkeys([*passed, *map(written_by, parts)]))
            if isinstance(statement, ast.Assign) and len(statement.targets) == 1 and variable(statement.targets[0]):
                last[variable(statement.targets[0])] = statement
    return known


class Conjunctions(ast.NodeTransformer):
    """Gives each part of `a and b`, and of `(a, b) == (c, d)`, an assertion, since only one of them may use a result."""

    def visit(self, node: Any) -> Any:
        test = bare(node.test) if isinstance(node, ast.Assert) else None
        items = [side.elts for side in sides_of(node) if isinstance(side, (ast.Tuple, ast.List))]
        are_pairs = len(items) == 2 and len(items[0]) == len(items[1]) > 1
        parts: list[Any]
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
            parts = test.values
        elif are_pairs and not any(isinstance(item, ast.Starred) for item in items[0] + items[1]):
            parts = [ast.copy_location(ast.Compare(a, [ast.Eq()], [b]), node) for a, b in zip(*items)]
        else:
            return node if isinstance(node, ast.expr) else self.generic_visit(node)
        return [ast.copy_location(ast.Assert(part, None), node) for part in parts]


class Expressions(ast.NodeTransformer):
    def __init__(self, functions: Any) -> None:
        self.functions = functions
        # The variables that are to show their changes. One that is compared has the number of its other side.
        self.with_changes: dict[Any, int | None] = {}
        self.other_sides: list[Any] = []

    def visit(self, node: Any) -> Any:
        if isinstance(node, ast.stmt):
            self.find_changes_to_show(node)
        if node in self.with_changes and isinstance(node.ctx, ast.Load):
            return wrap(node, "with_changes", self.with_changes[node])
        node = super().visit(node)
        is_target = isinstance(getattr(node, "ctx", None), ast.Store) or (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Del))
        edited = node.func if callee(node) in EDITING_METHODS else node if is_target else None
        if isinstance(edited, (ast.Attribute, ast.Subscript)) and getattr(edited.value, "id", "") not in ("self", "cls"):
            edited.value = wrap(edited.value, "editor")
        return node

    def find_changes_to_show(self, statement: Any) -> None:
        # A loop that leaves its condition to the solution, as `while heap: pop(heap)` does, ends only if it sees the changes.
        if isinstance(statement, ast.While):
            body, tested = walk(statement.body), variables_in([statement.test])
            calls = list(filter(self.is_foreign_call, body))
            written = {*map(written_by, body), *variables_in(call.func for call in calls)}
            awaited = tested if tested.isdisjoint(written) else variables_in(argument for call in calls for argument in call.args)
            self.with_changes.update({part: None for part in walk([statement.test]) if variable(part) in awaited})
        # In `xs == sorted(xs)`, an argument takes the place of a result.
        sides = sorted(sides_of(statement), key=variable)
        if len(sides) == 2 and variable(sides[1]) and not variable(sides[0]):
            if not any(self.is_foreign_call(part) and isinstance(part.func, ast.Name) for part in walk(sides[:1])):
                self.with_changes[sides[1]] = len(self.other_sides)
                self.other_sides.append(sides[0])

    def is_foreign_call(self, node: Any) -> bool:
        return isinstance(node, ast.Call) and not hasattr(builtins, callee(node)) and callee(node) not in self.functions

    def visit_Compare(self, node: Any) -> Any:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if all(isinstance(operator, (ast.Is, ast.IsNot)) for operator in node.ops) and all(variables_in([side]) for side in sides):
            node.left, *node.comparators = [wrap(side, "original") for side in sides]
        return node

    def visit_Call(self, node: Any) -> Any:
        self.generic_visit(node)
        if callee(node) in ("assertIs", "id") and not any(isinstance(argument, ast.Starred) for argument in node.args):
            node.args = [wrap(argument, "original") for argument in node.args]
        return node


class Comparisons(ast.NodeTransformer):
    def __init__(self, statements: Iterable[Any]) -> None:
        self.numbers = {side: number for statement in statements for number, side in enumerate(sides_of(statement))}

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        return wrap(node, "compared", self.numbers[node]) if node in self.numbers and not isinstance(node, ast.Starred) else node


class Place(NamedTuple):
    """Is where a statement stands."""

    conditions: list[Any] = []  # the expressions that decide whether it runs
    function: Any = None
    test: Any = None  # the test function around it
    depth: int = 0
    is_guarded: bool = False  # the tests themselves may expect an exception of it


class Step(NamedTuple):
    """Is what a statement, or a side of one, depends on."""

    nodes: list[Any]
    variables: set[str]
    sources: set[Any]  # as Flow has them
    variables_by_side: list[set[str]] = []  # if it asserts an equality
    equal_variables: list[str] = []  # the sides of that which are variables
    sides: list[Any] = []  # the code of each, if they are two variables, or two conversions of one
    called_for_constant: str = ""  # the variable, if it asserts that a call of that or of its method gives a constant
    is_guarded: bool = False


class Tests:
    """Has the rewritten code. There a statement that fails calls goes_on with its number in steps."""

    def __init__(self, source: bytes, path: str, is_strict: bool, hides_changes: bool) -> None:
        tree = Conjunctions().visit(ast.parse(source, path))
        self.known_results = find_known_results(tree)
        self.assignments_of_known = set(self.known_results.values())
        self.equalities = {node: self.describe_equality(node) for node in ast.walk(tree) if sides_of(node)}
        self.flow = Flow(tree, is_strict)
        self.steps: list[Step] = []
        self.guarded_lines: set[int] = set()  # those from which a call may be expected to raise an exception
        self.test_at_line: dict[int, Any] = {}
        expressions = Expressions(self.flow.functions)
        tree = (expressions if hides_changes else Comparisons(self.equalities)).visit(tree)
        self.other_sides = [self.step_of([side]) for side in expressions.other_sides]
        self.rewrite_block(tree.body, Place())
        self.code = compile(tree, path, "exec", dont_inherit=True, optimize=0)

    def is_unhandled_failure(self, number: int) -> bool:
        """Reports whether what a statement has just raised would fail the tests."""
        frames = frames_in_tests()
        is_guarded = self.steps[number].is_guarded or any(frame.f_lineno in self.guarded_lines for frame in frames[1:])
        # Python itself handles what a special method raises, such as StopIteration.
        is_in_special = any(frame.f_code.co_name.startswith("__") for frame in frames)
        return is_failure(sys.exc_info()[1]) and not is_guarded and not is_in_special

    def uses_result(self, sources: set[Any], frames: list[Any], arguments: Iterable[str] = ()) -> bool:
        return self.flow.uses_result(sources, [self.test_at_line.get(frame.f_lineno) for frame in frames], arguments)

    def describe_equality(self, statement: Any) -> dict[str, Any]:
        sides = sides_of(statement)
        others = [side for side in sides if variables_in([side])]
        called = self.known_results[statement].value if statement in self.known_results else others[0] if len(others) == 1 else None
        function: Any = called.func if isinstance(called, ast.Call) else None
        name = variable(function) or variable(getattr(function, "value", None))
        variables = list(filter(None, map(variable, sides)))
        read = list(map(converted_variable, sides))
        can_compare = len(read) == 2 and all(read) and (read[0] == read[1] or len(variables) == 2)
        codes = [compile(ast.Expression(side), "<side>", "eval", dont_inherit=True) for side in sides if can_compare]
        by_side = [variables_in([side]) for side in sides]
        return {"variables_by_side": by_side, "equal_variables": variables, "sides": codes, "called_for_constant": name}

    def have_common_variable(self, sides: list[Any]) -> bool:
        read = [self.flow.sources([side]) & variables_in([side]) - set(map(callee, walk([side]))) for side in sides]
        return len(read) == 2 and not read[0].isdisjoint(read[1])

    def step_of(self, expressions: list[Any]) -> Step:
        return Step(walk(expressions), variables_in(expressions), self.flow.sources(expressions))

    def rewrite_block(self, block: list[Any], place: Place) -> None:
        block[:] = [self.rewrite(statement, place) for statement in block]

    def rewrite(self, statement: Any, place: Place) -> Any:
        expressions, equality = expressions_of(statement), self.equalities.get(statement, {})
        if statement in self.known_results:
            expressions.append(self.known_results[statement].value)
        if statement not in self.assignments_of_known:
            self.flow.add_assignments(statement, place.conditions, place.function, place.test)
        self.flow.add_parameters(statement, place.test)
        self.flow.add_choices(statement, place.test)
        self.rewrite_blocks(statement, place)
        is_docstring = isinstance(statement, ast.Expr) and not any(ast.iter_child_nodes(statement.value))
        can_fail = expressions or isinstance(statement, (ast.Try, ast.Raise))
        is_too_deep = place.depth > DEEPEST and hasattr(statement, "body")
        if not can_fail or is_docstring or is_too_deep:
            return statement
        wrapper: Any = ast.parse("try: pass\nexcept:\n if not __gavel_goes_on__(%d): raise" % len(self.steps)).body[0]
        step = self.step_of(expressions + place.conditions)._replace(**equality, is_guarded=place.is_guarded)
        # A bound is harmless only if the other side is not worked out from the same variable.
        if self.have_common_variable(sides_of(statement)):
            step.sources.update(step.variables)
        self.steps.append(step)
        for part in ast.walk(wrapper):
            ast.copy_location(part, statement)
        wrapper.body = [statement]
        return wrapper

    def rewrite_blocks(self, statement: Any, place: Place) -> None:
        inner = place._replace(depth=place.depth + 1)
        if isinstance(statement, FUNCTIONS):
            inner = Place(function=statement, test=place.test)
            if place.test is None and statement.name.startswith("test"):
                inner = inner._replace(test=statement)
                self.test_at_line.update(dict.fromkeys(lines_of([statement]), statement))
        elif not isinstance(statement, (ast.For, ast.While, ast.With, ast.ClassDef)):
            inner = inner._replace(conditions=place.conditions + expressions_of(statement))
        handlers = getattr(statement, "handlers", [])
        for case in getattr(statement, "cases", ()):
            self.rewrite_block(case.body, inner)
        # Whether a handler runs, or the else of a loop, depends on the whole body.
        later = inner._replace(conditions=inner.conditions + getattr(statement, "body", []), depth=place.depth + 2)
        for block in [*[handler.body for handler in handlers], getattr(statement, "orelse", [])]:
            self.rewrite_block(block, inner if isinstance(statement, ast.If) else later)
        self.rewrite_block(getattr(statement, "finalbody", []), inner)
        if handlers or expects_failure(statement):
            self.guarded_lines.update(lines_of(statement.body if handlers else [statement]))
            inner = inner._replace(is_guarded=True)
        self.rewrite_block(getattr(statement, "body", []), inner)


def lines_of(nodes: list[Any]) -> range:
    lines = [part.lineno for part in walk(nodes) if hasattr(part, "lineno")]
    return range(min(lines), max(lines) + 1)
