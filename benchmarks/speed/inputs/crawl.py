"""A WARC file of the real news pages, each once."""

import gzip
import io
from pathlib import Path

GOLD = ("zyte", "turing")  # the samples whose main text is known


def distinct_pages(folder: Path, data: Path) -> None:
    """`pages.warc.gz`, with a gzip member for each record."""
    from fastwarc.warc import ArchiveIterator, WarcRecordType

    real = {}
    for name in GOLD:
        content = io.BytesIO(gzip.decompress((data / f"crawl/{name}.warc.gz").read_bytes()))
        for record in ArchiveIterator(content, WarcRecordType.response, parse_http=False):
            real[record.headers["WARC-Target-URI"]] = record.reader.read()
    with (folder / "pages.warc.gz").open("wb") as file:
        for number, (url, block) in enumerate(real.items()):
            head = [
                "WARC/1.0",
                "WARC-Type: response",
                f"WARC-Record-ID: <urn:page:{number}>",
                "WARC-Date: 2020-01-01T00:00:00Z",
                f"WARC-Target-URI: {url}",
                "WARC-Identified-Payload-Type: text/html",
                "Content-Type: application/http; msgtype=response",
                f"Content-Length: {len(block)}",
            ]
            record = b"\r\n".join([*map(str.encode, head), b"", block, b"", b""])
            file.write(gzip.compress(record, 6, mtime=0))
