"""Is imported as sitecustomize. Its calls of kill let the launcher measure what reading the server's code takes."""
import os

try:
    os.kill(0, 0)
    __import__("gavel_server").install()
    os.kill(0, 0)
except BaseException as failure:
    # Python would go on to the script, which a server must never run.
    os.write(2, f"{failure}\n".encode())
    os._exit(1)

# This finds the system's own, or raises the error by which Python learns that there is none.
__import__("sitecustomize")
