"""A bzip2 file, read block by block from any place, so that many workers can share it.

A file is a row of streams. A stream is a header of four bytes, blocks, and an end mark with a
checksum of the blocks' checksums. A block starts with a mark at any bit, and needs no other block.
"""

import contextlib
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, cast

import numpy as np

from corpora.errors import DamagedInput
from corpora.io.compression import CHUNK
from corpora.io.files import Source, locate

BLOCK_MARK, END_MARK = 0x314159265359, 0x177245385090  # 48 bits, and then 32 of a checksum
READ_BYTES = 8 << 20
MAX_BLOCK_BYTES = 3 << 20  # the format allows 900,000 symbols of 20 bits
MAX_FALSE_MARKS = 8  # in one block; chance writes one in 17 TB

_HEADER = re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)")
_SEARCH_BYTES = 1 << 15
# Wherever a mark starts, it covers a whole 16-bit word within its first 31 bits.
_WORDS = {
    mark >> (32 - before) & 0xFFFF: (mark, before)
    for mark in (BLOCK_MARK, END_MARK)
    for before in range(16)
}
_IS_WORD = np.bincount(list(_WORDS), minlength=1 << 16) > 0


@dataclass(frozen=True, slots=True)
class Unwanted:
    """A stream to pass over, as an index describes it."""

    pages: int
    end: int


@dataclass(frozen=True, slots=True)
class Checksum:
    """What the blocks of a span add to a file's checksum, which is zero if none is missing."""

    source: Source
    indexed: bool  # streams were passed over, so it adds up only with others of its kind
    span: tuple[int, int]
    blocks: int
    value: int


class Blocks:
    """(offset, content) of the blocks that start in a span of bytes, and of all that follow.

    A block's offset lies four bytes before its mark, so a stream shares that of its first block.
    Marks that start no sound block are passed over until one does. That hides no damage, provided
    that the reader of each span goes on to the first block beyond it.
    """

    def __init__(
        self,
        file: IO[bytes],
        source: Source,
        span: tuple[int, int],
        skipped: Mapping[int, Unwanted],
    ) -> None:
        start, end = span
        self._start = next((s.end for at, s in skipped.items() if at < start < s.end), start)
        self._bits = Bits(file, source.size, self._start, end)
        self._source, self._span, self._skipped = source, span, skipped
        self._count = self._sum = 0

    @property
    def checksum(self) -> Checksum:
        """Of the span's own blocks, once they have been read."""
        return Checksum(self._source, bool(self._skipped), self._span, self._count, self._sum)

    def __iter__(self) -> Iterator[tuple[int, bytes | Unwanted]]:
        at = self._find_first() if self._start else self._enter_stream(0)
        while at is not None:
            offset = at // 8 - 4
            if unwanted := self._skipped.get(offset):
                yield offset, unwanted
                at = self._enter_stream(unwanted.end)
                continue
            content, following = self._decompress(at)
            checksum = self._bits.number(at + 48, 32)
            if is_last := self._bits.number(following, 48) == END_MARK:
                checksum ^= self._bits.number(following + 48, 32)
            if offset < self._span[1]:
                self._count, self._sum = self._count + 1, rotate(self._sum, 1) ^ checksum
            yield offset, content
            at = self._enter_stream((following + 87) // 8) if is_last else following

    def _find_first(self) -> int | None:
        for at in self._bits.find_marks(8 * (self._start + 4), 8 * (self._span[1] + 4)):
            if at // 8 - 4 in self._skipped:
                return at
            if self._bits.number(at, 48) == BLOCK_MARK:
                with contextlib.suppress(DamagedInput):
                    self._decompress(at)
                    return at
        return None

    def _enter_stream(self, offset: int) -> int | None:
        """The first block of the streams from `offset` on, or None at the end of the file."""
        while _HEADER.match(head := self._bits.read(offset, offset + 14)):
            if head[4:10] == BLOCK_MARK.to_bytes(6):
                return 8 * (offset + 4)
            if any(head[10:]):  # a stream without blocks has the checksum zero
                raise self._damage("is corrupt")
            offset += 14
        if offset > self._source.size:
            raise self._damage("stops early")
        rest = (self._bits.read(at, at + CHUNK) for at in range(offset, self._source.size, CHUNK))
        if any(chunk.strip(b"\0") for chunk in rest):  # tapes pad a file with zeros
            raise self._damage("is corrupt" if len(head) == 14 else "stops early")
        return None

    def _decompress(self, at: int) -> tuple[bytes, int]:
        """A block's content, and the mark after it. One inside its data would cut it short."""
        import indexed_bzip2  # late, so that a host that only trains need not have it

        limit = at + 8 * MAX_BLOCK_BYTES
        fault = "stops early" if limit > 8 * self._source.size else "is corrupt"
        for end in itertools.islice(self._bits.find_marks(at + 80, limit), MAX_FALSE_MARKS + 1):
            stream = io.BytesIO(_as_stream(self._bits, at, end))
            with (
                contextlib.suppress(RuntimeError, ValueError),
                indexed_bzip2.open(stream, parallelization=1) as file,
            ):
                return file.read(), end
            fault = "is corrupt"
        raise self._damage(fault)

    def _damage(self, fault: str) -> DamagedInput:
        return DamagedInput(f"{self._source.url}: the bzip2 data {fault}")


class Bits:
    """A file from `start` on, fetched in large forward reads that stop soon after `end`.

    A caller may look back by the length of a block.
    """

    def __init__(self, file: IO[bytes], size: int, start: int, end: int) -> None:
        file.seek(start)
        self._file, self._size, self._end = file, size, end
        self._offset, self._data = start, b""

    def read(self, start: int, stop: int) -> bytes:
        while (fetched := self._offset + len(self._data)) < min(stop, self._size):
            if not (more := self._file.read(min(READ_BYTES, max(self._end - fetched, 0) + CHUNK))):
                break
            kept = max(self._offset, min(fetched, start - MAX_BLOCK_BYTES - _SEARCH_BYTES))
            self._offset, self._data = kept, self._data[kept - self._offset :] + more
        return self._data[start - self._offset : stop - self._offset]

    def number(self, at: int, length: int) -> int:
        """So many bits from the bit `at`. Those beyond the file's end are zero."""
        start, stop = at // 8, (at + length + 7) // 8
        number = int.from_bytes(self.read(start, stop).ljust(stop - start, b"\0"))
        return number >> (-(at + length) % 8) & ((1 << length) - 1)

    def find_marks(self, first: int, limit: int) -> Iterator[int]:
        """The bits in `[first, limit)` at which a block mark or an end mark starts."""
        limit = min(limit, 8 * self._size)
        for start in range(first, limit, 8 * _SEARCH_BYTES):
            offset, stop = start // 8, min(start + 8 * _SEARCH_BYTES, limit)
            data = self.read(offset, stop // 8 + 4)
            words = np.frombuffer(data, ">u2", len(data) // 2)
            for index in np.flatnonzero(_IS_WORD.take(words)).tolist():
                mark, before = _WORDS[int(words[index])]
                at = 8 * offset + 16 * index - before
                if start <= at < stop and self.number(at, 48) == mark:
                    yield at


def find_missing_blocks(checksums: Iterable[Checksum]) -> Iterator[str]:
    """A message for each file whose spans were all read, and whose checksums do not add up."""
    files: dict[tuple[Source, bool], dict[int, Checksum]] = {}
    for checksum in checksums:
        files.setdefault((checksum.source, checksum.indexed), {})[checksum.span[0]] = checksum
    for (source, _), spans in files.items():
        offset = value = 0
        while part := spans.get(offset):
            offset, value = part.span[1], rotate(value, part.blocks) ^ part.value
        if offset == source.size and value:
            yield f"{source.url}: the bzip2 data is corrupt (a block is missing or out of place)"


def rotate(checksum: int, blocks: int) -> int:
    """A stream's checksum turns left by one bit for each further block."""
    return (checksum << blocks % 32 | checksum >> (32 - blocks % 32)) & 0xFFFFFFFF


def starts_stream(file: IO[bytes], offset: int) -> bool:
    file.seek(offset)
    return _HEADER.match(file.read(10)) is not None


def open_unbuffered(url: str) -> IO[bytes]:
    """Without the read-ahead of an object store, which would fetch much of the next span."""
    fs, path = locate(url)
    return cast(IO[bytes], fs.open(path, "rb", cache_type="none"))


def _as_stream(bits: Bits, start: int, end: int) -> bytes:
    """One block as a whole stream, whose checksum is the block's own."""
    length = end - start + 80
    number = bits.number(start, end - start) << 80 | END_MARK << 32 | bits.number(start + 48, 32)
    return b"BZh9" + (number << -length % 8).to_bytes((length + 7) // 8)
