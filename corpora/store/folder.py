"""A corpus's folder: telling ours from a stranger's, and replacing its shards safely."""

import contextlib
import os
import shutil
from collections.abc import Sequence

from corpora.errors import CorpusError, DamagedInput
from corpora.io.files import (
    HALF_WRITTEN,
    absolute_url,
    exists,
    is_local,
    list_folder,
    locate,
    open_file,
    remove,
    write_atomically,
)
from corpora.store.card import CARD
from corpora.store.manifest import MANIFEST, WORK, Manifest, Shard, read_manifest, write_manifest
from corpora.store.shards import checksum_shard

_MARKER = "corpusloom"  # a folder of notes in `_work/`: it marks the corpus's folder as ours


def existing_corpus(folder: str) -> Manifest | None:
    """The corpus in an output folder, if any. Refuses a folder that holds something else."""
    claimed = exists(f"{folder}/{WORK}/{_MARKER}")
    try:
        if exists(f"{folder}/{MANIFEST}"):
            return read_manifest(folder)
    except DamagedInput:
        if not claimed:  # in a folder of ours, a damaged manifest is as good as none
            raise
    fs, path = locate(folder)
    if fs.isfile(path):
        raise CorpusError(f"--output: {folder} is a file, not a folder")
    inside = set(list_folder(folder)) - {".DS_Store", "lost+found"}
    empty = not inside or (inside == {WORK} and not list_folder(f"{folder}/{WORK}"))
    if not empty and not claimed:
        raise CorpusError(f"--output: {folder} holds other files; name a new or empty folder")
    return None


def is_within(url: str, folder: str) -> bool:
    """Whether a path is the folder or lies in it, whatever links lead there."""
    inner, outer = (
        os.path.realpath(each) if is_local(each) else each
        for each in map(absolute_url, (url, folder))
    )
    return f"{inner}/".startswith(f"{outer.rstrip('/')}/")


def claim_folder(folder: str) -> None:
    """Marks a folder as ours, for the times when it has no manifest."""
    _write_marker(folder, "claimed")


def take_over(folder: str, run: str) -> None:
    """Says which run may publish here. A store has no lock, so the latest one wins."""
    _write_marker(folder, "owner", run)


def is_whole(folder: str, manifest: Manifest, checksums: bool = False) -> bool:
    """Whether the card and every shard are there: by size, or by checksums, which take minutes."""
    fs, path = locate(folder)

    def is_sound(shard: Shard) -> bool:
        if checksums:
            return checksum_shard(folder, shard.path, shard.rows) == shard
        return bool(fs.size(f"{path}/{shard.path}") == shard.size)

    try:
        return all(map(is_sound, manifest.shards)) and exists(f"{folder}/{CARD}")
    except FileNotFoundError:
        return False


def publish(folder: str, manifest: Manifest, staged: Sequence[str], card: str, run: str) -> None:
    """Swaps in the staged files, one for each of the manifest's shards.

    The manifest goes first and comes back last, so that no reader of ours sees a mixture. Staged
    files stay where they are, so that doing this again after a kill completes it.
    """
    older = existing_corpus(folder)
    for table in {shard.table for shard in [*manifest.shards, *(older.shards if older else [])]}:
        _write_marker(folder, f"table-{table}")  # outlives the manifest that names the table
    require_owner(folder, run)
    remove(f"{folder}/{MANIFEST}")
    for note in list_folder(f"{folder}/{WORK}/{_MARKER}"):
        if note.startswith("table-"):
            _clear_table(f"{folder}/{note.removeprefix('table-')}")
    for name in filter(HALF_WRITTEN.fullmatch, list_folder(folder)):
        remove(f"{folder}/{name}")
    try:
        for source, shard in zip(staged, manifest.shards, strict=True):
            _copy_file(source, f"{folder}/{shard.path}")
        with write_atomically(f"{folder}/{CARD}") as file:
            file.write(card.encode())
    finally:
        remove(f"{folder}/{MANIFEST}")  # another run's would now vouch for our shards
        require_owner(folder, run)
    write_manifest(folder, manifest)


def require_owner(folder: str, run: str) -> None:
    with open_file(f"{folder}/{WORK}/{_MARKER}/owner") as file:
        if file.read() != run.encode():
            raise CorpusError(
                f"--output: another run has taken {folder} over; "
                "when it has ended, run the command that you want again"
            )


def _write_marker(folder: str, name: str, content: str = "") -> None:
    with write_atomically(f"{folder}/{WORK}/{_MARKER}/{name}") as file:
        file.write(content.encode())


def _clear_table(table: str) -> None:
    for name in list_folder(table):
        if name.startswith("part-") or HALF_WRITTEN.fullmatch(name):
            remove(f"{table}/{name}")
    if not list_folder(table):
        remove(table)


def _copy_file(source: str, target: str) -> None:
    if is_local(target):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with contextlib.suppress(OSError):  # not every file system has hard links
            os.link(source, target)
            return
    with open_file(source) as original, write_atomically(target) as copy:
        shutil.copyfileobj(original, copy, 1 << 22)
