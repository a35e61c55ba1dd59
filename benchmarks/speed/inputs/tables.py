"""The data sets that come as one table or list, with any number of rows."""

import bz2
import csv
import gzip
import itertools
import json
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from labeling.passages.windows import prose_sentences

T = TypeVar("T")

SENTENCES_A_PASSAGE = 2.15  # a little more than it takes


def papers(folder: Path, data: Path, count: int) -> None:
    """AGENDA's `train.json`, under new titles."""
    real = _lists(data, "agenda/unprocessed.val.json.gz", "agenda/unprocessed.test.json.gz")
    rows = [paper | {"title": f"{paper['title']} {n}"} for n, paper in _copies(real, count)]
    (folder / "train.json").write_text(json.dumps(rows))


def games(folder: Path, data: Path, count: int) -> None:
    """RotoWire's `train.json`, on new days."""
    real = _lists(data, "rotowire/train.json.gz", "rotowire/valid.json.gz")
    rows = [game | {"day": f"{game['day']}_{n}"} for n, game in _copies(real, count)]
    (folder / "train.json").write_text(json.dumps(rows))


def restaurants(folder: Path, data: Path, count: int) -> None:
    """E2E's `train.csv` with new names, and the same as a user's table, `table.jsonl`."""
    with gzip.open(data / "e2e/trainset.csv.gz", "rt", encoding="utf-8", newline="") as file:
        real = list(csv.reader(file))[1:]
    rows = []
    for copy, (record, text) in _copies(real, count):
        name = _slots(record)["name"]
        rows.append([cell.replace(name, f"{name} {_word(copy)}") for cell in (record, text)])
    with (folder / "train.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["mr", "ref"], *rows])
    _write_lines(folder / "table.jsonl", (_slots(mr) | {"text": text} for mr, text in rows))


def documents(folder: Path, data: Path, count: int, sentences: int) -> None:
    """`documents.jsonl`. Each has sentences of one article in a new order, so its text is new."""
    with bz2.open(data / "wikipedia/articles-2022.jsonl.bz2") as file:
        articles = [json.loads(line) for line in itertools.islice(file, count)]
    real = [(article["title"], list(prose_sentences(article["text"]))) for article in articles]
    rng = random.Random(0)
    rows = (
        {"title": f"{title} ({copy})", "text": " ".join(rng.sample(prose, sentences))}
        for copy, (title, prose) in _copies([a for a in real if len(a[1]) >= sentences], count)
    )
    _write_lines(folder / "documents.jsonl", rows)


def stories(folder: Path, data: Path, passages: int) -> None:
    """`documents.jsonl` for at least so many passages, of the news and articles on CMV's topics.

    Each has most sentences of a real one, in a new order: with all, it would be a duplicate.
    """
    real, rng = [], random.Random(0)
    for path in sorted((data / "passage-sources").iterdir()):
        with bz2.open(path) as file:
            real += map(json.loads, itertools.islice(file, passages // 100 + 1))

    def rows() -> Iterator[dict[str, str]]:
        sentences = 0
        for copy, article in _copies(real, passages):
            prose = list(prose_sentences(article["text"]))
            taken = rng.sample(prose, 3 * len(prose) // 4)
            yield {"title": f"{article['title']} ({copy})", "text": " ".join(taken)}
            if (sentences := sentences + len(taken)) > SENTENCES_A_PASSAGE * passages:
                return

    _write_lines(folder / "documents.jsonl", rows())


def _copies(real: list[T], count: int) -> Iterator[tuple[int, T]]:
    """So many rows, each with the number of its copy. A few are a fair sample of all."""
    shuffled = random.Random(0).sample(real, len(real))
    return ((n // len(real), shuffled[n % len(real)]) for n in range(count))


def _lists(data: Path, *names: str) -> list[Any]:
    return [
        row for name in names for row in json.loads(gzip.decompress((data / name).read_bytes()))
    ]


def _slots(record: str) -> dict[str, str]:
    return dict(re.findall(r"(\w[\w ]*)\[(.*?)\]", record))


def _word(number: int) -> str:
    """Without digits, which would be read as a price or a rating."""
    return "Z" + "".join("abcdefghij"[int(digit)] for digit in str(number))


def _write_lines(path: Path, rows: Iterable[dict[str, str]]) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
