"""Corpus text for a terminal or a page: nothing in it moves the cursor, hides or reorders text."""

import re

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Control characters but tab and newline, the marks that override direction, and surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_text(value: object, limit: int | None = None) -> str:
    """The value as text, cut to `limit` characters, with each active character as its escape."""
    text = str(value)
    if limit is not None and len(text) > limit:
        text = f"{text[:limit]}…"
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def style_text(value: object, style: str = "") -> Text:
    """Rich reads no markup in a `Text`."""
    return Text(escape_text(value), style)


def new_table(*headers: str, lines: bool = False, numbers: int = 0) -> Table:
    """A table that folds long words, rather than cut them. Its last columns may be of numbers."""
    table = Table(box=box.HORIZONTALS if lines else box.SIMPLE_HEAD, show_lines=lines)
    for place, header in enumerate(headers):
        is_text = place < len(headers) - numbers
        table.add_column(
            style_text(header), overflow="fold", justify="left" if is_text else "right"
        )
    return table


def new_console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)
