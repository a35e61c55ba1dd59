"""Whether a text denies the words at a place, as "is not sold on Mac or Linux" does the last."""

import re

_REACH = 60  # characters
_NOT = r"(?i)(?:\b(?:not(?! far\b)|no(?!-)|without|never|neither|nor|cannot|lacks?)\b|n['’]t)"
_NEW_CLAUSE = (
    r"\b(?:and|but|although|though|while|however|yet|only|so|because|since|this|that|which)\b"
    r"|[.;:!?](?!\d)|, (?:it|is|was|has|can|you|I|(?-i:[a-z]+(?:s|ed)))\b(?! ?,| or)"
)
_PREFIX = r"\bnon?[ -]{1,3}$"  # "non-stick" denies only its own word
_NEGATION = re.compile(rf"{_NOT}(?:(?!{_NEW_CLAUSE}).)*$|{_PREFIX}")
_ADJACENT = re.compile(rf"{_NOT}(?: an?| very)?[ -]{{1,3}}$|{_PREFIX}")


def is_denied(text: str, at: int) -> bool:
    return bool(_NEGATION.search(text, max(0, at - _REACH), at))


def include_negation(text: str, at: int) -> int:
    """Where the words start, with a "not" that stands right before them."""
    negation = _ADJACENT.search(text, max(0, at - _REACH), at)
    return negation.start() if negation else at
