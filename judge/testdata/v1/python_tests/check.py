from solution import twice  # type: ignore

assert twice(1) == 2
assert twice(2) == 4
