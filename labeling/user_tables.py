"""The rows of a user's table: one id each, and one split for each group."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from corpora.hashing import digest, hashed_split
from corpora.rows.drops import Dropped
from corpora.rows.planned import SPLITS
from corpora.sources.user_tables import Item


def with_own_ids(items: Sequence[Item]) -> Iterator[Item | Dropped]:
    """The items that share an id, each once. Those that differ get a suffix."""
    copies = defaultdict(list)
    for item in sorted(items, key=_lateness, reverse=True):
        copies[replace(item, split="")].append(item)
    for content, (item, *others) in copies.items():
        yield replace(item, id=f"{item.id}#{_digest_item(content)}") if len(copies) > 1 else item
        yield from (Dropped(other.id, "duplicate", other.text) for other in others)


def in_one_split(group: Sequence[Item], sizes: Mapping[str, int]) -> Iterator[Item | Dropped]:
    """A group goes to the last split that the table gives it, or else to one that is drawn."""
    split = max(group, key=_lateness).split or hashed_split(group[0].group, sizes)
    for item in group:
        if item.split in ("", split):
            yield replace(item, split=split)
        else:
            yield Dropped(item.id, "group_in_later_split", item.text)


def _digest_item(item: Item) -> str:
    content = [item.id, item.group, item.split, item.text, item.title, item.variant, item.record]
    labels = [item.keyphrases, item.styles]
    return digest(content + labels if any(labels) else content)[:8]


def _lateness(item: Item) -> int:
    return ("", *SPLITS).index(item.split)
