"""Is the tests of an EvalPlus task. The judge appends the call of check, and provides the names that begin with gavel_.

A case's input is a list of argument lists. On the reference's run there is no answer, and this records one.
"""
from __future__ import annotations

import copy
import functools
import json
import math
import os
import pickle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    gavel_folder = ""
    gavel_channel: Any = None
    gavel_show: Any = None

LEAST_SECONDS, REFERENCE_FACTOR = 4.0, 4.0
COMPARED_AS_SETS = {2, 7, 111, 140, 232, 249, 579, 769}
COMPARED_WITH_NONE = {"check_str", "text_match_three", "text_starta_endb"}

# One answer of MBPP's task 255 has 128 million items, which are too many to copy. So a long answer of that task becomes a
# digest in the solution's process. Only the right answer leads to the right digest.
DIGESTER = """
def digest(function, *arguments):
    import hashlib, pickle, types
    got = function(*arguments)
    if not isinstance(got, list) or len(got) <= 1000:
        return got
    state = hashlib.sha256()
    pickler = pickle.Pickler(types.SimpleNamespace(write=state.update), 4)
    pickler.fast = True
    pickler.dump(list(got))
    return "a list of %d items with the digest %s" % (len(got), state.hexdigest())
__import__("solution").gavel_digest = digest
"""


def tuples(items: Any) -> list[Any]:
    return [tuple(item) for item in items]


def all_tuples(value: Any) -> Any:
    return tuple(map(all_tuples, value)) if isinstance(value, list) else value


# JSON has no tuples, sets or complex numbers. These give MBPP's tasks theirs back, by the task's number.
CONVERSIONS: list[tuple[str, Callable[[Any], Any]]] = [
    ("2 116 132 143 222 261 273 394 399 421 424 429 470 560 579 596 616 630 726 740 744 809", tuples),
    ("63 64 70 94 120 237 272 299 400 409 417 438 473 614 780", lambda a: [tuples(rows) for rows in a]),
    ("75 413 444 753", lambda a: [tuples(a[0]), a[1]]),
    ("106 750", lambda a: [a[0], tuple(a[1])]),
    ("115", lambda a: [[set(item) if isinstance(item, list) and item else {} for item in a[0]]]),
    ("124", lambda a: [float(a[0]), complex(a[1])]),
    ("250 405 446 617 720 763 808", lambda a: [tuple(a[0]), a[1]]),
    ("259 401 445", lambda a: [tuple(tuples(rows)) for rows in a]),
    ("278", lambda a: [tuple(tuple(item) if isinstance(item, list) else item for item in a[0])]),
    ("307", lambda a: [tuple(a[0]), a[1], a[2]]),
    ("722", lambda a: [{key: tuple(value) for key, value in a[0].items()}, *a[1:]]),
    ("252", lambda a: [complex(a[0])]),
    ("580 615 791", all_tuples),
]


def is_close(got: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, (list, tuple)):
        has_shape = isinstance(got, (list, tuple)) and len(got) == len(expected)
        return has_shape and all(is_close(a, b, tolerance) for a, b in zip(got, expected))
    are_numbers = all(isinstance(value, (int, float, complex)) for value in (got, expected))
    return are_numbers and bool(got == expected or abs(got - expected) <= tolerance + 1e-7 * abs(expected) < math.inf)


def is_also_right(task: int, arguments: Any, got: Any, tolerance: float) -> bool:
    """Accepts the other reading of the MBPP tasks whose statements have two."""
    if task == 581:
        edge, height = arguments
        return bool(abs(got - round(edge * edge + 2 * edge * math.sqrt((edge / 2) ** 2 + height**2))) <= tolerance)
    if task == 558:
        width = max(len(str(number)) for number in arguments)
        first, second = (str(number).zfill(width) for number in arguments)
        return bool(got == sum(abs(int(a) - int(b)) for a, b in zip(first, second)))
    return task == 164 or (task == 295 and got == 0)


def check(name: str, task: int, tolerance: float) -> None:
    """task is the number of an MBPP task, or else 0."""
    solution = __import__("solution")
    function = getattr(solution, name)
    if task == 255:
        gavel_channel.ask("call", exec, 1, DIGESTER)
        function = functools.partial(solution.gavel_digest, function)
    with open(os.path.join(gavel_folder, "input"), encoding="utf-8") as file:
        inputs = json.load(file)
    for numbers, convert in CONVERSIONS:
        if str(task) in numbers.split():
            inputs = [convert(arguments) for arguments in inputs]
    by_presence = task != 0 and name in COMPARED_WITH_NONE
    path = os.path.join(gavel_folder, "answer")
    if not os.path.exists(path):
        record(function, inputs, by_presence)
        return
    with open(path, "rb") as answers:
        for arguments in inputs:
            expected, seconds = pickle.load(answers)
            gavel_channel.deadline = gavel_channel.waited + max(LEAST_SECONDS, REFERENCE_FACTOR * seconds)
            # The solution must not be able to change what its result is judged by.
            got = function(*copy.deepcopy(arguments) if name == "find_zero" or task in (558, 581) else arguments)
            if by_presence and not isinstance(got, bool):
                got = got is not None
            parts = expected if isinstance(expected, (list, tuple)) and expected else [expected]
            if tolerance == 0 and all(isinstance(part, float) for part in parts):
                tolerance = 1e-6
            if name == "find_zero" and task == 0:
                is_right = abs(sum(factor * math.pow(got, i) for i, factor in enumerate(arguments[0]))) <= tolerance
            else:
                is_right = set(got) == set(expected) if task in COMPARED_AS_SETS else got == expected
                is_right = is_right or is_also_right(task, arguments, got, tolerance)
                is_right = is_right or (tolerance != 0 and type(got) is type(expected) and is_close(got, expected, tolerance))
            if not is_right:
                call = "%s(%s)" % (name, gavel_show(list(arguments))[1:-1])
                raise AssertionError("%s: expected %s, got %s" % (call, gavel_show(expected), gavel_show(got)))


def record(function: Any, inputs: list[Any], by_presence: bool) -> None:
    with open(os.path.join(gavel_folder, "output"), "wb") as output:
        for arguments in inputs:
            before = gavel_channel.waited
            answer = function(*arguments)
            pickle.dump((answer is not None if by_presence else answer, gavel_channel.waited - before), output)
