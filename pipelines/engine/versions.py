"""The code that decides a pipeline's rows: ours by its syntax, and a library by its version."""

import ast
import contextlib
import functools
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
# These modules and packages decide no row, so they and what only they import are not hashed.
# A module that nobody has thought about is hashed, which at worst costs a rebuild.
NEUTRAL = (
    *("corpora.display", "corpora.errors", "corpora.exports", "corpora.flags", "corpora.outputs"),
    *("corpora.io.download", "corpora.rows.reasons", "corpora.store.card", "corpora.store.checks"),
    *("corpora.store.credits", "corpora.store.folder", "corpora.store.statistics"),
    *("pipelines.engine.cache", "pipelines.engine.command", "pipelines.engine.graph_types"),
    *("pipelines.engine.publishing", "pipelines.engine.spill", "pipelines.engine.wiring"),
)
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def library_versions(*distributions: str) -> dict[str, str]:
    """The versions of those that are installed."""
    versions = {}
    for name in distributions:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            versions[name] = importlib.metadata.version(name)
    return versions


def code_version(module: str, root: Path = PACKAGES) -> str:
    """A digest of a module, of all our modules that it imports, and of the data files beside them.

    Nobody has to say that a rule has changed. Comments, docstrings and layout do not count.
    """
    sources: dict[Path, str] = {}
    pending = list(_files_of(module, root))
    while pending:
        file = pending.pop()
        if file not in sources:
            sources[file], imports = _read_module(file.read_bytes())
            pending += [path for name in imports for path in _files_of(name, root)]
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


def list_imports(tree: ast.Module) -> Iterator[str]:
    """Each name that may be a module: in `from a import b`, both `a` and `a.b`."""
    for node in _list_statements(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@functools.cache
def _read_module(source: bytes) -> tuple[str, list[str]]:
    """Its code without comments and docstrings, and its imports."""
    tree = ast.parse(source)
    for node in _list_statements(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.unparse(tree), list(list_imports(tree))


def _list_statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but faster, because it enters no expression."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _list_statements(child)


def _files_of(module: str, root: Path) -> Iterator[Path]:
    package, _, inner = module.partition(".")
    is_neutral = any(f"{module}.".startswith(f"{name}.") for name in NEUTRAL)
    if package in OURS and inner and not is_neutral:  # a top-level package only lists public names
        path = root.joinpath(*module.split("."))
        yield from filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))
