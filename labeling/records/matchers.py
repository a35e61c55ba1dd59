"""The matchers, by the names that a corpus's manifest gives them."""

from collections.abc import Collection, Sequence

from corpora.store.manifest import Aliases
from labeling.records.content import Matcher
from labeling.records.e2e.content import RestaurantMatcher
from labeling.records.generic import Value
from labeling.records.rotowire.content import GameMatcher

MATCHERS = {"verbatim": Matcher(), "e2e": RestaurantMatcher(), "rotowire": GameMatcher()}


def make_matcher(name: str, known: Sequence[Value], aliases: Aliases | None = None) -> Matcher:
    """A matcher that also watches for these values, if it has no list of its own."""
    return type(MATCHERS[name])(known, aliases)


def choose_matcher(fields: Collection[str]) -> str:
    """The matcher whose domain has all these fields, for records that come without a manifest."""
    fitting = (name for name, each in MATCHERS.items() if set(fields).issubset(each.fields))
    return next(fitting, "verbatim")
