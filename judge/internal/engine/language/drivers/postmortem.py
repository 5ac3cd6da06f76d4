"""Runs a script, and opens pdb where it fails. pdb's own input is descriptor 4."""
import os
import pdb
import runpy
import sys
import traceback


def main() -> None:
    sys.argv = sys.argv[1:]
    sys.path[0] = os.path.dirname(sys.argv[0])
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    except BaseException as ending:
        failure = ending
        if isinstance(ending, SystemExit):
            # A class problem's driver prints a failure itself, and then exits.
            failure = ending.__context__ or ending
        else:
            traceback.print_exc()
        os.dup2(4, 0)
        sys.stdin = open(0, closefd=False)
        pdb.post_mortem(failure.__traceback__)


main()
