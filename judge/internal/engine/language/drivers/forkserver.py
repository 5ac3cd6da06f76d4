"""Makes an interpreter that is starting into a fork server; see package sandbox.

Just before it opens its script, Python asks sys.path_hooks whether that is an archive.
The server stays in that call for good. Each process that it forks returns from the call,
so that Python itself runs the script, with its usual frames, messages and exit status.

A server may be started on the script's bytecode, so that no process compiles it again.
Each process then puts the name of the source wherever Python has put that of the bytecode.
"""
import os
import sys

OLDEST, NEWEST = (3, 8), (3, 15)
SOCKET, MESSAGE_SIZE = 3, 4096
# A run that is longer than this gains nothing from a quick end, and may have much to free.
QUICK_SECONDS = 0.05

known_modules = set(sys.modules)

import _imp
import _signal  # type: ignore
import _socket
import _thread
import atexit
import gc
import marshal
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType

for name in set(sys.modules) - known_modules:
    del sys.modules[name]

# A script may replace any attribute of a module, so what its end needs is set aside here.
__builtins__ = dict(vars(sys.modules["builtins"]))  # type: ignore
exit_at_once, process_time = os._exit, time.process_time
stdout, stderr = sys.stdout, sys.stderr

# Through gc a script can hide objects from has_cleanup, and through the others it can leave output in the C library.
hiding_modules = ["gc", "_ctypes", "_cffi_backend"]
flush_c_library = None
WEAK_REFERENCE = sys.modules["_weakref"].ref
RETURN = compile("", "", "exec").co_code[-2]

TYPICAL_SCRIPT = """
def main(words):
    a, b = map(int, words.strip().split())
    return [str(a + i) for i in range(b) if a < b]
"".join(main("1 2"))
"""

script = sys.argv[0]
script_source = script[:-1] if script.endswith(".pyc") else script
IMPORTING = sys.modules["_frozen_importlib_external"]
source_loader = IMPORTING.SourceFileLoader("__main__", script_source)
main_names = vars(sys.modules["__main__"])
script_frame: "list[FrameType]" = []
collections_before = 0
link = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, SOCKET)


def install() -> None:
    """Is called by sitecustomize, of which it leaves no trace."""
    if sys.implementation.name != "cpython" or not OLDEST <= sys.version_info[:2] <= NEWEST or "t" in sys.abiflags:
        raise NotImplementedError("this version of Python is not known to be safe to fork")
    del os.environ["LD_BIND_NOW"]
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)
    del sys.modules[__name__], sys.modules["sitecustomize"]
    sys.path_hooks.insert(0, before_script)  # type: ignore


def before_script(path: str) -> None:
    """Is the path hook. By returning None for the script, it says that this is a plain file."""
    if path != script:
        raise ImportError
    try:
        sys.path_hooks.remove(before_script)  # type: ignore
        sys.argv[0] = script_source
        getattr(sys, "orig_argv", [script])[-1] = script_source
        preload()
        move_to_scratch()
        serve()
        become_case()
    except BaseException as failure:
        # Python would go on to the script, which a server must never run.
        os.write(2, f"{type(failure).__name__}: {failure}\n".encode())
        os.kill(os.getpid(), _signal.SIGKILL)
        os._exit(1)


def preload() -> None:
    """Imports what the script would."""
    global flush_c_library
    # Handlers run in reverse order, so this one comes after those of the script and its imports.
    atexit.register(end_quickly)
    for module in os.environ.pop("GAVEL_PRELOAD").split():
        if module.startswith("gavel_"):
            import_driver(module)
        elif module.startswith("?"):
            import_if_installed(module[1:])
        else:
            __import__(module)
    if "ctypes" in sys.modules:  # as with NumPy
        flush_c_library = sys.modules["ctypes"].CDLL(None).fflush
        hiding_modules.remove("_ctypes")


def import_if_installed(module: str) -> None:
    """Leaves it to the script to say that a test runner is missing."""
    try:
        __import__(module)
    except ModuleNotFoundError:
        pass


def import_driver(module: str) -> None:
    """Imports a module of the judge's own, which lies beside the script."""
    folder = os.path.dirname(sys.argv[0])
    sys.path.append(folder)
    __import__(module)
    sys.path.remove(folder)
    sys.path_importer_cache.pop(folder, None)


def move_to_scratch() -> None:
    """Leaves the folder in which the server started. From here on it opens no file, so no solution's files reach it."""
    own, scratch = os.getcwd(), os.environ.pop("GAVEL_SCRATCH")
    os.environ.update({name: scratch for name, value in os.environ.items() if value == own})
    os.chdir(scratch)


def serve() -> None:
    """Forks for each request. It returns only in a forked process."""
    global collections_before
    # The launcher learns of a case's end by tracing it, so the kernel may reap it.
    _signal.signal(_signal.SIGCHLD, _signal.SIG_IGN)
    mark_for_launcher()
    warm_up()
    # The collector seldom visits its oldest generation, so that stays shared with the forked processes.
    gc.collect()
    collections_before = count_collections()
    mark_for_launcher()
    while os.read(SOCKET, 1):
        if os.fork() == 0:
            return
    os._exit(0)


def mark_for_launcher() -> None:
    """Starts or ends work that only a server does, which the launcher leaves out of the measured start."""
    os.kill(0, 0)


def warm_up() -> None:
    """Fills caches that each forked process would otherwise fill, copying a page of memory for every entry."""
    global collections_before
    gc.collect()
    near, far = _socket.socketpair(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
    for _ in range(10):
        far.sendmsg([b"\0"], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, bytes(4))])
        os.close(receive(near)[0][0])
        exec(compile(TYPICAL_SCRIPT, "warm-up", "exec"), {})
        with open(os.devnull, "r+") as nothing:
            print(nothing.readline(), nothing.fileno(), file=nothing, flush=True)
        collections_before = count_collections()
        has_cleanup()
    near.close()
    far.close()


def receive(source: _socket.socket) -> "tuple[list[int], list[str]]":
    message, control, _, _ = source.recvmsg(MESSAGE_SIZE, 256)
    return memoryview(control[0][2]).cast("i").tolist(), message.decode("utf-8", "surrogateescape").split("\0")[:-1]


def become_case() -> None:
    """Takes the descriptors and the arguments of one run. The server itself never sees them."""
    (ruleset, *descriptors), (task, *args) = receive(link)
    link.close()
    # The launcher turns this call into landlock_restrict_self, which shuts this process off from the server.
    os.kill(ruleset, 0)
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
    os.closerange(len(descriptors), descriptors[-1] + 1)
    os.setpgid(0, 0)
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    if task:
        check_syntax(task)
    if args:
        sys.argv += args
        getattr(sys, "orig_argv", []).extend(args)
    # The module random seeds itself anew after a fork, but NumPy's does not.
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    if "threading" in sys.modules:
        sys.modules["threading"].main_thread()._native_id = os.getpid()
    sys.setprofile(find_script)


def find_script(frame: "FrameType", _event: str, _argument: object) -> None:
    """Keeps the script's frame, and then stops profiling."""
    if frame.f_globals is main_names:
        sys.setprofile(None)
        script_frame.append(frame)
        main_names.update(__file__=script_source, __loader__=source_loader)
        _imp._fix_co_filename(frame.f_code, script_source)  # type: ignore


def check_syntax(path: str) -> None:
    """Does the work of the language's compile command, writes the bytecode to descriptor 3, and ends the process."""
    try:
        with open(path, "rb") as source:
            code = compile(source.read(), path, "exec")
        if script != script_source and not has_set(code):
            with open(3, "wb") as bytecode:
                bytecode.write(IMPORTING.MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
    except Exception:
        os._exit(1)
    sys.stderr.flush()
    os._exit(0)


def has_set(code: "CodeType") -> bool:
    """Reports whether a constant is a set, whose order might not be the same once it has been saved."""
    functions = [constant for constant in code.co_consts if isinstance(constant, type(code))]
    return frozenset in map(type, code.co_consts) or any(map(has_set, functions))


def end_quickly() -> None:
    """Skips the freeing of the interpreter, which takes longer than most cases, if no program could tell.

    Threads have been joined and other exit handlers run. Wherever this returns, Python ends as it always does.
    """
    try:
        if sys.gettrace() or sys.getprofile():
            return
        if ran_to_its_end() and process_time() < QUICK_SECONDS and not has_cleanup():
            stdout.flush()
            stderr.flush()
            if flush_c_library:
                flush_c_library(None)
            exit_at_once(0)
    except Exception:
        pass


def ran_to_its_end() -> bool:
    """Reports whether the script's last instruction was its return, so that the exit status is 0."""
    frame = script_frame.pop()
    return frame.f_code.co_code[frame.f_lasti] == RETURN and not hasattr(sys, "last_value")


def count_collections() -> int:
    """Counts the collections that have moved objects to the oldest generation."""
    return sum(generation["collections"] for generation in gc.get_stats()[1:])


def has_cleanup() -> bool:
    """Reports whether freeing the interpreter might do anything: close a file, or call a finaliser."""
    if sys.stdout is not stdout or sys.stderr is not stderr or _thread._count():
        return True
    made = gc.get_objects(0) + gc.get_objects(1)
    if count_collections() != collections_before or not sys.modules.keys().isdisjoint(hiding_modules):
        return True  # the script may have objects that are not in that list
    # Unlike isinstance, issubclass of a type runs none of the script's methods.
    classes = [item for item in made if issubclass(type(item), type)]
    if any(issubclass(item, type) for item in classes):
        return True  # looking at a class would run the methods of the script's metaclass
    kinds = set(map(type, made)).union(classes)
    if any(hasattr(kind, "__del__") for kind in kinds):
        return True
    callbacks = [item.__callback__ for item in made if issubclass(type(item), WEAK_REFERENCE) and item.__callback__ is not None]
    # Abstract base classes tidy their caches with a built-in function of this name.
    return any(type(callback) is not type(len) or callback.__name__ != "_destroy" for callback in callbacks)
