"""What one output says of its input, what it leaves out, and what it makes up."""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any

from corpora.display.highlights import (
    Mark,
    Piece,
    Span,
    cut_pieces,
    find_phrases,
    list_entries,
    spell_bank,
)
from corpora.rows.records import RecordExemplar, is_content, single_token
from corpora.store.manifest import Task
from labeling.records import generic
from labeling.records.content import Matcher, new_values
from labeling.records.e2e import mentions as e2e
from labeling.records.e2e.wordings import GENERIC
from labeling.records.generic import Value
from labeling.records.matchers import make_matcher
from labeling.records.mentions import Mention, split_tokens
from labeling.records.rotowire.generated import read_sentence, same_entity
from labeling.records.rotowire.reading import Fact
from labeling.records.slots import read_values
from labeling.text.faithfulness import count_invented, count_said
from training.evaluation.outputs import Output

_WORD = re.compile(r"[^\W_]+")  # as the measures of faithfulness read a text


@dataclass(frozen=True, slots=True)
class Marked:
    pieces: list[Piece]
    missing: Sequence[str] = ()
    unsaid: Sequence[str] = ()  # phrases that the system's own plan selects


def mark_planned(row: Mapping[str, Any], output: Output) -> Marked:
    """A phrase is missing if the corpus's text says it word for word, and the output does not."""
    bank, text = dict(enumerate(spell_bank(row))), output.text
    gold, own = (
        [*dict.fromkeys(bank[k] for k in chain(*plan) if k in bank)]
        for plan in (row["plan"], output.plan or ())
    )
    words = [*_WORD.finditer(text)]
    inputs = row["topic"], *row["keyphrases"], *row.get("passages", ())
    spans = [
        *_find_invented(text, words, inputs),
        *(span for span in _find_phrases(words, bank.values()) if span[2] == "exact"),
        *_find_phrases(words, own or gold),
    ]
    unsaid = [phrase for phrase in own if not _says(text, phrase)]
    missing = [p for p in gold if _says(row["text"], p) and not _says(text, p) and p not in unsaid]
    return Marked(cut_pieces(text, spans), missing, unsaid)


def mark_record(row: RecordExemplar, output: Output, task: Task, known: Sequence[Value]) -> Marked:
    """By the rules that count the corpus's slot errors."""
    matcher = make_matcher(task.matcher, known, task.aliases)
    if task.matcher == "rotowire":
        pieces, stated = _read_game(row, matcher.tokenize(row, output.text))
    else:
        tokens = split_tokens(output.text)
        if task.matcher == "e2e":
            own, invented, said = _read_restaurant(row, tokens, matcher)
        else:
            own, invented, said = _read_any(row, tokens, [*matcher.old_values(row), *known], task)
        spans = [_span(m, "exact" if m.verbatim else "loose") for m in own]
        spans += [_span(mention, "invented") for mention in invented]
        pieces = cut_pieces(output.text, _place_in_text(spans, tokens, output.text))
        values = zip(row.fields, row.values, strict=True)
        stated = [not is_content(*v) or matcher.normalise_value(*v) in said for v in values]
    entries = zip(list_entries(dataclasses.asdict(row)), stated, strict=True)
    return Marked(pieces, [f"{e.field}[{e.value}]" for e, is_stated in entries if not is_stated])


def _says(text: str, phrase: str) -> bool:
    return count_said(text, [phrase]) != [0]


def _find_phrases(words: Sequence[re.Match[str]], phrases: Iterable[str]) -> Iterator[Span]:
    split = (" ".join(_WORD.findall(phrase)) for phrase in phrases)
    owners = find_phrases([word[0] for word in words], filter(None, split))
    for (mark, _), run in groupby(zip(owners, words, strict=True), lambda pair: pair[0]):
        own = [word for _, word in run]
        if mark:
            yield own[0].start(), own[-1].end(), mark


def _find_invented(
    text: str, words: Sequence[re.Match[str]], inputs: Sequence[str]
) -> Iterator[Span]:
    """The words that raise the count of invented ones. The word before tells what is a name."""

    def is_counted(start: int, word: re.Match[str], given: Sequence[str]) -> bool:
        before, after = (count_invented(text[start:end], given)[0] for end in word.span())
        return after > before

    for start, word in zip([0, *(word.start() for word in words)], words, strict=False):
        if is_counted(start, word, ()) and is_counted(start, word, inputs):  # the first is quick
            yield *word.span(), "invented"


def _read_any(
    row: RecordExemplar, tokens: str, others: Sequence[Value], task: Task
) -> tuple[list[Mention], list[Mention], set[Value]]:
    """The mentions of the record's values, those of other values, and all that is said."""
    record = new_values(row)
    said = set(read_values(tokens, record, others, task.aliases))
    added = said - {(field, value.lower()) for field, value in record}
    foreign = [(field, value) for field, value in others if (field, value.lower()) in added]
    figures = [(field, single_token(value)) for field, value in sorted(added) if not field]
    own, invented = (
        generic.find_mentions(tokens, values, task.aliases)
        for values in (record, foreign + figures)
    )
    return own, invented, said


def _read_restaurant(
    row: RecordExemplar, tokens: str, matcher: Matcher
) -> tuple[list[Mention], list[Mention], set[Value]]:
    wanted = {e2e.meaning(*value) for value in new_values(row)}
    mentions = e2e.find_mentions(tokens, matcher.judged_values(row))
    meant = {mention: e2e.meaning(mention.field, mention.value) for mention in mentions}
    invented = [m for m in e2e.drop_vague(tokens, mentions) if meant[m] not in {*wanted, GENERIC}]
    return [m for m in mentions if meant[m] in wanted], invented, set(meant.values())


def _read_game(row: RecordExemplar, tokens: str) -> tuple[list[Piece], list[bool]]:
    """The tokens with their marks, and for each entry of the record whether it is stated."""

    def states(fact: Fact, entry: Fact) -> bool:
        same_value = fact.value in (fact.entity, entry.value)  # any form of a name will do
        return fact.field == entry.field and same_value and same_entity(fact.entity, entry.entity)

    names = {*row.values, *row.entities, *row.exemplar_values, *row.exemplar_entities}
    facts = read_sentence(tokens.lower(), names)
    record = [*map(Fact, row.entities, row.fields, row.values)]
    marks: dict[str, list[Mark]] = {}  # a figure may come twice, as two facts
    for fact in facts:
        is_true = any(states(fact, entry) for entry in record)
        marks.setdefault(fact.value, []).append("exact" if is_true else "invented")
    spans = [
        (*token.span(), left.pop(0))
        for token in re.finditer(r"\S+", tokens)
        if (left := marks.get(token[0].lower()))
    ]
    stated = [any(states(fact, entry) for fact in facts) for entry in record]
    return cut_pieces(tokens.replace("_", " "), spans), stated


def _span(mention: Mention, mark: Mark) -> Span:
    return mention.start, mention.end, mark


def _place_in_text(spans: Iterable[Span], tokens: str, text: str) -> Iterator[Span]:
    """The tokens differ from the text only in their spaces."""
    places = [at for at, letter in enumerate(text) if not letter.isspace()]
    for start, end, mark in spans:
        first, last = (at - tokens.count(" ", 0, at) for at in (start, end))
        yield places[first], places[last - 1] + 1, mark
