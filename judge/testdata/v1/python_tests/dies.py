import os


def twice(n: int) -> int:
    if n == 1:
        os.abort()
    os._exit(3)
