"""A user's table in any format (CSV, TSV, JSON Lines, a JSON list, Parquet) as rows of strings."""

import contextlib
import datetime
import decimal
import itertools
import json
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from corpora.errors import DamagedInput
from corpora.io.archives import File, read_file
from corpora.io.compression import as_file, name_content, read_chunks
from corpora.io.decoding import decode_blocks, decode_text
from corpora.io.files import open_file, raising_read_errors
from corpora.io.json_lines import SPACE, read_json_lines
from corpora.io.json_records import read_records
from corpora.io.tables import stream_table
from corpora.io.text import decode_utf8, normalize_text, split_lines

MAX_NESTING = 20
COLUMNS_WITHIN = 200  # JSON has no header: the keys of this many objects stand for one

_EXPECTED = "CSV, TSV, JSON Lines or Parquet"
_JSON_LINES = re.compile(SPACE.pattern + r'\{ *"')
_JSON_WHOLE = re.compile(SPACE.pattern + r"(?:\[\s*+[{\]]|\{ *\n)")
_DECODER = json.JSONDecoder(  # numbers stay as they are written
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)

Cell = tuple[str, str]  # a column as written, and a value that is not empty


@dataclass(frozen=True, slots=True)
class Cells:
    """A row. A list gives its column several cells, and nesting gives names like `size.width`."""

    place: str  # "line 3" or "row 3", for messages
    cells: tuple[Cell, ...]
    fault: str = ""  # why it is no sound row
    excerpt: str = ""


@dataclass(frozen=True, slots=True)
class Sheet:
    columns: tuple[str, ...]
    rows: Iterator[Cells]


@contextlib.contextmanager
def open_sheet(
    file: File, sought: Iterable[Iterable[str]], needed: Callable[[str], bool]
) -> Iterator[Sheet]:
    """`sought` are the columns that tell a CSV header; Parquet's are read only where `needed`."""
    name = str(file)
    chunks = iter([read_file(file)]) if file.members else read_chunks(file.source)
    first = next(chunks, b"")
    chunks = itertools.chain([first], chunks)
    if name_content(first) == "a Parquet file":
        with _open_seekable(file, chunks) as opened, raising_read_errors(opened) as watched:
            yield _read_parquet(watched, name, needed)
        return
    blocks = decode_blocks(chunks, name, _EXPECTED, file.encoding)
    head = next(blocks)
    blocks = itertools.chain([head], blocks)
    start = decode_utf8(first[:1024]).removeprefix("\ufeff") if head is None else head
    if _JSON_WHOLE.match(start):
        whole = decode_text(read_file(file), name, _EXPECTED, file.encoding)
        objects = read_records(whole, name, _DECODER)
        yield _infer_header(make_row(f"row {at}", each) for at, each in enumerate(objects, start=1))
    elif _JSON_LINES.match(start):
        yield _infer_header(_read_objects(blocks, name))
    else:
        yield _read_csv(blocks, name, sought)


def _read_csv(blocks: Iterator[str | None], name: str, sought: Iterable[Iterable[str]]) -> Sheet:
    table = stream_table(blocks, name, sought)

    def rows() -> Iterator[Cells]:
        for row in table.rows:
            if row.overfull:
                yield Cells(f"line {row.line}", (), "extra_cells", ", ".join(row.cells))
            else:
                cells = zip(table.columns, row.cells, strict=True)
                yield Cells(f"line {row.line}", tuple(cell for cell in cells if cell[1]))

    return Sheet(table.columns, rows())


def _read_objects(blocks: Iterator[str | None], name: str) -> Iterator[Cells]:
    for line in read_json_lines(split_lines(blocks), name, _DECODER):
        place = f"line {line.number}"
        fault = "too_long" if line.fault == "too_large" else line.fault
        yield Cells(place, (), fault, line.text) if fault else make_row(place, line.record)


def _infer_header(rows: Iterator[Cells]) -> Sheet:
    """The sheet whose columns are the keys of its first rows. Damage waits for its turn."""
    head: list[Cells] = []
    damage = None
    try:
        head.extend(itertools.islice(rows, COLUMNS_WITHIN))
    except DamagedInput as error:
        if not any(row.cells for row in head):
            raise
        damage = error

    def in_order() -> Iterator[Cells]:
        yield from head
        if damage:
            raise damage
        yield from rows

    return Sheet(tuple(dict.fromkeys(key for row in head for key, _ in row.cells)), in_order())


@contextlib.contextmanager
def _open_seekable(file: File, chunks: Iterator[bytes]) -> Iterator[IO[bytes]]:
    """Parquet is read from its end, so a compressed one is unpacked to a temporary file."""
    with open_file(file.source.url) as opened:
        if name_content(opened.read(4)) == "a Parquet file":
            yield opened
            return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(as_file(chunks), copy)
        yield copy


def _read_parquet(opened: IO[bytes], name: str, needed: Callable[[str], bool]) -> Sheet:
    import pyarrow as pa
    import pyarrow.parquet as pq

    @contextlib.contextmanager
    def damage_named() -> Iterator[None]:
        try:
            yield
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise DamagedInput(
                f"{name}: the Parquet file is corrupt or stops early ({error})"
            ) from error

    def names(prefix: str, kind: Any) -> list[str]:
        if pa.types.is_struct(kind):
            return [each for f in kind for each in names(f"{prefix}.{f.name}", f.type)]
        return names(prefix, kind.value_type) if pa.types.is_list(kind) else [prefix]

    def objects() -> Iterator[dict[str, Any]]:
        read = [column for column, leaves in columns.items() if any(map(needed, leaves))]
        with damage_named():
            for batch in parquet.iter_batches(256, columns=read, use_threads=False):
                # Python would widen the 32-bit 4.1 to 4.099999904632568.
                arrays = [a.cast(pa.string()) if a.type == pa.float32() else a for a in batch]
                yield from pa.record_batch(arrays, names=batch.schema.names).to_pylist()

    with damage_named():
        parquet = pq.ParquetFile(opened, buffer_size=1 << 20, pre_buffer=False)
    columns = {field.name: names(field.name, field.type) for field in parquet.schema_arrow}
    rows = (make_row(f"row {at}", each) for at, each in enumerate(objects(), start=1))
    return Sheet(tuple(itertools.chain(*columns.values())), rows)


def make_row(place: str, record: object) -> Cells:
    if not isinstance(record, dict):
        return Cells(place, (), "malformed", "not an object")
    try:
        return Cells(place, tuple(_flatten_value("", record, MAX_NESTING)))
    except RecursionError:
        return Cells(place, (), "malformed", f"nested over {MAX_NESTING} deep")


def _flatten_value(column: str, value: object, depth: int) -> Iterator[Cell]:
    if depth < 0:
        raise RecursionError
    if isinstance(value, list) and value and isinstance(value[0], tuple):  # Parquet's map
        value = dict(value)
    if isinstance(value, dict):
        for key, inner in value.items():
            name = _format_value(key)
            yield from _flatten_value(f"{column}.{name}" if column else name, inner, depth - 1)
    elif isinstance(value, list):
        for inner in value:
            yield from _flatten_value(column, inner, depth - 1)
    elif text := _format_value(value):
        yield column, text


def _format_value(value: object) -> str:
    """A value as a CSV file would hold it."""
    match value:
        case str():
            return normalize_text(value).replace("\r\n", "\n").replace("\r", "\n").strip()
        case bool():
            return str(value).lower()
        case float():  # pandas stores whole numbers so, once a cell is empty
            return "" if value != value else repr(value).removesuffix(".0")
        case decimal.Decimal():
            return format(value, "f")
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
        case bytes():
            with contextlib.suppress(UnicodeDecodeError):  # else an image, or the like
                return _format_value(value.decode())
            return ""
    return "" if value is None else str(value)
