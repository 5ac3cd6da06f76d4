"""forkfloor.py DIR COUNT SCRIPT MODULE... does the least that a started Python can.

It compiles the script once. For each DIR/N.in it forks a process that runs it, and reads the output.
"""
import os
import sys

folder, count, script, *modules = sys.argv[1:]
for module in modules:
    __import__(module)
with open(script, "rb") as source:
    code = compile(source.read(), script, "exec")
for case in range(int(count)):
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        os.dup2(os.open(f"{folder}/{case}.in", os.O_RDONLY), 0)
        os.dup2(writer, 1)
        exec(code, {"__name__": "__main__"})
        sys.stdout.flush()
        os._exit(0)
    os.close(writer)
    while os.read(reader, 65536):
        pass
    os.close(reader)
    if os.waitpid(child, 0)[1] != 0:
        sys.exit(1)
