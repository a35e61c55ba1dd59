"""Logits processors: what a pretrained model's search charges for and forbids.

Each takes the scores [N, V] of N beams, and changes them in place. `source` [N, S] is each beam's
prompt, and `written` [N, T] its text so far.
"""

import math
from collections.abc import Sequence

import numpy as np
from torch import Tensor

from training.models.layers import NEVER

SURPLUS_COST = 4.0  # nats; without it a search names the items of a list twice
LONG_PIECE = 5  # letters; shorter pieces are mostly those that any sentence may repeat
MIN_REPEAT = 4  # tokens
REPEAT_WORDS = 3
REPEATING_TEXTS = 0.01  # the share of training texts that the block on repeats may rule out


def charge_edits(source: Tensor, cost: float, scores: Tensor) -> None:
    """Takes the cost off each token that the prompt lacks."""
    free = scores.gather(1, source)
    scores.sub_(cost).scatter_(1, source, free)


def is_content_piece(piece: str) -> bool:
    """Whether it is likely a part of a name, a figure or a content word."""
    if piece.lower() in ("a", "an", "the"):  # one may open both the sentence and a name
        return False
    return len(piece) >= LONG_PIECE or piece[:1].isupper() or piece[:1].isdigit()


def charge_surplus(wanted: Tensor, mask: Tensor, written: Tensor, scores: Tensor) -> None:
    """Charges for each token of `wanted` [N, P] that is written as often as it is wanted.

    Nothing rewards a token that is still wanted. That would force phrases in, and garble the text.
    """
    ids = wanted.masked_fill(~mask, -1)
    times = (ids.unsqueeze(2) == ids.unsqueeze(1)).sum(2)
    said = (ids.unsqueeze(2) == written.unsqueeze(1)).sum(2)
    charged = scores.gather(1, wanted) - SURPLUS_COST * (mask & (said >= times))
    scores.scatter_reduce_(1, wanted, charged, "amin")


def block_repeats(source: Tensor, size: int, written: Tensor, scores: Tensor) -> None:
    """Lets a run of `size` tokens come as often as the prompt has it, or else once."""
    if min(written.shape[1], source.shape[1]) < size:
        return
    last, following = written[:, None, 1 - size :], written[:, size - 1 :]

    def count(text: Tensor) -> Tensor:
        """How often each token of `following` comes after the last tokens written: [N, T]."""
        runs = text.unfold(1, size, 1)
        after = runs[..., -1].where((runs[..., :-1] == last).all(2), -1)
        return (following.unsqueeze(2) == after.unsqueeze(1)).sum(2)

    is_spent = count(written) >= count(source).clamp(min=1)
    scores.scatter_(1, following, scores.gather(1, following).masked_fill(is_spent, NEVER))


def fit_repeat(texts: Sequence[list[int]], tokens_per_word: float) -> int:
    """The `size` for `block_repeats`: a few words, and more than sound texts say twice."""
    size = max(MIN_REPEAT, math.floor(REPEAT_WORDS * tokens_per_word))
    while np.mean([_has_repeat(text, size) for text in texts]) > REPEATING_TEXTS:
        size += 1 + size // 10
    return size


def _has_repeat(text: list[int], size: int) -> bool:
    runs = [tuple(text[at : at + size]) for at in range(len(text) - size + 1)]
    return len(set(runs)) < len(runs)
