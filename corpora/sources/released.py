"""The corpora that Lin et al. released: eight parallel text files a split, exemplars included.

An export of ours adds a ninth, with the columns that those have no place for.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from corpora.errors import CorpusError, DamagedInput
from corpora.hashing import digest
from corpora.io.archives import File, read_each
from corpora.io.decoding import decode_text
from corpora.rows.drops import Dropped
from corpora.rows.records import MASK, Description

# Fields, values, entities and text: of the row, then of its exemplar.
PARTS = (
    *("x_type", "x_value", "x_associated", "y_aux"),
    *("x_ref_type", "x_ref_value", "x_ref_associated", "y_ref"),
)
REST = "rest"
TRIPLES = "triples"  # the stage that counts these rows
MAX_LINE = 10_000  # characters
_REST_COLUMNS = ("id", "group", "text", "masked", "found", "exemplar_id", "exemplar_masked")
_NAME = re.compile(rf"({'|'.join([*PARTS, REST])})(\.\w+)?\.txt")


@dataclass(frozen=True, slots=True)
class Triple:
    """A row and the exemplar that the authors gave it. Only verbatim values are masked."""

    row: Description
    exemplar: Description
    labelled: bool = False  # whether `masked` and `found` are final, as they are in an export


def as_lines(row: Mapping[str, Any]) -> list[str]:
    """A row's line in each of `PARTS`, and then in `REST`."""
    lines = [
        row[prefix + column] if column == "tokens" else " ".join(row[prefix + column])
        for prefix in ("", "exemplar_")
        for column in ("fields", "values", "entities", "tokens")
    ]
    rest = {column: row[column] for column in (*_REST_COLUMNS, "exemplar_text") if column in row}
    return [*lines, json.dumps({**rest, "of": _hash_lines(lines)})]


def is_released(file: File) -> bool:
    return _NAME.fullmatch(file.name) is not None


def read_triples(
    files: Iterable[File], split: str, known_fields: Collection[str]
) -> Iterator[Triple | Dropped]:
    """The lines of one split's files. `known_fields` tells one domain's files from the other's."""
    parts = _order_files(files, split)
    contents = dict(read_each(parts))
    texts = [
        decode_text(contents[file], str(file), "lines of text", file.encoding) for file in parts
    ]
    columns = [text.rstrip().split("\n") for text in texts]
    sizes = list(map(len, columns))
    for file, size in zip(parts, sizes, strict=True):
        if size < max(sizes):
            raise DamagedInput(f"{file}: {size:,} lines, but a parallel file has {max(sizes):,}")
    if (fields := set(texts[0].split())).isdisjoint(known_fields):
        raise CorpusError(f"{parts[0]}: these are another corpus's records, with {min(fields)}")
    filled = (lines for lines in zip(*columns, strict=True) if any(map(str.strip, lines)))
    for number, lines in enumerate(filled, start=1):
        yield _make_triple(f"{split}-{number:06}", split, lines)


def _order_files(files: Iterable[File], split: str) -> list[File]:
    files = list(files)
    parts = []
    for part in (*PARTS, REST):
        found = [file for file in files if file.name.partition(".")[0] == part]
        if not found and part != REST:
            raise CorpusError(f"{files[0]}: the parallel file {part}.*.txt is missing")
        if len(found) > 1:
            raise CorpusError(f"{found[0]} and {found[1]} are both for {split}: give one of them")
        parts += found
    return parts


def _make_triple(id: str, split: str, lines: Sequence[str]) -> Triple | Dropped:
    lines, rest = lines[: len(PARTS)], lines[len(PARTS) :]
    if max(map(len, lines)) > MAX_LINE:
        return Dropped(id, "too_long", lines[3])
    words = [tuple(line.split()) for line in lines]
    if not all(words):
        return Dropped(id, "empty_line", lines[3])
    if len(set(map(len, words[:3]))) > 1 or len(set(map(len, words[4:7]))) > 1:
        return Dropped(id, "uneven_record", lines[3])
    # The files do not say which row an exemplar is, so its id comes from its content.
    exemplar = _make_description(f"exemplar-{digest(words[4:])[:16]}", split, *words[4:])
    triple = Triple(_make_description(id, split, *words[:4]), exemplar)
    try:
        return _complete_triple(triple, json.loads(rest[0]), _hash_lines(lines)) if rest else triple
    except (ValueError, KeyError, TypeError, RecursionError):
        return Dropped(id, "malformed", rest[0])


def _complete_triple(triple: Triple, rest: Mapping[str, Any], mark: str) -> Triple:
    if rest["of"] != mark:  # the lines were edited or moved, so the rest no longer holds
        return triple
    id, group, text, masked, _, exemplar_id, exemplar_masked = (str(rest[c]) for c in _REST_COLUMNS)
    found = tuple(bool(each) for _, each in zip(triple.row.fields, rest["found"], strict=True))
    row = replace(triple.row, id=id, group=group, text=text, masked=masked, found=found)
    exemplar = replace(triple.exemplar, id=exemplar_id, masked=exemplar_masked)
    return Triple(row, replace(exemplar, text=str(rest.get("exemplar_text", exemplar.text))), True)


def _hash_lines(lines: Iterable[str]) -> str:
    return digest([line.split() for line in lines])[:16]


def _make_description(id: str, split: str, *parts: tuple[str, ...]) -> Description:
    fields, values, entities, tokens = parts
    said, content = {token.lower() for token in tokens}, {value.lower() for value in values}
    return Description(
        split=split,
        id=id,
        group=digest(sorted(zip(fields, values, entities, strict=True)))[:16],
        text=" ".join(tokens).replace("_", " "),
        tokens=" ".join(tokens),
        masked=" ".join(MASK if token.lower() in content else token for token in tokens),
        fields=fields,
        values=values,
        entities=entities,
        found=tuple(value.lower() in said for value in values),
    )
