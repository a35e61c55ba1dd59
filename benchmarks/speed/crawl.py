"""From WARC to text on one core, beside datatrove's WARC reader and Trafilatura extractor.

Each pass is a new process that meets each page once, so no cache helps either side.
"""

import functools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.main_text import quality
from benchmarks.speed.bench import Bench, timed
from benchmarks.speed.inputs.crawl import GOLD, distinct_pages
from corpora.io.files import source_of
from corpora.rows.passages import Article
from corpora.sources.crawl import CrawlFile, WebPage, read_crawl
from labeling.passages.extraction import main_text, web_article
from labeling.passages.screening import early_drop
from pipelines.passages.reading import keyed, read_articles

PASSES = 5

Texts = Iterator[tuple[str, str]]  # by address


def warc_to_text(bench: Bench) -> Iterator[str]:
    file = bench.input(distinct_pages) / "pages.warc.gz"
    readers = {
        "datatrove": _datatrove,
        "our main text": _main_texts,
        "with all our tests, and every page extracted": _all_tests,
        "with early drops, which datatrove lacks": _as_in_a_build,
    }
    results, passes = {}, {name: list[float]() for name in readers}
    for _ in range(bench.scaled(PASSES)):  # in turns, as the machine's speed drifts
        for name, reader in readers.items():
            ((results[name], cost),), _ = timed(functools.partial(_warm, reader), [file], cores=1)
            passes[name].append(cost)
    pages = len(results["our main text"])
    for name, reader in readers.items():
        seconds = median(passes[name])
        ratio = median(passes["datatrove"]) / seconds
        yield f"{name}: {pages / seconds:.1f} pages a CPU second, {ratio:.2f}x"
        if reader in (_datatrove, _main_texts):
            texts = dict(results[name])
            for gold in GOLD:
                every, held = (quality(texts, bench.data, gold, h)["F1"] for h in (False, True))
                yield f"  F1 on {gold}: {every:.3f}, and {held:.3f} on its held-out half"


def _warm(reader: Callable[[Path], Iterator[Any]], file: Path) -> tuple[list[Any], float]:
    """Imports and models are left out of the time. datatrove's child inherits its trafilatura."""
    import fastwarc  # noqa: F401
    import resiliparse.parse.encoding  # noqa: F401
    from datatrove.pipeline import extractors, readers

    page = f"<html><body><p>{'Die Fähre fährt zweimal am Tag über den See. ' * 9}</p></body></html>"
    web_article(WebPage("", page, is_html=True))
    extractors.Trafilatura(deduplicate=False).extract(page)
    next(readers.WarcReader(str(file.parent)).run())
    start = _cpu_seconds()
    return list(reader(file)), _cpu_seconds() - start


def _cpu_seconds() -> float:
    """With those of children that have ended: datatrove extracts in one."""
    return sum(os.times()[:4])


def _pages(file: Path) -> Iterator[WebPage]:
    return (p for p in read_crawl(CrawlFile(source_of(str(file)))) if isinstance(p, WebPage))


def _main_texts(file: Path) -> Texts:
    return ((page.url, main_text(page.content)[1]) for page in _pages(file))


def _all_tests(file: Path) -> Iterator[object]:
    for page in _pages(file):
        early_drop(page)  # paid for, but not obeyed
        article = web_article(page)
        yield keyed(article) if isinstance(article, Article) else article


def _as_in_a_build(file: Path) -> Iterator[object]:
    return read_articles(CrawlFile(source_of(str(file))))


def _datatrove(file: Path) -> Texts:
    from datatrove.pipeline.extractors import Trafilatura
    from datatrove.pipeline.readers import WarcReader

    # Its defaults, but for two that would cost it text here: in slow pages, and in repeated lines.
    extractor = Trafilatura(timeout=60, deduplicate=False)
    documents = extractor.run(WarcReader(str(file.parent)).run())
    return ((document.metadata["url"], document.text) for document in documents)
