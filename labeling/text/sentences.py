"""Where a sentence must start, and where it cannot. The parser decides the places left over."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

START, UNDECIDED, INSIDE = 1, 0, -1  # the values of spaCy's SENT_START

# These lead to the next word, so they end no sentence. The tokeniser leaves them their full stop.
ABBREVIATIONS = frozenset(
    """
    abbr. abbrev. approx. appr. aka. a.k.a. c. ca. cf. e.g. esp. est. excl. fl. i.e. incl.
    orig. pl. pron. resp. sq. ssp. subsp. syn. transl. translit. v. var. viz. vs. vol. vols. pp.
    Adm. Brig. Capt. Cmdr. Col. Cpl. Dr. Fr. Ft. Gen. Gov. Hon. Lt. Maj. Messrs. Mlle. Mme. Mr.
    Mrs. Ms. Msgr. Mt. Pres. Prof. Pt. Pvt. Rep. Rev. Rt. Sen. Sgt. Ste. Vol. Approx. E.g. I.e.
    """.split()  # noqa: SIM905
)
# These are words too, and abbreviations only before a number: "No. 5".
_BEFORE_NUMBERS = frozenset(
    {"no", "nos", "nr", "op", "pop", "fig", "figs", "art", "ch", "sec", "eq", "hob", "max", "min"}
)
_OTHER_STOPS = "。！？｡।॥؟۔։።"  # of other scripts, where no space need follow
_BRACKETS = {")": "(", "]": "["}
_LONGEST_ASIDE = 100  # tokens; brackets that lie further apart are probably no pair
_LONGEST_HEADING = 12  # words
_MARKED_LINE = re.compile(r"(#+|=+|[-*•]|\d{1,2}[.)]) ")  # a heading or list item by its mark
_SENTENCE_END = re.compile(r"[.!?…:][\"'”’)\]]{0,3}$")


def blocks(text: str) -> Iterator[str]:
    """The paragraphs, headings and list items of a text, single-spaced. No sentence crosses one."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    for filled, run in itertools.groupby(lines, bool):
        if filled:
            yield from _split_paragraph(list(run))


def sentence_starts(doc: Doc, block_starts: Sequence[int]) -> list[int]:
    """START, INSIDE or UNDECIDED for each token, given the first token of each block.

    Only a full stop or its like may end a sentence within a block: the parser cuts too freely.
    """
    words = [token.text for token in doc]
    starts = [INSIDE] * len(words)
    for first, end in itertools.pairwise([*block_starts, len(words)]):
        starts[first], capitalised = START, words[first][0].isupper()
        bracketed, stop = _bracketed(words, first, end), None
        for i in range(first + 1, end):
            if words[i - 1][-1] in ".!?…":
                stop = doc[i - 1]
            elif stop is not None and (words[i - 1] in ",;:" or not doc[i - 1].is_punct):
                stop = None
            if stop is not None and doc[i - 1].whitespace_ and i not in bracketed:
                starts[i] = _start_after(stop, doc[i], capitalised)
    if doc.lang_ != "en":
        for i in range(1, len(words)):
            follows = any(word[-1] in _OTHER_STOPS for word in words[max(i - 2, 0) : i])
            if follows and starts[i] == INSIDE:  # a closing quotation mark may come between
                starts[i] = UNDECIDED
    return starts


def _start_after(stop: Token, token: Token, capitalised: bool) -> int:
    """Whether `token` starts a sentence after `stop`, in a block that may use capitals."""
    if token.text in ",;:)]" or stop.text in ABBREVIATIONS:
        return INSIDE
    if stop.text[0].isalnum():  # "U.S." or "St.", which may end a sentence as well
        if token.text[0].isupper() and token.is_stop:
            return UNDECIDED
        is_initial = len(stop) == 2 or stop.text == "St."
        return UNDECIDED if token.text[0].isupper() and not is_initial else INSIDE
    if token.text[0].isdigit() and stop.i and stop.nbor(-1).lower_ in _BEFORE_NUMBERS:
        return INSIDE
    if capitalised and token.is_lower and not (token.is_stop and stop.text == "."):
        return INSIDE  # after an unknown abbreviation, or a title such as "Help!"
    return UNDECIDED


def _bracketed(words: Sequence[str], start: int, end: int) -> set[int]:
    """The tokens that follow an opening bracket, up to and including its mate."""
    inside: set[int] = set()
    opened: dict[str, list[int]] = {"(": [], "[": []}
    for i in range(start, end):
        if words[i] in opened:
            opened[words[i]].append(i)
        elif words[i] in _BRACKETS and (mates := opened[_BRACKETS[words[i]]]):
            mate = mates.pop()
            if i - mate <= _LONGEST_ASIDE:
                inside.update(range(mate + 1, i + 1))
    return inside


def _split_paragraph(lines: Sequence[str]) -> Iterator[str]:
    width, start = max(map(len, lines)), 0
    for i, (line, following) in enumerate(itertools.pairwise(lines)):
        opens = i == start or _SENTENCE_END.search(lines[i - 1])
        is_heading = opens and _is_heading(line, following, width)
        if is_heading and i > start:
            yield " ".join(lines[start:i])
            start = i
        if is_heading or _MARKED_LINE.match(following):
            yield " ".join(lines[start : i + 1])
            start = i + 1
    yield " ".join(lines[start:])


def _is_heading(line: str, following: str, width: int) -> bool:
    """A short line that was not wrapped, for the next word would have fitted on it."""
    if line.startswith(("#", "==")):
        return True
    unwrapped = len(line) + len(following.partition(" ")[0]) < width
    short = line.count(" ") < _LONGEST_HEADING
    return short and unwrapped and line[-1] not in ".,;" and not following[0].islower()
