"""The transforms that every pipeline is made of.

Each takes a plain function, and keyword options for it. A function sees rows only, and yields
rows, `Dropped` or `Skipped`. The counts pass by it in the same collection, because `DaskRunner`
ignores output tags. `stage` names the kind of item that the function drops, such as "games".
"""

import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import apache_beam as beam

from corpora.hashing import stable_hash
from corpora.rows.drops import Dropped
from corpora.store.manifest import Task
from pipelines.engine import execution, shard_writing
from pipelines.engine.cache import Cache
from pipelines.engine.counts import Bulk, is_row
from pipelines.engine.execution import Save, Step
from pipelines.engine.graph_types import (
    AnyTransform,
    Merge,
    Outputs,
    Root,
    Rows,
    Subset,
    Transform,
    Written,
)
from pipelines.engine.publishing import Publisher, publish_gathered
from pipelines.engine.shard_writing import Staging
from pipelines.engine.wiring import composite, create, flat_map, gather, group, keep, shuffle

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
P = ParamSpec("P")
Key = Callable[[A], str]
Options = Mapping[str, Any]


@dataclass
class Job:
    seed: int
    limit: int | None
    buckets: int  # a shuffle deals its rows into this many, by the hash of their keys
    shards: int | None  # of a table; a `FiledJob` can choose them itself
    cache: Cache
    staging: Staging
    task: Task = Task()  # as the manifest will have it
    stages: list[str] = field(default_factory=list)  # in the order of the closing table
    steps: dict[str, tuple[str, int]] = field(default_factory=dict)  # label and parts, to display

    # What a worker does for `read` and for `each`.
    _read_part = staticmethod(execution.read_part)
    _apply_to_each = staticmethod(execution.apply_to_row)

    def read(
        self,
        stage: str,
        parts: Sequence[A],
        reader: Callable[Concatenate[A, P], Outputs[B]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[Root, Rows[B]]:
        """Runs `reader(part)` on each part of the input, up to `--limit` rows, and caches it."""
        return self._read(stage, parts, reader, options, self.limit)

    def read_whole(
        self,
        stage: str,
        parts: Sequence[A],
        reader: Callable[Concatenate[A, P], Outputs[B]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[Root, Rows[B]]:
        """Like `read`, but ignores `--limit`: for the input in which a trial looks for partners."""
        return self._read(stage, parts, reader, options, None)

    def each(
        self,
        stage: str,
        function: Callable[Concatenate[A, P], Outputs[B]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[Rows[A], Rows[B]]:
        """Runs a cheap `function(row)` on each row. Nothing is shuffled or cached."""

        def expand(values: Any, label: str) -> Any:
            step, sides = self._step(label, stage, function, options)
            return values | flat_map(self._apply_to_each, step, **sides)

        return composite(expand)

    def grouped(
        self,
        stage: str,
        key: Key[A],
        function: Callable[Concatenate[list[A], P], Outputs[B]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[Rows[A], Rows[B]]:
        """Runs a cheap `function(rows)` on the rows of each key, in a fixed order."""
        return self._by_key(stage, [key], function, options)

    def batched(
        self,
        stage: str,
        key: Key[A],
        function: Callable[Concatenate[list[A], P], Outputs[B]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[Rows[A], Rows[B]]:
        """Runs a costly `function(rows)` on each bucket's rows, sorted by key, and caches it."""
        return self._by_key(stage, [key], function, options, execution.save_batch)

    def join(
        self,
        stage: str,
        keys: tuple[Key[A], Key[B]],
        function: Callable[Concatenate[list[A], list[B], P], Outputs[C]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[tuple[Rows[A], Rows[B]], Rows[C]]:
        """Runs a cheap `function(left rows, right rows)` for each key that either side has."""
        return self._by_key(stage, keys, function, options)

    def cached_join(
        self,
        stage: str,
        keys: tuple[Key[A], Key[B]],
        function: Callable[Concatenate[list[A], list[B], P], Outputs[C]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[tuple[Rows[A], Rows[B]], Rows[C]]:
        """Like `join`, for a costly function: each bucket's outputs are cached."""
        return self._by_key(stage, keys, function, options, execution.save_groups)

    def merge(self) -> Merge:
        """`(a, b) | job.merge()` is one collection."""
        return cast(Merge, beam.Flatten())

    def branch(self) -> Subset:
        """The rows alone, for a side branch. The counts stay behind, or they would count twice."""
        return cast(Subset, keep(is_row))

    def first(self, key: Key[Any]) -> Subset:
        """One row for each key, the same on every runner. The rest are not counted as dropped."""
        return self.grouped("", key, execution.take_first)

    def select(self, function: Callable[[A], Iterable[B]]) -> Transform[Rows[A], Rows[B]]:
        """What `function(row)` yields, as a side branch."""
        return cast(AnyTransform, beam.FlatMap(lambda v: function(v) if is_row(v) else ()))

    def share(
        self, function: Callable[Concatenate[list[A], P], B], *_: P.args, **options: P.kwargs
    ) -> Transform[Rows[A], B]:
        """Makes one value, `function(all rows)`, and caches it.

        The result stands in for that value. Its only use is as an option of a later step.
        """

        def expand(values: Any, label: str) -> Any:
            step, sides = self._step(label, "", function, options, 1)
            return gather(values | keep(is_row)) | flat_map(execution.share_rows, step, **sides)

        return composite(expand)

    def write(
        self, stage: str | Callable[[A], str], row_type: type[A], table: str = ""
    ) -> Transform[Rows[A], Written]:
        """Stages rows as the shards of their splits, or of one table, and counts them as kept."""
        shard = functools.partial(shard_writing.shard_of, table=table, shards=self.shards or 1)
        stager = flat_map(shard_writing.stage_examples, self.staging, row_type, stage, table)
        return composite(lambda values, _: shuffle(values, is_row, shard, stager))

    def bulk(
        self,
        stage: str,
        table: str,
        row_type: type[Any],
        parts: Sequence[A],
        reader: Callable[Concatenate[A, P], Outputs[Bulk]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[Root, Written]:
        """Stages a shard for each part, from the `Bulk` items of `reader`, less the duplicates."""
        buckets, cache, staging = self.buckets, self.cache, self.staging

        def expand(root: Any, label: str) -> Any:
            step, sides = self._step(label, stage, reader, options, len(parts))
            cached = (
                root
                | create(list(enumerate(parts)))
                | "Read" >> flat_map(execution.cache_numbered, step, self.limit, **sides)
            )
            claims = cached | flat_map(shard_writing.list_claims, cache)
            losers = (
                claims
                | "Claims" >> keep(is_row)
                | "By key" >> group(lambda claim: claim[0] % buckets)
                | flat_map(shard_writing.find_losers)
            )
            staged = (
                (cached, losers)
                | "Parts and losers" >> beam.Flatten()
                | "By part" >> beam.GroupByKey()
                | flat_map(shard_writing.stage_bulk, cache, staging, stage, table, row_type)
            )
            counts = claims | "Counts" >> keep(lambda value: not is_row(value))
            return (staged, counts) | beam.Flatten()

        return composite(expand)

    def publish(self, publisher: Publisher) -> Transform[Written, object]:
        """Stages `dropped/`, then writes the corpus. It is the graph's only leaf."""
        shards = self.shards or 1

        def expand(values: Any, _: str) -> Any:
            finished = shuffle(
                values,
                lambda value: isinstance(value, Dropped),
                lambda dropped: stable_hash("shard", dropped.id) % shards,
                flat_map(shard_writing.stage_dropped, self.staging),
            )
            publish = flat_map(publish_gathered, publisher, self.stages, self.cache.skip_damaged)
            return gather(finished) | publish

        return composite(expand)

    def _read(
        self, stage: str, parts: Sequence[Any], reader: Any, options: Options, limit: int | None
    ) -> AnyTransform:
        def expand(root: Any, label: str) -> Any:
            step, sides = self._step(label, stage, reader, options, len(parts))
            return root | create(parts) | flat_map(self._read_part, step, limit, **sides)

        return composite(expand)

    def _by_key(
        self,
        stage: str,
        keys: Sequence[Key[Any]],
        function: Any,
        options: Options,
        save: Save | None = None,
    ) -> AnyTransform:
        """Shuffles the rows of one input for each of `keys`, and works on each bucket.

        `save` calls a costly function and caches its outputs. A cheap one has none.
        """
        buckets = self.buckets

        def expand(values: Any, label: str) -> Any:
            step, sides = self._step(label, stage, function, options, buckets if save else 0)
            inputs = values if isinstance(values, tuple) else (values,)
            keyed = [
                rows | f"Key {number}" >> flat_map(execution.attach_key, key, number)
                for number, (rows, key) in enumerate(zip(inputs, keys, strict=True))
            ]
            merged = keyed[0] if len(keyed) == 1 else keyed | beam.Flatten()
            work = flat_map(execution.apply_to_bucket, save, step, len(keys), **sides)
            return shuffle(merged, is_row, lambda row: stable_hash(row[0]) % buckets, work)

        return composite(expand)

    def _step(
        self, label: str, stage: str, function: Any, options: Options, parts: int | None = 0
    ) -> tuple[Step, dict[str, Any]]:
        """A step gets a progress bar if it has parts. `None` is a number that is not known yet."""
        name = re.sub(r"\W+", "-", label.lower())
        if stage not in self.stages:
            self.stages.append(stage)
        if parts != 0:
            self.steps[name] = label, parts or 0
        shared = {k: v for k, v in options.items() if isinstance(v, beam.PCollection)}
        plain = {k: v for k, v in options.items() if k not in shared}
        sides = {k: beam.pvalue.AsList(v) for k, v in shared.items()}
        return Step(name, stage, function, plain, self.cache), sides
