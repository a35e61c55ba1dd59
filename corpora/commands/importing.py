"""`import`: a corpus from Parquet files, as pandas, Polars or DuckDB saved them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from corpora.display.safe_text import escape_text
from corpora.errors import CorpusError
from corpora.flags import Checked, flag
from corpora.io.files import absolute_url, exists, find_sources, is_within, open_file
from corpora.io.split_words import parse_split
from corpora.rows.planned import SPLITS
from corpora.store.editing.frames import make_plain, read_columns
from corpora.store.editing.writing import write_frames
from corpora.store.manifest import MANIFEST

_SUFFIXES = (".parquet", ".parq", ".pq")
_TABLES = (*SPLITS, "pretrain")


@dataclass(frozen=True)
class Settings(Checked):
    output: str = flag("the new corpus's folder: local, gs:// or s3://", metavar="DIR")
    like: str | None = flag(
        "the corpus that the rows came from (default: a PATH that is one)", None, metavar="DIR"
    )
    overwrite: bool = flag("replace another corpus in the folder", False)
    allow_leaks: bool = flag("accept leaks between splits", False)


def run(paths: Sequence[str], settings: Settings) -> None:
    corpora = [path for path in paths if path and exists(f"{path}/{MANIFEST}")]
    files = {
        url: partitions for path in paths for url, partitions in _find_files(path, path in corpora)
    }
    if inside := [url for url in files if settings.output and is_within(url, settings.output)]:
        raise CorpusError(f"--output: {settings.output} holds the input {inside[0]}")
    named = (part for url, partitions in files.items() for part in _read_file(url, partitions))
    like = settings.like or next(iter(corpora), None)
    corpus = write_frames(settings.output, named, like, settings.overwrite, settings.allow_leaks)
    sizes = (f"{t} {corpus.manifest.rows(t):,}" for t in corpus.manifest.tables if t in _TABLES)
    print(f"Wrote {escape_text(settings.output)} (rows: {', '.join(sizes)})")


def _find_files(path: str, is_corpus: bool) -> Iterator[tuple[str, dict[str, str]]]:
    """Each Parquet file, with the columns that folders such as `split=dev/` stand for."""
    places = [f"{path}/{t}" for t in _TABLES if exists(f"{path}/{t}")] if is_corpus else [path]
    root, urls = absolute_url(path), sorted(each.url for each in find_sources(places, "PATH"))
    if not (urls := [url for url in urls if url == root or url.lower().endswith(_SUFFIXES)]):
        raise CorpusError(f"{path}: it holds no .parquet file")
    for url in urls:
        below = url.removeprefix(posixpath.commonprefix([root, url]).rpartition("/")[0])
        yield url, {k: unquote(v) for k, v in re.findall(r"/([^/=]+)=([^/]*)(?=/)", below)}


def _read_file(url: str, partitions: dict[str, str]) -> Iterator[tuple[str, pa.Table]]:
    with open_file(url) as file:
        try:
            table = pq.ParquetFile(file).read(use_threads=False)
        except (OSError, pa.ArrowException) as error:
            raise CorpusError(f"{url}: cannot read it as Parquet ({error})") from error
    for column, value in partitions.items():
        if column not in table.column_names:
            table = table.append_column(column, pa.repeat(value, len(table)))
    if "split" not in table.column_names:
        yield _name_table(url), table
        return
    table = pa.table(dict(make_plain(url, read_columns(url, table))))  # views cannot be filtered
    splits = [*map(str, table["split"].to_pylist())]
    for split in dict.fromkeys(splits):
        yield split, table.filter([each == split for each in splits])


def _name_table(url: str) -> str:
    """By a word of its name, or else by its folder: `dev-1.parquet`, `dev/part-1.parquet`."""
    *folders, name = url.lower().split("/")
    folder = next(each for each in reversed(folders) if "=" not in each)
    for words in (re.findall("[a-z]+", name), [posixpath.splitext(folder)[0]]):
        tables = {word if word == "pretrain" else parse_split(word) for word in words}
        if len(named := [table for table in tables if table]) == 1:
            return named[0]
    raise CorpusError(
        f"{url}: cannot tell its split; name it like train.parquet, or give it a column split"
    )
