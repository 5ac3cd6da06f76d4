"""Makes the solution's names known to isolated tests, and keeps the state that the two processes would otherwise share."""
from __future__ import annotations

import builtins
import os
import sys
from importlib.machinery import ModuleSpec

from gavel_boundary import SolutionClass, TestsEnd
from gavel_channel import StandIn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

# Tests that have all the words of one of these look into the process that runs the solution.
NEEDS_ONE_PROCESS = """assertLogs assertNoLogs assertWarns assertWarnsRegex caplog warnings.catch_warnings recwarn pytest.warns
    doctest.run_docstring_examples doctest.DocTestFinder doctest.DocTestSuite freezegun sys.getrefcount inspect.getsource
    importlib.reload tracemalloc""".split()
# These may work on a stand-in, or may not.
INTROSPECTION = frozenset("inspect asdict astuple is_dataclass get_type_hints pickle".split())


class Names(dict):  # type: ignore
    """Is the tests' built-in names. What is neither built in nor in the prefix is looked for in the solution."""

    def __init__(self) -> None:
        super().__init__(vars(builtins))
        # The tests may patch these.
        del self["print"], self["input"], self["open"]
        self.channel: TestsEnd
        self.code: Any = None
        self.defined: list[str] = []
        self.under_test: set[str] = set()
        self.unclear = ""  # a built-in name that may have been meant as the solution's

    def __missing__(self, name: str) -> Any:
        if name in vars(builtins) and name not in self.under_test:
            return vars(builtins)[name]
        if self.is_library(name):
            return __import__("numpy" if name == "np" else name)
        if name.startswith("__") or name not in self.defined:
            raise KeyError(name)
        value = self.fetch(None, name)
        if callable(value):
            self[name] = value
        return value

    def is_library(self, name: str) -> bool:
        """Reports whether the tests use a name as a module that they have left it to the solution to import."""
        is_module = name in ("np", "numpy", "pytest", *getattr(sys, "stdlib_module_names", ("math", "sys", "re", "collections")))
        if not is_module or name in self.under_test:
            return False
        return any(read == name and following in ("LOAD_ATTR", "LOAD_METHOD") for read, following in globals_read(self.code))

    def fetch(self, module: Any, name: str) -> Any:
        """Gets a name from one of the solution's modules, or with None from its own file."""
        value = self.channel.ask("global", name) if module is None else self.channel.ask("get", module, name)
        if isinstance(value, SolutionClass):
            self.channel.named.add(id(value))
            if vars(value).get("_gavel_copied"):
                self.channel.doubt = "instances of %s reach them as plain values or references" % name
        # A function that is only imported has not been tested.
        self.channel.has_used = self.channel.has_used or not (callable(value) and isinstance(value, (StandIn, SolutionClass)))
        return value

    def is_taken(self, name: str) -> bool:
        is_own = name in vars(builtins) or (name in self and not isinstance(self[name], (StandIn, SolutionClass)))
        return (is_own and name not in self.under_test) or self.is_library(name)


# It is made here, so that a fork server does that once for all runs.
names = Names()


class SolutionModule:
    """Stands in for one of the solution's modules."""

    def __init__(self, name: str, names: Names, module: Any, tests: dict[str, Any]) -> None:
        vars(self).update(__name__=name, __path__=[], _gavel=(names, module, tests))

    def __getattr__(self, name: str) -> Any:
        names, module, tests = self._gavel
        if name == "__all__":
            # A star must not bring in what would replace the tests' own helpers.
            offered = [name for name in dir(module) if type(name) is str and name in names.channel.words and not name.startswith("_")]
            return [name for name in offered if name not in tests and not names.is_taken(name)]
        if name.startswith(("__", "_pytest", "pytest")):
            raise AttributeError(name)
        return names.fetch(module, name)

    def __setattr__(self, name: str, value: Any) -> None:
        names, module, _ = self._gavel
        if name.startswith("__") or isinstance(value, SolutionModule):
            vars(self)[name] = value
        elif callable(value):
            names.channel.refuse("they patch %s.%s" % (self.__name__, name))
        else:
            setattr(module, name, value)

    def __dir__(self) -> Any:
        return dir(self._gavel[1])


class Importer:
    """Finds the solution's modules. It is asked last, so none can take the place of a module that is installed."""

    def __init__(self, names: Names, own: list[str], others: Any, tests: dict[str, Any]) -> None:
        self.names, self.own, self.others, self.tests = names, own, others, tests

    def find_spec(self, name: str, *_: Any) -> Any:
        return ModuleSpec(name, self) if name in self.own or name.partition(".")[0] in self.others else None  # type: ignore

    def create_module(self, spec: Any) -> Any:
        module = self.names.channel.ask("module") if spec.name in self.own else self.names.channel.ask("import", spec.name)
        return SolutionModule(spec.name, self.names, module, self.tests)

    def exec_module(self, _: Any) -> None:
        pass


def forbid_imports_from(folder: str) -> None:
    """Keeps the tests from importing what the solution has written, even if they put the working folder on their path."""

    class Nothing:
        def find_spec(self, *_: Any) -> None:
            return None

    def hook(path: str) -> Any:
        if os.path.isabs(path) and not (os.path.realpath(path) + "/").startswith(os.path.realpath(folder) + "/"):
            raise ImportError
        return Nothing()

    sys.path_hooks.insert(0, hook)


def globals_read(code: Any) -> list[tuple[str, str]]:
    """Lists the global names that some code reads and never binds, each with the operation that follows."""
    read, bound = [], set()
    pending = [code]
    while pending:
        code = pending.pop()
        pending += [constant for constant in code.co_consts if isinstance(constant, type(code))]
        steps = [step for step in __import__("dis").get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for step, following in zip(steps, steps[1:]):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                read.append((step.argval, following.opname))
            elif step.opname in ("STORE_GLOBAL", "STORE_NAME"):
                bound.add(step.argval)
    return [pair for pair in read if pair[0] not in bound]


def is_tested_on_constants(name: str, path: str) -> bool:
    """Reports whether the tests only call a built-in name on constants, in statements that use nothing else of the solution."""
    ast = __import__("ast")

    def names_in(*nodes: Any) -> list[str]:
        return [part.id for node in nodes for part in ast.walk(node) if isinstance(part, ast.Name)]

    with open(path, "rb") as file:
        statements = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.stmt)]
    tested = 0
    for statement in statements:
        is_plain = all(word in vars(builtins) or word == "self" for word in names_in(statement))
        if is_plain and not hasattr(statement, "body"):
            calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call) and getattr(node.func, "id", "") == name]
            tested += sum(not names_in(*call.args, *call.keywords) for call in calls)
    uses = {node for statement in statements for node in ast.walk(statement) if getattr(node, "id", "") == name}
    return tested == len(uses)


def settle_builtin_names(plan: dict[str, Any]) -> None:
    """Decides whether a built-in name means the solution's function of that name, where the problem does not say."""
    if names.under_test or plan["imports_by_name"]:
        return
    for name in names.defined:
        is_shadowed = name in vars(builtins) and name in names.channel.words and not name.startswith("_")
        if not is_shadowed or name not in plan["functions"] or name not in dict(globals_read(names.code)):
            continue
        if is_tested_on_constants(name, names.code.co_filename):
            names.under_test.add(name)
            names.pop(name, None)
        else:
            names.unclear = name


def connect(channel: TestsEnd, prefix: Any, code: Any, tests: dict[str, Any], plan: dict[str, Any], stem: str) -> None:
    """Runs the prefix, waits for the solution to load, and gives the tests' globals a way to both."""
    for feature in NEEDS_ONE_PROCESS:
        if channel.words.issuperset(feature.split(".")):
            channel.refuse("they use " + feature)
    for word in sorted(INTROSPECTION & channel.words):
        channel.doubt = "they use " + word
    tests["__builtins__"] = names
    names.channel, names.code = channel, code
    helpers: dict[str, Any] = {"__builtins__": names, "__name__": "gavel_prefix"}
    exec(prefix, helpers)
    names.under_test = set(plan["under_test"])
    for name in names.under_test:
        helpers.pop(name, None)
        names.pop(name, None)
    names.update({name: value for name, value in helpers.items() if not name.startswith("__")})
    channel.shaped = {name: value for name, value in helpers.items() if isinstance(value, type) and value.__module__ == "gavel_prefix"}
    loaded = channel.await_answer("load")
    if type(loaded) is not str:
        channel.hang_up(True)
    if channel.shaped:
        channel.send("shaped", *channel.shaped)
    defined, _, modules = loaded.partition("\n")
    names.defined = defined.split()
    settle_builtin_names(plan)
    sys.meta_path.append(Importer(names, ["solution", stem, plan["module"]], modules.split(), tests))
    surroundings = Surroundings(channel)
    if surroundings.may_change:
        channel.before_request = surroundings.send


class Surroundings:
    """Gives the solution, before each call, what the tests have changed of the state that one process would share."""

    def __init__(self, channel: TestsEnd) -> None:
        self.channel = channel
        words = channel.words
        self.patches: list[Callable[[], str]] = []  # each names what it has replaced, while it does
        self.watches: list[tuple[str, Callable[[], Any], Any]] = []
        self.seeded: dict[str, Callable[[], Any]] = {}
        self.variables = dict(os.environ) if "environ" in words or "setenv" in words or "delenv" in words else None
        if "chdir" in words:
            self.watch("folder", os.getcwd)
        if "setrecursionlimit" in words:
            self.watch("recursion", sys.getrecursionlimit)
        if "argv" in words or "mock" in words or "monkeypatch" in words:
            self.watch("argv", lambda: list(sys.argv))
        self.replaceable = {"print": builtins.print, "input": builtins.input, "stdin": sys.stdin}
        for name in self.replaceable.keys() & words:
            self.watch(name, lambda name=name: self.replacement_of(name))  # type: ignore
        if "seed" in words:
            self.follow_seeds("random", __import__("random"), "getstate")
        if "seed" in words and "numpy" in words:
            self.follow_seeds("numpy", __import__("numpy.random").random, "get_state")
        if words & {"mock", "patch"}:
            self.follow_mocks()
        if words & {"monkeypatch", "MonkeyPatch"}:
            self.follow_monkeypatch()
        self.may_change = bool(self.watches or self.variables is not None or words & {"seed", "mock", "patch", "MonkeyPatch"})

    def watch(self, notice: str, look: Callable[[], Any]) -> None:
        self.watches.append((notice, look, [look()]))

    def replacement_of(self, name: str) -> Any:
        now = getattr(sys if name == "stdin" else builtins, name)
        return None if now is self.replaceable[name] else now

    def follow_seeds(self, notice: str, module: Any, state: str) -> None:
        original = module.seed

        def seed(*arguments: Any, **keywords: Any) -> None:
            original(*arguments, **keywords)
            self.seeded[notice] = getattr(module, state)

        module.seed = seed

    def follow_mocks(self) -> None:
        patch = __import__("unittest.mock").mock._patch
        original = patch.__enter__

        def enter(patcher: Any) -> Any:
            owner = patcher.getter()
            self.note_patch(owner, patcher.attribute, lambda: hasattr(patcher, "target"))
            return original(patcher)

        patch.__enter__ = enter

    def follow_monkeypatch(self) -> None:
        patcher = __import__("pytest").MonkeyPatch
        original = patcher.setattr

        def replace(self_: Any, target: Any, *arguments: Any, **keywords: Any) -> None:
            original(self_, target, *arguments, **keywords)
            record = self_._setattr[-1]
            self.note_patch(record[0], record[1], lambda: any(other is record for other in self_._setattr))

        patcher.setattr = replace

    def note_patch(self, owner: Any, name: str, is_active: Callable[[], bool]) -> None:
        is_forwarded = owner in (sys, builtins) and name in ("stdout", "stderr", "stdin", "argv", "print", "input")
        module = str(getattr(owner, "__module__", ""))
        is_tests_own = module.startswith(("__main__", "test_gavel", "_pytest", "pytest")) and not isinstance(owner, StandIn)
        if not is_forwarded and not is_tests_own:
            title = "%s.%s" % (getattr(owner, "__name__", type(owner).__name__), name)
            self.patches.append(lambda: title if is_active() else "")

    def send(self) -> None:
        for patch in self.patches:
            if patch():
                self.channel.refuse("they patch " + patch())
        self.patches.clear()
        for notice, look, last in self.watches:
            now = look()
            if now is not last[0] and now != last[0]:
                last[0] = now
                self.channel.send(notice, now)
        while self.seeded:
            notice, state = self.seeded.popitem()
            self.channel.send(notice, state())
        if self.variables is not None and self.variables != dict(os.environ):
            before, self.variables = self.variables, dict(os.environ)
            changed = {name: value for name, value in self.variables.items() if before.get(name) != value}
            self.channel.send("variables", changed, tuple(before.keys() - self.variables.keys()))
