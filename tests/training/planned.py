"""Invented planned text, and corpora made of it."""

import dataclasses
import random

from corpora.rows.planned import LENGTH_STYLES, SPLITS, PlannedText
from corpora.store.manifest import Manifest, Task, write_manifest
from corpora.store.shards import write_shard

ARGUMENTS = Task(bank_cap=70, has_passages=True, scoring_unit="group")
NOUNS = ["mill", "river", "bridge", "tower", "market", "harbour", "forest", "castle"]


def row(**changes):
    """A row as `read_rows` gives it."""
    return {
        "id": "a",
        "group": "a",
        "topic_tokens": "Old Mill",
        "sentences": ["The mill grinds rye .", "It stands by a river ."],
        "styles": ["0-10", "11-20"],
        "keyphrases": ["a river", "the mill", "grinds rye"],
        "plan": [[1, 2], [0]],
        "variant": "normal",
    } | changes


def towns(count, start=0):
    """Rows whose names occur nowhere else, so that only copying can produce them."""
    rows = []
    for number in range(start, start + count):
        draw = random.Random(number)
        nouns = draw.sample(NOUNS, draw.randint(1, 3))
        rows.append(
            row(
                id=str(number),
                group=str(number),
                topic_tokens=f"Town{number}",
                sentences=[f"Town{number} honours Saint{number} ."]
                + [f"It has a {noun} ." for noun in nouns],
                styles=[LENGTH_STYLES[0]] + [LENGTH_STYLES[1]] * len(nouns),
                keyphrases=[f"honours Saint{number}"] + [f"a {noun}" for noun in nouns],
                plan=[[k] for k in range(len(nouns) + 1)],
            )
        )
    return rows


def write_corpus(folder, train, dev=(), test=(), **manifest):
    folder, shards = str(folder), []
    for split, rows in zip(SPLITS, (train, dev, test), strict=True):
        examples = [
            PlannedText(split=split, **{"topic": "", "text": "", **values}) for values in rows
        ]
        shards.append(write_shard(folder, f"{split}/part-00000.parquet", PlannedText, examples))
    plain = Manifest(
        pipeline="invented", task=Task(encoder="title"), kind=PlannedText.kind, shards=shards
    )
    write_manifest(folder, dataclasses.replace(plain, **manifest))
    return folder
