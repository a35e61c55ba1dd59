"""Hugging Face models: loaded quietly, refused in one line, and fed texts of like length."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from corpora.errors import CorpusError
from training.console import show_progress
from training.models.batching import Integers, by_length

MAX_PIECES = 512  # of a text, or fewer where the model says so


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Without transformers' progress bars, and its list of every weight that a new head lacks."""
    logging = transformers.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()


@contextlib.contextmanager
def loading(name: str, what: str) -> Iterator[None]:
    try:
        with quietly():
            yield
    except Exception as error:  # the hub, the tokenizers and safetensors each have their own
        cause = str(error).strip().partition("\n")[0]
        raise CorpusError(f"{name}: cannot load it as {what} ({cause})") from error


def longest_input(model: Any, tokenizer: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", MAX_PIECES)
    return int(min(MAX_PIECES, positions, tokenizer.model_max_length))


def padded(pieces: Sequence[Sequence[int]], model: Any) -> tuple[Tensor, Tensor]:
    """Ids and the mask of the real ones, both [texts, pieces], on the model's device."""
    fill = getattr(model.config, "pad_token_id", None) or 0
    ids = pad_sequence([torch.tensor(each, dtype=torch.long) for each in pieces], True, fill)
    real = torch.arange(ids.shape[1]) < torch.tensor([len(each) for each in pieces])[:, None]
    return ids.to(model.device), real.to(model.device)


def batches(
    pieces: Sequence[Sequence[int]], model: Any, size: int, label: str
) -> Iterator[tuple[Integers, Tensor, Tensor]]:
    """Every text once: its position, ids and mask."""
    order = by_length(np.array([len(each) for each in pieces]), size)
    for rows in show_progress(order, len(order), label):
        yield rows, *padded([pieces[row] for row in rows], model)
