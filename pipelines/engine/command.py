"""From settings to a corpus: the part that all pipelines share. Beam is imported late."""

from __future__ import annotations

import contextlib
import importlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

import corpora
from corpora.errors import CorpusError
from corpora.flags import (
    Checked,
    Parser,
    convert_keywords,
    flag,
    from_keywords,
    refuse_unknown,
    run_command,
)
from corpora.hashing import digest
from corpora.io.files import absolute_url
from corpora.outputs import working_folder
from corpora.outputs.rule import CORPUS_MARKERS, check_folder
from corpora.sources.frames import saved_frames
from corpora.store import folder as corpus_folder
from corpora.store.card import Card
from corpora.store.manifest import WORK, Manifest, Task, read_manifest
from corpora.store.statistics import Figures
from labeling.resources import Resource, provide
from pipelines.engine import imports
from pipelines.engine.cache import Cache
from pipelines.engine.inputs import (
    find_inputs,
    input_contents,
    input_size,
    list_reads,
    list_settings,
)
from pipelines.engine.process_state import restored_state
from pipelines.engine.progress import show_summary, watching
from pipelines.engine.reuse import can_keep
from pipelines.engine.versions import code_version, library_versions

if TYPE_CHECKING:
    from corpora.store.corpus import Corpus
    from pipelines.engine.graph_types import Root, Written
    from pipelines.engine.job import Job

S = TypeVar("S")

IN_PROCESS_BYTES = 16 << 20  # below this, starting workers costs more than it saves


@dataclass(frozen=True)
class RunSettings(Checked):
    """The flags of every pipeline."""

    output: str = flag("the corpus's folder: local, gs:// or s3://", metavar="DIR")
    workers: int | None = flag(
        "local processes (default: one for small inputs, else one a core, up to 8)", None, minimum=1
    )
    limit: int | None = flag("for a trial: take only N records of each file", None, minimum=1)
    seed: int = flag("decides every random choice", 0)
    num_shards: int | None = flag(
        "most files in a split (default: by the size of the work)", None, minimum=1
    )
    skip_damaged: bool = flag("keep what is sound in a damaged file, and record it", False)
    overwrite: bool = flag(
        "replace a corpus that other inputs, flags or rules built in the folder", False
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.output:
            raise CorpusError("--output: the path is empty")


@dataclass(frozen=True, kw_only=True)
class Pipeline(Generic[S]):
    """A command's declaration. Its module calls it `PIPELINE`."""

    name: str
    settings: type[S]
    build: Callable[[Root, Job, S], Written]
    row_type: type[Any]  # its `kind` is the corpus's; without splits, also its main table's name
    card: Card
    task: Task | Callable[[S], Task] = Task()  # a function, where the flags decide it
    extra_columns: Callable[[S], tuple[str, ...]] = lambda settings: ()  # of its rows' `extras`
    figures: Figures | None = None
    libraries: tuple[str, ...] = ()  # distributions whose version decides the rows
    resources: tuple[Resource, ...] = ()
    counts_its_work: bool = False  # its buckets decide the shards, not the inputs' size
    models: Callable[[S], Sequence[str]] = lambda settings: ()  # Hugging Face's, that workers load
    parses_without_torch: Callable[[S], bool] = lambda settings: False  # by our spaCy model alone
    # Before any work: refuses what it can, and decides the settings that the user left open.
    prepare: Callable[[S], S] = lambda settings: settings
    warnings: Callable[[Manifest], Iterable[str]] = lambda manifest: ()
    # These are for a pipeline that a user's file declares.
    module: str = ""  # ours that builds it, in place of pipelines.NAME
    command: str = ""  # in place of python -m pipelines.NAME
    reader: str = ""  # the version of the user's code

    owns_process: bool = False  # as a command does, which may then leave imports out

    def run(self) -> NoReturn:
        # Under its own name and not as __main__, so that workers can import what it defines.
        pipeline = importlib.import_module(f"pipelines.{self.name}").PIPELINE
        run_command(replace(pipeline, owns_process=True).main)

    def main(self, argv: Sequence[str] | None = None) -> Manifest:
        parsed, beam_flags = self._parser().parse_known_args(argv)
        manifest, outcome = self.make_corpus(vars(parsed), beam_flags)
        if outcome:
            show_summary(parsed.output, manifest, outcome)
        return manifest

    def call(
        self, output: str | os.PathLike[str], beam_args: Sequence[str], settings: Mapping[str, Any]
    ) -> Corpus:
        """The command as a Python function."""
        if isinstance(beam_args, str):
            raise CorpusError("beam_args: expected a list of flags, not one string")
        try:
            with restored_state(), saved_frames(settings) as keywords:
                self.make_corpus({"output": output, **keywords}, beam_args)
        except OSError as error:
            raise CorpusError(str(error)) from error
        return corpora.load(output)

    def make_corpus(
        self, keywords: Mapping[str, Any], beam_flags: Sequence[str] = ()
    ) -> tuple[Manifest, str]:
        """The manifest, and what was done, in words. After a dry run there are none."""
        refuse_unknown(keywords, self.settings, RunSettings)
        shared = {field.name for field in fields(RunSettings)}
        own = convert_keywords(
            self.settings, {k: v for k, v in keywords.items() if k not in shared}
        )
        common = convert_keywords(RunSettings, {k: v for k, v in keywords.items() if k in shared})
        options, dataflow = self._beam_options(beam_flags, own | common)
        settings, run = from_keywords(self.settings, own), from_keywords(RunSettings, common)
        if dataflow:
            dataflow.check_image(self.models(settings))
        folder = absolute_url(run.output)
        settings = find_inputs(settings, folder)
        check_folder("--output", run.output, list_reads(settings), CORPUS_MARKERS)
        older = corpus_folder.existing_corpus(folder, run.overwrite)
        settings = self.prepare(settings)
        ours = code_version(self.module or f"pipelines.{self.name}")
        version = digest(ours, self._versions())
        draft = self._draft(settings, run, version)
        if older and can_keep(folder, older, draft, self.card, run.overwrite, run.skip_damaged):
            return older, "Up to date:"
        from pipelines.engine.changes import Replaced

        replaced = Replaced.remember(folder, older) if older else None
        root, job = self._graph(folder, draft, settings, run, options, version)
        if dataflow is None:
            self._run_here(root, job, folder, older)
        elif not dataflow.run(root, job, folder, _claimed(folder, older)):
            return draft, ""
        manifest = read_manifest(folder)
        for warning in self.warnings(manifest):
            _notify(f"warning: {warning}")
        if replaced:
            _notify(replaced.summarize(manifest))
        return manifest, "Wrote"

    def _command(self) -> str:
        return self.command or f"python -m pipelines.{self.name}"

    def _versions(self, *more_libraries: str) -> dict[str, str]:
        reader = {"reader": self.reader} if self.reader else {}
        return library_versions(*more_libraries, *self.libraries) | reader

    def _parser(self) -> Parser:
        parser = Parser(
            prog=self._command(),
            description=self.card.summary,
            epilog="Beam's flags, such as --runner, are accepted too.",
        )
        parser.add_settings(self.settings, "corpus")
        parser.add_settings(RunSettings, "run")
        return parser

    def _beam_options(self, flags: Sequence[str], ours: Mapping[str, Any]) -> tuple[Any, Any]:
        """Beam's options, and the checked Dataflow job if they ask for one."""
        if not flags:
            return None, None
        imports.import_beam()
        from pipelines.engine.runners.launch import beam_options, runner_kind

        options = beam_options(flags, self._parser())
        if runner_kind(options) != "dataflow":
            return options, None
        from pipelines.engine.runners.dataflow import Dataflow

        given = {**options.get_all_options(drop_default=True), **ours}
        needs_java = "pyserini" in self.libraries
        dataflow = Dataflow(self._command(), self.settings, self.resources, needs_java, given)
        dataflow.check()
        return options, dataflow

    def _draft(self, settings: S, run: RunSettings, version: str) -> Manifest:
        """The manifest as far as it is known before the job starts."""
        inputs, plain = list_settings(settings)
        by_size = None if self.counts_its_work else min(1 + (input_size(inputs) >> 30), 64)
        shards = run.num_shards or by_size
        plain |= {"limit": run.limit, "seed": run.seed, "num_shards": shards}
        return Manifest(
            pipeline=self.name,
            kind=self.row_type.kind,
            title=self.card.title,
            task=self.task(settings) if callable(self.task) else self.task,
            paper=dict(self.card.paper),
            fingerprint=digest(self.name, version, plain, input_contents(inputs)),
            settings=plain,
            inputs=inputs,
            libraries=self._versions("corpusloom", "apache-beam", "pyarrow"),
        )

    def _graph(
        self,
        folder: str,
        draft: Manifest,
        settings: S,
        run: RunSettings,
        options: Any,
        version: str,
    ) -> tuple[Any, Job]:
        is_local_command = self.owns_process and options is None
        imports.import_beam(only_local=is_local_command)
        from pipelines.engine.job import Job
        from pipelines.engine.publishing import Publisher
        from pipelines.engine.runners.launch import new_pipeline
        from pipelines.engine.shard_writing import Staging

        work, size = f"{folder}/{WORK}", input_size(draft.inputs)
        useful_workers = 1 if size < IN_PROCESS_BYTES else _cores()
        worker_flags = self._list_worker_flags(settings)
        root = new_pipeline(options, run.workers, useful_workers, worker_flags)
        is_only_worker = (run.workers or useful_workers) == 1
        if is_local_command and is_only_worker and imports.WITHOUT_TORCH in worker_flags:
            imports.import_spacy_without_torch()
        job = Job(
            seed=run.seed,
            limit=run.limit,
            buckets=_count_buckets(size),
            shards=draft.settings["num_shards"],
            cache=Cache(work, version, run.skip_damaged),
            staging=Staging(work, draft.fingerprint, self.extra_columns(settings)),
            task=draft.task,
        )
        publisher = Publisher(folder, job.staging, draft, self.card, self.row_type, self.figures)
        written = self.build(root, job, settings)
        _ = written | "Publish" >> job.publish(publisher)
        return root, job

    def _list_worker_flags(self, settings: S) -> list[str]:
        """What a local worker may leave out of its imports."""
        if self.reader:  # a user's code may need anything
            return []
        if self.parses_without_torch(settings):
            return [imports.ONLY_LOCAL, imports.WITHOUT_TORCH]
        return [imports.ONLY_LOCAL]

    def _run_here(self, root: Any, job: Job, folder: str, older: Manifest | None) -> None:
        from pipelines.engine.runners.launch import run_pipeline

        for resource in self.resources:
            provide(resource)
        with _claimed(folder, older):
            corpus_folder.take_over(folder, job.staging.run)
            job.cache.drop_other_versions()
            with watching(job.cache.work, job.steps):
                run_pipeline(root)


def _count_buckets(input_bytes: int) -> int:
    """The local runner deals buckets out in advance, so a worker idles unless they are many."""
    fewest = 16 if input_bytes < IN_PROCESS_BYTES else 48
    return min(max(fewest, input_bytes >> 24), 1024)


def _cores() -> int:
    return min(os.cpu_count() or 1, 8)


def _notify(message: str) -> None:
    print(message, file=sys.stderr)


@contextlib.contextmanager
def _claimed(folder: str, older: Manifest | None) -> Iterator[None]:
    """Holds the lock. It is taken late, so that a corpus that is up to date may be read-only."""
    with working_folder("--output", folder, reads=(), markers=CORPUS_MARKERS):
        if corpus_folder.existing_corpus(folder, overwrite=True) != older:
            raise CorpusError(f"--output: another command has just written to {folder}")
        corpus_folder.claim_folder(folder)
        yield
