"""The text of a file that a person may have saved: a table, or a data set's files.

The user may name its encoding. Otherwise it is UTF-8, UTF-16 or Windows-1252. charset-normalizer
is held to those, because without a limit it takes short Western files for Chinese.
"""

import codecs
import contextlib
import itertools
import re
import sys
from collections.abc import Iterator, Sequence

from corpora.errors import CorpusError, DamagedInput
from corpora.io.archives import File, file_chunks, load_each
from corpora.io.compression import content_error, name_content
from corpora.io.text import decode_utf8, marked_encoding, normalize_text, utf8_blocks

MAX_LINE = 16 << 20  # bytes, in a file that is streamed

_HEAD = 4096  # bytes that tell what a file is
_WORD = re.compile("[A-Za-zÀ-ſ]+")


def decode_text(content: bytes, name: str, expected: str, encoding: str = "") -> str:
    """A whole file as clean text with plain line ends. Refuses what is not text."""
    blocks = decode_blocks(iter([content]), name, expected, encoding, limit=4 * len(content))
    return "".join(filter(None, blocks))


def decode_blocks(
    chunks: Iterator[bytes], name: str, expected: str, encoding: str = "", limit: int = MAX_LINE
) -> Iterator[str | None]:
    """Like `decode_text`, in runs of whole lines. `None` stands for a line over `limit` bytes."""
    first = next(chunks, b"")
    chunks = itertools.chain([first], chunks)
    if encoding := encoding or _detect_utf16(first):
        chunks = _recode(chunks, name, encoding)
    blocks = utf8_blocks(chunks, limit)
    if (head := next(blocks, b"")) is not None and not _is_text(head):
        raise content_error(name, expected, head)
    for block in itertools.chain([head], blocks):
        if block and _first_bad_byte(block) is not None:
            _require_windows_1252(block, name)
        yield None if block is None else normalize_text(decode_utf8(block))


def check_encoding(name: str) -> None:
    """Refuses a value of `--encoding` that names no encoding of text."""
    try:
        "a".encode(name or "utf-8")
    except (LookupError, UnicodeError):
        raise CorpusError(f"--encoding: no encoding is called {name!r}") from None


def announce_encodings(files: Sequence[File]) -> None:
    """Tells the user of each encoding but UTF-8 that is chosen for them, before any work."""
    for message in explain_encodings([file for file in files if not file.encoding]):
        print(message, file=sys.stderr)


def explain_encodings(files: Sequence[File]) -> Iterator[str]:
    """A message for each file that is not read as UTF-8. Damage is left to the file's reader."""
    with contextlib.suppress(DamagedInput):
        for file in load_each(files):
            with contextlib.suppress(DamagedInput):
                if how := explain_encoding(file_chunks(file)):
                    yield f"{file}: {how}"


def explain_encoding(chunks: Iterator[bytes]) -> str:
    """How a file is read where no encoding is named. Empty for UTF-8, and for what is no text."""
    first = next(chunks, b"")
    if wide := marked_encoding(first) or _detect_utf16(first):
        return f"read as {wide.upper().replace('_', '-')}"
    for block in utf8_blocks(itertools.chain([first], chunks), MAX_LINE) if _is_text(first) else ():
        if block and _first_bad_byte(block) is not None:
            return (
                f"not UTF-8, so read as Windows-1252, as in {_show_bad_byte(block)!r}; "
                "if that looks wrong, give --encoding"
            )
    return ""


def _detect_utf16(head: bytes) -> str:
    if marked_encoding(head) or _is_text(head) or name_content(head) != "binary data":
        return ""
    return _detect_encoding(head[:_HEAD], ["utf_16_le", "utf_16_be"], threshold=1)


def _require_windows_1252(block: bytes, name: str) -> None:
    # Only the words are judged: a column of prices or measures looks like noise in any encoding.
    # The library's usual threshold of 0.2 would refuse French or Portuguese names.
    words = " ".join(_WORD.findall(_show_bad_byte(block, _HEAD)))
    if not _detect_encoding(words.encode("cp1252", "ignore"), ["cp1252"], threshold=0.5):
        raise CorpusError(
            f"{name}: neither UTF-8 nor, by the look of {_show_bad_byte(block)!r}, Windows-1252; "
            "name its encoding, as in --encoding mac_roman"
        )


def _detect_encoding(sample: bytes, encodings: list[str], threshold: float) -> str:
    """The encoding that fits best, unless each has more noise than `threshold`."""
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=encodings, threshold=threshold).best()
    return "" if best is None else best.encoding


def _is_text(head: bytes) -> bool:
    found = name_content(head)
    has_stray_nul = found == "binary data" and head[:_HEAD].count(0) * 50 < len(head[:_HEAD])
    return found in ("plain text", "JSON") or has_stray_nul


def _first_bad_byte(block: bytes) -> int | None:
    try:
        block.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError as error:
        return error.start
    return None


def _show_bad_byte(block: bytes, reach: int = 20) -> str:
    """The text around the first byte that is not UTF-8."""
    at = _first_bad_byte(block) or 0
    return decode_utf8(block[max(0, at - reach) : at + reach])


def _recode(chunks: Iterator[bytes], name: str, encoding: str) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(chunks, encoding):
            yield text.encode(errors="ignore")
    except UnicodeError as error:
        raise CorpusError(f"{name}: not in the encoding {encoding} ({error})") from error
