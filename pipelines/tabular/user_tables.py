"""The flags of a user's own tables, and the steps from those to items with an id and a split."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from corpora.errors import CorpusError, DamagedInput
from corpora.flags import flag
from corpora.rows.drops import Dropped
from corpora.sources.user_tables import (
    ON_REQUEST,
    USUAL_NAMES,
    Item,
    Layout,
    explain_columns,
    list_tables,
    read_items,
)
from labeling.user_tables import in_one_split, with_own_ids
from pipelines.engine.inputs import NamedFiles
from pipelines.tabular.split_files import Encoding, Part, announce_encodings

if TYPE_CHECKING:
    from pipelines.engine.graph_types import Root, Rows
    from pipelines.engine.job import Job


def column_flag(role: str, holds: str) -> Any:
    if role in ON_REQUEST:
        return flag(f"a column of {holds}", None, metavar="NAME")
    usual = ", else ".join(USUAL_NAMES.get(role, [f"{role}, if there is one; '' for none"]))
    return flag(f"the column of {holds} (default: {usual})", None, metavar="NAME")


@dataclass(frozen=True)
class OwnTables(Encoding):
    input: NamedFiles = flag(
        "CSV, TSV, JSON Lines or Parquet, compressed or not: files, folders or globs",
        metavar="FILE",
    )
    id_column: str | None = column_flag("id", "ids")
    group_column: str | None = column_flag("group", "what must not cross splits")
    split_column: str | None = column_flag("split", "train, dev or test")
    dev_percent: int = flag("of the groups, where splits are drawn", 10, minimum=0, maximum=99)
    test_percent: int = flag("likewise", 10, minimum=0, maximum=99)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.dev_percent + self.test_percent >= 100:
            raise CorpusError("--dev_percent and --test_percent leave nothing to train on")

    def named_columns(self) -> dict[str, str | None]:
        flags = reversed(vars(self).items())
        return {k.removesuffix("_column"): name for k, name in flags if k.endswith("_column")}


def read_own_tables(root: Root, job: Job, flags: OwnTables, layout: Layout) -> Rows[Item]:
    """The stage "rows", as `Item`s."""
    files = [replace(file, encoding=flags.encoding) for file in list_tables(flags.input)]
    announce_encodings(files)
    with contextlib.suppress(DamagedInput):  # reading it says so
        print(explain_columns(files[0], layout), file=sys.stderr)
    splits = {file.split for file in files}
    by_name = splits - {None} > {"train"} and flags.split_column is None
    if by_name and (odd := [file for file in files if not file.split]):
        raise CorpusError(
            f"{odd[0]}: the other files are named for their splits; put train, dev or test in this "
            "one's name, or give --split_column ('' draws the splits)"
        )
    if by_name:
        print("The files' names give the splits, where no column does.", file=sys.stderr)
    parts = [Part((by_name and file.split) or "", file) for file in files]
    held_out = {"dev": flags.dev_percent, "test": flags.test_percent}
    sizes = {"train": 100 - sum(held_out.values()), **held_out}
    return (
        root
        | "Read" >> job.read("rows", parts, _read, layout=layout)
        | "One row an id" >> job.grouped("rows", attrgetter("id"), with_own_ids)
        | "One split a group" >> job.grouped("rows", attrgetter("group"), in_one_split, sizes=sizes)
    )


def _read(part: Part, layout: Layout) -> Iterator[Item | Dropped]:
    return read_items(part.file, layout, part.split)
