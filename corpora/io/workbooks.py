"""The sheets of an `.xlsx` workbook, as rows of strings."""

import contextlib
import datetime
import decimal
import functools
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from corpora.errors import CorpusError, DamagedInput
from corpora.io.archives import MAX_BYTES, size_error
from corpora.io.compression import name_content
from corpora.io.values import format_value

_DIGITS = 15  # Excel shows no more, so that 0.1 + 0.2 is 0.3
# In a number format: quoted text, an escaped sign, a currency, a bare sign; padding, a colour.
_LITERAL = r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([ $£€¥%])|[_*].|\[\w+\]'
_NUMBER_FORMAT = re.compile(
    rf"(?P<before>(?>(?:{_LITERAL})*))(?P<whole>(?:#,##|#*)0+)(?P<fraction>\.0+)?"
    rf"(?P<after>(?>(?:{_LITERAL})*))(?:;.*)?"
)

Rows = list[list[str]]  # with the empty ones, so that each has its number


def is_workbook(head: bytes) -> bool:
    """Whether a file starts as a workbook does. Reading it tells if it is one."""
    return name_content(head) in ("a zip archive", "an old or encrypted Office file")


def peek_sheets(content: bytes, name: str, count: int) -> dict[str, Rows]:
    """The first rows of each sheet that is not hidden."""
    with _open_workbook(content, name) as book:
        return {
            sheet.title: [[*map(_show_cell, row)] for row in _cells(sheet, count)]
            for sheet in book.worksheets
            if sheet.sheet_state == "visible"
        }


def read_sheet(content: bytes, name: str, title: str) -> Rows:
    rows, blank = [], set()
    with _open_workbook(content, name) as book:
        for row in _cells(book[title]):
            rows.append([*map(_show_cell, row)])
            blank |= {(cell.row, cell.column) for cell in row if _may_be_formula(cell)}
    if blank:  # openpyxl gives either a formula or its result
        with _open_workbook(content, name, formulas=True) as book:
            for cell in (cell for row in _cells(book[title]) for cell in row):
                if cell.data_type == "f" and (cell.row, cell.column) in blank:
                    raise CorpusError(
                        f"{name}: the formula in {cell.coordinate} has no stored result; "
                        "open the workbook in a spreadsheet program and save it"
                    )
    return rows


@contextlib.contextmanager
def _open_workbook(content: bytes, name: str, formulas: bool = False) -> Iterator[Any]:
    import openpyxl

    try:
        _require_xlsx(content, name)
        with warnings.catch_warnings(action="ignore"):  # of styles and charts that it cannot keep
            yield openpyxl.load_workbook(
                io.BytesIO(content), read_only=True, data_only=not formulas, keep_links=False
            )
    except (CorpusError, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise DamagedInput(
            f"{name}: the workbook or archive is corrupt or stops early ({error})"
        ) from error


def _require_xlsx(content: bytes, name: str) -> None:
    if (found := name_content(content[:4096])) == "a zip archive":
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
        if sum(sizes.values()) > MAX_BYTES:
            raise size_error(name)
        if "xl/workbook.xml" in sizes:
            return
        found = "another kind of workbook, document or archive"
    raise CorpusError(
        f"{name}: expected an .xlsx workbook, found {found}; "
        "save its table as CSV, or as .xlsx without a password"
    )


def _cells(sheet: Any, count: int | None = None) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would hide cells
    yield from sheet.iter_rows(max_row=count)


def _may_be_formula(cell: Any) -> bool:
    """A cell that the file holds, but without even an empty text as its value."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "row")


def _show_cell(cell: Any) -> str:
    match value := cell.value:
        case str() if "_x" in value:  # as in _x000D_, for a carriage return
            from openpyxl.utils.escape import unescape

            value = unescape(value)
        case int() | float() if not isinstance(value, bool):
            value = float(f"{value:.{_DIGITS}g}") if isinstance(value, float) else value
            if parts := _parse_format(cell.number_format):
                return _show_number(decimal.Decimal(str(value)), *parts)
        case datetime.time() if "s" not in cell.number_format.lower():
            return value.isoformat("minutes")
    return format_value(value)


def _show_number(number: decimal.Decimal, before: str, digits: str, after: str, scale: int) -> str:
    with decimal.localcontext(rounding=decimal.ROUND_HALF_UP):
        return f"{'-' * (number < 0)}{before}{abs(number) * scale:{digits}}{after}".strip()


@functools.lru_cache(maxsize=256)
def _parse_format(written: str) -> tuple[str, str, str, int] | None:
    """The usual formats, which make 007, 4.10, £1,200 and 15% of a number. None for the others."""
    if not (found := _NUMBER_FORMAT.fullmatch(written)):
        return None
    whole, fraction = found["whole"], found["fraction"] or ""
    width, commas = whole.count("0") + len(fraction), "," * ("," in whole)
    before, after = (re.findall(_LITERAL, found[side]) for side in ("before", "after"))
    is_percent = any(sign == "%" for *_, sign in before + after)
    return (
        "".join(map("".join, before)),
        f"0{width}{commas}.{fraction.count('0')}f",
        "".join(map("".join, after)),
        100 if is_percent else 1,
    )
