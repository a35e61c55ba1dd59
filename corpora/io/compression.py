"""Decompression that goes by content, and never takes a cut-off file for a whole one.

The usual readers do: several end quietly at a cut, and Python's own at a damaged second stream.
"""

import bz2
import gzip
import importlib
import io
import lzma
import re
import sys
import zlib
from collections.abc import Generator, Iterator
from typing import IO, Any

from corpora.errors import CorpusError, DamagedInput
from corpora.io.files import Source, open_file

CHUNK = 1 << 20
# zstd is so fast that it matters whether a piece and its readers' copies stay in the CPU's cache.
_ZSTD_CHUNK = 1 << 16
MAX_DICTIONARY = 32 << 20

_COMPRESSIONS = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
_CONTENTS = {
    "an empty file": rb"\s*\Z",
    "an HTML page": rb"(?is)\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)",
    "a MediaWiki dump": rb"(?s)\s*(<\?xml[^>]*>\s*)?<mediawiki",
    "XML": rb"\s*<[?!\w]",
    "JSON": rb"\s*[\[{]",
    "a WARC file": rb"WARC/",
    "a zip archive": rb"PK\x03\x04",
    "a tar archive": rb"(?s).{257}ustar *\x00",
    "a 7z archive": rb"7z\xbc\xaf",
    "a Parquet file": rb"PAR1",
    "an old or encrypted Office file": rb"\xd0\xcf\x11\xe0",
    "a PDF file": rb"%PDF",
    "binary data": rb"[^\x00]*\x00",
}


def compression_of(head: bytes) -> str | None:
    return next((name for name, magic in _COMPRESSIONS.items() if re.match(magic, head)), None)


def name_content(head: bytes) -> str:
    """What a file's first decompressed bytes look like, for a message: "an HTML page"."""
    head = head.removeprefix(b"\xef\xbb\xbf")[:4096]
    return next((name for name, sign in _CONTENTS.items() if re.match(sign, head)), "plain text")


def content_error(name: str, expected: str, head: bytes) -> CorpusError:
    """The error for a file of another kind. What a failed download leaves counts as damage."""
    found = name_content(head)
    error = DamagedInput if found in ("an empty file", "an HTML page") else CorpusError
    return error(f"{name}: expected {expected}, found {found}")


def read_chunks(source: Source) -> Iterator[bytes]:
    """A file's decompressed bytes, in pieces of at most `CHUNK`."""
    with open_file(source.url) as file:
        yield from decompress(file, source.url)


def decompress(file: IO[bytes], name: str) -> Iterator[bytes]:
    """Like `read_chunks`, for a seekable file that is open, such as an archive's member."""
    compression = compression_of(file.read(16))
    file.seek(0)
    if compression is None:
        yield from iter(lambda: file.read(CHUNK), b"")
    elif compression == "gzip":
        yield from _gunzip(file, name)
    else:
        pending, dictionary = b"", _read_dictionary(file, name)
        while pending := pending or file.read(CHUNK):
            if pending := pending.lstrip(b"\0"):  # xz and tape blocks pad with zeros
                pending = yield from _decompress_stream(
                    compression, pending, file, name, dictionary
                )


def as_file(chunks: Iterator[bytes]) -> io.BufferedReader:
    """Chunks as a file that reads forward, for libraries that want one."""
    return io.BufferedReader(_ChunkReader(chunks), CHUNK)


def zstd_module() -> Any:
    """Imported late, so that a host that only trains need not have it."""
    return importlib.import_module(
        "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    )


def _decompress_stream(
    compression: str, pending: bytes, file: IO[bytes], name: str, dictionary: Any = None
) -> Generator[bytes, None, bytes]:
    """Yields the one stream that starts with `pending`. Returns what was read past its end."""
    decompressor = _new_decompressor(compression, dictionary)
    size = _ZSTD_CHUNK if compression == "zstd" else CHUNK
    while not decompressor.eof:
        if decompressor.needs_input and not (pending := pending or file.read(CHUNK)):
            raise DamagedInput(f"{name}: the {compression} data stops early")
        try:
            chunk = decompressor.decompress(pending, size)
        except (OSError, lzma.LZMAError, zstd_module().ZstdError) as error:
            raise DamagedInput(f"{name}: the {compression} data is corrupt ({error})") from error
        pending = b""
        if chunk:
            yield chunk
    return bytes(decompressor.unused_data)


def _new_decompressor(compression: str, dictionary: Any) -> Any:
    if compression != "zstd":
        return bz2.BZ2Decompressor() if compression == "bzip2" else lzma.LZMADecompressor()
    zstd = zstd_module()
    # Pushshift's dumps declare a 2 GiB window, which zstd refuses by default.
    return zstd.ZstdDecompressor(dictionary, {zstd.DecompressionParameter.window_log_max: 31})


def _read_dictionary(file: IO[bytes], name: str) -> Any:
    """The zstd dictionary, itself perhaps compressed, in the skippable frame that opens a WARC."""
    header, content = file.read(8), b""
    if header.startswith(b"\x5d\x2a\x4d\x18"):
        content = file.read(min(int.from_bytes(header[4:], "little"), MAX_DICTIONARY + 1))
    file.seek(0)
    if compression_of(content) == "zstd":
        chunks = _decompress_stream("zstd", content, io.BytesIO(), name)
        content = as_file(chunks).read(MAX_DICTIONARY + 1)
    if not content.startswith(b"\x37\xa4\x30\xec"):
        return None
    if len(content) > MAX_DICTIONARY:
        raise CorpusError(f"{name}: its zstd dictionary is over {MAX_DICTIONARY >> 20} MiB")
    try:
        dictionary = zstd_module().ZstdDict(content)
        _new_decompressor("zstd", dictionary)  # which checks it
    except (ValueError, zstd_module().ZstdError) as error:
        raise DamagedInput(f"{name}: the zstd dictionary is corrupt or stops early") from error
    return dictionary


def _gunzip(file: IO[bytes], name: str) -> Iterator[bytes]:
    try:
        with gzip.GzipFile(fileobj=file) as stream:
            yield from iter(lambda: stream.read1(CHUNK), b"")
    except EOFError as error:
        raise DamagedInput(f"{name}: the gzip data stops early") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise DamagedInput(f"{name}: the gzip data is corrupt ({error})") from error


class _ChunkReader(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        self._position += size
        return size
