"""Rows of random words in the proportions of the papers' corpora, and an untrained T5 for them."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

from corpora.rows.abstracts import Abstract
from corpora.rows.planned import LENGTH_STYLES, Example, PretrainingText
from corpora.rows.records import MASK, Description, RecordExemplar, with_exemplar
from corpora.store.manifest import Manifest, Task, write_manifest
from corpora.store.shards import write_shard

WORDS = 60_000  # a few more than a vocabulary of the papers' holds
FIELDS = ("name", "kind", "colour", "size", "maker", "origin", "price", "rating")


class Words:
    """By Zipf's law, but each word comes up in turn too, so that a small corpus has them all."""

    def __init__(self) -> None:
        self.draw, self._turns = random.Random(0), itertools.cycle(range(WORDS))

    def take(self, count: float) -> str:
        numbers = (
            next(self._turns) if self.draw.random() < 0.3 else int(WORDS ** self.draw.random())
            for _ in range(max(round(count), 1))
        )
        return " ".join(map(spell_word, numbers))


def spell_word(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def invent_texts() -> Iterator[Abstract]:
    """The means of Hua & Wang's Table 1: 60 tokens in 3.2 sentences, and 24 phrases."""
    draw = (words := Words()).draw
    for id in map(str, itertools.count()):
        count = max(round(draw.lognormvariate(1.05, 0.45)), 1)
        bank = tuple(words.take(draw.uniform(1, 4)) for _ in range(5 + 6 * count))
        sentences = tuple(words.take(draw.lognormvariate(2.85, 0.4)) for _ in range(count))
        yield Abstract(
            split="train",
            id=id,
            group=id,
            topic=(topic := words.take(2)),
            text=" ".join(sentences),
            topic_tokens=topic,
            sentences=sentences,
            styles=tuple(draw.choices(LENGTH_STYLES, k=count)),
            keyphrases=bank,
            plan=tuple(tuple(draw.sample(range(len(bank)), 4)) for _ in range(count)),
            variant="normal",
            keyphrase_types=("method",) * len(bank),  # these three are for GraphWriter
            relations=("USED-FOR",) * count,
            related=tuple((k, k + 1) for k in range(count)),
        )


def invent_records() -> Iterator[RecordExemplar]:
    """The means of Lin et al.'s Table 1 for E2E: 18 tokens, and 5 fields."""
    return itertools.starmap(with_exemplar, itertools.pairwise(_invent_descriptions()))


def _invent_descriptions() -> Iterator[Description]:
    draw = (words := Words()).draw
    for id in map(str, itertools.count()):
        tokens = words.take(draw.uniform(12, 24)).split()
        fields = tuple(draw.sample(FIELDS, draw.randint(3, 7)))
        values = tuple(draw.sample(tokens, len(fields)))
        yield Description(
            split="train",
            id=id,
            group=id,
            text=" ".join(tokens),
            tokens=" ".join(tokens),
            masked=" ".join(MASK if token in values else token for token in tokens),
            fields=fields,
            values=values,
            entities=(values[0],) * len(fields),
            found=(True,) * len(fields),
        )


def write_corpus(folder: Path, splits: Mapping[str, Sequence[Example]]) -> Path:
    kind = type(splits["train"][0])
    tables = {split: (kind, rows) for split, rows in splits.items()}
    if kind is Abstract:
        tables["pretrain"] = PretrainingText, splits["train"]
    shards = [
        write_shard(str(folder), f"{table}/part-00000.parquet", *content)
        for table, content in tables.items()
    ]
    task = Task(encoder="title")
    write_manifest(
        str(folder), Manifest(pipeline="invented", kind=kind.kind, task=task, shards=shards)
    )
    return folder


def save_t5(folder: Path) -> Path:
    """T5-small's shape, with random weights and a piece for each frequent word."""
    config = transformers.T5Config(decoder_start_token_id=0)
    pieces = ["<pad>", "</s>", "<unk>", "▁", *map(chr, range(33, 127))]
    pieces += [f"▁{spell_word(number)}" for number in range(config.vocab_size - len(pieces))]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
    specials = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(
        folder
    )
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder
