"""A record as a user types it, and an exemplar for it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from corpora.errors import CorpusError
from corpora.io.tables import column_key
from corpora.io.text import normalize_text
from corpora.rows.records import record_distance, single_token
from corpora.store.manifest import read_manifest
from corpora.store.shards import read_rows
from labeling.records.matchers import MATCHERS, choose_matcher
from labeling.records.slots import is_name
from training.models.imitation.records import PARTS, Entry
from training.models.interface import Model, Row
from training.models.plain_text import tokenize_text
from training.models.ranking import show_texts
from training.settings import RecordDecoding

_SLOT = re.compile(r"[\s,;]*+([^\[\],]++)\[([^\[\]]*+)\][\s,;]*+")


class Exemplars:
    """One training text for each set of fields, if possible one that states its whole record."""

    def __init__(self, corpus: str) -> None:
        self._rows: dict[tuple[str, ...], Row] = {}
        for row in read_rows(corpus, read_manifest(corpus), "train", ["found", "text", *PARTS]):
            best = self._rows.setdefault(fields := tuple(sorted(row["fields"])), row)
            if _unstated(row) < _unstated(best):
                self._rows[fields] = row

    def find_nearest(self, fields: Sequence[str]) -> Row:
        rows = self._rows.values()
        return min(rows, key=lambda row: record_distance(fields, row["fields"]) + _unstated(row))


def describe_typed(
    model: Model, record: Mapping[str, Any] | str, style: str | Exemplars, decoding: RecordDecoding
) -> str:
    """Plain text for a record, in the style of a given text or of a training text."""
    known_fields = model.vocabulary.labels.get("fields", ())
    entries = read_typed_record(record, known_fields)
    fields, values, entities = zip(*entries, strict=True)
    own = {"text": "", "tokens": "", "masked": ""}
    exemplar: Row
    row = {"id": "typed", "fields": fields, "values": values, "entities": entities, **own}
    if isinstance(style, Exemplars):
        exemplar = style.find_nearest(fields)
    elif isinstance(style, str) and style.strip():
        known = {*model.vocabulary.words, *map(str.lower, values)}
        # The exemplar's own record is read only in training, so any can stand in for it.
        exemplar = row | {"text": style, "tokens": " ".join(tokenize_text(style, known))}
    else:
        raise CorpusError(f"--exemplar: expected a sentence, not {style!r}")
    row |= {f"exemplar_{part}": exemplar[part] for part in ("text", *PARTS)}
    return show_texts(model.write([row | {"matcher": choose_matcher(known_fields)}], decoding)[0])


def read_typed_record(
    record: Mapping[str, Any] | str, known_fields: Sequence[str]
) -> tuple[Entry, ...]:
    """Reads a dict or `name[Loch Fyne], food[Thai]`. An entry is about the last name before it."""
    spellings = {column_key(field): field for field in known_fields}
    if not (slots := _list_slots(record)):
        raise CorpusError("--record: expected fields and values, as in 'name[Aromi], food[Thai]'")
    entity = next((value for field, value in slots if is_name(field)), "")
    matcher, entries = MATCHERS[choose_matcher(known_fields)], []
    for field, value in slots:
        if spellings and column_key(field) not in spellings:
            raise CorpusError(
                f"--record: no field {field}; the model has {', '.join(known_fields)}"
            )
        field = spellings.get(column_key(field), field)
        entity = value if is_name(field) else entity
        entries.append(Entry(field, matcher.spell_value(field, value), entity))
    return tuple(entries)


def _list_slots(record: Mapping[str, Any] | str) -> list[tuple[str, str]]:
    if not isinstance(record, str):
        from labeling.records.dictionaries import list_values  # the command runs without pandas

        return list_values(record)
    slots = _SLOT.findall(record) if re.fullmatch(f"(?:{_SLOT.pattern})*", record) else []
    tokens = ([single_token(normalize_text(part)) for part in slot] for slot in slots)
    return [(field, value) for field, value in tokens if value]


def _unstated(row: Row) -> int:
    return len(row["found"]) - sum(row["found"])
