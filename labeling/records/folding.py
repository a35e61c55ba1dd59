"""Text as values are compared with it: without case, accents, spaces and hyphens within words."""

import functools
import re
import unicodedata

_PIECE = re.compile(
    r"[^\W_]+(?:(?<=\d)[.,](?=\d)[^\W_]+)*|(?<=\d)-(?=[£$€]?\d)|(?<!\w)-|-(?!\w)|[^\s_-]"
)
_NUMBER = re.compile(r"(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d*?)0*)?")
_PLAIN = str.maketrans("’‘“”–—−", "''\"\"---")


@functools.lru_cache(maxsize=65536)
def fold_value(value: str) -> str:
    return fold_text(value)[0]


def fold_text(text: str) -> tuple[str, dict[int, int], dict[int, int]]:
    """The text as it is compared, and where its pieces start and end, there and in the original."""
    folded, starts, ends = "", {}, {}
    for piece in _PIECE.finditer(text):
        word = _fold_piece(piece[0])
        if folded[-1:].isdigit() and word[:1].isdigit():
            folded += " "  # "1 2" is not 12
        starts[len(folded)] = piece.start()
        folded += word
        ends[len(folded)] = piece.end()
    return folded, starts, ends


@functools.lru_cache(maxsize=65536)
def _fold_piece(piece: str) -> str:
    if number := _NUMBER.fullmatch(piece):  # 1,200.50 is 1200.5, but 007 is not 7
        return number[1].replace(",", "") + (f".{number[2]}" if number[2] else "")
    letters = unicodedata.normalize("NFD", piece.translate(_PLAIN).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
