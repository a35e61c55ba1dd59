"""MediaWiki XML dumps of any export schema, cut into parts that are read apart.

Pages are found by a byte search, which is safe because XML escapes every "<" in text. Only the
pages that are wanted meet an XML parser.
"""

import contextlib
import html
import io
import itertools
import math
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from lxml import etree

from corpora.errors import CorpusError, DamagedInput
from corpora.io.bz2 import Blocks, Checksum, Unwanted, find_missing_blocks, open_unbuffered
from corpora.io.compression import (
    CHUNK,
    compression_of,
    content_error,
    decompress,
    name_content,
    read_chunks,
)
from corpora.io.files import Source
from corpora.io.text import clean_text, decode_utf8, skip_byte_order_mark
from corpora.rows.drops import Dropped, Skipped
from corpora.sources.wikipedia.index import is_index_of

PART_BYTES = 16 << 20  # compressed; about 60 MB of XML
SMALLEST_PART_BYTES = 400 << 10  # about two blocks
MAX_PAGE_BYTES = 32 << 20  # MediaWiki allows 2 MiB of text, and escaping can make that 12
_OPEN, _CLOSE = b"<page>", b"</page>"
_TITLE = re.compile(rb"<title>([^<]*)</title>")
_CHARACTER_REFERENCE = re.compile(r"&#(x[0-9a-fA-F]{1,6}|[0-9]{1,7});")
_NUMBER = re.compile(r"\s*[0-9]{1,18}\s*")
_SUBJECTS = "User Wikipedia File Image MediaWiki Template Help Category Portal Draft Module Book"
_NAMESPACES = frozenset(["Talk", *_SUBJECTS.split(), *(f"{s} talk" for s in _SUBJECTS.split())])


@dataclass(frozen=True, slots=True)
class Page:
    """An article or a redirect, at its newest revision."""

    title: str
    revision: int
    wikitext: str
    id: int = 0  # like the revision, 0 if the dump states none


@dataclass(frozen=True, slots=True)
class DumpPart:
    """The pages that start in the bzip2 blocks that start in a span of bytes, or a whole file's."""

    source: Source
    span: tuple[int, int] | None
    namespaces: frozenset[str] = field(compare=False)  # for schemas that have no <ns>


def cut_dumps(sources: Iterable[Source], *, whole: bool = False, fewest: int = 1) -> list[DumpPart]:
    """Cuts bzip2 files into parts by their sizes, unless `whole`.

    A file gets at least the `fewest` parts, for workers to share, unless they would be tiny.
    Only the head of each file is read, so that one that is no dump is refused before any work.
    """
    sources = list(sources)
    parts = []
    for source in sources:
        if any(is_index_of(source.url, other.url) for other in sources):
            continue  # a glob for the dump often catches its index
        compression, head = _read_head(source)
        namespaces = _read_namespaces(source, b"".join(skip_byte_order_mark(iter([head]))))
        if compression == "bzip2" and head:
            count = 1 if whole else _count_parts(source.size, fewest)
            edges = [source.size * n // count for n in range(count + 1)]
            parts += [DumpPart(source, span, namespaces) for span in itertools.pairwise(edges)]
        else:
            parts.append(DumpPart(source, None, namespaces))
    return parts


def read_pages(
    part: DumpPart,
    wanted: Container[str] | None = None,
    unwanted_streams: Mapping[int, Unwanted] | None = None,
) -> Iterator[Page | Dropped | Skipped | Checksum]:
    """The pages of a part. Those with other titles than `wanted` are counted as `no_partner`.

    `unwanted_streams`, from an index, are counted likewise and never decompressed.
    A part that is not a whole file ends with its `Checksum`, for `find_missing_blocks`.
    """
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    for found in _read_part(part, unwanted_streams or {}):
        if not isinstance(found, bytes):
            yield Skipped("no_partner", found) if isinstance(found, int) else found
            continue
        match = _TITLE.search(found, 0, 4096)
        title = _decode_title(match[1]) if match else ""
        if wanted is not None and title not in wanted:
            yield Skipped("no_partner")
        elif len(found) > MAX_PAGE_BYTES or not found.endswith(_CLOSE):
            yield Dropped(title, "too_large")
        else:
            yield _parse_page(found, title, part.namespaces, parser)


def _count_parts(size: int, fewest: int) -> int:
    return max(math.ceil(size / PART_BYTES), min(fewest, size // SMALLEST_PART_BYTES))


def _read_head(source: Source) -> tuple[str | None, bytes]:
    """A file's compression, and the start of its content."""
    with open_unbuffered(source.url) as file:
        packed = file.read(CHUNK)
    try:
        head = next(decompress(io.BytesIO(packed), source.url), b"")
    except DamagedInput:  # reading the pages meets it again, and reports it
        head = b"<mediawiki>"
    return compression_of(packed), head[: 1 << 16]


def _read_namespaces(source: Source, head: bytes) -> frozenset[str]:
    with contextlib.suppress(DamagedInput):  # it is reported by the part, which may be skipped
        _check_head(source, head)
    names = re.findall(rb"<namespace key=[^>]*>([^<]+)</namespace>", head)
    return _NAMESPACES | {_decode_title(name) for name in names}


def _check_head(source: Source, head: bytes) -> None:
    prolog = head.partition(b"<mediawiki")[0]
    if b"<!ENTITY" in prolog:
        raise CorpusError(f"{source.url}: declares XML entities, which no MediaWiki dump does")
    if name_content(head) not in ("a MediaWiki dump", "XML") or prolog == head:
        raise content_error(source.url, "a MediaWiki XML dump", head)


def _read_part(part: DumpPart, skipped: Mapping[int, Unwanted]) -> Iterator[bytes | int | Checksum]:
    if part.span is None:
        chunks = skip_byte_order_mark(read_chunks(part.source))
        _check_head(part.source, head := next(chunks, b""))
        yield from _find_pages(part, ((0, chunk) for chunk in itertools.chain([head], chunks)))
        return
    with open_unbuffered(part.source.url) as file:
        blocks = Blocks(file, part.source, part.span, skipped)
        yield from _find_pages(part, blocks)
    if part.span != (0, part.source.size):
        yield blocks.checksum
    for message in find_missing_blocks([blocks.checksum]):
        raise DamagedInput(message)


def _find_pages(
    part: DumpPart, pieces: Iterable[tuple[int, bytes | Unwanted]]
) -> Iterator[bytes | int]:
    """Each <page> that starts in the part, or the number of pages in a stream that is skipped.

    A block ends anywhere in the XML, so the last page is followed into the next part.
    The part that holds a file's last page, or its last stream, makes sure that the file is whole.
    """
    start, end = part.span or (0, part.source.size)
    buffer, foreign = b"", 0  # how many bytes at the buffer's end belong to later parts
    oversized, answerable = False, start == 0
    for offset, piece in pieces:
        if isinstance(piece, Unwanted):
            if offset >= end:
                return
            yield piece.pages
            answerable = True
            continue
        buffer += piece
        foreign += len(piece) if offset >= end else 0
        position = 0
        if oversized and (closed := buffer.find(_CLOSE)) >= 0:
            oversized, position = False, closed + len(_CLOSE)
        while not oversized and (opened := buffer.find(_OPEN, position)) >= 0:
            if answerable and buffer.find(_CLOSE, position, opened) >= 0:
                raise DamagedInput(f"{part.source.url}: a </page> was never opened")
            if opened >= len(buffer) - foreign:
                return
            answerable = True
            if (closed := buffer.find(_CLOSE, opened)) < 0:
                break
            position = closed + len(_CLOSE)
            if buffer.find(_OPEN, opened + 1, closed) >= 0:
                raise DamagedInput(f"{part.source.url}: a <page> is never closed")
            yield buffer[opened:position]
        if oversized or opened < 0:
            buffer = buffer[max(position, len(buffer) - 4096) :]
            if not answerable and foreign > len(_OPEN):
                return
        elif len(buffer := buffer[opened:]) > MAX_PAGE_BYTES:
            yield buffer[:4096]
            oversized, buffer = True, buffer[-len(_CLOSE) :]
    if answerable and (oversized or _OPEN in buffer or b"</mediawiki>" not in buffer):
        raise DamagedInput(f"{part.source.url}: the XML stops early")


def _decode_title(xml: bytes) -> str:
    return clean_text(html.unescape(decode_utf8(xml))).strip()


def _parse_page(
    xml: bytes, title: str, namespaces: Container[str], parser: etree.XMLParser
) -> Page | Dropped | Skipped:
    text = _CHARACTER_REFERENCE.sub(_keep_legal, clean_text(decode_utf8(xml)))
    try:
        page = etree.fromstring(text.replace("\v", " ").replace("\f", " "), parser)
    except etree.XMLSyntaxError as error:
        return Dropped(title, "malformed_xml", str(error))
    prefix, colon, _ = title.partition(":")
    guessed = "other" if colon and prefix in namespaces else "0"
    children = _read_children(page)
    if (children.get("ns") or guessed).strip() != "0":
        return Skipped("not_article")
    if not title:
        return Dropped(title, "malformed_xml", "a page without a title")
    # An old revision that was imported from another wiki has a high id, so the time decides.
    revisions = [
        (each.get("timestamp", "").strip(), _parse_number(each.get("id")), each.get("text", ""))
        for each in map(_read_children, page.iterchildren("revision"))
    ]
    _, revision, wikitext = max(revisions, default=("", 0, ""))
    return Page(title, revision, wikitext, _parse_number(children.get("id")))


def _read_children(element: etree._Element) -> dict[str, str]:
    return {child.tag: child.text or "" for child in element}


def _keep_legal(reference: re.Match[str]) -> str:
    code = int(reference[1][1:], 16) if reference[1][0] == "x" else int(reference[1])
    legal = code <= 0x10FFFF and code not in (11, 12) and clean_text(chr(code))
    return reference[0] if legal else ""


def _parse_number(text: str | None) -> int:
    return int(text) if text and _NUMBER.fullmatch(text) else 0
