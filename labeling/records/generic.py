"""Where a description states the values of its record, in a domain that no matcher knows.

Text and value are compared without case, accents, spaces and the hyphens within words, and a
mention starts and ends where words do.
"""

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from corpora.rows.drops import Dropped
from corpora.rows.records import Description
from corpora.sources.user_tables import Item
from labeling.records.mentions import Mention, join_values, mask_mentions, split_tokens

NAMELESS = "item"  # the entity of a record without a name
_NEAR = 20  # characters within which a field's name claims a value that several fields have

_PIECE = re.compile(
    r"[^\W_]+(?:(?<=\d)[.,](?=\d)[^\W_]+)*|(?<=\d)-(?=[£$€]?\d)|(?<!\w)-|-(?!\w)|[^\s_-]"
)
_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d*?)0*)?")
_PLAIN = str.maketrans("’‘“”–—−", "''\"\"---")
_CLITICS = {"s", "m", "d", "t", "re", "ve", "ll"}
_TRUTH = {"yes": True, "true": True, "no": False, "false": False}
_NEGATION = re.compile(r"(?i)(?:\b(?:not|non|no|without|never)|n['’]t)(?: an?| very)?[ -]$")
_IN_A_RANGE = re.compile(r"(?<=\d-)|(?<=\d-[£$€])|(?=-[£$€]?\d)(?<=\d)")
# "One" is left out, being so often no number.
_NUMBER_WORDS = dict(
    enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], start=2)
)


def label_item(item: Item, only_stated: bool) -> Iterator[Description | Dropped]:
    """With `only_stated`, the record loses the values that the text does not state."""
    tokens = split_tokens(item.text)
    mentions = find_mentions(tokens, item.record)
    said = {(mention.field, mention.value.lower()) for mention in mentions}
    entries = [(field, value, (field, value.lower()) in said) for field, value in item.record]
    if not (kept := [entry for entry in entries if entry[2] or not only_stated]):
        yield Dropped(item.id, "no_value_stated", item.text)
        return
    fields, values, found = zip(*kept, strict=True)
    entity = next((value for field, value in item.record if field.endswith("name")), NAMELESS)
    yield Description(
        split=item.split,
        id=item.id,
        group=item.group,
        text=item.text,
        tokens=join_values(tokens, mentions, hyphens=True),
        masked=mask_mentions(tokens, mentions, hyphens=True),
        fields=fields,
        values=values,
        entities=(entity,) * len(kept),
        found=found,
    )


def find_mentions(text: str, record: Iterable[tuple[str, str]]) -> list[Mention]:
    """Mentions in order, never overlapping. The longest wording goes first."""
    wordings = defaultdict(list)
    for field, value in record:
        for wording in _wordings(field, value):
            wordings[wording].append((field, value))
    folded, starts, ends = _folded(text)
    mentions: list[Mention] = []
    uses: Counter[str] = Counter()
    taken = bytearray(len(text))
    for wording in sorted(filter(None, wordings), key=len, reverse=True):
        at = -1
        while (at := folded.find(wording, at + 1)) >= 0:
            start, end = starts.get(at), ends.get(at + len(wording))
            if start is None or end is None or any(taken[start:end]):
                continue
            fitting = (_mention(text, start, end, *pair, wording) for pair in wordings[wording])
            options = [each for each in fitting if each and not any(taken[each.start : start])]
            if options:
                best = min(options, key=lambda m: (not _is_named(text, m), uses[m.field]))
                taken[best.start : end] = b"\1" * (end - best.start)
                uses[best.field] += 1
                mentions.append(best)
    return sorted(mentions, key=lambda mention: mention.start)


@functools.lru_cache(maxsize=8192)
def _wordings(field: str, value: str) -> tuple[str, ...]:
    """A text says yes or no by the field's name: "waterproof", or "not waterproof"."""
    wording = _folded(value)[0]
    if value.lower() in _TRUTH:  # in capitals it may be a code as well: NO for Norway
        name = _folded(re.sub("^(?:is|has)_", "", field))[0]
        return (name, wording) if value.isupper() else (name,)
    if not any(map(str.isalnum, value)):
        return ()
    return wording, *(word for number, word in _NUMBER_WORDS.items() if str(number) == wording)


def _mention(
    text: str, start: int, end: int, field: str, value: str, wording: str
) -> Mention | None:
    """What a wording at this place says of a value, unless it only looks like it."""
    if value.lower() in _TRUTH and wording != value.lower():
        negation = _NEGATION.search(text, max(0, start - _NEAR), start)
        if _TRUTH[value.lower()] == bool(negation):
            return None
        return Mention(negation.start() if negation else start, end, field, value, verbatim=False)
    written = text[start:end]
    if text[start - 1 : start] in ("'", "’") and written.lower() in _CLITICS:  # size M is not "I'm"
        return None
    if value.isupper() and len(value) <= 3 and written.isalpha():  # "US" is not "us"
        opens_sentence = text[max(0, start - 2) : start] in ("", ". ", "! ", "? ")
        if not written.isupper() or (written in ("A", "I") and opens_sentence):
            return None
    if _IN_A_RANGE.match(text, start) or _IN_A_RANGE.match(text, end):
        return None
    # A verbatim mention is rewritten as the value, and 3.1 must not become 3.10.
    same_digits = re.findall(r"\d", written) == re.findall(r"\d", value)
    return Mention(start, end, field, value, same_digits and wording == _folded(value)[0])


def _is_named(text: str, mention: Mention) -> bool:
    around = text[max(0, mention.start - _NEAR) : mention.end + _NEAR].lower()
    return any(word in around for word in mention.field.split("_") if len(word) > 2)


def _folded(text: str) -> tuple[str, dict[int, int], dict[int, int]]:
    """The text as it is compared, and where its pieces start and end, there and in the original."""
    folded, starts, ends = "", {}, {}
    for piece in _PIECE.finditer(text):
        word = _folded_piece(piece[0])
        if folded[-1:].isdigit() and word[:1].isdigit():
            folded += " "  # "1 2" is not 12
        starts[len(folded)] = piece.start()
        folded += word
        ends[len(folded)] = piece.end()
    return folded, starts, ends


@functools.lru_cache(maxsize=65536)
def _folded_piece(piece: str) -> str:
    if number := _NUMBER.fullmatch(piece):  # 1,200.50 is 1200.5, but 007 is not 7
        return number[1].replace(",", "") + (f".{number[2]}" if number[2] else "")
    letters = unicodedata.normalize("NFD", piece.translate(_PLAIN).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
