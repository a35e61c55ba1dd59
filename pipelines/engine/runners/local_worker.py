"""A local worker process: Beam's own, made quiet, and tied to the life of its launcher."""

import contextlib
import gc
import logging
import os
import signal
import sys
import threading
import time

from pipelines.engine import imports


def _exit_with(launcher: int) -> None:
    while os.getppid() == launcher:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with, args=[os.getppid()], daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the launcher reports the interruption
    for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(threads, "1")  # each worker has one core
    gc.set_threshold(50_000)  # rows form no cycles, and a bucket holds many at once
    logging.disable()  # an error reaches the launcher as the result of its bundle

    imports.import_beam(only_local=imports.ONLY_LOCAL in sys.argv)
    if imports.WITHOUT_TORCH in sys.argv:
        imports.import_spacy_without_torch()
    from apache_beam.runners.worker import sdk_worker_main

    with open(os.devnull, "w") as nowhere, contextlib.redirect_stderr(nowhere):
        sdk_worker_main.main([])
    gc.freeze()  # or the launcher waits while Python searches all of Beam and spaCy for garbage
