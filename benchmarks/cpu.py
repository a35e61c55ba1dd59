"""What `training.process` saves on a CPU: the command beside the function, which goes without it.

python -m benchmarks.cpu
"""

import contextlib
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.invented import invent_texts, write_corpus

COMMAND = "-m", "training.fit"
FUNCTION = "-c", "from training.fit import main; main()"


def time_training(program: tuple[str, str], *flags: str) -> tuple[float, Any]:
    """The seconds that pass, and the resources used."""
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *program, *flags], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit("training failed")
    return time.perf_counter() - start, usage


def compare(case: str, busy_cores: int, *flags: str) -> None:
    with contextlib.ExitStack() as stack:
        for _ in range(busy_cores):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"]).kill)
        (plain, before), (tuned, after) = (time_training(p, *flags) for p in (FUNCTION, COMMAND))
    shares = (f"{use.ru_stime / (use.ru_stime + use.ru_utime):.0%}" for use in (before, after))
    print(
        f"{case}: {plain / tuned:.2f}x as fast; in the kernel {' -> '.join(shares)}; "
        f"{after.ru_maxrss / before.ru_maxrss:.2f}x the memory"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rows = [*itertools.islice(invent_texts(), 1000)]
        corpus = write_corpus(Path(folder, "corpus"), {"train": rows})
        shared = f"--corpus={corpus}", f"--output={folder}/run", "--overwrite", "--device=cpu"
        compare("small, alone", 0, *shared, "--rare_words=keep", "--max_steps=80")
        tiny = "--preset=tiny", "--vocabulary_size=200", "--max_steps=150"
        compare("tiny, beside a busy core", 1, *shared, *tiny)
