"""Runs a problem's tests from one of its cases on, until one fails, and reports as language.TestEvent describes.

The tests are a script, or a file for unittest or pytest. The solution runs in another process, unless the problem shares
this one. The judge has added calls of begin, note and Sides to the tests.
"""
from __future__ import annotations

import _thread
import builtins
import os
import sys
import time

import gavel_serve
from gavel_values import to_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MODULE = "test_gavel"
exit_at_once, write, clock, process_time, calling_frame = os._exit, os.write, time.monotonic, time.process_time, sys._getframe
noted: dict[int, object] = {}
has_asserted: set[int] = set()  # the id of the code of each function in which an assertion has run


class Session:
    """Is one run of the tests."""

    def __init__(self, plan: dict[str, Any], arguments: list[str], report: int) -> None:
        """arguments are the fields of a language.TestSession."""
        first, is_scored, self.scratch, patience, self.stem, control_cases, usual_seconds, has_reference = arguments
        self.plan, self.report = plan, report
        self.first, self.control_cases = int(first), int(control_cases)
        self.patience, self.usual_seconds = float(patience), float(usual_seconds)
        self.is_scored, self.has_reference = is_scored == "true", has_reference == "true"
        self.path = os.path.join(os.path.dirname(sys.argv[0]), MODULE + ".py")
        self.case = self.first
        self.pid = os.getpid()
        self.start = clock()
        self.channel: Any = None
        self.ran = False  # a test has, and was not skipped

    def tell(self, event: str, text: str = "", line: int = 0, **others: Any) -> None:
        channel = self.channel
        fields = {
            "event": event, "case": self.case, "text": text[:2000], "line": line,
            "seconds": channel.waited if channel else clock() - self.start, "calls": channel.calls if channel else 0,
            "doubt": channel.doubt if channel else "", "ownSeconds": process_time(),
            "controls": channel.controls() if channel and event != "unproven" else [], **others,
        }
        write(self.report, to_json(fields).encode("utf-8", "replace") + b"\n")

    def end(self, event: str, text: str = "", line: int = 0) -> None:
        """Ends the process at once, so that no handler of the tests, or of a solution beside them, can change the outcome."""
        if os.getpid() != self.pid:
            exit_at_once(0)  # Only the process that runs the tests may report.
        frame: Any = sys._getframe()
        while frame and not line:
            line = frame.f_lineno if frame.f_code.co_filename == self.path else 0
            frame = frame.f_back
        if event == "slow" and _thread._count():
            event, text = "refused", "they call the solution from several threads"
        if self.channel:
            for each in dict.fromkeys(self.channel.objections(has_asserted)):
                excuses = [str(excuse) for excuse in each.excuses or [each.line]]
                self.tell("unproven", each.cause, each.line, case=each.case, excuses=excuses, isDoubt=each.is_doubt)
        self.tell(event, text, line)
        if self.channel:
            os.close(self.channel.outgoing)  # The two processes then end side by side.
        for stream in (sys.__stdout__, sys.__stderr__):
            try:
                stream.flush()
            except Exception:
                pass
        exit_at_once(0)

    def begin(self, case: int) -> bool:
        """Reports whether a case is to run, and says that it does."""
        if case > self.case:
            if self.control_cases and case >= self.first + self.control_cases:
                self.end("ended", line=-1)
            if self.channel:
                self.channel.proof.case = case
            self.case = case
            self.tell("began")
        return case >= self.first

    def skip(self) -> None:
        if self.is_scored:
            self.end("failed", "the test was skipped, so it earns nothing", -1)

    def fail(self, failure: BaseException) -> None:
        """Ends with an exception that the tests have not caught."""
        line = 0
        is_solutions = False
        trace = failure.__traceback__
        while trace:
            name = trace.tb_frame.f_code.co_filename
            if name == self.path:
                line = trace.tb_lineno
            is_solutions = is_solutions or os.path.basename(name) == self.plan["file"]
            trace = trace.tb_next
        if self.channel and "_gavel_failure" in vars(failure):
            self.channel.send("die", vars(failure)["_gavel_failure"])
            self.end("crashed", "", line or -1)
        if is_solutions:
            self.tell("crashed", "", line)
            gavel_serve.die_of(failure)
        if isinstance(failure, ModuleNotFoundError) and failure.name:
            self.end("missing", failure.name)
        said = [argument.values for argument in failure.args if isinstance(argument, Sides)] + [show(failure, str, 600)]
        # A missing exception is a failed assertion to pytest too.
        if isinstance(failure, AssertionError) or type(failure).__name__ == "Failed":
            self.end("failed", "; ".join(filter(None, said)), line or -1)
        self.end("crashed", "%s: %s" % (type(failure).__name__, said[-1]), line or -1)

    def case_of(self, name: str) -> int:
        """Finds a test's case. One that only the runner has found goes with the last."""
        names: list[str] = self.plan["cases"]
        return names.index(name) if name in names else len(names) - 1

    def arrange(self, tests: list[tuple[str, Any]]) -> list[tuple[int, Any]]:
        """Gives the tests that are to run, each with its case, in the order of the cases."""
        cases = sorted([(self.case_of(name), test) for name, test in tests], key=lambda pair: pair[0])
        for case in set(range(len(self.plan["cases"]))) - {case for case, _ in cases}:
            self.end("broken", "%s does not run %s; mend that test, or remove it" % (self.plan["runner"], self.plan["cases"][case]))
        return [(case, test) for case, test in cases if case >= self.first]


def note(key: int, value: object) -> object:
    """Keeps one side of an asserted comparison, or the whole of another condition."""
    noted[key] = value
    has_asserted.add(id(calling_frame(1).f_code))
    return value


def show(value: object, convert: Any = None, most: int = 200) -> str:
    try:
        if convert is None:
            # A small message can hold a value whose whole text would never end.
            brief = __import__("reprlib").Repr()
            vars(brief).update({name: 60 for name in vars(brief) if name.startswith("max")}, maxlevel=3, maxstring=most, maxother=most)
            convert = brief.repr
        text: str = convert(value)
    except Exception:
        return "<%s>" % type(value).__name__
    return text if len(text) <= most else text[:most] + "…"


class Sides:
    """The message of an asserted comparison. Python makes it only if the comparison fails."""

    def __init__(self, key: int, message: object = "") -> None:
        self.values = "left is %s, right is %s" % (show(noted[key]), show(noted[key + 1]))
        self.message = show(message, str)

    def __str__(self) -> str:
        return self.message


def run_unittest(session: Session, module: Any) -> None:
    unittest = sys.modules["unittest"]

    def flatten(suite: Any) -> list[Any]:
        return [test for part in suite for test in flatten(part)] if isinstance(suite, unittest.TestSuite) else [suite]

    def is_own(test: Any) -> bool:
        return bool(type(test).__module__ != gavel_serve.MODULE)

    found = flatten(unittest.TestLoader().loadTestsFromModule(module))
    tests = session.arrange([("%s.%s" % (type(test).__name__, test._testMethodName), test) for test in filter(is_own, found)])
    cases = {id(test): case for case, test in tests}

    class Suite(unittest.TestSuite):  # type: ignore
        def _handleModuleFixture(self, test: Any, result: Any) -> None:
            """Begins a case before its class is set up, for which unittest has no public hook."""
            session.begin(cases[id(test)])
            super()._handleModuleFixture(test, result)

    class Listener(unittest.TestResult):  # type: ignore
        def addSkip(self, *_: Any) -> None:
            session.skip()

        def addSuccess(self, *_: Any) -> None:
            session.ran = True

        def addError(self, _: Any, failure: Any) -> None:
            session.fail(failure[1])

        def addSubTest(self, _: Any, subtest: Any, failure: Any) -> None:
            if failure:
                session.fail(failure[1])

        def addUnexpectedSuccess(self, _: Any) -> None:
            session.end("failed", "it passed a test that is expected to fail")

        addFailure, addExpectedFailure = addError, addSuccess

    Suite([test for _, test in tests]).run(Listener())


def run_pytest(session: Session) -> None:
    pytest = sys.modules["pytest"]
    cases: dict[int, int] = {}

    class Plugin:
        def pytest_collectreport(self, report: Any) -> None:
            if report.failed:
                session.end("broken", "pytest cannot collect the tests: " + " ".join(str(report.longrepr).split())[-500:])

        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            tests = session.arrange([(".".join(item.nodeid.partition("[")[0].split("::")[1:]), item) for item in items])
            cases.update({id(item): case for case, item in tests})
            items[:] = [item for _, item in tests]

        @pytest.hookimpl(tryfirst=True)  # type: ignore
        def pytest_pycollect_makeitem(self, obj: Any) -> Any:
            """Sets aside the solution's own tests, and whatever else of it has a test's name."""
            is_stand_in = type(obj).__module__ in (gavel_serve.MODULE, "gavel_boundary")
            return [] if is_stand_in or getattr(obj, "__module__", None) == gavel_serve.MODULE else None

        def pytest_runtest_protocol(self, item: Any) -> None:
            session.begin(cases[id(item)])

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # type: ignore
        def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
            report = (yield).get_result()
            if report.failed and call.excinfo is None:
                session.end("failed", str(report.longrepr))
            if report.failed and isinstance(call.excinfo.value, pytest.FixtureLookupError):
                session.end("broken", "the tests need the fixture %s, which is not defined" % call.excinfo.value.argname)
            if report.failed:
                session.fail(call.excinfo.value)
            is_skipped = report.skipped and not hasattr(report, "wasxfail")
            if is_skipped and report.when == "call" and __import__("inspect").iscoroutinefunction(item.obj):
                session.end("broken", "pytest cannot run the async test %s; install a plugin, or call asyncio.run in it" % item.name)
            if is_skipped:
                session.skip()
            session.ran = session.ran or (report.when == "call" and not is_skipped)

    # No file in the working folder, where the solution can write, may configure the run.
    folder = os.path.dirname(session.path)
    options = ["-c", os.devnull, "--rootdir", folder, "--noconftest", "--assert=plain", "--capture=no", "-p", "no:terminal"]
    for plugin in ("cacheprovider", "doctest", "faulthandler", "junitxml", "pastebin", "stepwise"):
        options += ["-p", "no:" + plugin]
    status = pytest.main([session.path, *options], [Plugin()])
    if status == pytest.ExitCode.NO_TESTS_COLLECTED:
        session.end("broken", "pytest finds no test to run")
    if status != 0:
        session.end("broken", "pytest ended with the status %d" % status)


def compile_prefix(folder: str) -> Any:
    """A prefix that stops in the middle of a statement gives the tests nothing."""
    path = os.path.join(folder, "gavel_prefix.py")
    with open(path, "rb") as file:
        source = file.read()
    try:
        return compile(source, path, "exec", dont_inherit=True, optimize=0)
    except SyntaxError:
        return compile("", path, "exec")


def words_of(code: Any) -> frozenset[str]:
    """Lists the names in some code, and the parts of those that it writes as text, as a patch does."""
    words: set[str] = set()
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            words |= words_of(constant)
        elif isinstance(constant, str) and constant.startswith(("builtins.", "sys.", "os.environ", "input", "print", "stdin")):
            words.update(constant.split("."))
    return frozenset(words.union(code.co_varnames, ".".join(code.co_names).split(".")))


def open_control(session: Session, source: bytes, arguments: Any) -> tuple[Any, Any]:
    """Gives the end of the channel and the code for a control run. The file has what an earlier run has asked for."""
    import gavel_rewrite

    with open("control") as file:
        control = file.read()
    tests = gavel_rewrite.Tests(source, session.path, session.has_reference, hides_changes=control == "hiding")
    if control == "hiding":
        import gavel_hiding

        return gavel_hiding.HidingEnd(tests, session.usual_seconds, *arguments), tests.code
    import gavel_decoys
    import gavel_survey

    if control == "survey":
        return gavel_survey.SurveyEnd(tests, *arguments), tests.code
    return gavel_decoys.DecoyEnd(control, session.first, tests, *arguments), tests.code


def run_tests(session: Session) -> None:
    plan, runner, scratch, stem = session.plan, session.plan["runner"], session.scratch, session.stem
    with open(session.path, "rb") as file:
        source = file.read()
    try:
        code = compile(source, session.path, "exec", dont_inherit=True, optimize=0)
    except SyntaxError as failure:
        session.end("broken", "the tests do not compile: %s" % failure.msg, failure.lineno or 0)
    own_folder = os.getcwd()
    vars(builtins).update(__gavel_begin__=session.begin, __gavel_note__=note, __gavel_sides__=Sides)
    if runner != "script":
        # The runner is started here, so the tests' own call of it does nothing.
        library = __import__(runner)
        main, library.main = library.main, lambda *_, **__: None  # type: ignore
        __import__("unittest").main = library.main  # type: ignore
    module = type(sys)(MODULE)
    if plan["file"]:
        solution = gavel_serve.load(plan["file"])
        own = {gavel_serve.MODULE, stem, plan["module"]}
        for name in own:
            sys.modules.setdefault(name, solution)
        # Tests that do not import the solution are one module with it, as in the usual harnesses.
        if not {*plan["imports"]} & own:
            module = solution
    else:
        import gavel_boundary
        import gavel_names

        arguments = (session.patience, words_of(code), session.end)
        if session.control_cases:
            session.channel, rewritten = open_control(session, source, arguments)
        else:
            session.channel = gavel_boundary.TestsEnd(*arguments)
        session.channel.proof.case = session.case
        os.chdir(scratch)
        os.environ["TMPDIR"] = os.environ["HOME"] = scratch
        gavel_names.forbid_imports_from(scratch)
        prefix = compile_prefix(os.path.dirname(session.path))
        gavel_names.connect(session.channel, prefix, code, vars(module), plan, stem)
        if plan["has_data"]:
            vars(module).update(gavel_folder=own_folder, gavel_channel=session.channel, gavel_show=show)
    vars(module).update(__name__="__main__" if runner == "script" else MODULE, __file__=session.path)
    sys.modules[MODULE] = sys.modules["__main__"] = module
    sys.argv[1:] = []
    exec(rewritten if session.control_cases else code, vars(module))
    if runner != "script":
        library.main = main  # type: ignore
    if runner == "unittest":
        run_unittest(session, module)
    if runner == "pytest":
        run_pytest(session)
    if session.first == 0 and runner != "script" and not session.ran:
        session.end("broken", "every test was skipped, so a pass would prove nothing")
    # Only a pass is held back, so that a wrong solution cannot escape its verdict by defining such a name.
    if session.first == 0 and session.channel and gavel_names.names.unclear:
        cure = "import what they test by name, as in `from solution import f`, or give the problem a reference"
        cause = "the tests use %s, which is built in, but the solution defines it too" % gavel_names.names.unclear
        session.end("broken", cause + "; " + cure)
    if session.first == 0 and session.channel and not session.channel.has_used:
        session.end("broken", "the tests never use the solution, so a pass would prove nothing; call it in one")


def run(plan: dict[str, Any]) -> None:
    report = os.dup(3) if plan["file"] else os.open("report", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    session = Session(plan, sys.argv[-8:], report)
    try:
        run_tests(session)
    except BaseException as failure:
        is_own_exit = isinstance(failure, SystemExit) and not failure.code and "_gavel_failure" not in vars(failure)
        if not is_own_exit or plan["file"] or plan["runner"] != "script":
            session.fail(failure)
    session.end("ended", line=-1)
