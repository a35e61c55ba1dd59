"""Counts of what became of every item, so that read = kept + dropped.

They travel among the rows, as data, because not every runner has output tags or metrics, and
because a cached step must give its counts again.
"""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from corpora.io.bz2 import Checksum
from corpora.rows.drops import Damaged, Dropped, Skipped
from corpora.store.manifest import StageCounts


@dataclass(frozen=True, slots=True)
class Count:
    """So many items of a stage were "read" or "kept", or were left out for another reason.

    A step that turns items of one stage into items of the next yields these itself:
    `Count("games", "kept")`, `Count("sentences", "read", 12)`.
    """

    stage: str
    fate: str
    items: int = 1


@dataclass(frozen=True, slots=True)
class Bulk:
    """The rows of one item, which go from the reader to a file and are never shuffled.

    Of the items that share a key, the one of the highest rank is kept.
    """

    key: int
    rank: int
    rows: tuple[Any, ...]


def is_row(value: object) -> bool:
    return not isinstance(value, Count | Dropped | Damaged | Checksum)


def tally(stage: str, outputs: Iterable[Any], *, reading: bool = False) -> Iterator[Any]:
    """Names the stage of each drop, and sums the counts. A reader's every output was read."""
    totals: Counter[tuple[str, str]] = Counter()
    for output in outputs:
        if isinstance(output, Count):
            totals[output.stage, output.fate] += output.items
            continue
        if reading and not isinstance(output, Damaged | Checksum):
            totals[stage, "read"] += output.count if isinstance(output, Skipped) else 1
        if isinstance(output, Skipped):
            totals[output.stage or stage, output.reason] += output.count
        elif isinstance(output, Dropped) and not output.stage:
            yield dataclasses.replace(output, stage=stage)
        else:
            yield output
    yield from (Count(*key, items) for key, items in totals.items())


def balance(counts: Iterable[Count], order: Iterable[str]) -> dict[str, StageCounts]:
    """The totals of each stage. Raises if a step lost or invented an item."""
    stages: dict[str, Counter[str]] = defaultdict(Counter, {stage: Counter() for stage in order})
    for count in sorted(counts, key=lambda count: (count.stage, count.fate)):
        stages[count.stage][count.fate] += count.items
    totals = {}
    for stage, fates in stages.items():
        read, kept = fates.pop("read", 0), fates.pop("kept", 0)
        if read != kept + fates.total():
            raise RuntimeError(f"{stage}: {read} read, but {kept} kept and {dict(fates)} dropped")
        if read:
            totals[stage] = StageCounts(read, kept, dict((+fates).most_common()))
    return totals
