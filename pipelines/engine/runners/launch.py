"""Beam's side of a command: its flags, the choice of runner, and errors that come from workers."""

import logging
import re
import shlex
import sys
import threading
from collections.abc import Sequence
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions, StandardOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.transforms.environments import SubprocessSDKEnvironment

from corpora.errors import CorpusError, require_extra
from corpora.flags import Parser

_LOCAL_RUNNERS = ("direct", "fnapi", "switchingdirect")
_DASK_RUNNER = "pipelines.engine.runners.dask.DaskRunner"
_WORKER_LOST = re.compile(
    r"Worker subprocess exited|Channel closed prematurely|all those workers died"
)
# A worker's exception reaches us as the text of its traceback.
_USER_ERROR = re.compile(
    r"^(?:corpora\.errors\.\w+: |\w+Error: (?=\[Errno))(.*?)(?: \[while running .*)?$",
    re.MULTILINE,
)


def beam_options(flags: Sequence[str], ours: Parser) -> PipelineOptions:
    """Beam's options. Beam itself would pass over a flag that it does not know."""
    if any("dask" in flag.lower() for flag in flags):
        _import_dask_options()
    parser = _BeamParser(add_help=False, conflict_handler="resolve")
    for options in PipelineOptions.__subclasses__():
        options._add_argparse_args(parser)
    ours.refuse(parser.parse_known_args(flags)[1], also_known=parser.known_flags())
    return PipelineOptions(list(flags))


def runner_kind(options: PipelineOptions) -> str:
    """The runner's short name, such as "direct" or "dataflow"."""
    name: str = options.view_as(StandardOptions).runner or "DirectRunner"
    return name.rpartition(".")[2].lower().removesuffix("runner")


def new_pipeline(
    options: PipelineOptions | None,
    workers: int | None,
    useful: int,
    worker_flags: Sequence[str] = (),
) -> Any:
    """An empty Beam pipeline. A local one has `workers` processes, by default `useful`."""
    options = options or PipelineOptions([])
    name, kind = options.view_as(StandardOptions).runner, runner_kind(options)
    if kind not in _LOCAL_RUNNERS:
        try:
            return beam.Pipeline(_DASK_RUNNER if kind == "dask" else name, options)
        except (ValueError, ImportError) as error:
            raise CorpusError(f"--runner={name}: {error}") from error
    # DirectRunner would download Prism, which ignores the number of workers.
    direct, on_windows = options.view_as(DirectOptions), sys.platform == "win32"
    if direct.direct_num_workers == 1:
        direct.direct_num_workers = workers or (1 if on_windows else useful)
    if direct.direct_num_workers == 1:
        return beam.Pipeline(FnApiRunner(), options)
    if on_windows:  # a worker could not tell that its launcher has died, and would never end
        raise CorpusError(
            "--workers: Windows can run only one local worker; use WSL or --runner=DaskRunner"
        )
    command = [sys.executable, "-m", "pipelines.engine.runners.local_worker", *worker_flags]
    environment = SubprocessSDKEnvironment.from_command_string(f"exec {shlex.join(command)}")
    return beam.Pipeline(FnApiRunner(default_environment=environment), options)


def run_pipeline(root: beam.Pipeline) -> None:
    logger = logging.getLogger("apache_beam")
    level = logger.level
    if isinstance(root.runner, FnApiRunner):
        logger.setLevel(logging.CRITICAL + 1)  # it logs what it raises
    try:
        _run_to_end(root)
    finally:
        logger.setLevel(level)


def _run_to_end(root: beam.Pipeline) -> None:
    """Starts a job and waits for its end. What a user can mend becomes a `CorpusError`."""
    hook = threading.excepthook
    threading.excepthook = lambda failure: None if _is_worker_exit(failure) else hook(failure)
    try:
        root.run().wait_until_finish()
    except Exception as error:
        text = str(error)
        if _WORKER_LOST.search(text):
            raise CorpusError(
                "a worker process died, perhaps for want of memory; "
                "the same command goes on from here, and fewer --workers need less"
            ) from error
        if isinstance(error, CorpusError):
            raise CorpusError(text.partition(" [while running")[0]) from error
        if found := find_user_error(text):
            raise CorpusError(found) from error
        raise
    finally:
        threading.excepthook = hook


def find_user_error(traceback: str) -> str:
    """The last message in a worker's traceback that a user can act on, if there is one."""
    return ["", *map(str, _USER_ERROR.findall(traceback))][-1]


def _is_worker_exit(failure: threading.ExceptHookArgs) -> bool:
    """Beam's threads for a worker raise when it dies, but so does the run, which says more."""
    lost = _WORKER_LOST.search(str(failure.exc_value))
    return failure.exc_type.__name__ == "RpcError" or lost is not None


def _import_dask_options() -> None:
    require_extra("dask", "dask", "distributed")
    import apache_beam.runners.dask.dask_runner  # noqa: F401  (it declares the --dask flags)


class _BeamParser(Parser):
    add_value_provider_argument = Parser.add_argument  # the one method that Beam's has more
