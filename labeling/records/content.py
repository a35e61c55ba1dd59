"""Judging a generated text: does it state its record, and nothing of its exemplar's?"""

from collections.abc import Collection, Sequence

from corpora.rows.records import RecordExemplar, is_content
from corpora.store.manifest import Aliases
from labeling.records.generic import Value, find_mentions
from labeling.records.mentions import join_values, split_tokens
from labeling.records.phrases import Phrases
from labeling.records.slots import SlotErrors, compare_slots, read_values

Counts = tuple[int, int, int, int]  # two shares, each as its numerator and its denominator


class Matcher:
    """For any records. A domain's subclass knows its wordings, and needs no aliases."""

    fields: Collection[str] = ()  # of the domain

    def __init__(self, known: Sequence[Value] = (), aliases: Aliases | None = None) -> None:
        self._aliases = aliases
        self._known = known  # the corpus's values, which a text may state by mistake

    def spell_value(self, field: str, value: str) -> str:
        """A value that a user gave, as the domain's corpora hold it."""
        return value

    def normalise_value(self, field: str, value: str) -> Value:
        """Equal for two values that say the same."""
        return field, value.lower()

    def old_values(self, row: RecordExemplar) -> list[Value]:
        """The exemplar's values that the record lacks. The others are right to stay."""
        wanted = {self.normalise_value(*value) for value in new_values(row)}
        pairs = dict.fromkeys(zip(row.exemplar_fields, row.exemplar_values, strict=True))
        return [v for v in pairs if is_content(*v) and self.normalise_value(*v) not in wanted]

    def judged_values(self, row: RecordExemplar) -> list[Value]:
        """The values that a text should state, and then those that it should not."""
        return new_values(row) + self.old_values(row)

    def tokenize(self, row: RecordExemplar, text: str) -> str:
        """Plain text, tokenised as the corpus's own texts are."""
        tokens = split_tokens(text)
        mentions = find_mentions(tokens, self.judged_values(row), self._aliases)
        return join_values(tokens, mentions, hyphens=True)

    def count_content(self, row: RecordExemplar, tokens: str) -> Counts:
        """The counts behind the two measures of content; here those of `count_inclusions`."""
        said = set(read_values(tokens, new_values(row), self.old_values(row), self._aliases))
        values = self.judged_values(row)
        return count_inclusions(row, [self.normalise_value(*value) in said for value in values])

    def count_verbatim(self, row: RecordExemplar, tokens: str) -> Counts:
        """Like `count_content`, where only a value as the record spells it counts."""
        values = [value.lower() for _, value in self.judged_values(row)]
        words = set(Phrases(values).joined(tokens).lower().split())
        return count_inclusions(row, [value in words for value in values])

    def mask_content(self, row: RecordExemplar, tokens: str) -> str:
        """The text with `<M>` for everything that this matcher takes for content."""
        return Phrases(value for _, value in self.judged_values(row)).masked(tokens)

    def count_errors(self, row: RecordExemplar, tokens: str) -> SlotErrors:
        record = new_values(row)
        said = read_values(tokens, record, [*self.old_values(row), *self._known], self._aliases)
        return compare_slots((self.normalise_value(*value) for value in record), said)


def new_values(row: RecordExemplar) -> list[Value]:
    pairs = dict.fromkeys(zip(row.fields, row.values, strict=True))
    return [value for value in pairs if is_content(*value)]


def count_inclusions(row: RecordExemplar, said: Sequence[bool]) -> Counts:
    """From verdicts on the judged values: new ones included, new, old ones excluded, old."""
    new = len(new_values(row))
    return sum(said[:new]), new, len(said) - new - sum(said[new:]), len(said) - new
