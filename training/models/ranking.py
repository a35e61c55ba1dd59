"""From a search's candidates to a row's output: `--rerank` and `--n_best`, for every model."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from training.models.interface import Written
from training.settings import Decoding

T = TypeVar("T")


def rank_candidates(
    candidates: Sequence[T], count_faults: Callable[[T], int | tuple[int, ...]], decoding: Decoding
) -> list[T]:
    """With `rerank`, the fewest faults come first. Equals keep the search's order."""
    return sorted(candidates, key=count_faults) if decoding.rerank else [*candidates]


def show_texts(written: Written) -> str:
    """The text, or the best ones on a line each."""
    return "\n".join(written.get("n_best", [written["text"]]))


def gather_best(ranked: Sequence[Written], decoding: Decoding) -> Written:
    """The first output, which lists the best texts if several are wanted."""
    texts = [each["text"] for each in ranked[: decoding.n_best]]
    return ranked[0] | {"n_best": texts} if decoding.n_best > 1 else ranked[0]
