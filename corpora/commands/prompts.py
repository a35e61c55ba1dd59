"""A row as plain text for another trainer: what a model is given, and what it should write."""

from collections.abc import Iterator, Mapping
from typing import Any

from corpora.display.highlights import spell_bank
from corpora.rows.records import RecordExemplar, write_values
from corpora.store.manifest import Manifest

Row = Mapping[str, Any]

_WRITE = "Write a text on this topic. Choose what to say from the keyphrases."
_FOLLOW = "Write a text on this topic. Follow the plan, sentence by sentence."
_DESCRIBE = "Describe this record, and state nothing else. Imitate the exemplar, if there is one."


def as_pair(row: Row, manifest: Manifest, oracle_plan: bool) -> dict[str, Any]:
    if manifest.kind == RecordExemplar.kind:
        lines = _record_lines(row)
    else:
        lines = _planned_lines(row, manifest.task.bank_cap, oracle_plan)
    source = "\n".join(map(_one_line, lines))
    return {"id": row["id"], "source": source, "target": _one_line(row["text"])}


def as_chat(row: Row, manifest: Manifest, oracle_plan: bool) -> dict[str, Any]:
    """The instruction is part of the user's turn, as some chat templates have no system role."""
    pair = as_pair(row, manifest, oracle_plan)
    task = _DESCRIBE if manifest.kind == RecordExemplar.kind else _FOLLOW if oracle_plan else _WRITE
    turns = {"user": f"{task}\n\n{pair['source']}", "assistant": pair["target"]}
    return {"id": row["id"], "messages": [{"role": k, "content": v} for k, v in turns.items()]}


def _planned_lines(row: Row, bank_cap: int, oracle_plan: bool) -> Iterator[str]:
    bank = spell_bank(row)[:bank_cap]
    yield f"topic: {row['topic']}"
    if row["variant"]:
        yield f"variant: {row['variant']}"
    if not oracle_plan:
        yield f"keyphrases: {' | '.join(bank)}"
        return
    for at, step in enumerate(row["plan"]):
        style = f" ({row['styles'][at]})" if row["styles"] else ""
        phrases = (bank[index] for index in sorted(step) if index < len(bank))
        yield f"sentence {at + 1}{style}: {' | '.join(phrases)}"


def _record_lines(row: Row) -> Iterator[str]:
    """A line for each entity. Entries are sorted, because their order may be that of the text."""
    entities: dict[str, list[str]] = {}
    parts = zip(row["entities"], row["fields"], write_values(row), strict=True)
    for entity, field, value in sorted(parts):
        entities.setdefault(entity, []).append(f"{field}[{value}]")
    for entity, entries in entities.items():
        label = f"record of {entity.replace('_', ' ')}" if len(entities) > 1 else "record"
        yield f"{label}: {', '.join(entries)}"
    if row["exemplar_tokens"].lower() != row["tokens"].lower():  # else it is the answer
        yield f"exemplar: {row.get('exemplar_text') or row['exemplar_tokens'].replace('_', ' ')}"


def _one_line(text: str) -> str:
    return " ".join(text.split())
