"""The transforms of `Job`, for a pipeline whose rows are too large to shuffle.

The local runner holds every shuffle in memory. Here each step leaves its rows in a cache entry,
and a parcel with the entry's address travels in their place. The functions see rows as always.
"""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, Concatenate, Self

import apache_beam as beam

from pipelines.engine import parcels
from pipelines.engine.counts import is_row
from pipelines.engine.execution import Save, save_groups
from pipelines.engine.graph_types import AnyTransform, Outputs, Rows, Transform, Written
from pipelines.engine.job import A, B, Job, Key, Options, P
from pipelines.engine.wiring import composite, flat_map, gather, keep, shuffle


@dataclass
class FiledJob(Job):
    """Every step is cached. Its collections suit the steps of a `FiledJob` alone, until `write`."""

    # Takes the place of `buckets`, and decides the number of shards unless the user has.
    # Before the first step by key, set it to a result of `share`.
    shared_buckets: int = 0

    _read_part = staticmethod(parcels.read_part)
    _apply_to_each = staticmethod(parcels.apply_to_rows)

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(**{field.name: getattr(job, field.name) for field in dataclasses.fields(Job)})

    def select(self, function: Callable[[A], Iterable[B]]) -> Transform[Rows[A], Rows[B]]:
        return composite(lambda values, _: values | keep(is_row) | self.each("", function))

    def visit(
        self,
        places: int,
        function: Callable[Concatenate[A, int, P], Outputs[B]],
        *_: P.args,
        **options: P.kwargs,
    ) -> Transform[Rows[A], Rows[B]]:
        """Runs `function(row, place)` for each row and each place, as a side branch.

        A place is something costly to fetch, such as an index shard. Its calls meet in at most
        `parcels.VISITS` units of work, and a stopped unit goes on from its last parcel.
        """

        def expand(values: Any, label: str) -> Any:
            step, sides = self._step(label, "", function, options, None)
            return (
                values
                | keep(is_row)
                | flat_map(parcels.plan_visits, places)
                | beam.GroupByKey()
                | flat_map(parcels.visit_place, step, **sides)
            )

        return composite(expand)

    def share(
        self, function: Callable[Concatenate[list[A], P], B], *_: P.args, **options: P.kwargs
    ) -> Transform[Rows[A], B]:
        def expand(values: Any, label: str) -> Any:
            step, sides = self._step(label, "", function, options, 1)
            return gather(values | keep(is_row)) | flat_map(parcels.share_rows, step, **sides)

        return composite(expand)

    def write(
        self, stage: str | Callable[[A], str], row_type: type[A], table: str = ""
    ) -> Transform[Rows[A], Written]:
        files, buckets = (self.cache, self.staging), beam.pvalue.AsList(self.shared_buckets)
        deal = flat_map(parcels.deal_to_shards, table, self.shards, *files, buckets=buckets)
        stager = flat_map(parcels.stage_hands, self.staging, row_type, stage, table)
        return composite(lambda values, _: shuffle(values | deal, is_row, itemgetter(0), stager))

    def _by_key(
        self,
        stage: str,
        keys: Sequence[Key[Any]],
        function: Any,
        options: Options,
        save: Save | None = None,
    ) -> AnyTransform:
        files, buckets = (self.cache, self.staging), beam.pvalue.AsList(self.shared_buckets)

        def expand(values: Any, label: str) -> Any:
            step, sides = self._step(label, stage, function, options, None if save else 0)
            inputs = values if isinstance(values, tuple) else (values,)
            dealt = [
                rows
                | f"Deal {number}"
                >> flat_map(parcels.deal_by_key, key, number, *files, buckets=buckets)
                for number, (rows, key) in enumerate(zip(inputs, keys, strict=True))
            ]
            merged = dealt[0] if len(dealt) == 1 else dealt | beam.Flatten()
            work = flat_map(parcels.apply_to_bucket, save or save_groups, step, keys, **sides)
            return shuffle(merged, is_row, itemgetter(0), work)

        return composite(expand)
