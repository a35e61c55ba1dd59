"""Hua & Wang's Wikipedia task (section 4.2): which pairs of leads to keep, and their labels."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

from corpora.hashing import hashed_split
from corpora.rows.drops import Dropped, Skipped
from corpora.rows.items import Item
from corpora.rows.planned import VARIANTS
from corpora.rows.wikipedia import WikipediaPretrainingText, WikipediaText
from corpora.sources.wikipedia.dump import Page
from corpora.sources.wikipedia.wikitext import first_paragraph
from labeling.text.parsing import split_sentences, tokenize
from labeling.text.plans import MAX_WORDS, plan_items

MIN_WORDS = 10
MAX_FOREIGN_WORDS = 2
SPLIT_SIZES = {"train": 125_136, "dev": 21_004, "test": 23_534}  # Table 1
_WORD = re.compile(r"\w\S*")


@dataclass(frozen=True, slots=True)
class Lead:
    """A page's first paragraph. With a `fault`, the text is only an excerpt."""

    title: str
    variant: str
    revision: int
    text: str
    fault: str = ""
    page_id: int = 0

    @property
    def row_id(self) -> str:
        return f"{self.title}#{self.variant}"  # no title holds a "#"

    @property
    def stage(self) -> str:
        return f"{self.variant} pages"

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Every page's lead is pickled twice, and a dataclass's own way takes thrice as long."""
        return Lead, (self.title, self.variant, self.revision, self.text, self.fault, self.page_id)


@dataclass(frozen=True, slots=True)
class Pair:
    title: str
    normal: Lead
    simple: Lead


def lead_of(page: Page, variant: str) -> Lead:
    text = first_paragraph(page.title, page.wikitext)
    if isinstance(text, Dropped):
        return Lead(page.title, variant, page.revision, text.excerpt, text.reason, page.id)
    fault = _fault(page.title, text)
    return Lead(page.title, variant, page.revision, text[:1000] if fault else text, fault, page.id)


def usable_pair(leads: Sequence[Lead]) -> Iterator[Pair | Dropped | Skipped]:
    """The pair among the leads of one title, or the reason against each lead."""
    newest: dict[str, Lead] = {}
    for lead in sorted(leads, key=lambda lead: (lead.revision, not lead.fault, lead.text))[::-1]:
        if newest.setdefault(lead.variant, lead) is not lead:
            yield Dropped(lead.title, "duplicate", lead.text, lead.stage)
    paired = len(newest) == len(VARIANTS)
    if paired and not any(lead.fault for lead in newest.values()):
        yield Pair(leads[0].title, newest["normal"], newest["simple"])
        return
    for lead in newest.values():
        if lead.fault or paired:
            yield Dropped(lead.title, lead.fault or "partner_dropped", lead.text, lead.stage)
        else:
            yield Skipped("no_partner", stage=lead.stage)


def label_pairs(pairs: Sequence[Pair], seed: int) -> Iterator[WikipediaText]:
    """Two rows for each pair, with one bank."""
    leads = {lead.row_id: lead for pair in pairs for lead in (pair.normal, pair.simple)}
    for row in plan_items(map(_make_item, leads.values()), rules=None, seed=seed):
        lead = leads[row.id]
        columns = {field.name: getattr(row, field.name) for field in fields(row)}
        yield WikipediaText(
            **columns, page_id=lead.page_id or None, revision_id=lead.revision or None
        )


def pretraining_text(lead: Lead) -> WikipediaPretrainingText:
    return WikipediaPretrainingText(
        id=lead.row_id,
        group=lead.title,
        topic=lead.title,
        text=lead.text,
        topic_tokens=" ".join(tokenize(lead.title)),
        sentences=tuple(split_sentences(lead.text)),
        page_id=lead.page_id or None,
        revision_id=lead.revision or None,
    )


def _make_item(lead: Lead) -> Item:
    split = hashed_split(lead.title, SPLIT_SIZES)
    text = " ".join(lead.text.split())
    return Item(lead.row_id, lead.title, split, text, lead.title, lead.variant)


def _fault(title: str, text: str) -> str:
    unusual = itertools.filterfalse(str.isascii, title.split())
    foreign = sum(any(c.isalpha() and not c.isascii() for c in word) for word in unusual)
    if foreign > MAX_FOREIGN_WORDS:
        return "non_english_title"
    if not _has_words(text, MIN_WORDS):
        return "too_short"
    return "too_long" if _has_words(text, MAX_WORDS + 1) else ""


def _has_words(text: str, count: int) -> bool:
    return len(text) >= count and any(itertools.islice(_WORD.finditer(text), count - 1, count))
