"""First paragraphs of English and Simple English Wikipedia, aligned by title, as planned text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

from corpora.flags import Checked, flag
from corpora.hashing import stable_hash
from corpora.io.bz2 import Checksum, Unwanted
from corpora.io.files import Source
from corpora.rows.drops import Dropped, Skipped
from corpora.rows.wikipedia import WikipediaPretrainingText, WikipediaText
from corpora.sources.wikipedia.dump import DumpPart, Page, cut_dumps, read_pages
from corpora.sources.wikipedia.index import unwanted_streams
from corpora.store import credits
from corpora.store.card import Card
from corpora.store.manifest import Task
from corpora.store.statistics import planned_text_figures
from labeling.resources import SPACY_MODEL
from labeling.wikipedia import Lead, Pair, label_pairs, lead_of, pretraining_text, usable_pair
from pipelines.engine.command import Pipeline
from pipelines.engine.counts import Bulk
from pipelines.engine.inputs import Files

if TYPE_CHECKING:
    from pipelines.engine.graph_types import Root, Written
    from pipelines.engine.job import Job

PARTS = 8  # of even a small dump, so that every local worker reads some of it


@dataclass(frozen=True)
class Settings(Checked):
    normal: Files = flag("English Wikipedia's XML dump, in one file or many", metavar="GLOB")
    simple: Files = flag("Simple English Wikipedia's XML dump", metavar="GLOB")
    unpaired: bool = flag("also write the normal leads with no partner to DIR/pretrain/", False)


def build(root: Root, job: Job, settings: Settings) -> Written:
    trial, title = job.limit is not None, attrgetter("title")
    simple = root | "Simple leads" >> job.read(
        "simple pages", cut_dumps(settings.simple, whole=trial, fewest=PARTS), read_simple
    )
    wanted = (
        simple
        | "Titles" >> job.select(article_title)
        | "Look up titles" >> job.share(look_up, dumps=settings.normal)
    )
    normal = root | "Normal leads" >> job.read_whole(
        "normal pages", cut_dumps(settings.normal, fewest=PARTS), read_normal, wanted=wanted
    )
    pairs = (
        (normal, simple)
        | "Align" >> job.join("pairs", (title, title), align)
        | "Label" >> job.batched("pairs", title, label_pairs, seed=job.seed)
        | "Write" >> job.write(lambda row: f"{row.variant} pages", WikipediaText)
    )
    if not settings.unpaired:
        return pairs
    parts = cut_dumps(settings.normal, whole=trial)
    unpaired = root | "Unpaired leads" >> job.bulk(
        "pages for pre-training",
        "pretrain",
        WikipediaPretrainingText,
        parts,
        read_unpaired,
        wanted=wanted,
    )
    return (pairs, unpaired) | "All" >> job.merge()


@dataclass(frozen=True)
class Wanted:
    """The titles to look for, and the streams of each dump that hold none of them."""

    titles: frozenset[str]
    unwanted_streams: dict[str, dict[int, Unwanted]] = field(compare=False)  # they change no row


def article_title(lead: Lead) -> Iterator[str]:
    if lead.fault != "redirect":
        yield lead.title


def look_up(titles: Iterable[str], dumps: Iterable[Source]) -> Wanted:
    wanted = frozenset(titles)
    return Wanted(wanted, {dump.fingerprint: unwanted_streams(dump, wanted) for dump in dumps})


def align(normal: list[Lead], simple: list[Lead]) -> Iterator[Pair | Dropped | Skipped]:
    return usable_pair(normal + simple)


def read_simple(part: DumpPart) -> Iterator[Lead | Dropped | Skipped | Checksum]:
    for page in read_pages(part):
        yield lead_of(page, "simple") if isinstance(page, Page) else page


def read_normal(part: DumpPart, wanted: Wanted) -> Iterator[Lead | Dropped | Skipped | Checksum]:
    for page in read_pages(part, wanted.titles, wanted.unwanted_streams[part.source.fingerprint]):
        yield lead_of(page, "normal") if isinstance(page, Page) else page


def read_unpaired(part: DumpPart, wanted: Wanted) -> Iterator[Bulk | Dropped | Skipped | Checksum]:
    """Millions of pages fail here, so their reasons are counted and not listed."""
    for page in read_pages(part):
        if not isinstance(page, Page):
            yield page
        elif page.title in wanted.titles:
            yield Skipped("has_partner")
        elif (lead := lead_of(page, "normal")).fault:
            yield Skipped(lead.fault)
        else:
            yield Bulk(stable_hash(lead.title), lead.revision, (pretraining_text(lead),))


PIPELINE = Pipeline(
    name="wiki_align",
    settings=Settings,
    build=build,
    row_type=WikipediaText,
    task=Task(encoder="title"),
    figures=planned_text_figures,
    libraries=("spacy", "wikiextractor"),
    resources=(SPACY_MODEL,),
    parses_without_torch=lambda settings: True,
    card=Card(
        title="Normal and Simple Wikipedia leads",
        summary="The first paragraphs that English and Simple English Wikipedia have for the same "
        "title, with keyphrases, plans and length styles, after Hua & Wang (2019, section 4.2).",
        credit="The text is that of the dumps given. `topic`, `page_id` and `revision_id` name the "
        "page of each row.",
        sources=(credits.WIKIPEDIA, credits.HUA_WANG),
        paper={
            "train groups": "125,136",
            "dev groups": "21,004",
            "test groups": "23,534",
            "tokens, normal": "70.57",
            "tokens, simple": "48.60",
            "sentences, normal": "3.15",
            "sentences, simple": "3.20",
            "keyphrases": "23.56",
            "keyphrases selected, normal": "16.01",
            "keyphrases selected, simple": "11.11",
            "% of sentences 0-10, normal": "9.9",
            "% of sentences 11-20, normal": "40.5",
            "% of sentences 21-30, normal": "29.8",
            "% of sentences 31+, normal": "19.8",
            "% of sentences 31+, simple": "4.4",
        },
    ),
)

if __name__ == "__main__":
    PIPELINE.run()
