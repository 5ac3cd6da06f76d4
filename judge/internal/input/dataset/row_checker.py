"""Runs a checker that came in a row, as one of CMS's convention. The judge appends the call of main."""
import contextlib
import io
import sys


def accepts(source: str, paths: "list[str]") -> bool:
    sys.argv[1:] = paths
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.suppress(SystemExit):
        exec(compile(source, "generated_checker", "exec"), {"__name__": "__main__"})
    return float(printed.getvalue().split()[-1]) in (1, 100)


def main(source: str) -> None:
    given, answer, output = sys.argv[1:]
    try:
        is_right = accepts(source, [given, answer, output])
    except Exception as failure:
        # Such checkers crash on an output that they cannot parse. That is the output's fault only if they accept the answer.
        if not accepts(source, [given, answer, answer]):
            raise
        print("the checker cannot read the output: %r" % failure, file=sys.stderr)
        is_right = False
    print(int(is_right))
