"""Slot errors: how the values that a text states differ from those of its record."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from labeling.records.generic import find_mentions
from labeling.records.mentions import Mention

Value = tuple[str, str]  # a field and its value

MOST_KNOWN = 1000  # values, as each costs time for every text
_ROWS_READ = 2000  # to learn which values are also everyday words
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"
)
_DAY, _GAP = r"\d\d?(?:st|nd|rd|th)?\b", r"(?:[ ,.]{1,3}(?:of )?)"
_NUMBER = r"\d+(?:,\d{3}\b)*(?:\.\d+)?"
_FIGURE = re.compile(  # a date or a number
    rf"\b{_DAY}{_GAP}{_MONTH}(?:{_GAP}\d{{4}}\b)?"
    rf"|{_MONTH}{_GAP}(?:{_DAY}(?:{_GAP}\d{{4}}\b)?|\d{{4}}\b)"
    rf"|\d{{1,4}}(?: ?[-/] ?\d{{1,4}}){{2}}|{_NUMBER}",
    re.IGNORECASE,
)
_ISO_MONTH = re.compile(r"\d{4} ?[-/] ?(\d\d?)\b")
_PART = re.compile(f"({_NUMBER})|{_MONTH}", re.IGNORECASE)


class SlotErrors(NamedTuple):
    added: int  # values that the record lacks
    missing: int
    wrong: int  # another value in a missing one's field, which counts as neither of those
    repeated: int


def compare_slots(wanted: Iterable[Value], said: Iterable[Value]) -> SlotErrors:
    """Both are normalised, and `said` has a value as often as the text does."""
    own, counts = set(wanted), Counter(said)
    added = Counter(field for field, _ in counts.keys() - own)
    missing = Counter(field for field, _ in own - counts.keys())
    wrong = (added & missing).total()
    # A text may well name its subject again.
    repeated = sum(count - 1 for value, count in counts.items() if not is_name(value[0]))
    return SlotErrors(added.total() - wrong, missing.total() - wrong, wrong, repeated)


def is_name(field: str) -> bool:
    return field.lower().endswith("name")


def read_values(tokens: str, record: Sequence[Value], others: Iterable[Value]) -> Iterator[Value]:
    """The record's values that a text states, then the others, then any figure besides.

    A figure is a number or a date, and has no field. It passes if a value holds it in any spelling.
    """
    for values in record, others:
        mentions = find_mentions(tokens, values)
        yield from ((mention.field, mention.value.lower()) for mention in mentions)
        tokens = _strike_out(tokens, mentions)
    joined = " ; ".join(value.replace("_", " ") for _, value in record)
    given = [{*_read_parts(figure)} for figure in _FIGURE.findall(joined)]
    # In 3/4/2020 either number may be the month.
    given = [own | {-n for n in own} if len(own) > 1 and min(own) >= 0 else own for own in given]
    for figure in _FIGURE.findall(tokens):
        parts = {*_read_parts(figure)}
        is_telling = len(parts) > 1 or min(parts) > 31  # a year is, and a lone day or month is not
        if not any(parts == whole or (is_telling and parts < whole) for whole in given):
            yield "", figure


def list_known_values(rows: Iterable[Mapping[str, Any]]) -> tuple[Value, ...]:
    """The frequent values of a corpus, without those that its texts use as everyday words."""
    texts = [([*zip(row["fields"], row["values"], strict=True)], row["tokens"]) for row in rows]
    counts = Counter(value for record, _ in texts for value in record if not value[1][0].isdigit())
    frequent = sorted(counts, key=lambda value: (-counts[value], value))[:MOST_KNOWN]
    votes = Counter[Value]()
    for record, tokens in texts[:: len(texts) // _ROWS_READ + 1]:
        own = {(field, value.lower()) for field, value in record}
        for said in set(read_values(tokens, record, frequent)):
            votes[said] += 1 if said in own else -1
    return tuple((field, value) for field, value in frequent if votes[field, value.lower()] >= 0)


def _read_parts(figure: str) -> Iterator[float]:
    """Its numbers. A month that can be told from the day comes also as a negative number."""
    for part in _PART.finditer(figure):
        if part[1]:
            yield float(part[1].replace(",", ""))
        else:
            month = _MONTHS.index(part[0].casefold()[:3]) + 1
            yield from (month, -month)
    if iso := _ISO_MONTH.match(figure):
        yield -int(iso[1])


def _strike_out(text: str, mentions: Iterable[Mention]) -> str:
    for mention in mentions:
        text = text[: mention.start].ljust(mention.end, "#") + text[mention.end :]
    return text
