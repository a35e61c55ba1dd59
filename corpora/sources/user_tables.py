"""A user's own tables: which column plays which role, and the items that the rows give."""

import ast
import contextlib
import functools
import itertools
import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from corpora.errors import CorpusError, DamagedInput
from corpora.hashing import digest
from corpora.io.archives import File, list_files
from corpora.io.files import Source
from corpora.io.sheets import Cells, Sheet, make_row, open_sheet
from corpora.io.split_words import parse_split
from corpora.io.tables import column_key
from corpora.rows.drops import Dropped
from corpora.rows.records import single_token
from corpora.sources.e2e import Record
from corpora.sources.written_records import Slot, parse_slots

MAX_LENGTH = 100_000  # characters of a row's text, title and values together
MAX_VALUES = 200

_HUB_NAMES = ("human_reference", "target")
# The roles that a table must fill, and the names that each goes by, best first.
USUAL_NAMES = {
    "title": ("title", "topic", "headline"),
    "text": ("text", "body", "content", "abstract"),
    "description": ("description", "text", "ref", "reference", "summary", *_HUB_NAMES),
}
ON_REQUEST = ("record", "keyphrases", "styles")  # roles that only a flag gives to a column
# What programs write for an empty cell. "NA" and "None" are too often meant.
_EMPTY = re.compile(r"[-.?]|N/A|n/a|NaN|nan|NULL|null|<NA>|#(?:N/A|[A-Z/0]+[!?])")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")  # as in priceRange
_ROW_NUMBERS = re.compile(r"|unnamed:\d+|indexlevel\d+")  # as pandas names them, by `column_key`
_NO_TABLE = re.compile(
    r"(?:readme|licen[cs]e)(?:\.\w+)?|_success|_(?:common_)?metadata|dataset_infos?\.json"
)

_key = functools.lru_cache(maxsize=4096)(column_key)


@dataclass(frozen=True)
class Layout:
    """What the flags say of the columns. With a description, the other columns are fields."""

    named: Mapping[str, str | None]  # for each role: a column, "" for none, or None for the usual
    fields: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()

    def names(self, role: str) -> tuple[str, ...]:
        if (name := self.named[role]) is None:
            return () if role in ON_REQUEST else USUAL_NAMES.get(role, (role,))
        return (name,) if name else ()

    @property
    def required(self) -> list[tuple[str, ...]]:
        """The columns that a table must have, each by its possible names."""
        roles = [role for role, given in self.named.items() if given or role in USUAL_NAMES]
        return [*map(self.names, roles), *zip(self.fields)]


@dataclass(frozen=True)  # with slots, a shuffle would pickle it far more slowly
class Item:
    """A title and its text, or a record and its description."""

    id: str
    group: str
    split: str  # empty until one is drawn, where the table gives none
    text: str
    title: str = ""
    variant: str = ""
    record: Record = ()
    keyphrases: tuple[str, ...] = ()
    styles: tuple[str, ...] = ()
    written_values: tuple[str, ...] = field(default=(), compare=False)


def list_tables(sources: Sequence[Source]) -> list[File]:
    """The loose files and the members of archives, less those that only accompany data."""
    tables = []
    for source in sources:
        try:
            files = list_files(source)
        except DamagedInput:  # it fails again in the job, where --skip_damaged can pass it
            files = [File(source)]
        tables += [file for file in files if not _NO_TABLE.fullmatch(file.name)]
    if not tables:
        raise CorpusError(f"--input: {sources[0].url} holds no table")
    return tables


def explain_columns(file: File, layout: Layout) -> str:
    """How the file will be read, for the user to see."""
    with _open_table(file, layout) as (sheet, roles):
        parts = [f"{role} from {column!r}" for role, column in roles.present.items()]
        if fields := [name for column in sheet.columns if (name := roles.field(column))]:
            parts.append(f"fields {', '.join(dict.fromkeys(fields))}")
            if "" in sheet.columns:
                parts.append("a column without a name is left out")
        used = set(roles.keys.values())
        if unused := [c for c in sheet.columns if c and _key(c) not in used and not roles.field(c)]:
            parts.append(f"unused: {', '.join(map(repr, unused))}")
        if fields and (column := find_record_column(itertools.islice(sheet.rows, 1))):
            parts.append(f"{column!r} seems to hold records, which --record_column would read")
    return f"{file}: {'; '.join(textwrap.shorten(part, 1000) for part in parts)}"


def has_split_column(file: File, layout: Layout) -> bool:
    with _open_table(file, layout) as (_, roles):
        return "split" in roles.present


def find_record_column(rows: Iterable[Cells]) -> str:
    """The first column in which a cell is a record of several slots, if any."""
    cells = (cell for row in rows for cell in row.cells)
    return next((column for column, value in cells if (parse_slots(value) or [])[1:]), "")


def read_items(file: File, layout: Layout, split: str = "") -> Iterator[Item | Dropped]:
    """`split` is that of the file, for a table with no such column."""
    with _open_table(file, layout) as (sheet, roles):
        for row in sheet.rows:
            if row.cells or row.fault:
                yield _make_item(row, roles, file, split)


def make_items(
    rows: Iterable[Mapping[str, Any]], file: File, layout: Layout, split: str = ""
) -> Iterator[Item | Dropped]:
    """From dicts with a table's columns. Under `record` one may list its fields and values."""

    @functools.cache
    def roles_of(has_record: bool, columns: tuple[str, ...]) -> _Roles:
        named = {**layout.named, "record": "record"} if has_record else layout.named
        return _Roles(replace(layout, named=named), columns, str(file))

    for at, row in enumerate(rows, start=1):
        slots = row.get("record") if "description" in layout.named else None
        if isinstance(slots, Mapping):
            slots = slots.items()
        if slots is None or isinstance(slots, str):
            cells, given = make_row(f"row {at}", dict(row)), []
        else:
            cells = make_row(f"row {at}", {**row, "record": None})
            given = [cell for name, value in slots for cell in make_row("", {name: value}).cells]
        yield _make_item(cells, roles_of(slots is not None, tuple(row)), file, split, given)


def split_list(cells: Sequence[str]) -> tuple[str, ...]:
    """The items of a list, or of one cell that holds a list or has separators."""
    if len(cells) != 1:
        return tuple(cells)
    items: Iterable[object] = re.split(
        r"[;|\n]" if re.search(r"[;|\n]", cell := cells[0]) else r",(?!\d{3})", cell
    )
    if cell.startswith("[") and len(cell) <= MAX_LENGTH:
        with contextlib.suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            items = [*ast.literal_eval(cell)]  # as pandas writes a list into a CSV file
    return tuple(filter(None, (" ".join(str(item).split()) for item in items)))


def is_empty(cell: str) -> bool:
    return bool(_EMPTY.fullmatch(cell))


def field_name(column: str) -> str:
    """One spelling for a header in any letter case, which `--record` can take."""
    return "_".join(re.findall(r"[^\s_,;\[\]-]+", column.lower()))


def find_roles(
    names: Mapping[str, Sequence[str]],
    given: Mapping[str, str | None],
    columns: Sequence[str],
    table: object,
) -> dict[str, str]:
    """Each role's column, by the first of its `names` that the table has.

    A column that a flag has `given` must be there.
    """
    written, found = {_key(column): column for column in reversed(columns)}, {}
    for role, choices in names.items():
        if key := next(filter(written.__contains__, map(_key, choices)), None):
            found[role] = written[key]
        elif name := given.get(role):
            raise CorpusError(f"--{role}_column: {table} has no column {name!r}; {it_has(columns)}")
    return found


def it_has(columns: Sequence[str]) -> str:
    listed = ", ".join(repr(column[:30]) for column in columns[:12]) or "none"
    return f"it has {listed}{', ...' * (len(columns) > 12)}"


class _Roles:
    """A layout, applied to the columns of one file."""

    def __init__(self, layout: Layout, columns: Sequence[str], name: str) -> None:
        self.of_records = "description" in layout.named
        names = {role: layout.names(role) for role in layout.named}
        self.present, found = find_roles(names, layout.named, columns, name), it_has(columns)
        for role in names:
            if role in USUAL_NAMES and role not in self.present:
                raise CorpusError(f"{name}: no {role} column; {found}; --{role}_column names it")
        # In JSON, a later row may have a column that the header lacks.
        self.keys = {r: _key(self.present.get(r, each[0])) for r, each in names.items() if each}
        written = set(map(_key, columns))
        for flag, given_names in (("--fields", layout.fields), ("--ignore", layout.ignored)):
            if missing := [each for each in given_names if not _names_any([each], written)]:
                raise CorpusError(f"{flag}: {name} has no column {missing[0]!r}; {found}")
        self._chosen, self._ignored = layout.fields, layout.ignored
        self._roles = {key for key in self.keys.values() if not key.endswith("name")}
        self.field = functools.lru_cache(maxsize=4096)(self._field)  # asked for every cell
        if self.of_records and "record" not in self.keys and not any(map(self.field, columns)):
            raise CorpusError(f"{name}: no column is left to be a field; {found}")

    def _field(self, column: str) -> str:
        """The field that a column gives, if any."""
        key = _key(column)
        if self._chosen:
            return field_name(column) if _names_any(self._chosen, [key]) else ""
        left_out = key in self._roles or "record" in self.keys or _names_any(self._ignored, [key])
        is_field = self.of_records and not left_out and not _ROW_NUMBERS.fullmatch(key)
        return field_name(column) if is_field else ""


def _names_any(names: Iterable[str], keys: Collection[str]) -> bool:
    """Whether one of the names stands for one of the columns. `size` names `size.width` too."""
    return any(f"{key}.".startswith(f"{_key(name)}.") for name in names for key in keys)


@contextlib.contextmanager
def _open_table(file: File, layout: Layout) -> Iterator[tuple[Sheet, _Roles]]:
    def needed(column: str) -> bool:
        return _key(column) in roles.keys.values() or bool(roles.field(column))

    with open_sheet(file, layout.required, needed) as sheet:
        roles = _Roles(layout, sheet.columns, str(file))
        yield sheet, roles


def _make_item(
    row: Cells, roles: _Roles, file: File, split: str, given: Sequence[Slot] = ()
) -> Item | Dropped:
    def dropped(reason: str, excerpt: str) -> Dropped:
        return Dropped(cell.get("id") or f"{file.name}, {row.place}", reason, excerpt)

    listed = {role: [v for c, v in row.cells if _key(c) == key] for role, key in roles.keys.items()}
    keyphrases, styles = (split_list(listed.pop(role, ())) for role in ("keyphrases", "styles"))
    values = {role: list(dict.fromkeys(each)) for role, each in listed.items()}
    cell = {role: each[0] for role, each in values.items() if each}
    text, title = cell.get("description") or cell.get("text", ""), cell.get("title", "")
    if (slots := given or parse_slots(cell.get("record", "")[:MAX_LENGTH])) is None:
        return dropped("malformed_record", cell["record"])
    pairs = [(own, value) for name, value in slots if (own := field_name(_HUMP.sub("_", name)))]
    columns = ((roles.field(column), value) for column, value in row.cells if roles.of_records)
    pairs += [(name, value) for name, value in columns if name and not is_empty(value)]
    if row.fault:
        return dropped(row.fault, row.excerpt)
    if several := next((role for role, each in values.items() if each[1:]), None):
        return dropped("several_values", f"{several}: {values[several][:3]}")
    if is_empty(text) or not re.search(r"\w", text):
        return dropped("no_text", ", ".join(value for _, value in row.cells))
    if not (pairs if roles.of_records else title):
        return dropped("no_record" if roles.of_records else "no_title", text)
    if len(pairs) > MAX_VALUES:
        return dropped("too_many_values", text)
    if sum(map(len, [text, title, *keyphrases, *styles, *(v for _, v in pairs)])) > MAX_LENGTH:
        return dropped("too_long", text)
    if "split" in cell:
        if not (split := parse_split(cell["split"].lower()) or ""):
            raise CorpusError(
                f"{file}, {row.place}: the split {cell['split'][:30]!r} is not train, dev or test; "
                "--split_column '' draws the splits instead"
            )
    elif "split" in roles.present:
        return dropped("no_split", text)
    title, variant = " ".join(title.split()), " ".join(cell.get("variant", "").lower().split())
    written = order_record(pairs, has_subjects=[name for name, _ in slots].count("name") > 1)
    record = tuple(written)
    return Item(
        id=cell.get("id") or digest(cell.get("group"), title, variant, record, text)[:16],
        group=cell.get("group") or title or digest(str(record).lower())[:16],
        split=split,
        text=text,
        title=title,
        variant=variant,
        record=record,
        keyphrases=keyphrases,
        styles=styles,
        written_values=tuple(written.values()),
    )


def order_record(pairs: Sequence[Slot], has_subjects: bool) -> dict[Slot, str]:
    """Each field and value, with the value as written.

    The name comes first and the rest by field, so that the order of the columns changes nothing.
    With several subjects the order stays, because a value is about the last name before it.
    """
    record = {}
    for name, value in pairs:
        written = value.lower() if value.lower() in ("true", "false") else " ".join(value.split())
        record[name, single_token(written)] = written
    order = record if has_subjects else sorted(record, key=lambda s: (s[0] != "name", s[0]))
    return {slot: record[slot] for slot in order}
