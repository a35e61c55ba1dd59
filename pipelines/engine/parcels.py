"""Rows that wait in files of the work folder, while only their addresses are shuffled.

What a worker does for a `FiledJob`, as `execution` does for a plain `Job`.
"""

import functools
import gzip
import heapq
import io
import itertools
import math
import pickle
import posixpath
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from corpora.hashing import stable_hash
from corpora.io.files import locate, write_atomically
from pipelines.engine import execution, shard_writing
from pipelines.engine.cache import Cache
from pipelines.engine.counts import is_row, tally
from pipelines.engine.execution import Save, Shared, Step
from pipelines.engine.shard_writing import Staging

DEALT_AT_ONCE = 32 << 20  # bytes of pickled rows
BUCKETS_A_SHARD = 16  # unless --num_shards is given
VISITS = 4  # the most units of work that need one place


@dataclass(frozen=True, slots=True)
class Parcel:
    """The rows of a cache entry."""

    url: str


@dataclass(frozen=True, slots=True)
class Hand:
    """The rows of one parcel that go to one bucket: these spans of a dealt file."""

    url: str
    spans: tuple[tuple[int, int], ...]


def read_part(part: Any, step: Step, limit: int | None, **sides: list[Shared]) -> Iterator[Any]:
    yield from _announce(execution.save_part(part, step, limit, sides), step.cache)


def apply_to_rows(value: Any, step: Step, **sides: list[Shared]) -> Iterator[Any]:
    yield from _apply(value, (), step, sides) if is_row(value) else [value]


def plan_visits(parcel: Parcel, places: int) -> Iterator[tuple[int, Parcel]]:
    visit = stable_hash(posixpath.basename(parcel.url)) % VISITS
    return ((place * VISITS + visit, parcel) for place in range(places))


def visit_place(
    visit: tuple[int, Iterable[Parcel]], step: Step, **sides: list[Shared]
) -> Iterator[Any]:
    for parcel in visit[1]:
        yield from _apply(parcel, (visit[0] // VISITS,), step, sides)


def deal_by_key(
    value: Any,
    key: Callable[[Any], str],
    number: int,
    cache: Cache,
    staging: Staging,
    buckets: list[Shared],
) -> Iterator[Any]:
    """Each bucket's share of a parcel, with the number of the input that it came from."""

    def bucket(row: Any) -> int:
        return int(stable_hash(key(row)) % buckets[0].value)

    if not is_row(value):
        yield value
        return
    seen = (each for each, _ in itertools.groupby(map(bucket, _rows(value, cache))))
    first, *others = itertools.islice(seen, 2)
    # Between steps with the same key, a parcel stays whole and is not written again.
    shares = _deal(_rows(value, cache), bucket, key, staging) if others else {first: value}
    yield from ((each, number, share) for each, share in shares.items())


def apply_to_bucket(
    bucket: tuple[int, Iterable[tuple[int, int, Parcel | Hand]]],
    save: Save,
    step: Step,
    keys: Sequence[Callable[[Any], str]],
    **sides: list[Shared],
) -> Iterator[Any]:
    keyed = (
        (keys[number](row), number, row)
        for _, number, share in bucket[1]
        for row in _rows(share, step.cache)
    )
    yield from _announce(save((bucket[0], keyed), step, len(keys), sides), step.cache)


def share_rows(
    gathered: tuple[int, Iterable[Parcel | None]], step: Step, **sides: list[Shared]
) -> Iterator[Shared]:
    rows = (row for parcel in gathered[1] if parcel for row in _rows(parcel, step.cache))
    yield from execution.share_rows((0, rows), step, **sides)


def deal_to_shards(
    value: Any,
    table: str,
    shards: int | None,
    cache: Cache,
    staging: Staging,
    buckets: list[Shared],
) -> Iterator[Any]:
    if not is_row(value):
        yield value
        return
    shards = shards or math.ceil(buckets[0].value / BUCKETS_A_SHARD)
    shard = functools.partial(shard_writing.shard_of, table=table, shards=shards)
    yield from _deal(_rows(value, cache), shard, shard_writing.ROW_ORDER, staging).items()


def stage_hands(
    bucket: tuple[tuple[int, int], Iterable[tuple[object, Hand]]], *arguments: Any
) -> Iterator[Any]:
    """Merges the sorted spans of a shard, which stay compressed until their turn comes."""
    spans = [_read_span(hand.url, *span) for _, hand in bucket[1] for span in hand.spans]
    rows = heapq.merge(*spans, key=shard_writing.ROW_ORDER)
    yield from shard_writing.stage_sorted(bucket[0][1], rows, *arguments)


def _apply(
    parcel: Parcel, more: tuple[int, ...], step: Step, sides: execution.Sides
) -> Iterator[Any]:
    def outputs() -> Iterator[Any]:
        for row in _rows(parcel, step.cache):
            yield from step.call(sides, row, *more)

    given = execution.digest_each(_rows(parcel, step.cache)), more
    return _announce(step.save(given, sides, lambda: tally(step.stage, outputs())), step.cache)


def _announce(entry: str, cache: Cache) -> Iterator[Any]:
    """An entry's counts and drops, and one parcel in place of its rows."""
    has_rows = False
    for output in cache.load(entry):
        if is_row(output):
            has_rows = True
        else:
            yield output
    if has_rows:
        yield Parcel(entry)


def _rows(share: Parcel | Hand, cache: Cache) -> Iterator[Any]:
    if isinstance(share, Parcel):
        return filter(is_row, cache.load(share.url))
    return (row for span in share.spans for row in _read_span(share.url, *span))


def _deal(
    rows: Iterable[Any], bucket: Callable[[Any], Any], order: Callable[[Any], Any], staging: Staging
) -> dict[Any, Hand]:
    """Writes the rows to one file, in sorted spans that each belong to one bucket."""
    # A runner may deal a parcel twice, and equal rows need not give equal bytes: so a new name.
    url = f"{staging.work}/{staging.path(f'dealt-{uuid.uuid4().hex}')}"
    spans, end = defaultdict(list), 0
    pickled = ((bucket(row), order(row), pickle.dumps(row)) for row in rows)
    with write_atomically(url) as file:
        while some := sorted(_take(pickled), key=itemgetter(0, 1)):
            for each, hand in itertools.groupby(some, itemgetter(0)):
                packed = gzip.compress(b"".join(map(itemgetter(2), hand)), compresslevel=1)
                file.write(packed)
                spans[each].append((end, end := end + len(packed)))
    return {each: Hand(url, tuple(found)) for each, found in spans.items()}


def _take(pickled: Iterator[tuple[Any, Any, bytes]]) -> Iterator[tuple[Any, Any, bytes]]:
    size = 0
    for each in pickled:
        yield each
        if (size := size + len(each[2])) >= DEALT_AT_ONCE:
            return


def _read_span(url: str, start: int, end: int) -> Iterator[Any]:
    fs, path = locate(url)
    with gzip.GzipFile(fileobj=io.BytesIO(fs.cat_file(path, start=start, end=end))) as packed:
        while packed.peek(1):
            yield pickle.load(packed)  # unlike a cache entry, this very job has written it
