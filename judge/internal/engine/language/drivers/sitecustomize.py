"""Lets multiprocessing work in the sandbox, which has no sockets and no /dev/shm.

A fork server, the default since Python 3.14, listens on a socket, so its workers are spawned instead.
A spawned worker asks the same of a program: it imports the main module again, and is sent its work pickled.
Locks and shared arrays are kept in files of the scratch folder, where no other solution can reach them.
"""
import _multiprocessing  # type: ignore
import os
import sys
from multiprocessing import context, heap
from typing import Any

SEMAPHORE_SIZE = 64
SystemLock: Any = getattr(_multiprocessing, "SemLock")


def path_of(name: str) -> str:
    return os.path.join(os.environ["TMPDIR"], "." + name.lstrip("/"))


class FileLock(SystemLock):  # type: ignore
    """Is a semaphore in a mapped file. It shadows the system's name, by which a spawned worker finds it."""

    name: Any = None
    memory: Any = None

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        import ctypes

        with open(path_of(name), "xb") as file:
            file.write(bytes(SEMAPHORE_SIZE))
        lock = cls._rebuild(0, kind, maxvalue, name)
        if ctypes.CDLL(None).sem_init(ctypes.c_void_p(lock.handle), 1, value) != 0:
            raise OSError("cannot make a semaphore")
        if unlink:
            os.unlink(path_of(name))
            lock.name = None
        return lock

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> Any:
        import ctypes
        import mmap

        with open(path_of(name), "r+b") as file:
            memory = mmap.mmap(file.fileno(), SEMAPHORE_SIZE)
        lock = super()._rebuild(ctypes.addressof(ctypes.c_char.from_buffer(memory)), kind, maxvalue, None)
        lock.memory = memory
        lock.name = name
        return lock


for method in ("_Popen", "_after_fork"):
    if hasattr(context.SpawnProcess, method):
        setattr(context.ForkServerProcess, method, staticmethod(getattr(context.SpawnProcess, method)))

if sys.platform == "linux" and sys.implementation.name == "cpython":
    setattr(_multiprocessing, "SemLock", FileLock)
    setattr(_multiprocessing, "sem_unlink", lambda name: os.unlink(path_of(name)))
    setattr(heap.Arena, "_dir_candidates", [])
