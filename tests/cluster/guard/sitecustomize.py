"""Keeps a Python process on loopback. Python runs this at start if the folder is on PYTHONPATH.

Cloud libraries swallow errors, so a refusal also goes to the file that GUARD_LOG names.
"""

import os
import sys

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _guard(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        with open(os.environ["GUARD_LOG"], "a") as log:
            print(event, host, file=log)
        raise PermissionError(f"a test reached for {host}")


sys.addaudithook(_guard)
