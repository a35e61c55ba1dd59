"""Systems' outputs, one for each row of a split: from a file, or from Python."""

import itertools
import json
import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corpora.errors import CorpusError
from corpora.io.compression import decompress
from corpora.io.decoding import decode_blocks
from corpora.io.files import absolute_url, locate, open_file
from corpora.io.json_lines import read_json_lines
from corpora.io.text import clean_text, split_lines

GOLD = "(gold)"  # the system that stands for a split's own texts
MAX_LENGTH = 200_000  # characters of an output
_LISTS = {"sentences": str, "styles": str, "keyphrases": str, "plan": list}
_EXTENSION = re.compile(r"(\.(jsonl?|ndjson|txt))?(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)
_JSON_NAME = re.compile(r"\.(jsonl?|ndjson)(\.\w+)?$", re.IGNORECASE)
_JSON_START = re.compile(r'[\[{]\s*["{]')
_ADVICE = "check --corpus and --split, or give --subset for a part of the split"
_SEED = re.compile(r"(?:^|[._/-])seed[_=-]?\d+(?=$|[._/-])")

Line = tuple[str, Mapping[str, Any]]  # where it stands, and its keys


@dataclass(frozen=True, slots=True)
class Output:
    text: str
    tokens: str | None = None
    # Planned text may bring these. `keyphrases` is the part of the bank that the model saw.
    sentences: tuple[str, ...] | None = None
    styles: tuple[str, ...] | None = None
    keyphrases: tuple[str, ...] | None = None
    plan: tuple[tuple[int, ...], ...] | None = None


@dataclass(frozen=True, slots=True)
class SystemOutputs:
    """A system's outputs with one seed, in the order of the split's rows."""

    system: str
    source: str  # the file, or else the system's name
    outputs: Sequence[Output]


def name_systems(files: Sequence[str]) -> list[str]:
    """Each path without the folders that all share, its extension, and a part like `.seed2`."""
    paths = [absolute_url(file) for file in files]
    for at, path in enumerate(paths):
        if path in paths[:at]:
            raise CorpusError(f"{files[at]}: given twice")
    shared = len(posixpath.commonprefix(paths).rpartition("/")[0]) + 1
    stems = [_EXTENSION.sub("", path[shared:]) for path in paths]
    return [strip_seed(stem).strip("./-") or "system" for stem in stems]


def strip_seed(name: str) -> str:
    return _SEED.sub("", name)


def read_systems(
    systems: Iterable[tuple[str, object]], ids: Sequence[str], subset: bool
) -> tuple[list[str], list[SystemOutputs]]:
    """The ids that are covered, which with `subset` are those of the first system, and all runs."""
    covered, runs = list(ids), list[SystemOutputs]()
    for name, texts in systems:
        covered, run = read_outputs(name, texts, covered, subset and not runs)
        runs.append(run)
    return covered, runs


def read_outputs(
    system: str, texts: object, ids: Sequence[str], subset: bool = False
) -> tuple[list[str], SystemOutputs]:
    """From a path, from a string for each id, or from dicts or a data frame with ids and texts.

    Returns the ids that have an output too. Only with `subset` may they be fewer than `ids`.
    """
    if hasattr(texts, "columns") and hasattr(texts, "to_json"):  # else its headings would be scored
        texts = json.loads(texts.to_json(orient="records"))
    if isinstance(texts, str | os.PathLike):
        source, lines = os.fspath(texts), _read_file(os.fspath(texts), ids, subset)
    elif isinstance(texts, Iterable) and not isinstance(texts, Mapping):
        source, lines = system, _list_lines(system, list(texts), ids, subset)
    else:
        raise CorpusError(f"{system}: expected a path or a list of texts")
    outputs: dict[str, Output] = {}
    for where, line in lines:
        id, output = _parse_line(line, where)
        if id in outputs:
            raise CorpusError(f"{where}: the id {id!r} comes twice")
        outputs[id] = output
    missing = set() if subset and outputs else set(ids) - outputs.keys()
    if faults := [*_fault("missing", missing), *_fault("extra", outputs.keys() - set(ids))]:
        raise CorpusError(
            f"{source}: {' and '.join(faults)}, against the {len(ids):,} rows to score; {_ADVICE}"
        )
    covered = [id for id in ids if id in outputs]
    return covered, SystemOutputs(system, source, [outputs[id] for id in covered])


def _fault(kind: str, ids: Collection[str]) -> list[str]:
    plural = "s" if len(ids) > 1 else ""
    return [f"{len(ids):,} {kind} id{plural} (such as {min(ids)[:60]!r})"] if ids else []


def _list_lines(
    system: str, texts: Sequence[Any], ids: Sequence[str], subset: bool
) -> Iterator[Line]:
    fits = len(texts) == len(ids) or (subset and len(texts) < len(ids))
    if not fits and any(isinstance(text, str) for text in texts):
        raise CorpusError(f"{system}: {len(texts):,} texts for {len(ids):,} rows; {_ADVICE}")
    for at, text in enumerate(texts):
        if not isinstance(text, str | Mapping):
            raise CorpusError(f"{system}[{at}]: expected a string or a dict, not {text!r}")
        yield f"{system}[{at}]", {"id": ids[at], "text": text} if isinstance(text, str) else text


def _read_file(file: str, ids: Sequence[str], subset: bool) -> Iterator[Line]:
    """JSON Lines, or else a text on each line."""
    fs, path = locate(file)
    if not fs.isfile(path):
        raise CorpusError(f"{file}: no such file")
    with open_file(file) as opened:
        lines = [*split_lines(decode_blocks(decompress(opened, file), file, "lines of text"))]
    if _JSON_NAME.search(file) or _JSON_START.match(next(filter(None, lines), "")):
        for line in read_json_lines(iter(lines), file, whole=False):
            where = f"{file}, line {line.number}"
            if line.fault:
                raise CorpusError(f"{where}: expected one JSON object on each line")
            yield where, line.record
        return
    # An empty line is an empty text, but those at the end are only counted where rows need them.
    filled = len([*itertools.dropwhile(lambda line: line == "", reversed(lines))])
    texts = lines[: len(ids) if filled <= len(ids) <= len(lines) else filled]
    for number, (_, text) in enumerate(_list_lines(file, texts, ids, subset), 1):
        yield f"{file}, line {number}", text


def _parse_line(row: Mapping[str, Any], where: str) -> tuple[str, Output]:
    if type(id := row.get("id")) not in (str, int):
        raise CorpusError(f'{where}: "id" is missing, or is no string')
    tokens = None if row.get("tokens") is None else _text(row, "tokens", where)
    lists = {key: _list(row.get(key), kind, f'{where}: "{key}"') for key, kind in _LISTS.items()}
    return str(id), Output(_text(row, "text", where), tokens, **lists)


def _list(values: Any, kind: type, where: str) -> Any:
    if values is None:
        return None
    if not isinstance(values, list | tuple) or any(type(value) is not kind for value in values):
        expected = "strings" if kind is str else "lists of integers"
        raise CorpusError(f"{where} is no list of {expected}")
    return tuple(_list(value, int, where) if kind is list else value for value in values)


def _text(row: Mapping[str, object], key: str, where: str) -> str:
    if not isinstance(text := row.get(key), str):
        raise CorpusError(f'{where}: "{key}" is missing, or is no string')
    if len(text) > MAX_LENGTH:
        raise CorpusError(f'{where}: "{key}" has over {MAX_LENGTH:,} characters')
    return " ".join(clean_text(text).split())
