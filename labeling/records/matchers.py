"""The matchers, by the names that a corpus's manifest gives them."""

from collections.abc import Collection, Sequence

from labeling.records.content import Matcher
from labeling.records.e2e.content import RestaurantMatcher
from labeling.records.rotowire.content import GameMatcher
from labeling.records.slots import Value

MATCHERS = {"verbatim": Matcher(), "e2e": RestaurantMatcher(), "rotowire": GameMatcher()}


def make_matcher(name: str, known: Sequence[Value]) -> Matcher:
    """A matcher that also watches for these values, if it has no list of its own."""
    return type(MATCHERS[name])(known)


def choose_matcher(fields: Collection[str]) -> str:
    """The matcher whose domain has all these fields, for records that come without a manifest."""
    fitting = (name for name, each in MATCHERS.items() if set(fields).issubset(each.fields))
    return next(fitting, "verbatim")
