"""Types for a pipeline's graph, so that mypy checks that each step can take what reaches it.

At run time these are Beam's own pipeline, collections and transforms.
"""

from collections.abc import Iterable
from typing import Any, Generic, Protocol, Self, TypeVar

from corpora.io.bz2 import Checksum
from corpora.rows.drops import Damaged, Dropped, Skipped
from pipelines.engine.counts import Count
from pipelines.engine.shard_writing import Staged

T = TypeVar("T")
In = TypeVar("In", contravariant=True)
Out = TypeVar("Out", covariant=True)


class Root:
    """The pipeline itself, where every reader starts."""


class Rows(Generic[Out]):
    """A collection of rows. The counts of what became of other items travel in it too."""


class _Labelled(Protocol):
    def __rrshift__(self, label: str) -> Self: ...


class Transform(_Labelled, Protocol[In, Out]):
    def __ror__(self, values: In) -> Out: ...


class Merge(_Labelled, Protocol):
    def __ror__(self, values: tuple[Rows[T], ...]) -> Rows[T]: ...


class Subset(_Labelled, Protocol):
    def __ror__(self, values: Rows[T]) -> Rows[T]: ...


AnyTransform = Transform[Any, Any]
Outputs = Iterable[T | Dropped | Skipped | Count | Damaged | Checksum]  # what a function yields
Written = Rows[Staged]  # what a pipeline's `build` returns
