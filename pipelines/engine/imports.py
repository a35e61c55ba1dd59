"""Imports Beam and spaCy, whose optional libraries take most of a short build's time.

Once imported without them, either lacks them for the rest of the process. So only a command or a
local worker leaves them out, and never a function that a user's program calls.
"""

import contextlib
import gc
import importlib
import logging
import sys
from collections.abc import Iterator

ONLY_LOCAL, WITHOUT_TORCH = "--only_local", "--without_torch"  # the flags of a local worker
# Beam's connectors to clouds and databases, and its data frames. Our files go through fsspec.
_UNUSED_BY_BEAM = ("apitools", "boto3", "google.auth", "google.cloud", "pandas", "pymongo")


def import_beam(only_local: bool = False) -> None:
    """Imports Beam, without its warnings about cloud libraries that a local run never needs."""
    disabled = logging.root.manager.disable
    logging.disable(max(disabled, logging.WARNING))
    try:
        with _importing_without(*_UNUSED_BY_BEAM) if only_local else contextlib.nullcontext():
            importlib.import_module("pipelines.engine.runners.launch")
    finally:
        logging.disable(disabled)


def import_spacy_without_torch() -> None:
    """Our model does not need torch, but one that a user chooses may."""
    with _importing_without("torch"):
        importlib.import_module("spacy")


@contextlib.contextmanager
def _importing_without(*names: str) -> Iterator[None]:
    hidden = [name for name in names if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    gc.disable()  # an import makes many objects, and nearly no garbage
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        for name in hidden:
            del sys.modules[name]
