"""Keeps input() from printing its prompt, where the judge asks for that."""
import builtins
import os
import sys


def input_without_prompt(_prompt: object = "") -> str:
    sys.stdout.flush()
    line = sys.stdin.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line[:-1] if line.endswith("\n") else line


if "GAVEL_NO_PROMPTS" in os.environ:
    setattr(builtins, "input", input_without_prompt)
