"""The flags of a data set that comes in splits, and the files that they name."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar, cast

from corpora.errors import CorpusError, DamagedInput
from corpora.flags import Checked, flag
from corpora.io.archives import File, list_files, load_each
from corpora.io.decoding import announce_encodings, check_encoding
from corpora.io.files import Source
from corpora.rows.drops import Damaged, Dropped, Skipped
from corpora.rows.planned import SPLITS
from pipelines.engine.inputs import NamedFiles

Row = TypeVar("Row")
# Picks a data set's own files, by name, among those of one split.
Choose = Callable[[Sequence[File]], list[File]]


@dataclass(frozen=True, kw_only=True)
class Encoding(Checked):
    encoding: str = flag("where it is not UTF-8, UTF-16 or Windows-1252", "", metavar="NAME")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_encoding(self.encoding)


@dataclass(frozen=True)
class SplitFiles(Encoding):
    input: NamedFiles = flag(
        "the data set as published: a folder, an archive, or files named for their splits",
        (),
        metavar="DIR_OR_ARCHIVE",
    )
    train: NamedFiles = flag("the training split, in place of that of --input", (), metavar="FILE")
    dev: NamedFiles = flag("the dev split, likewise", (), metavar="FILE")
    test: NamedFiles = flag("the test split, likewise", (), metavar="FILE")


@dataclass(frozen=True, slots=True)
class Part:
    """One file of a split."""

    split: str
    file: File


def find_parts(flags: SplitFiles, choose: Choose, expected: str) -> list[Part]:
    """The files of each split. `expected` names a file as published, for messages."""
    if not any(getattr(flags, name) for name in ("input", *SPLITS)):
        raise CorpusError("missing --input, or --train, --dev or --test: see --help")
    published, damaged = _listed(flags.input)
    chosen = {split: choose([f for f in published if f.split == split]) for split in SPLITS}
    if published and not damaged and not any(chosen.values()):
        names = ", ".join(file.name for file in published[:3]) + ", ..." * (len(published) > 3)
        raise CorpusError(
            f"--input: found {names}, but no file named for its split, such as {expected}; "
            "name the files with --train, --dev and --test"
        )
    taken = {file for files in chosen.values() for file in files}
    if unread := [file.path for file in published if not (file.members or file in taken)]:
        print(f"Not read, as no split's file: {', '.join(unread)}", file=sys.stderr)
    for split in SPLITS:
        if sources := getattr(flags, split):
            chosen[split] = _named(sources, split, choose, expected)
    # Reading a damaged archive fails again, in the job, where --skip_damaged can pass it.
    chosen["train"] += damaged
    parts = [
        Part(split, replace(file, encoding=flags.encoding))
        for split, files in chosen.items()
        for file in files
    ]
    # A data set's JSON is UTF-8 by definition, and too large to read once more for this.
    announce_encodings([p.file for p in parts if not p.file.name.endswith((".json", ".jsonl"))])
    return parts


def by_source(parts: Iterable[Part]) -> list[tuple[Part, ...]]:
    """The parts of each loose file or archive, for `read_parts`."""
    groups = defaultdict(list)
    for part in parts:
        groups[part.file.source].append(part)
    return [tuple(group) for group in groups.values()]


def read_parts(
    parts: Sequence[Part], read: Callable[[Part], Iterable[Row]], limit: int | None
) -> Iterator[Row]:
    """Reads an archive's members in one pass. `--limit` and damage end only the file at hand."""
    splits = defaultdict(list)
    for part in parts:
        splits[part.file].append(part.split)
    for file in load_each([*splits]):
        for split in splits[file]:
            rows = 0
            try:
                for output in read(Part(split, file)):
                    yield output
                    if (rows := rows + (not isinstance(output, Dropped | Skipped))) == limit:
                        break
            except DamagedInput as error:
                yield cast(Row, Damaged(str(error)))  # the job takes it out of the rows


def _named(sources: Sequence[Source], split: str, choose: Choose, expected: str) -> list[File]:
    """What a split's own flag gives. A loose file is taken whatever its name."""
    files, damaged = _listed(sources)
    members = [file for file in files if file.members]
    loose = [file for file in files if not file.members]
    members = choose([file for file in members if file.split == split]) or choose(members)
    if not (found := members + (choose(loose) or loose) + damaged):
        raise CorpusError(f"--{split}: {sources[0].url} holds no file such as {expected}")
    return found


def _listed(sources: Sequence[Source]) -> tuple[list[File], list[File]]:
    """The files within the sources, and the archives that could not be listed."""
    files, damaged = [], []
    for source in sources:
        try:
            files += list_files(source)
        except DamagedInput:
            damaged.append(File(source))
    return files, damaged
