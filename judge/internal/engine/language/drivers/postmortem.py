"""Runs a script, and opens pdb where it fails. pdb's own input is descriptor 4."""
import os
import pdb
import runpy
import sys
import traceback


def open_debugger(failure: BaseException) -> None:
    os.dup2(4, 0)
    sys.stdin = open(0, closefd=False)
    pdb.post_mortem(failure.__traceback__)


def show_and_debug(_: object, failure: BaseException, trace: object) -> None:
    traceback.print_exception(type(failure), failure, failure.__traceback__)
    open_debugger(failure)


def main() -> None:
    sys.argv = sys.argv[1:]
    sys.path[0] = os.path.dirname(sys.argv[0])
    # A test program's driver gives a failure to this hook, and then ends the process.
    sys.__excepthook__ = show_and_debug
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit as ending:
        # A class problem's driver prints a failure itself, and then exits.
        open_debugger(ending.__context__ or ending)
    except BaseException as failure:
        show_and_debug(None, failure, None)


main()
