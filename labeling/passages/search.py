"""A passages corpus as a worker sees it, wherever it is stored: BM25 search and article titles."""

import bisect
import contextlib
import functools
import heapq
import numbers
import os
import threading
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Protocol, TypeVar

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from corpora.errors import CorpusError
from corpora.hashing import digest
from corpora.io.files import absolute_url, open_file
from corpora.rows.passages import ID_LENGTH, INDEX, PASSAGES, TITLES, Passage, title_key
from corpora.store.folder import is_whole
from corpora.store.manifest import Shard, read_manifest
from corpora.store.shards import open_shard, read_shard
from labeling.passages.lucene import Hit, Index, check_index
from labeling.resources import JAVA, provide

OPEN_SHARDS = 4  # how many index shards a process keeps on its disk
_LOADING = threading.Lock()  # a worker's threads share one copy


class _Scored(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def score(self) -> float: ...


Scored = TypeVar("Scored", bound=_Scored)


@dataclass(frozen=True, slots=True)
class PassageCorpus:
    """Small enough to send to every worker. Its identity is its content, not its place."""

    url: str = field(compare=False)
    fingerprint: str
    size: int  # in passages
    index_shards: tuple[Shard, ...] = field(compare=False)
    text_shards: tuple[Shard, ...] = field(compare=False)  # one for each index shard
    title_shards: tuple[Shard, ...] = field(compare=False)

    def search(self, queries: Sequence[str], k: int) -> list[list[Hit]]:
        """The best `k` passages of each query. Give many queries: this visits every shard."""
        best: list[list[Hit]] = [[] for _ in queries]
        for number in range(len(self.index_shards)):
            found = self.search_shard(number, queries, k)
            best = [merge_hits(old + new, k) for old, new in zip(best, found, strict=True)]
        return best

    def search_shard(self, number: int, queries: Iterable[str], k: int) -> list[list[Hit]]:
        """Like `search`, in one shard, for callers that spread the shards over workers."""
        index = self.open_shard(number)
        return [index.search(query, k) for query in queries]

    def open_shard(self, number: int) -> Index:
        with _LOADING:
            return _open_index(self.url, self.index_shards[number])

    def read_texts(self, number: int, ids: Iterable[str]) -> dict[str, str]:
        """The texts of some of a shard's passages, by id, without fetching its index.

        A shard is in order of id, so ids that lie close together need few of its row groups.
        """
        wanted, texts = sorted(ids), dict[str, str]()
        with open_shard(self.url, self.text_shards[number]) as parquet:
            for group in range(parquet.num_row_groups):
                held = parquet.metadata.row_group(group).column(0).statistics  # of the ids
                start = bisect.bisect_left(wanted, held.min)
                if here := wanted[start : bisect.bisect_right(wanted, held.max)]:
                    table = parquet.read_row_group(group, ["id", "text"], use_threads=False)
                    found = table.filter(pc.is_in(table["id"], pa.array(here)))
                    texts.update(zip(*found.to_pydict().values(), strict=True))
        return texts

    def titles_among(self, phrases: Iterable[str]) -> set[str]:
        """The phrases that are an article's title, whatever their case and tokenisation."""
        with _LOADING:
            keys = _title_keys(self.url, self.title_shards)
        asked = list(phrases)
        wanted = np.fromiter(map(title_key, asked), np.int64, len(asked))
        found = keys.searchsorted(wanted, "right") > keys.searchsorted(wanted, "left")
        return {phrase for phrase, is_title in zip(asked, found, strict=True) if is_title}


def search(
    passages: str | os.PathLike[str], queries: Iterable[str] | str, k: int = 5
) -> list[list[Hit]]:
    """Finds the passages that match each query best, by BM25.

    Args:
        passages: A corpus that `pipelines.passages` built, or its folder.
        queries: The queries, or a single one. A query is plain words and has no syntax.
        k: The most hits to give for a query.

    Returns:
        A list of hits for each query, best first; a single query also gives a list of one list.
        A hit has the passage's `id` and `text`, and its `score`.

    Raises:
        CorpusError: An argument is wrong, the corpus cannot be searched, or Java cannot be had.
    """
    if not isinstance(passages, str | os.PathLike):
        raise CorpusError(
            f"passages: expected a corpus or its folder, not {type(passages).__name__}"
        )
    if not isinstance(k, numbers.Integral) or not 1 <= k < 2**31:
        raise CorpusError(f"k: expected a whole number from 1 up, not {k!r}")
    texts = as_texts("queries", queries)
    corpus = open_passages(os.fspath(passages))
    provide(JAVA)
    return corpus.search(texts, int(k))


def as_texts(name: str, given: Iterable[str] | str) -> list[str]:
    """A caller's one text or several, as a list. `name` is the argument's."""
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for text in texts:
        if not isinstance(text, str):
            raise CorpusError(f"{name}: expected text, not {text!r}")
    return texts


def open_passages(url: str) -> PassageCorpus:
    """Checks, before a job starts and without a JVM, that this corpus can be searched here."""
    manifest = read_manifest(url)
    if manifest.kind != Passage.kind:
        raise CorpusError(
            f"{url}: built by {manifest.built_by}; passages come from pipelines.passages"
        )
    index, titles = tuple(manifest.shards_of(INDEX)), tuple(manifest.shards_of(TITLES))
    if not is_whole(url, manifest):
        raise CorpusError(f"{url}: files are missing or cut short; run pipelines.passages again")
    with _archive(url, index[0]) as archive:  # one job wrote them all
        check_index(archive, f"{url}/{index[0].path}")
    texts = tuple(manifest.shards_of(PASSAGES))
    return PassageCorpus(
        absolute_url(url), digest(index, titles), manifest.rows(INDEX), index, texts, titles
    )


def merge_hits(hits: Iterable[Scored], k: int) -> list[Scored]:
    """The best `k` of one query's hits in several shards, equal scores in order of id."""
    return heapq.nsmallest(k, hits, key=lambda hit: (-hit.score, hit.id))


def range_of(id: str, ranges: int) -> int:
    """Which of so many equal ranges of ids holds a passage."""
    return int(id, 16) * ranges >> 4 * ID_LENGTH


@functools.lru_cache(OPEN_SHARDS)
def _open_index(corpus: str, shard: Shard) -> Index:
    with _archive(corpus, shard) as archive:
        return Index(archive)


@contextlib.contextmanager
def _archive(corpus: str, shard: Shard) -> Iterator[IO[bytes]]:
    url = f"{corpus}/{shard.path}"
    try:
        with open_file(url) as archive:
            yield archive
    except (FileNotFoundError, zipfile.BadZipFile) as error:
        raise CorpusError(f"{url}: cannot read this index shard ({error}); rebuild it") from error


@functools.lru_cache(1)
def _title_keys(corpus: str, shards: tuple[Shard, ...]) -> npt.NDArray[np.int64]:
    rows = (row for shard in shards for row in read_shard(corpus, shard, ["key"]))
    return np.sort(np.fromiter((row["key"] for row in rows), np.int64))
