"""A transformers network's step, in the form that our one search takes."""

from collections.abc import Callable, Generator
from typing import NamedTuple

import torch
from torch import Tensor

from training.models.search import Tensors
from training.models.vocabulary import END, SPECIALS


class Beams(NamedTuple):
    """The N beams that the search goes on with."""

    parents: Tensor  # [N] each one's place among those of the step before
    tokens: Tensor  # [N, 1] what each one adds
    has_same_rows: bool  # whether each beam has the prompt that the one in its place had


# Yields the logits [N, V] of the next token, at first with a beam for each prompt.
Decoder = Generator[Tensor, Beams, None]
# From N beams' places among all prompts [N], those prompts [N, S], and their tokens so far [N, T],
# it changes their log-probabilities [N, V] in place.
LogitsProcessor = Callable[[Tensor, Tensor, Tensor, Tensor], None]


class Stepper:
    """The search's ids are the network's plus `SPECIALS`, with `END` for the network's `end`.

    The memory is each row's place and prompt. The state is each beam's place in the decoder's
    batch [B, K], and its tokens [B, K, T].
    """

    def __init__(self, decoder: Decoder, end: int, process: LogitsProcessor) -> None:
        self._decoder, self._end, self._process = decoder, end, process
        self._shape: torch.Size | None = None

    def __call__(self, memory: Tensors, state: Tensors, previous: Tensor) -> tuple[Tensor, Tensors]:
        places, written = state
        shape = previous.shape
        if self._shape is None:
            logits = next(self._decoder)
        else:
            tokens = (previous - SPECIALS).clamp(min=0).unsqueeze(2)
            written = torch.cat([written, tokens], 2)
            beams = Beams(places.flatten(), tokens.flatten(0, 1), shape == self._shape)
            logits = self._decoder.send(beams)
        self._shape = shape

        scores = logits.log_softmax(-1, dtype=torch.float32)
        rows, source = (part.repeat_interleave(shape[1], 0) for part in memory)
        self._process(rows, source, written.flatten(0, 1), scores)
        specials = scores.new_full((len(scores), SPECIALS), -torch.inf)
        scores = torch.cat([specials, scores], 1)
        scores[:, END] = scores[:, SPECIALS + self._end]
        scores[:, SPECIALS + self._end] = -torch.inf
        places = torch.arange(len(scores), device=scores.device).view(shape)
        return scores.unflatten(0, shape), (places, written)
