"""The words that people use for a split, in the names of files and in tables."""

import re

_SPLIT_WORDS = {
    "train": r"train(ing|set)?",
    "dev": r"dev(el|elopment|set)?|val(id|idation)?",
    "test": r"test(ing|set)?|h[eo]ld.?out",
}


def parse_split(word: str) -> str | None:
    """The split that a lower-case word stands for: `validation` is dev."""
    return next((split for split, names in _SPLIT_WORDS.items() if re.fullmatch(names, word)), None)
