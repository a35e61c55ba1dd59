"""Generated texts as JSON Lines, CSV or plain lines."""

import contextlib
import csv
import io
import json
import posixpath
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from corpora.io.files import write_atomically
from training.console import print_line
from training.destinations import check_destination
from training.models.interface import Written
from training.settings import Generation

Line = dict[str, Any]
Save = Callable[[Sequence[str], Sequence[Written]], list[Line]]  # ids, and their texts

_FORMATS = {".csv": "csv", ".txt": "lines"}
_FORMULA = tuple("=+-@＝＋－＠")


@contextlib.contextmanager
def open_output(request: Generation) -> Iterator[Save]:
    """Opens `--output`, if any, at once, so that a bad path costs no decoding."""
    path = request.output or ""
    by_name = _FORMATS.get(posixpath.splitext(path)[1].lower()) if request.input else None
    format = request.format or by_name or "jsonl"
    if path:
        check_destination("--output", path, is_output, request.overwrite)
    lines: list[Line] = []

    def save(ids: Sequence[str], texts: Sequence[Written]) -> list[Line]:
        pairs = zip(ids, texts, strict=True)
        lines.extend({"id": id, "tokens": None, "text": "", **text} for id, text in pairs)
        if file:  # without the mark, Excel reads UTF-8 as Windows-1252
            content = "".join(format_lines(lines, format))
            file.write(content.encode("utf-8-sig" if format == "csv" else "utf-8"))
        return lines

    with write_atomically(path) if path else contextlib.nullcontext() as file:
        yield save
    if path:
        print_line(f"wrote {len(lines):,} texts to {path}")


def format_lines(lines: Sequence[Line], format: str) -> Iterator[str]:
    """With `--n_best`, CSV and plain lines have a line for each of a row's texts."""
    texts = [(line["id"], text) for line in lines for text in line.get("n_best", [line["text"]])]
    if format == "jsonl":
        yield from (json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    elif format == "lines":
        yield from (" ".join(text.split()) + "\n" for _, text in texts)
    else:
        table = csv.writer(content := io.StringIO(), quoting=csv.QUOTE_ALL)
        table.writerows([("id", "text"), *(map(_as_text, row) for row in texts)])
        yield content.getvalue()


def is_output(head: bytes) -> bool:
    """Only JSON Lines can be told from a user's own file."""
    try:
        return list(json.loads(head.partition(b"\n")[0]))[:3] == ["id", "tokens", "text"]
    except (ValueError, TypeError, RecursionError):
        return False


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA) else cell
