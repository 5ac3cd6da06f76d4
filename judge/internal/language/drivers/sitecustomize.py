"""Has multiprocessing spawn the workers that it would ask a fork server for.

A fork server, the default since Python 3.14, listens on a socket, which a solution
may not open. A spawned worker asks the same of a program: it imports the main
module again, and is sent its work pickled.
"""
import os
import sys
from multiprocessing import context

for method in ("_Popen", "_after_fork"):
    if hasattr(context.SpawnProcess, method):
        setattr(context.ForkServerProcess, method, staticmethod(getattr(context.SpawnProcess, method)))

# The installation may have a module of this name too. Python ignores the error if it has none.
sys.path.remove(os.path.dirname(__file__))
del sys.modules[__name__]
__import__(__name__)
