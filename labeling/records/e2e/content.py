"""Judging a restaurant's description, in any wording."""

import functools
import re
from collections.abc import Iterator, Sequence

from corpora.rows.records import RecordExemplar
from corpora.sources import e2e
from labeling.records.content import Counts, Matcher, count_inclusions
from labeling.records.e2e.descriptions import mask
from labeling.records.e2e.mentions import drop_vague, find_mentions, meaning
from labeling.records.e2e.wordings import GENERIC, PRICE, RATING
from labeling.records.generic import Value
from labeling.records.mentions import Mention, join_values, split_tokens
from labeling.records.slots import Said

_mask = functools.lru_cache(maxsize=64)(mask)  # an exemplar is masked again for each system
_FIELD_NAMES = {PRICE: re.compile("(?i)price range"), RATING: re.compile("(?i)customer rating")}
_FILLER = re.compile(  # a model fills a frame for which the record has no value left
    r"(?i)\bhas an? (?:restaurant|pub|coffee[ _]shop|riverside|price range)(?= [.,]|$| near\b)"
)


class RestaurantMatcher(Matcher):
    fields = e2e.FIELDS

    def spell_value(self, field: str, value: str) -> str:
        if field == "familyFriendly":
            value = {"true": "yes", "false": "no"}.get(value.lower(), value)
        return dict(e2e.parse_record(f"{field}[{value}]") or ()).get(field, value)

    def normalise_value(self, field: str, value: str) -> Value:
        return meaning(field, value)

    def tokenize(self, row: RecordExemplar, text: str) -> str:
        tokens = split_tokens(text)
        return join_values(tokens, find_mentions(tokens, self.judged_values(row)))

    def count_content(self, row: RecordExemplar, tokens: str) -> Counts:
        return count_inclusions(row, _are_stated(tokens, self.judged_values(row)))

    def mask_content(self, row: RecordExemplar, tokens: str) -> str:
        # Capitals would let the matcher guess at names in the exemplar and not in the output.
        return _mask(tokens.lower(), tuple(self.judged_values(row)))

    def _read_slots(self, row: RecordExemplar, tokens: str) -> Said:
        found, wanted = find_mentions(tokens, self.judged_values(row)), self._wanted_values(row)
        meant = {mention: meaning(mention.field, mention.value) for mention in found}
        clear = [mention for mention in drop_vague(tokens, found) if meant[mention] != GENERIC]
        # A vague wording confirms a value, but neither adds nor repeats one.
        hints = [mention for mention in found if meant[mention] in wanted and mention not in clear]
        said, frames = [meant[mention] for mention in clear], [*_find_frames(tokens, found)]
        said += {meant[mention] for mention in hints}.difference(said)
        return Said(said + [(each.field, each.value) for each in frames], clear + hints + frames)


def _find_frames(tokens: str, mentions: Sequence[Mention]) -> Iterator[Mention]:
    """Words that promise a value and give none, as "it has a price range" does."""
    for field, words in _FIELD_NAMES.items():
        if (name := words.search(tokens)) and all(each.field != field for each in mentions):
            yield Mention(*name.span(), field, "", verbatim=False)
    for filler in _FILLER.finditer(tokens):
        yield Mention(*filler.span(), "", filler[0], verbatim=False)


def _are_stated(tokens: str, values: Sequence[Value]) -> list[bool]:
    said = {meaning(mention.field, mention.value) for mention in find_mentions(tokens, values)}
    return [meaning(*value) in said for value in values]
