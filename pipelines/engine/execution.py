"""What a worker does with one part or one bucket. Plain generators, which `Job` wires to Beam."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from corpora.errors import DamagedInput
from corpora.hashing import digest
from corpora.rows.drops import Damaged, Skipped
from pipelines.engine.cache import Cache
from pipelines.engine.counts import is_row, tally

KeyedRow = tuple[str, int, Any]  # its key, which of the step's inputs it came from, and the row
Bucket = tuple[int, Iterable[KeyedRow]]


@dataclass(frozen=True)
class Shared:
    """A value that every call of a step needs. Its digest stands for it in cache keys."""

    value: Any = field(compare=False)
    digest: str


Sides = Mapping[str, list[Shared]]


@dataclass(frozen=True)
class Step:
    """A function with its options. These and its input are all that its cache entries go by."""

    name: str
    stage: str
    function: Callable[..., Any]
    options: Mapping[str, Any]
    cache: Cache

    def call(self, sides: Sides, *arguments: Any) -> Any:
        shared = {name: side[0].value for name, side in sides.items()}
        return self.function(*arguments, **self.options, **shared)

    def save(self, given: object, sides: Sides, outputs: Callable[[], Iterable[Any]]) -> str:
        function = self.function.__module__, self.function.__qualname__
        identity = function, self.stage, dict(self.options), dict(sides), given
        return self.cache.save(self.name, identity, outputs)


Save = Callable[[Bucket, Step, int, Sides], str]  # `save_groups` or `save_batch`


def read_part(part: Any, step: Step, limit: int | None, **sides: list[Shared]) -> Iterator[Any]:
    yield from step.cache.load(save_part(part, step, limit, sides))


def cache_numbered(
    numbered: tuple[int, Any], step: Step, limit: int | None, **sides: list[Shared]
) -> Iterator[tuple[int, str]]:
    """Reads a part into the cache, and yields its number with the entry's file."""
    yield numbered[0], save_part(numbered[1], step, limit, sides)


def apply_to_row(value: Any, step: Step, **sides: list[Shared]) -> Iterator[Any]:
    yield from tally(step.stage, step.call(sides, value)) if is_row(value) else [value]


def attach_key(value: Any, key: Callable[[Any], str], number: int) -> Iterator[Any]:
    yield (key(value), number, value) if is_row(value) else value


def take_first(rows: list[Any]) -> list[Any]:
    return rows[:1]


def apply_to_bucket(
    bucket: Bucket, save: Save | None, step: Step, inputs: int, **sides: list[Shared]
) -> Iterator[Any]:
    if save:
        yield from step.cache.load(save(bucket, step, inputs, sides))
    else:
        yield from _call_by_key(_groups(bucket, inputs), step, sides)


def share_rows(
    gathered: tuple[int, Iterable[Any]], step: Step, **sides: list[Shared]
) -> Iterator[Shared]:
    ordered = sorted(((digest(r), r) for r in gathered[1] if r is not None), key=itemgetter(0))

    def outputs() -> Iterator[Shared]:
        value = step.call(sides, [row for _, row in ordered])
        yield Shared(value, digest(value))

    yield from step.cache.load(step.save([each for each, _ in ordered], sides, outputs))


def save_groups(bucket: Bucket, step: Step, inputs: int, sides: Sides) -> str:
    groups = _groups(bucket, inputs)
    return step.save(digest_each(groups), sides, lambda: _call_by_key(groups, step, sides))


def save_batch(bucket: Bucket, step: Step, inputs: int, sides: Sides) -> str:
    rows = [row for (group,) in _groups(bucket, inputs) for row in group]
    return step.save(digest_each(rows), sides, lambda: tally(step.stage, step.call(sides, rows)))


def save_part(part: Any, step: Step, limit: int | None, sides: Sides) -> str:
    def outputs() -> Iterator[Any]:
        rows = 0
        try:
            for output in step.cache.report_progress(step.name, part, step.call(sides, part)):
                yield output
                rows += is_row(output) and not isinstance(output, Skipped)
                if rows == limit:
                    return
        except DamagedInput as error:
            yield Damaged(str(error))

    return step.save((part, limit), sides, lambda: tally(step.stage, outputs(), reading=True))


def digest_each(values: Iterable[Any]) -> list[str]:
    """One digest of a whole bucket would need all of its JSON in memory at once."""
    return [digest(value) for value in values]


def _groups(bucket: Bucket, inputs: int) -> list[list[list[Any]]]:
    """For each key, the rows from each input, in an order that no runner can change."""
    groups = []
    for _, keyed in itertools.groupby(sorted(bucket[1], key=itemgetter(0)), itemgetter(0)):
        group: list[list[Any]] = [[] for _ in range(inputs)]
        for _, number, row in keyed:
            group[number].append(row)
        groups.append([sorted(rows, key=digest) if len(rows) > 1 else rows for rows in group])
    return groups


def _call_by_key(groups: Iterable[list[list[Any]]], step: Step, sides: Sides) -> Iterator[Any]:
    return tally(step.stage, (output for group in groups for output in step.call(sides, *group)))
