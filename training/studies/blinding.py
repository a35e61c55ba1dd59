"""Writes every text alike, so that its typography does not tell where it came from."""

import re
import unicodedata
from collections.abc import Callable

from labeling.records.rotowire.numbers import write_digits
from labeling.records.rotowire.sentences import tokenize
from training.models.plain_text import detokenize

Level = Callable[[str], str]

_PLAIN = str.maketrans("‘’“”„–—_", '\'\'"""-- ')
_SPELLINGS = {"``": '"', "''": '"', "…": "...", "-lrb-": "(", "-rrb-": ")", "--": "-", "`": "'"}
_QUOTED = re.compile(r'" ?([^"]*?) ?"')
_SINGLY_QUOTED = re.compile(r"(?<![^\s(])' ?([^']*?) ?'(?!\w)")
_INNER_SPACE = re.compile(
    r"(?<=[\[{]) | (?=[\]}°])|(?<=\B#) (?=\w)|(?<=\d) (?=\+)"
    r"|(?<=\d:) (?=\d\d\b)|(?<=\bcan) (?=not\b)"
)
# Spaces go from both sides, as one writer has "a - b" where another has "a-b" or "a -b".
_DASH = re.compile(r"(?<=\S) -(?!\d) ?|(?<=\S)- ")


def choose_levelling(matcher: str, as_written: bool) -> Level:
    if as_written:
        return lambda text: " ".join(text.split())
    return _level_game if matcher == "rotowire" else level_text


def _level_game(text: str) -> str:
    """The models learn from tokens with digits, so only a person would write "five rebounds"."""
    return level_text(" ".join(write_digits(tokenize(text.lower()))))


def level_text(text: str) -> str:
    """In lower case, with one kind of quote and dash, and without the spaces of a tokeniser."""
    text = unicodedata.normalize("NFC", text.lower()).translate(_PLAIN)
    for spelt, plain in _SPELLINGS.items():
        text = text.replace(spelt, plain)
    text = _QUOTED.sub(r"“\1”", " ".join(text.split()))
    text = _SINGLY_QUOTED.sub(r"'\1'", detokenize(text.split()))
    return _INNER_SPACE.sub("", _DASH.sub("-", text))
