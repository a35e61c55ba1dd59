"""`pipelines.records` or `pipelines.texts`, with a user's function in place of the table reader."""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NoReturn

from corpora.errors import CorpusError
from corpora.flags import flag, run_command
from corpora.hashing import digest
from corpora.io.archives import File, read_file
from corpora.rows.drops import Damaged
from corpora.rows.items import Item
from corpora.sources.columns import Layout
from corpora.sources.user_tables import make_items
from pipelines import records, texts
from pipelines.engine.command import Pipeline
from pipelines.engine.counts import Count
from pipelines.engine.inputs import NamedFiles
from pipelines.engine.script import Script, file_of, read_script
from pipelines.tabular.named_splits import NamedPart, announce_splits, apply_name, name_parts
from pipelines.tabular.split_files import by_source, list_sources, read_parts
from pipelines.tabular.user_tables import OwnTables, with_ids

if TYPE_CHECKING:
    from corpora.store.corpus import Corpus
    from pipelines.engine.graph_types import Outputs, Root, Rows, Written
    from pipelines.engine.job import Job


@dataclass(frozen=True)
class _AnyFiles(OwnTables):
    input: NamedFiles = flag("files, folders, globs or archives, compressed or not", metavar="FILE")
    encoding: str = field(default="", kw_only=True)  # no flag

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.encoding:
            raise CorpusError("--encoding: the reader gets bytes, and decodes them itself")


@dataclass(frozen=True)
class _Records(_AnyFiles, records.Settings):
    pass


@dataclass(frozen=True)
class _Texts(_AnyFiles, texts.Settings):
    pass


# The pipeline to start from, its settings, and what its corpus holds.
_KINDS: dict[str, tuple[Pipeline[Any], type[Any], str]] = {
    "records": (
        records.PIPELINE,
        _Records,
        "Records and their descriptions, each with an exemplar, after Lin et al. (2020).",
    ),
    "texts": (
        texts.PIPELINE,
        _Texts,
        "Titles and texts with keyphrases, plans and styles, after Hua & Wang (2019).",
    ),
}


class OwnPipeline:
    """What `pipelines.from_reader` returns."""

    def __init__(self, reader: Callable[..., Any], kind: str, title: str, credit: str) -> None:
        if kind not in _KINDS:
            raise CorpusError(f"kind: {kind!r} is none of {', '.join(_KINDS)}")
        if not all(isinstance(each, str) and each.strip() for each in (title, credit)):
            raise CorpusError("title and credit: the card needs a text for each")
        self._reader, self._path = reader, file_of(reader)
        self._kind, self._title, self._credit = kind, title, credit

    def main(self) -> NoReturn:
        """Runs the command with the flags of this process, and exits."""
        run_command(lambda: self._pipeline().main())

    def build(
        self, output: str | os.PathLike[str], beam_args: Sequence[str] = (), **settings: Any
    ) -> Corpus:
        """Builds the corpus and returns it. The arguments are those of `pipelines.build`."""
        return self._pipeline().call(output, beam_args, settings)

    def _pipeline(self) -> Pipeline[Any]:
        script = read_script(self._reader, self._path)
        like, settings, holds = _KINDS[self._kind]
        summary = f"{holds} The reader is `{script.function}` in `{script.name}`."
        card = replace(like.card, title=self._title, summary=summary, credit=self._credit)
        build: Callable[..., Written] = like.build  # both also take `read`
        return replace(
            like,
            name="from_reader",
            module=__name__,
            command=f"python {script.name}",
            reader=f"{script.name} {digest(script, card)}",
            card=card,
            settings=settings,
            prepare=lambda given: like.prepare(_known_by_paths(given)),
            build=functools.partial(build, read=functools.partial(_read_files, script)),
        )


def _known_by_paths(flags: _AnyFiles) -> _AnyFiles:
    """A reader may take a split or a label from any part of a path, so a moved file is new."""
    sources = (
        replace(each, fingerprint=digest(each.fingerprint, each.url)) for each in flags.input
    )
    return replace(flags, input=tuple(sources))


def _read_files(
    script: Script, root: Root, job: Job, flags: OwnTables, layout: Layout
) -> Rows[Item]:
    job.stages.append("files")
    files, damaged = list_sources(flags.input)
    parts = name_parts(files + damaged, flags.split_column)
    announce_splits([part for part in parts if part.split])
    # A worker reads a whole archive, since a tar file can only be read from its start. So the
    # limit is applied here, to each member.
    read = job.read_whole(
        "rows", by_source(parts), _read_source, script=script, layout=layout, limit=job.limit
    )
    return with_ids(root | "Read" >> read, job)


def _read_source(
    parts: tuple[NamedPart, ...], script: Script, layout: Layout, limit: int | None
) -> Outputs[Item]:
    return read_parts(parts, lambda part: _read_part(part, script, layout, limit), None)


def _read_part(part: NamedPart, script: Script, layout: Layout, limit: int | None) -> Outputs[Item]:
    file = part.file
    faults: list[Damaged] = []
    rows = itertools.islice(_call_reader(script, file, read_file(file), faults), limit)
    items = make_items((_checked(row, file) for row in rows), file, layout)
    fate = "no_rows"
    for item in apply_name(items, part):
        fate = "kept"
        yield item
    yield from faults
    yield Count("files", "read")
    yield Count("files", fate)


def _call_reader(script: Script, file: File, data: bytes, faults: list[Damaged]) -> Iterator[Any]:
    """The reader's rows. An exception ends them and goes to `faults`, for --skip_damaged."""
    reader = script.load()
    try:
        yield from reader(data, file.decompressed_path)
    except (Exception, SystemExit) as error:
        faults.append(Damaged(f"{file}: {script.explain(error)}"))


def _checked(row: object, file: File) -> Mapping[str, Any]:
    if not (isinstance(row, Mapping) and all(isinstance(key, str) for key in row)):
        raise CorpusError(f"{file}: the reader must yield dicts with string keys, not {row!r:.80}")
    match record := row.get("record"):
        case None | str() | Mapping():
            return row
        case [*pairs] if all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
            return row
    raise CorpusError(f"{file}: a record must be a list of (field, value), not {record!r:.80}")
