"""The code that decides a pipeline's rows: ours is known by its text, a library by its version."""

import ast
import contextlib
import importlib.metadata
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpora import exports
from corpora.errors import CorpusError
from corpora.hashing import digest

PACKAGES = Path(__file__).parents[2]  # the folder that holds ours
OURS = ("corpora", "labeling", "pipelines")
DATA_SUFFIXES = (".toml", ".txt", ".tsv", ".json")  # of tables that lie beside the code


def library_versions(*distributions: str) -> dict[str, str]:
    """The versions of those that are installed."""
    versions = {}
    for name in distributions:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[name] = importlib.metadata.version(name)
    return versions


def code_version(module: str, root: Path = PACKAGES) -> str:
    """A digest of a module, of all our modules that it imports, and of the data files beside them.

    Nobody has to say that a rule has changed. The price is that a new comment counts as a change.
    """
    sources: dict[Path, str] = {}
    pending = list(_files_of(module, root))
    while pending:
        if (file := pending.pop()) not in sources:
            sources[file] = file.read_text(encoding="utf-8")
            imports = list_imports(sources[file])
            pending += (path for name in imports for path in _files_of(name, root))
    for folder in {file.parent for file in sources}:
        data = (file for file in folder.iterdir() if file.suffix in DATA_SUFFIXES)
        sources |= {file: file.read_text(encoding="utf-8") for file in data}
    if root == PACKAGES:
        refuse_edited(sources, exports.FIRST_IMPORT)
    return digest({file.relative_to(root).as_posix(): text for file, text in sources.items()})


def refuse_edited(files: Iterable[Path], imported_at: float) -> None:
    """A notebook runs the code that it imported, and its rows must not pass for the new code's."""
    for file in files:
        if imported_at < file.stat().st_mtime <= time.time():  # a time to come is a wrong clock
            raise CorpusError(f"{file} has changed since it was imported: restart Python")


def list_imports(source: str | bytes) -> Iterator[str]:
    """Each name that may be a module: in `from a import b`, both `a` and `a.b`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _files_of(module: str, root: Path) -> Iterator[Path]:
    package, _, inner = module.partition(".")
    if package in OURS and inner:  # a top-level package only lists public names
        path = root.joinpath(*module.split("."))
        yield from filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))
