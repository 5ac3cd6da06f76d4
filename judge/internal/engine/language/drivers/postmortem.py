"""postmortem.py FILE FUNCTION SCRIPT... runs a script, and opens pdb where it fails. pdb's own input is descriptor 4.

Unless FILE is empty, it also stops where that file's code first runs, or its FUNCTION unless that is empty.
"""
import bdb
import os
import pdb
import runpy
import sys
import traceback
from types import FrameType
from typing import Any


def open_debugger(failure: BaseException) -> None:
    os.dup2(4, 0)
    sys.stdin = open(0, closefd=False)
    pdb.post_mortem(failure.__traceback__)


def show_and_debug(_: object, failure: BaseException, trace: object) -> None:
    traceback.print_exception(type(failure), failure, failure.__traceback__)
    open_debugger(failure)


def stop_in(file: str, function: str) -> None:
    def trace(frame: FrameType, _event: str, _argument: object) -> Any:
        code = frame.f_code
        if os.path.abspath(code.co_filename) != file or function not in ("", code.co_name):
            return None
        sys.settrace(None)
        # The program keeps the case as its stdin.
        debugger = pdb.Pdb(stdin=open(4, closefd=False), stdout=sys.stderr)
        debugger.set_trace(frame)
        return frame.f_trace

    sys.settrace(trace)


def main() -> None:
    file, function, *sys.argv = sys.argv[1:]
    if file:
        stop_in(os.path.abspath(file), function)
    sys.path[0] = os.path.dirname(sys.argv[0])
    # A test program's driver gives a failure to this hook, and then ends the process.
    sys.__excepthook__ = show_and_debug
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except bdb.BdbQuit:
        pass
    except SystemExit as ending:
        # A class problem's driver prints a failure itself, and then exits.
        if ending.code and not isinstance(ending.__context__, bdb.BdbQuit):
            open_debugger(ending.__context__ or ending)
    except BaseException as failure:
        show_and_debug(None, failure, None)


main()
