"""The splits that the names of a user's files, folders and sheets give away."""

import itertools
import posixpath
import re
import sys
from collections.abc import Sequence

from corpora.errors import CorpusError
from corpora.io.archives import File
from corpora.io.split_words import parse_split
from corpora.rows.planned import SPLITS

_WORD = re.compile(r"(?i:h[eo]ld.?out)|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|/")
_ADVICE = "put train, dev or test in each name, or give --split_column ('' draws the splits)"


def name_splits(files: Sequence[File]) -> list[str]:
    """The split of each file, or none at all if no name tells one file's from another's.

    Names that only hint at splits, as `test_kits.csv` beside `lamps.csv` does, get a warning.
    """
    splits = [*map(_find_split, _differing_words(files))]
    if len(set(splits)) < 2:
        return []
    named = next(file for file, split in zip(files, splits, strict=True) if split)
    if not set(splits) - {""} > {"train"}:
        print(
            f"warning: {named} may be named for a split, but the names give no train split and "
            f"another, so the rows of all files may be trained on; {_ADVICE}",
            file=sys.stderr,
        )
        return []
    if "" in splits:
        raise CorpusError(
            f"{files[splits.index('')]}: the other files are named for their splits, "
            f"as is {named}; {_ADVICE}"
        )
    return splits


def _differing_words(files: Sequence[File]) -> list[list[str]]:
    """Each path's words, less those that all start or end with, as in `~/dev/blood_test_1.csv`."""
    paths = (posixpath.join(file.path, file.sheet).rstrip("/") for file in files)
    words = [[word.lower() for word in _WORD.findall(path)] for path in paths]
    for _ in ("start", "end"):
        places = zip(*words, strict=False)
        shared = len([*itertools.takewhile(lambda place: len(set(place)) == 1, places)])
        words = [each[shared:][::-1] for each in words]
    return words


def _find_split(words: list[str]) -> str:
    """A name that is a split and no more decides. Otherwise the latest split that is named does."""
    splits = [parse_split(word.removesuffix("data")) or "" for word in words]
    if words[-2:-1] == ["/"] and splits[-1]:
        return splits[-1]
    return max(splits, key=("", *SPLITS).index, default="")
