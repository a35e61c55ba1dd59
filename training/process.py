"""Settings of the whole process that make torch faster on a CPU.

Only the commands tune it, because a function must leave its caller's process as it was.
"""

import ctypes
import functools
import os
import platform
from typing import Any

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # see mallopt(3)


def tune_process() -> None:
    """Call this before torch is imported, which is when OpenMP reads its settings."""
    # By default an idle thread spins, on the very core that a busy one needs beside another job.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # glibc would hand each large tensor back to the kernel, which clears it for the next step.
    if (glibc := _find_glibc()) and "GLIBC_TUNABLES" not in os.environ:
        glibc.mallopt(_M_MMAP_THRESHOLD, 256 << 20)
        glibc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def release_memory() -> None:
    """Call this now and then, as batches of changing shapes leave ever more holes in the heap."""
    if glibc := _find_glibc():
        glibc.malloc_trim(0)


@functools.cache
def _find_glibc() -> Any:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
