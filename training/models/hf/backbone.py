"""What a task asks of a pretrained network: a loss for prompts and targets, and texts for prompts.

A new kind of network is one file with a subclass, and an entry in `bases.BACKBONES`.
"""

import contextlib
import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from corpora.errors import CorpusError
from corpora.prompts import Prompt
from training.console import show_progress
from training.device import choose_dtype, mixed_precision
from training.models.batching import by_length
from training.models.hf.constraints import (
    block_repeats,
    charge_edits,
    charge_surplus,
    is_content_piece,
)
from training.models.hf.stepping import Decoder, LogitsProcessor, Stepper
from training.models.hf.tokenizing import TokenIds, Tokenizer
from training.models.hugging_face import padded
from training.models.interface import Loss
from training.models.search import Hypothesis, Tensors, search_texts
from training.models.settings import PretrainedSettings
from training.models.vocabulary import SPECIALS
from training.settings import Decoding

T = TypeVar("T")
# Is sent the probabilities [V] of the next token, yields its choice, and returns what it chose.
Constraint = Generator[int, Tensor, T]

IGNORED = -100  # the padding of a batch, which transformers leaves out of a loss


@dataclass(frozen=True)
class Rules:
    """How to search for the answers to some prompts."""

    decoding: Decoding
    limit: str = "max_length"  # the field of `decoding` that limits an answer's words
    opening: Sequence[int] = ()  # every answer goes on from these ids
    edit_cost: float = 0.0  # nats for a token that the prompt lacks
    wanted: Sequence[str] = ()  # for each prompt, the words that it is to say only once


class Candidate(NamedTuple):
    text: str
    cut_by: str = ""  # the setting at whose limit it ended


class Backbone(nn.Module, ABC):
    end: int  # the id that ends an answer
    is_chat = False  # whether prompts go through the tokeniser's chat template

    def __init__(self, network: Any, tokenizer: Tokenizer, settings: PretrainedSettings) -> None:
        super().__init__()
        self.network, self.tokenizer, self.settings = network, tokenizer, settings
        config = network.config.get_text_config()
        self.positions: int | None = getattr(config, "max_position_embeddings", None)
        self._fused_attention = network.config._attn_implementation  # transformers' choice

    @staticmethod
    @abstractmethod
    def find_class(config: Any) -> Any:
        """The transformers class for a model with this configuration, if it is of this kind."""

    def show_prompt(self, prompt: Prompt) -> str:
        """The text that goes to the tokeniser, or to the chat template."""
        return prompt.source

    def encode_prompt(self, prompt: Prompt) -> TokenIds:
        """With the special tokens that the network is used to."""
        return list(self.tokenizer.pretrained(self.show_prompt(prompt), verbose=False).input_ids)

    def frame_target(self, ids: TokenIds) -> TokenIds:
        """An answer with its special tokens, of which `end` is the first after it."""
        return [*ids, self.end]

    @abstractmethod
    def loss(self, prompts: Tensor, targets: Tensor) -> Loss:
        """Of the targets [B, T] after the prompts [B, S]. Both are padded with `IGNORED`."""

    @abstractmethod
    def decode(self, prompts: Sequence[TokenIds], opening: Sequence[int]) -> Decoder:
        """Steps through answers that start with the opening."""

    def count_positions(self, prompt: int, target: int) -> int:
        """How many of the network's positions a prompt and a target of these lengths take."""
        return prompt + target

    def list_start_tokens(self) -> dict[str, int | None]:
        """What transformers' `generate` must be told, to start an answer as `decode` does."""
        return {}

    def suit_attention(self) -> None:
        """A GPU gets fused attention. On a CPU only a decoder-only model's search gains by it."""
        is_causal_search = not (self.training or self.network.config.is_encoder_decoder)
        is_fused = self.network.device.type != "cpu" or is_causal_search
        wanted = self._fused_attention if is_fused else "eager"
        if self.network.config._attn_implementation != wanted:
            self.network.set_attn_implementation(wanted)

    def encode_example(self, prompt: Prompt, answer: TokenIds) -> tuple[TokenIds, TokenIds]:
        """The ids of a prompt and of its target, if they fit."""
        source, target = self.encode_prompt(prompt), self.frame_target(answer)
        longest = max(len(source), len(target))
        needed = self.count_positions(len(source), len(target))
        if self.positions and needed >= self.positions:
            fault = f"{needed:,} pieces, but the base has {self.positions:,} positions"
            advice = "a --base_model with more"
        elif longest > self.settings.max_pieces:
            fault = f"{longest:,} pieces, but --max_pieces is {self.settings.max_pieces}"
            advice = "a higher --max_pieces"
        else:
            return source, target
        if hasattr(self.settings, "max_keyphrases"):
            advice += ", or with caps such as --max_topic_words and --max_keyphrases"
        shown = textwrap.shorten(prompt.source[:200], 80, placeholder=" ...")
        raise CorpusError(f"the row {shown!r} takes {fault}; train a run with {advice}")

    def count_room(self, prompt: TokenIds) -> int:
        """The most tokens that an answer to this prompt can have."""
        room = self.settings.max_pieces
        if self.positions:
            taken = self.count_positions(len(prompt), self.positions) - self.positions
            room = min(room, self.positions - 1 - taken)
        return room - len(self.frame_target([]))

    def generate(self, prompts: Sequence[Prompt], rules: Rules) -> list[list[Candidate]]:
        """For each prompt its beams, best first, or its samples."""
        decoding, settings = rules.decoding, self.settings
        is_constrained = decoding.rerank or settings.always_constrain
        wanted, mask = padded([*map(self._encode_content, rules.wanted)] or [[]], self.network)

        def process(rows: Tensor, source: Tensor, written: Tensor, scores: Tensor) -> None:
            if wanted.numel():
                charge_surplus(wanted[rows], mask[rows], written, scores)
            if rules.edit_cost:
                charge_edits(source, rules.edit_cost, scores)
            if is_constrained:
                scores[:, self.tokenizer.bars] = -torch.inf
                if written.shape[1] == 0:
                    scores[:, self.end] = -torch.inf
                block_repeats(source, settings.repeat, written, scores)

        most = settings.pieces_per_word * getattr(decoding, rules.limit)

        def read(beam: Hypothesis) -> Candidate:
            text = self.tokenizer.decode([token - SPECIALS for token in beam.tokens])
            if not beam.is_cut:
                return Candidate(text)
            return Candidate(text, rules.limit if len(beam.tokens) == most else "max_pieces")

        # Plain greedy text is that of the exported model, which computes in float32.
        is_exact = decoding.candidates == 1 and not (is_constrained or decoding.sample)
        limited = replace(decoding, max_length=most)
        found = self._search(prompts, rules.opening, process, limited, is_exact)
        return [[*map(read, beams)] for beams in found]

    def choose(
        self, prompts: Sequence[Prompt], constraints: Sequence[Constraint[T]], decoding: Decoding
    ) -> list[T]:
        """Answers each prompt by its constraint in place of a search, and returns their results."""
        results: dict[int, T] = {}

        def obey(rows: Tensor, source: Tensor, written: Tensor, scores: Tensor) -> None:
            chosen = []
            for row, probs in zip(rows.tolist(), scores.exp().cpu(), strict=True):
                try:
                    chosen.append(constraints[row].send(probs))
                except StopIteration as stop:
                    results[row] = stop.value
                    chosen.append(self.end)
            scores.fill_(-torch.inf).scatter_(1, rows.new_tensor(chosen)[:, None], 0.0)

        for constraint in constraints:
            next(constraint)  # runs it up to its first question
        most = self.settings.max_pieces
        greedy = Decoding(beam_width=1, max_length=most, batch_size=decoding.batch_size)
        self._search(prompts, (), obey, greedy, is_exact=False)
        return [results[row] for row in range(len(prompts))]

    def check_search(self) -> None:
        """Raises if a padded batch of beams is scored otherwise than training would score it."""
        prompts = [Prompt("a", "a"), Prompt("a", "a b c d")]
        decoding = Decoding(beam_width=2, max_length=3)

        def end_after_two(rows: Tensor, source: Tensor, written: Tensor, scores: Tensor) -> None:
            if written.shape[1] == 2:
                scores[:, : self.end] = scores[:, self.end + 1 :] = -torch.inf

        found = self._search(prompts, (), end_after_two, decoding, is_exact=True)
        beam = found[0][-1]
        searched = [token - SPECIALS for token in beam.tokens]
        prompt, target = self.encode_example(prompts[0], searched)
        with torch.no_grad():
            loss = self.loss(torch.tensor([prompt]), torch.tensor([target]))
        is_framed = len(target) > len(searched) + 1  # the search has no score for forced tokens
        if not is_framed and not math.isclose(loss.total.item(), -beam.score, rel_tol=0.01):
            raise ValueError("it decodes a padded batch otherwise than a single text")

    def _encode_content(self, words: str) -> TokenIds:
        ids = self.tokenizer.encode(words)
        return [id for id in ids if is_content_piece(self.tokenizer.decode([id]))]

    def _search(
        self,
        prompts: Sequence[Prompt],
        opening: Sequence[int],
        process: LogitsProcessor,
        decoding: Decoding,
        is_exact: bool,
    ) -> list[list[Hypothesis]]:
        """For each prompt, the beams that go on from `opening`. `is_exact` asks for float32."""
        sources = [self._encode_with_room(prompt, opening) for prompt in prompts]
        rooms = np.array([self.count_room(source) - len(opening) for source in sources])
        batches = _batch_by_room(sources, rooms.clip(max=decoding.max_length), decoding.batch_size)
        found: dict[int, list[Hypothesis]] = {}
        self.suit_attention()
        with self._precision(is_exact):
            for rows, room in show_progress(batches, len(batches), "decoding"):
                batch = [sources[row] for row in rows]
                memory, state = self._start_search(rows, batch)
                step = Stepper(self.decode(batch, opening), self.end, process)
                beams = search_texts(step, memory, state, replace(decoding, max_length=room))
                found.update(zip(rows, beams, strict=True))
        return [found[row] for row in range(len(sources))]

    def _encode_with_room(self, prompt: Prompt, opening: Sequence[int]) -> TokenIds:
        """The prompt's ids. Raises if they leave no room for the opening and one more token."""
        shortest_answer = [*opening, self.end]  # only its length matters
        source, _ = self.encode_example(prompt, shortest_answer)
        return source

    def _start_search(self, rows: list[int], batch: Sequence[TokenIds]) -> tuple[Tensors, Tensors]:
        """The memory and the first state that `Stepper` takes, with one empty beam a prompt."""
        # Only logits processors see these ids, and `charge_edits` lets each be written for free.
        # Ending must be free too, so `end` is added. As the padding, it frees no other token.
        ids, mask = padded([[*source, self.end] for source in batch], self.network)
        prompt_ids = ids.masked_fill(~mask, self.end)  # [B, S]
        prompt_rows = ids.new_tensor(rows)  # [B]
        beam_places = torch.arange(len(rows), device=ids.device).unsqueeze(1)  # [B, 1]
        written = ids.new_empty((len(rows), 1, 0))  # [B, 1, T], with no token yet
        return (prompt_rows, prompt_ids), (beam_places, written)

    @contextlib.contextmanager
    def _precision(self, is_exact: bool) -> Iterator[None]:
        device = self.network.device
        dtype = choose_dtype(device, "float32" if is_exact else self.settings.precision, True)
        with contextlib.ExitStack() as stack:
            for parameter in self.parameters():
                if not parameter.requires_grad:  # autocast would convert it anew at every step
                    parameter.requires_grad_(True)
                    stack.callback(parameter.requires_grad_, False)
            if not self.network.config.is_encoder_decoder:
                # Rotary positions take the embeddings' type, and give it to the cached keys.
                embedding = self.network.get_input_embeddings()
                stack.enter_context(embedding.register_forward_hook(lambda _, ids, y: y.to(dtype)))
            with torch.no_grad(), mixed_precision(device, dtype):
                yield


def _batch_by_room(
    sources: Sequence[TokenIds], rooms: np.ndarray[Any, Any], size: int
) -> list[tuple[list[int], int]]:
    """Batches of prompts of like length whose answers have the same limit, each with that limit."""
    lengths = np.array([len(source) for source in sources])
    batches = []
    for room in np.unique(rooms).tolist():
        rows = np.flatnonzero(rooms == room)
        batches += [(rows[places].tolist(), room) for places in by_length(lengths[rows], size)]
    return batches
