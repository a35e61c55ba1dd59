"""Values in tokenised text, whether their words are joined by underscores or not."""

from collections.abc import Iterable, Iterator
from typing import Any

from corpora.rows.records import MASK


class Phrases:
    def __init__(self, values: Iterable[str]) -> None:
        self._values = {value.lower() for value in values}
        self._tree: dict[str | None, Any] = {}  # by words; `None` marks the end of a value
        for value in self._values:
            node = self._tree
            for word in value.split("_"):
                node = node.setdefault(word, {})
            node[None] = True

    def joined(self, tokens: str) -> str:
        """The text with each value as one token."""
        return " ".join(self._tokens(tokens.split()))

    def masked(self, tokens: str) -> str:
        joined = self._tokens(tokens.split())
        return " ".join(MASK if token.lower() in self._values else token for token in joined)

    def _tokens(self, words: list[str]) -> Iterator[str]:
        at = 0
        while at < len(words):
            node, end = self._tree, at + 1
            for last in range(at, len(words)):
                for word in words[last].lower().split("_"):
                    node = node.get(word, {})
                if not node:
                    break
                end = last + 1 if None in node else end
            yield "_".join(words[at:end])
            at = end
