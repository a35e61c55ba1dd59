"""Telling when two texts say the same: copies of a story, and passages that repeat another."""

from __future__ import annotations

import re
from collections.abc import Set
from typing import TYPE_CHECKING

from corpora.hashing import stable_hash
from labeling.passages.windows import prose_sentences
from labeling.text.parsing import is_content_word

if TYPE_CHECKING:
    from spacy.tokens import Doc

MIN_STORY_WORDS = 12  # a shorter sentence may be one site's addition to a story

_WORD = re.compile(r"[^\W_]+")


def story_key(text: str) -> int | None:
    """Equal for copies of a story that differ in case, punctuation, headings or a short byline."""
    sentences = [_WORD.findall(sentence.casefold()) for sentence in prose_sentences(text)]
    long = [words for words in sentences if len(words) >= MIN_STORY_WORDS]
    if sum(map(len, long)) >= 0.8 * sum(map(len, sentences)):
        sentences = long
    return stable_hash([" ".join(words) for words in sentences]) if sentences else None


def content_words(passage: Doc) -> frozenset[str]:
    return frozenset(token.lemma_.lower() for token in passage if is_content_word(token))


def repeats(words: Set[str], better: Set[str], share: float = 0.5) -> bool:
    """Whether over `share` of a passage's content words are also in a better passage."""
    return len(words & better) > share * len(words)
