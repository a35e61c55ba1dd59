"""A store that fails once, at each read in turn, never makes a sound file pass for damaged."""

import bz2
import functools
import gzip
import io
import json
import lzma

import fsspec
import pandas as pd
import pytest
from fsspec.implementations.memory import MemoryFileSystem

from corpora.io.archives import File, list_files, read_each
from corpora.io.bz2 import Blocks
from corpora.io.compression import read_chunks, zstd_module
from corpora.io.files import open_file, source_of
from corpora.io.sheets import open_sheet
from corpora.rows.drops import Dropped
from corpora.sources.crawl import CrawlFile, read_crawl
from corpora.sources.documents import DocumentPart, read_documents
from corpora.sources.reddit import read_comments
from corpora.store.checks.files import check_schema
from corpora.store.manifest import Shard
from tests.corpora.io.test_archives import FILES, tarred, zipped
from tests.crawls import gzipped, html, response
from tests.reddit_records import comment, lines

FOLDER = "unsteady://bucket"
ROWS = [{"id": "a", "reason": "b", "excerpt": "c", "stage": "d"}] * 3
PARQUET = pd.DataFrame(ROWS).to_parquet()
PAGE = response(html().encode())


class UnsteadyStore(MemoryFileSystem):
    protocol = "unsteady"
    content, reads_left = b"", -1

    @classmethod
    def _strip_protocol(cls, path):
        return path.removeprefix("unsteady:/")

    def info(self, path):
        return {"type": "file", "size": len(self.content)}

    def cat_file(self, path):
        return self.content

    def _open(self, path, *args, **options):
        return UnsteadyFile(self.content)


class UnsteadyFile(io.BytesIO):
    def read(self, size=-1):
        UnsteadyStore.reads_left -= 1
        if UnsteadyStore.reads_left == -1:
            raise OSError("connection reset")  # like a store's, it has no errno
        return super().read(size)


fsspec.register_implementation("unsteady", UnsteadyStore, clobber=True)


def members(source):
    return dict(read_each(list_files(source))).values()


def sheet_rows(source):
    with open_sheet(File(source), [["id"]], lambda _: True) as sheet:
        return list(sheet.rows)


def blocks(source):
    with open_file(source.url) as file:
        return list(Blocks(file, source, (1, source.size), {}))


def shard_faults(source):
    return check_schema(FOLDER, Shard(source.name, len(ROWS), source.size, ""), Dropped)


@pytest.mark.parametrize(
    ("read", "content"),
    [
        *((read_chunks, m.compress(b"text")) for m in (gzip, bz2, lzma, zstd_module())),
        (blocks, bz2.compress(b"one") + bz2.compress(b"two")),
        (members, zipped(FILES)),
        (members, gzip.compress(tarred(FILES))),
        (sheet_rows, PARQUET),
        (sheet_rows, gzip.compress(PARQUET)),
        (sheet_rows, json.dumps(ROWS).encode()),
        (sheet_rows, b"id,text\n1,a\n"),
        (lambda source: read_crawl(CrawlFile(source)), gzipped(PAGE, PAGE)),
        (lambda source: read_crawl(CrawlFile(source)), PAGE * 2),
        (lambda source: read_documents(DocumentPart(source)), b'{"text": "a"}\n'),
        (functools.partial(read_comments, subreddit="changemyview"), lines(comment())),
        (shard_faults, PARQUET),
    ],
)
def test_a_failed_read_is_raised_as_it_is(read, content):
    UnsteadyStore.content, UnsteadyStore.reads_left = content, -1
    source = source_of(f"{FOLDER}/file")
    UnsteadyStore.reads_left = 1000
    list(read(source))
    reads = 1000 - UnsteadyStore.reads_left
    assert reads
    for UnsteadyStore.reads_left in range(reads):
        with pytest.raises(OSError, match=r"^connection reset$"):
            list(read(source))
