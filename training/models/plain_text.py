"""Between what people write and what the models read and write."""

import re
import unicodedata
from collections.abc import Collection, Iterable

LONGEST_VALUE = 8  # words that may be joined into one token

_TOKEN = re.compile(
    r"n't\b|\w+(?=n't\b)|'(?:s|re|ll|ve|d|m)\b|(?:[^\W\d]\.){2,}"
    r"|[£$€]?\w+(?:(?:[-.][£$€]?|(?<=\d),(?=\d{3}))\w+)*(?:\+\+)?|\S"
)
# A quotation is bounded, or each mark that opens none would be followed to the text's end.
_QUOTED = re.compile(r"""(?:"|``|''|“) (.{1,1000}?) (?:"|''|”)""")
_SPACE_BEFORE = re.compile(
    r" (?=[.,;:!?)%](?!\d)|n['’]t\b|['’] ?(?:s|re|ll|ve|d|m)\b|(?<=s )['’] )"
)
_SPACE_AFTER = re.compile(r"(?<=[(£$€]) |(?<=\w['’]) (?=(?:s|t|re|ll|ve|d|m)\b)")
_JOINER = re.compile(r"(?<=\w) ([-/]) (?=\w)")
_OPENING = re.compile(r"(?:^|(?<=[.!?] )(?<!\.\w\. ))\w|\bi\b(?![.-])")


def tokenize_text(text: str, known: Collection[str], hyphenated: bool = False) -> list[str]:
    """The tokens of a sentence, joined or split as the known lower-case words are.

    An unknown word is split at its hyphens, unless the corpus keeps `hyphenated` words whole.
    """
    words = _TOKEN.findall(unicodedata.normalize("NFC", text).replace("’", "'"))
    tokens, at = list[str](), 0
    while at < len(words):
        for count in range(min(len(words) - at, LONGEST_VALUE), 0, -1):
            joined = "_".join(words[at : at + count])
            if fitting := [w for w in (joined.replace("-", "_"), joined) if w.lower() in known]:
                tokens.append(fitting[0])
                break
        else:
            tokens += [words[at]] if hyphenated else re.split("(-)", words[at])
        at += count
    return tokens


def detokenize(tokens: Iterable[str]) -> str:
    """The tokens without the spaces that a person would not write."""
    text = _QUOTED.sub(r'"\1"', " ".join(tokens))
    return _SPACE_AFTER.sub("", _SPACE_BEFORE.sub("", _JOINER.sub(r"\1", text)))


def join_tokens(tokens: Iterable[str]) -> str:
    """Plain text, with a capital at each sentence's opening."""
    return _OPENING.sub(lambda letter: letter[0].upper(), detokenize(tokens))
