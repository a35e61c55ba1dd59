"""Whether the corpus that is in the output folder already is kept, rebuilt, or in the way."""

from collections.abc import Collection

from corpora.errors import CorpusError
from corpora.store.folder import is_whole
from corpora.store.manifest import Manifest
from pipelines.engine.inputs import input_contents


def can_keep(
    folder: str,
    older: Manifest,
    draft: Manifest,
    given: Collection[str],
    *,
    overwrite: bool,
    skip_damaged: bool,
) -> bool:
    """Whether `older` answers the command, which gave the settings named in `given`.

    A corpus that other code built from the same inputs and settings does, unless `overwrite`.
    Raises if the folder holds a different corpus that may not be replaced.
    """
    if older.fingerprint != draft.fingerprint:
        if overwrite:
            return False
        if difference := _difference(older, draft, given):
            raise CorpusError(
                f"--output: {folder} holds a corpus {difference}; --overwrite replaces it"
            )
    if older.damaged and not skip_damaged:
        if overwrite:
            return False
        raise CorpusError(f"{older.damaged[0]}; --skip_damaged keeps what is sound")
    return is_whole(folder, older, checksums=overwrite)


def _difference(older: Manifest, draft: Manifest, given: Collection[str]) -> str:
    if older.pipeline != draft.pipeline:
        return f"from {older.built_by}"
    if older.libraries.get("reader") != draft.libraries.get("reader"):
        return "from another reader, or from this one before an edit"
    before = older.settings | input_contents(older.inputs)
    now = draft.settings | input_contents(draft.inputs)
    if now["num_shards"] is None:  # left to the job, so any number will do
        del now["num_shards"]
    # A setting that the older code did not have differs only if the command gives it.
    differing = [n for n in now if (before[n] != now[n] if n in before else n in given)]
    flags = dict.fromkeys(name.removesuffix("_checksum") for name in differing)
    return f"built with another --{' and --'.join(flags)}" if flags else ""
