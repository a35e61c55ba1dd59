"""BLEU and chrF of plain text against all its references, as sacrebleu's command gives them."""

import functools
from typing import Any

import numpy as np
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF

from training.evaluation.measures import Floats

_RECALL_WEIGHT = 2**2  # chrF2


def count_all_bleu(text: str, references: tuple[str, ...]) -> Floats:
    """In lower case and with the tokeniser 13a, as the E2E challenge scored it."""
    return _count(BLEU, text, references)


def count_chrf(text: str, references: tuple[str, ...]) -> Floats:
    """For each order its n-grams in the text, in the best reference, and in both."""
    return _count(CHRF, text, references)


def chrf(sums: Floats) -> Floats:
    written, wanted, shared = np.moveaxis(sums.reshape(*sums.shape[:-1], -1, 3), -1, 0)
    orders = ((written > 0) & (wanted > 0)).sum(-1).clip(min=1)
    precision, recall = ((shared / each.clip(min=1e-9)).sum(-1) for each in (written, wanted))
    harmonic = precision * recall / (_RECALL_WEIGHT * precision + recall).clip(min=1e-9)
    scores: Floats = 100 * (1 + _RECALL_WEIGHT) * harmonic / orders
    return scores


def _count(metric: Any, text: str, references: tuple[str, ...]) -> Floats:
    # sacrebleu's own significance tests take their counts from this method too.
    (counts,) = _prepare(metric, references)._extract_corpus_statistics([text], None)
    return np.array(counts, np.float64)


@functools.lru_cache(maxsize=2048)  # the rows of a record share their references
def _prepare(metric: Any, references: tuple[str, ...]) -> Any:
    return metric(lowercase=True, references=[[reference] for reference in references])
