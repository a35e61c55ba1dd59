"""The last step of every graph: from staged shards and counts to a corpus."""

import contextlib
import dataclasses
import itertools
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from corpora.errors import CorpusError
from corpora.io.bz2 import Checksum, find_missing_blocks
from corpora.rows.drops import Damaged, Dropped
from corpora.rows.planned import SPLITS, Example
from corpora.rows.reasons import explain_reason
from corpora.rows.records import RecordExemplar
from corpora.store import folder as corpus_folder
from corpora.store.card import Card, render_card
from corpora.store.manifest import Manifest, Shard, StageCounts, Task
from corpora.store.shards import read_shard
from corpora.store.statistics import Figures, combine_tallies, tally_rows
from labeling.text.language import foreign_language
from pipelines.engine.counts import Count, balance
from pipelines.engine.shard_writing import Staged, Staging
from pipelines.engine.spill import Slice, partition, unpack

_TEXTS_READ = 50  # to tell their language
_RETRIES = 3  # for as many attempts beside ours


@dataclass(frozen=True, slots=True)
class Measured:
    """What a staged shard of a split adds to the statistics."""

    table: str
    order: int
    tally: Slice


@dataclass(frozen=True)
class Publisher:
    folder: str
    staging: Staging
    draft: Manifest  # all that is known before the job starts
    card: Card
    row_type: type[Any]
    figures: Figures | None

    def publish(self, values: Sequence[Any], stages: Sequence[str]) -> None:
        """A runner may run this step again, even while the first attempt goes on."""
        for _ in range(_RETRIES):
            # Another attempt may exchange or clear a local folder while we write in it.
            with contextlib.suppress(OSError):
                self._publish_once(values, stages)
                return
        self._publish_once(values, stages)

    def _publish_once(self, values: Sequence[Any], stages: Sequence[str]) -> None:
        folder, run = self.folder, self.staging.run
        if not corpus_folder.finish_publishing(folder, run):
            try:
                self._attempt(values, stages)
            except (CorpusError, OSError):
                # An attempt that has overtaken this one has cleared the staged files.
                if not corpus_folder.finish_publishing(folder, run):
                    raise
        self.staging.clear()  # within the job, because its launcher may be gone

    def _attempt(self, values: Sequence[Any], stages: Sequence[str]) -> None:
        counts = balance((value for value in values if isinstance(value, Count)), stages)
        damaged = sorted({value.message for value in values if isinstance(value, Damaged)})
        staged = [value for value in values if isinstance(value, Staged)]
        if not any(each.table in (*SPLITS, self.draft.kind) for each in staged):
            details = [_describe_counts(counts), *damaged, *self._show_drop(staged)]
            raise CorpusError("; ".join(["no row survived", *details]))
        staged = self._add_empty_tables(staged)
        manifest = dataclasses.replace(
            self.draft,
            task=self._settle_language(staged),
            counts=counts,
            damaged=damaged,
            statistics=self._combine_statistics(values),
            shards=list(_number_shards(staged)),
        )
        files = [f"{self.staging.work}/{each.shard.path}" for each in staged]
        card = render_card(self.card, manifest)
        corpus_folder.publish(self.folder, manifest, files, card, self.staging.run)

    def _settle_language(self, staged: list[Staged]) -> Task:
        """No flag gives the language of a user's records, so their first texts tell it."""
        task = self.draft.task
        if self.draft.kind != RecordExemplar.kind or task.matcher != "verbatim":
            return task
        shards = (each.shard for each in staged if each.table in SPLITS)
        rows = (row for shard in shards for row in read_shard(self.staging.work, shard, ["text"]))
        texts = " ".join(row["text"] for row in itertools.islice(rows, _TEXTS_READ))
        return dataclasses.replace(task, language=foreign_language(texts) or task.language)

    def _show_drop(self, staged: list[Staged]) -> Iterator[str]:
        """An item of the commonest reason among those that are listed."""
        reasons, examples = Counter[str](), dict[str, dict[str, Any]]()
        for each in sorted((s for s in staged if s.table == "dropped"), key=attrgetter("order")):
            for row in read_shard(self.staging.work, each.shard):
                reasons[row["reason"]] += 1
                examples.setdefault(row["reason"], row)
        for reason, _ in reasons.most_common(1):
            id, excerpt = examples[reason]["id"], examples[reason]["excerpt"]
            item = f"{id!r} ({excerpt[:100]!r})" if excerpt else repr(id)
            yield f"{item} was dropped as {reason}. {explain_reason(reason).meaning}".rstrip(". ")

    def _add_empty_tables(self, staged: list[Staged]) -> list[Staged]:
        """The shards in order, with a zero-row file for each table that pandas should open."""
        main = SPLITS if issubclass(self.row_type, Example) else (self.draft.kind,)
        expected = {**dict.fromkeys(main, self.row_type), "dropped": Dropped}
        present = {each.table for each in staged}
        absent = [table for table in expected if table not in present]
        empty = [self.staging.write(table, 0, expected[table], []) for table in absent]
        order = [*expected, *sorted(present)]
        return sorted(staged + empty, key=lambda each: (order.index(each.table), each.order))

    def _combine_statistics(self, values: Sequence[Any]) -> dict[str, Any]:
        measured = [value for value in values if isinstance(value, Measured)]
        measured.sort(key=attrgetter("order"))

        def read_tallies(split: str) -> Iterator[Any]:
            for each in measured:
                if each.table == split:
                    yield from unpack(each.tally)

        if not self.figures:
            return {}
        return combine_tallies({split: read_tallies(split) for split in SPLITS}, self.draft.kind)


def measure_staged(value: Any, publisher: Publisher) -> Iterator[Any]:
    """Passes every value on, and a shard of a split with its tally. So publishing reads no rows."""
    yield value
    if isinstance(value, Staged) and value.table in SPLITS and publisher.figures:
        rows = read_shard(publisher.staging.work, value.shard)
        tally = tally_rows(rows, value.table, publisher.figures, publisher.draft.kind)
        for _, spilled in partition([tally], lambda _: 0, publisher.staging):
            yield Measured(value.table, value.order, spilled)


def publish_gathered(
    values: list[Any],
    publisher: Publisher,
    stages: Sequence[str],
    skip_damaged: bool,
) -> None:
    # Only all the parts of a bzip2 file together can tell that it lacks a block.
    damage = sorted(find_missing_blocks(each for each in values if isinstance(each, Checksum)))
    if damage and not skip_damaged:
        raise CorpusError(f"{damage[0]}; --skip_damaged keeps what is sound")
    publisher.publish([*values, *map(Damaged, damage)], stages)


def _number_shards(staged: list[Staged]) -> Iterator[Shard]:
    for table, files in itertools.groupby(staged, lambda each: each.table):
        for number, each in enumerate(files):
            suffix = posixpath.splitext(each.shard.path)[1]
            yield dataclasses.replace(each.shard, path=f"{table}/part-{number:05}{suffix}")


def _describe_counts(counts: dict[str, StageCounts]) -> str:
    stages = []
    for name, stage in counts.items():
        drops = [f"{items} {reason}" for reason, items in stage.dropped.items()]
        stages.append(", ".join([f"{name}: {stage.read} read", *drops]))
    return "; ".join(stages) or "none was read"
