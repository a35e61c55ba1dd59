"""Noun phrases in any language, from universal parts of speech and the heads of a parse.

The names of tags and dependencies differ from one model to the next, so these rules read neither.
"""

import itertools
from collections.abc import Iterator, Sequence

from labeling.text.words import MAX_TOKENS, Range, Word, merge_pieces

_NOUNS = frozenset({"NOUN", "PROPN", "NUM"})
_MEMBERS = _NOUNS | {"DET", "ADJ", "ADV", "SYM", "X"}


def universal_phrases(
    words: Sequence[Word], classes: Sequence[str], topic: Sequence[str] = ()
) -> Iterator[Range]:
    """Each noun with the modifiers on either side of it. `classes` are the parts of speech."""
    for start, end in merge_pieces(words, _chunks(words, classes), topic):
        if end - start <= MAX_TOKENS:
            yield start, end
        else:  # a chain of genitives parts at its articles
            cuts = [i for i in range(start + 1, end) if classes[i] == "DET"]
            parts = itertools.pairwise([start, *cuts, end])
            yield from ((first, last) for first, last in parts if last - first <= MAX_TOKENS)


def _chunks(words: Sequence[Word], classes: Sequence[str]) -> Iterator[Range]:
    """The stretches of nouns and possible modifiers that hang from one word among them."""

    def is_member(i: int) -> bool:
        return classes[i] in _MEMBERS or words[i].attached

    for inside, run in itertools.groupby(range(len(words)), is_member):
        places = list(run) if inside else []
        tops = {i: _top(words, i, places[0], places[-1]) for i in places}
        for _, group in itertools.groupby(places, tops.get):
            chunk = list(group)
            if any(classes[i] in _NOUNS for i in chunk):
                while classes[chunk[-1]] in ("ADV", "DET"):
                    chunk.pop()
                yield chunk[0], chunk[-1] + 1


def _top(words: Sequence[Word], i: int, first: int, last: int) -> int:
    """The highest word above `i` that is reached in a few steps within `first` to `last`."""
    for _ in range(MAX_TOKENS):
        if first <= words[i].head <= last:
            i = words[i].head
    return i
