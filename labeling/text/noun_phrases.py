"""Noun phrases: each noun or number with its modifiers, and with names, dates and terms whole."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

from labeling.text.words import MAX_TOKENS, Range, Word, merge_pieces

Words = Sequence[Word]  # those of a sentence

_NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "CD", "FW"})
_NOUN_ROLES = frozenset({"nsubj", "nsubjpass", "dobj", "pobj", "attr"})
_MODIFIER_TAGS = _NOUN_TAGS | {"DT", "PDT", "PRP$", "POS", "JJ", "JJR", "JJS", "AFX", "$", "CC"}
_MODIFIER_ROLES = frozenset({"det", "poss", "amod", "compound", "nmod", "nummod", "quantmod"})
# These say little without the phrase after "of".
_PARTITIVES = frozenset(
    """
    % one two three four five part parts type types kind kinds sort form forms member members
    number group set series variety range lot lots amount piece pair half rest majority end use most
    dozens hundreds thousands millions billions many several few much
    """.split()  # noqa: SIM905
)
# Where the parser puts these first in a noun phrase, they belong to the sentence.
_COMMENTS = frozenset(
    {"e.g.", "i.e.", "also", "often", "usually", "sometimes", "especially", "mainly", "mostly"}
    | {"now", "originally", "formerly", "commonly", "simply", "%"}
)
_IDIOMS = frozenset(
    {("in", noun) for noun in ("addition", "order", "fact", "turn", "contrast", "particular")}
    | {("in", noun) for noun in ("general", "spite", "terms", "favor", "favour", "common")}
    | {
        ("for", "example"),
        ("for", "instance"),
        ("for", "short"),
        ("of", "course"),
        ("on", "behalf"),
    }
)
_NAME_LINKS = frozenset(
    {"of", "the", "&", "upon", "v.", "y", "de", "de la", "da", "del", "della", "di", "do", "dos"}
    | {"du", "la", "le", "van", "van der", "von", "der", "bin", "ibn"}
)

_MONTH = (
    "(?:January|February|March|April|May|June|July|August|September|October|November|December"
    r"|(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.?)"
)
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?(?:–\d\d?)?", r"\d{3,4}"
_NAME = r"[A-Z][\w.]*"
# Runs of tokens that are one thing, whatever the parser makes of them.
_FIXED = re.compile(
    rf"""(?<!\S)(?=[A-Z\d"“−-])(?:
      {_DAY}(?:\ of)?\ {_MONTH}(?:(?:\ ,)?\ {_YEAR})?                   # 26 April 1912
    | {_MONTH}\ {_DAY}(?:(?:\ ,)?\ {_YEAR})?                            # April 26, 1912
    | {_MONTH}(?:\ ,|\ of)?\ {_YEAR}                                    # April 1912
    | (?:AD|No\ \.)\ \d+ | [\d.,–−-]+\ (?:BCE?|AD|CE|%|°(?:\ [CF])?)    # 44 BC, 20 °C
    | {_NAME}\ ,\ (?:Jr|Sr|Inc|Ltd)\.? | (?<=\ )[A-Z]\w+\ I\.?(?=\ [^a-z]|\ (?:of|is|was)\ |$)
    | ["“]\ (?P<title>{_NAME}(?:\ [\w'’&:-]+){{0,{MAX_TOKENS - 2}}}\ {_NAME})(?:\ [.,])?\ ["”]
    )(?!\S)""",
    re.VERBOSE,
)


def noun_phrases(words: Words, topic: Sequence[str] = ()) -> list[Range]:
    """Phrases that do not overlap, in their order. The tokens of `topic` are never parted."""
    pieces = [*_chunks(words), *_names(words), *_fixed_expressions(words)]
    merged = merge_pieces(words, pieces, topic)
    phrases = [part for phrase in merged for part in _short_parts(words, *phrase)]
    return _joined(words, _joined(words, phrases, _is_one_name), _is_one_term)


def _chunks(words: Words) -> Iterator[Range]:
    """Each noun that modifies no later one, from the first of its modifiers."""
    end = len(words)
    while end:
        start = head = end - 1
        if _is_noun(words, head):
            while start and (first := _modifier_before(words, start, head)) is not None:
                start = first
            while start < head and not _may_open(words, start, head):
                start += 1
            yield start, end
        end = start


def _is_noun(words: Words, i: int) -> bool:
    """A noun, a number, or a word that is used as a noun whatever its tag."""
    word = words[i]
    if word.tag in _NOUN_TAGS:
        is_idiom = i > 0 and (words[i - 1].text.lower(), word.text) in _IDIOMS
        return any(map(str.isalnum, word.text)) and not is_idiom and word.text not in _COMMENTS
    if word.has_digit:
        return True
    if 0 < i < len(words) - 1 and words[i - 1].text in '"“' and words[i + 1].text in '"”':
        return word.text.isalpha()  # the word "diatonic"
    if word.tag[:2] != "JJ":
        return False
    if word.role == "conj":  # a poet and botanist
        return words[word.head].tag[:2] == "NN" and words[word.head].role not in _MODIFIER_ROLES
    has_article = any(w.role == "det" and w.head == i for w in words[max(i - 4, 0) : i])
    return has_article or word.role in _NOUN_ROLES  # the largest; written in French


def _modifier_before(words: Words, start: int, head: int) -> int | None:
    """Where the phrase of a noun starts if it takes in one more word, or one quoted name."""
    i = start - 1
    if i < 2 or words[i].text not in '"”':
        return i if _modifies(words, i, head) else None
    if words[i - 1].role not in _MODIFIER_ROLES or words[i - 1].head < i:
        return None
    marks = (j for j in range(i - 2, max(i - 6, -1), -1) if not words[j].text[0].isalnum())
    opening = next((j for j in marks if not words[j].attached), i - 1)
    return opening if words[opening].text in '"“' else None  # the "Pink Panther" films


def _modifies(words: Words, i: int, head: int) -> bool:
    """Whether a word belongs to the noun at `head`, given that all the words between them do."""
    word, following = words[i], words[i + 1]
    if following.attached:
        return True
    if word.tag[0] == "W" or (following.tag == "DT" and word.tag not in ("PDT", "CC")):
        return False
    if word.text == ",":
        return i > 0 and words[i - 1].role == "amod" and _is_below(words, i - 1, head)
    if not (any(map(str.isalnum, word.text)) or word.tag in ("POS", "$", "CC") or word.text == "%"):
        return False
    if word.role in _MODIFIER_ROLES and word.head > i:
        return True
    if word.tag == "JJ" and following.tag in ("NN", "NNS") and word.role not in ("acomp", "oprd"):
        return True  # the tagger is right more often than the parser
    may_modify = word.tag in _MODIFIER_TAGS or word.role in ("advmod", "conj") or word.attached
    return may_modify and _is_below(words, i, head)


def _is_below(words: Words, i: int, head: int) -> bool:
    """Whether a word depends on the head by a few words, none of which lies beyond the head."""
    for _ in range(5):
        i = words[i].head
        if i >= head:
            return i == head
    return False


def _may_open(words: Words, i: int, head: int) -> bool:
    word = words[i]
    if words[i + 1].attached:
        return True
    if word.tag in (",", "CC", "POS", "TO", "HYPH") or word.text.lower() in _COMMENTS:
        return False
    if word.tag[:2] == "RB" and words[i + 1].text in _COMMENTS:  # most often
        return False
    return word.tag[:2] != "RB" or word.head != head or words[head].tag == "CD"


def _names(words: Words) -> Iterator[Range]:
    """Capitalised words in a row, as in "Old High German", if none may open a sentence."""
    named = [
        word.is_capitalised and word.tag not in ("DT", "PRP", "IN") and before.text[-1] != "."
        for before, word in itertools.pairwise(words)
    ]
    start = 1
    for is_name, run in itertools.groupby(named):
        end = start + len(list(run))
        if is_name and 1 < end - start <= MAX_TOKENS:
            yield start, end
        start = end


def _fixed_expressions(words: Words) -> Iterator[Range]:
    text, start, offset = " ".join([word.text for word in words]), 0, 0
    for found in _FIXED.finditer(text):
        part = "title" if found["title"] else 0
        start, offset = start + text.count(" ", offset, found.start(part)), found.start(part)
        yield start, start + found[part].count(" ") + 1


def _short_parts(words: Words, start: int, end: int) -> Iterator[Range]:
    """A phrase that is too long loses its article, and then is cut from its end.

    The best cut is after a comma, an "and" or a possessive, and the next best before a name.
    """
    if end - start > MAX_TOKENS and words[start].tag == "DT":
        start += 1
    while end - start > MAX_TOKENS:
        cuts = [
            (
                words[i - 1].tag in (",", "CC", "POS"),
                word.is_capitalised > words[i - 1].is_capitalised,
                -i,
            )
            for i, word in enumerate(words[end - MAX_TOKENS : end], end - MAX_TOKENS)
            if word.text[0].isalnum() and not word.attached and word.tag != "CC"
        ]
        if not cuts:
            return
        cut = -max(cuts)[2]
        yield cut, end
        end = cut
        while end > start and not _is_noun(words, end - 1):
            end -= 1
    if end > start:
        yield start, end


def _joined(
    words: Words, phrases: list[Range], is_one: Callable[[Words, Range, Range], bool]
) -> list[Range]:
    joined: list[Range] = []
    for start, end in sorted(phrases):
        if joined and end - joined[-1][0] <= MAX_TOKENS and is_one(words, joined[-1], (start, end)):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _is_one_name(words: Words, left: Range, right: Range) -> bool:
    """As in "Apollo 11", "the poet Ovid", "Isle of Man" and "Alfred the Great"."""
    last, name = words[left[1] - 1], words[slice(*right)]
    link = " ".join([word.text for word in words[left[1] : right[0]]])
    depends = any(left[0] <= word.head < left[1] for word in words[left[1] : right[1]])
    if not link and name[0].tag != "DT":
        is_compound = last.tag in ("NN", "NNP") and name[0].tag[:2] == "NN"
        is_subject = name[-1].role in ("nsubj", "nsubjpass")
        return depends or last.tag[:2] == "JJ" or (is_compound and not is_subject)
    if link in ("and", "or", "to") and _lacks_its_noun(last, right):  # a bony or horny shell
        return name[0].tag != "DT" and len(name) > 1
    if name[0].text == "the" and len(name) > 1 and link != "and":
        link, name = link or "the", name[1:]
    if not (last.is_capitalised and name[0].is_capitalised and name[-1].is_capitalised):
        return False
    if link == "and":  # "the Ministry of Health and Welfare", but not "France and Spain"
        return depends and any(word.text in ("the", "of") for word in words[slice(*left)])
    if link == "in":  # "the Nobel Prize in Physics", but not "Bath in England"
        return last.text in ("Prize", "Award")
    return link in _NAME_LINKS or (link in ("for", "on") and depends)


def _lacks_its_noun(word: Word, following: Range) -> bool:
    if word.role in _MODIFIER_ROLES:
        return word.head >= following[0]
    return word.tag == "JJ" and word.role != "conj"


def _is_one_term(words: Words, left: Range, right: Range) -> bool:
    """As in "head of state", "one of the moons" and "between 5 and 8"."""
    link = words[left[1]].text if right[0] == left[1] + 1 else ""
    if link == "and":
        return left[0] > 0 and words[left[0] - 1].text.lower() == "between"
    if link != "of":
        return False
    is_bare = right[1] - right[0] <= 2 and words[right[0]].tag not in ("DT", "PRP$")
    is_plain = all(word.text != "of" for word in words[slice(*left)])
    return (is_bare and is_plain) or words[left[1] - 1].text.lower() in _PARTITIVES
