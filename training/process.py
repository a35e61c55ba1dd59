"""Settings of the whole process that make torch faster on a CPU.

Only the commands apply them, because a function must leave its caller's process as it was.
"""

import ctypes
import os
import platform

# The numbers of mallopt(3), with our values: bytes.
_MALLOC = {"M_TRIM_THRESHOLD": (-1, 1 << 30), "M_MMAP_THRESHOLD": (-3, 1 << 28)}


def tune_process() -> None:
    """Call this before torch is imported, which is when OpenMP reads its settings."""
    # By default an idle thread spins, on the very core that a busy one needs beside another job.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # glibc would hand each large tensor back to the kernel, which clears it for the next step.
    if platform.libc_ver()[0] == "glibc" and "GLIBC_TUNABLES" not in os.environ:
        for parameter, size in _MALLOC.values():
            ctypes.CDLL(None).mallopt(parameter, size)
