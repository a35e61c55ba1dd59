"""Judging a restaurant's description, in any wording."""

import functools
import re
from collections.abc import Sequence

from corpora.rows.records import RecordExemplar
from corpora.sources import e2e
from labeling.records.content import Counts, Matcher, count_inclusions, new_values
from labeling.records.e2e.descriptions import mask
from labeling.records.e2e.mentions import drop_vague, find_mentions, meaning
from labeling.records.e2e.wordings import GENERIC, PRICE, RATING
from labeling.records.generic import Value
from labeling.records.mentions import join_values, split_tokens
from labeling.records.slots import SlotErrors, compare_slots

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

    def count_errors(self, row: RecordExemplar, tokens: str) -> SlotErrors:
        wanted = {meaning(*value) for value in new_values(row)}
        mentions = find_mentions(tokens, self.judged_values(row))
        clear = [meaning(m.field, m.value) for m in drop_vague(tokens, mentions)]
        # A vague wording confirms a value, but neither adds nor repeats one.
        hinted = {meaning(m.field, m.value) for m in mentions} & wanted
        said = [value for value in clear if value != GENERIC]
        # "It has a price range" speaks of a field, and gives no value for it.
        named = {field for field, words in _FIELD_NAMES.items() if words.search(tokens)}
        empty = [(field, "") for field in named - {mention.field for mention in mentions}]
        filler = [("", words) for words in _FILLER.findall(tokens)]
        return compare_slots(wanted, [*said, *hinted.difference(said), *empty, *filler])


def _are_stated(tokens: str, values: Sequence[Value]) -> list[bool]:
    said = {meaning(mention.field, mention.value) for mention in find_mentions(tokens, values)}
    return [meaning(*value) in said for value in values]
