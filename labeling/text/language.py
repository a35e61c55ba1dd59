"""Whether a text is plainly in another language. In doubt it is not, so no sound row is lost."""

import re

# Common in English, and no common word in its neighbours (so not "in", "is", "was" or "a").
_ENGLISH = frozenset(
    {"the", "and", "with", "that", "this", "which", "from", "are", "were", "it", "you", "they"}
    | {"his", "she", "not", "have", "been", "would", "their", "who", "of", "what", "there"}
)
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"')
_ENOUGH = 0.08  # this share of those words settles it
_PLENTY = 0.12  # with names left in; news has about 0.16, so half a text in English falls short
_MARGIN = 25  # by which the log-likelihood of another language must exceed that of the expected one
_SAMPLE = 2000  # characters
# The identifier confuses these, or has another code for them than spaCy has.
_KIN = ({"nb", "nn", "no"}, {"bs", "hr", "sr"}, {"id", "ms"}, {"wuu", "yue", "zh"})


def is_plainly_english(text: str) -> bool:
    """A quick test, which spares most English prose the identifier. False says nothing."""
    words = text.split()
    return len(words) >= 50 and sum(map(_ENGLISH.__contains__, words)) >= _PLENTY * len(words)


def foreign_language(text: str, expected: str = "en") -> str | None:
    """The ISO 639 code of the text's language, unless that may be the expected one."""
    # Names, and glosses in brackets or quotation marks, are often foreign in an English text.
    prose = _ASIDE.sub(" ", text[:_SAMPLE])
    words = [word for word in prose.split() if not word[0].isupper()]
    is_english = sum(word in _ENGLISH for word in words) >= _ENOUGH * len(words)
    if not words or (is_english and expected == "en"):
        return None
    import py3langid

    scores = dict(py3langid.rank(" ".join(words)))
    best = str(next(iter(scores)))
    kin = next((codes for codes in _KIN if expected in codes), {expected})
    # A language that the identifier does not know cannot be checked.
    own = max((scores[code] for code in scores.keys() & kin), default=scores[best])
    return best if scores[best] - own > _MARGIN else None
