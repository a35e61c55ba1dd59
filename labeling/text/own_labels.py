"""The keyphrases and styles that a user's table gives, and the rows that they do not fit."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from corpora.hashing import stable_hash
from corpora.rows.drops import Dropped
from corpora.rows.planned import PlannedText
from corpora.sources.user_tables import Item
from labeling.text.parsing import tokenize
from labeling.text.phrases import select_phrases
from labeling.text.spacy_models import SpacyModel

# A phrase alone may be tokenised otherwise than in its sentence ("Vitamin C."), and people vary
# in their hyphens and apostrophes. So those signs do not count, but the "+" of "C++" does.
_PART = re.compile(r"\w+|[^\w\s.'’‐‑–-]")
_OPENING = 30  # characters of each sentence in an excerpt


def has_labels(item: Item, keyphrases: bool, styles: bool) -> Iterator[Item | Dropped]:
    """The options say which labels the table is to give."""
    if keyphrases and not any(map(_comparable, item.keyphrases)):
        yield Dropped(item.id, "no_keyphrases", item.text)
    elif styles and not item.styles:
        yield Dropped(item.id, "no_styles", item.text)
    else:
        yield item


def own_bank(item: Item, seed: int, model: SpacyModel | None) -> dict[str, str]:
    """Each phrase, tokenised, with its written form. The table's order would tell the plan."""
    first: dict[str, tuple[str, str]] = {}
    for phrase in item.keyphrases:
        tokenised = " ".join(tokenize(phrase, model))
        first.setdefault(_comparable(tokenised), (tokenised, " ".join(phrase.split())))
    bank = [first[key] for key in sorted(first) if key]
    random.Random(stable_hash(seed, item.title)).shuffle(bank)
    return dict(bank)


def match_phrases(bank: Sequence[str], sentences: Sequence[str]) -> list[tuple[int, ...]]:
    """For each sentence, the indexes of the user's phrases that it holds. All are tokenised."""
    return select_phrases([*map(_comparable, bank)], map(_comparable, sentences))


def spread_styles(row: PlannedText) -> Iterator[PlannedText | Dropped]:
    """One style stands for every sentence. Any other number must be that of the sentences."""
    styles, count = row.styles, len(row.sentences)
    if len(styles) in (1, count):
        yield replace(row, styles=styles * (count // len(styles)))
    else:
        openings = " | ".join(each[:_OPENING] for each in row.sentences)
        excerpt = f"{len(styles)} styles for {count} sentence{'s' * (count != 1)}: {openings}"
        yield Dropped(row.id, "style_count", excerpt)


def _comparable(text: str) -> str:
    return " ".join(_PART.findall(text.casefold()))
