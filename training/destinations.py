"""Keeps a command from writing its output over something that is not its own."""

import contextlib
import os
import posixpath
from collections.abc import Callable

from corpora.errors import CorpusError
from corpora.io.files import absolute_url, exists, is_local, locate, open_file
from corpora.store.manifest import read_manifest

HEAD = 1 << 24  # bytes of a file that are read to recognise it
_ADVICE = "choose another path, or pass --overwrite"


def check_destination(
    flag: str, url: str, is_ours: Callable[[bytes], bool], overwrite: bool
) -> None:
    """Refuses what `check_replaceable` does, and a place in a corpus."""
    check_replaceable(flag, url, is_ours, overwrite)
    if not overwrite and (corpus := _find_corpus_around(url)):
        raise CorpusError(f"{flag}: {url} lies in the corpus {corpus}; {_ADVICE}")


def check_replaceable(
    flag: str, url: str, is_ours: Callable[[bytes], bool], overwrite: bool
) -> None:
    """Refuses a folder, and a file with content that is not ours."""
    fs, path = locate(url)
    if exists(url) and fs.isdir(path):
        raise CorpusError(f"{flag}: {url} is a folder; name a file")
    if exists(url) and not overwrite:
        with open_file(url) as file:
            if (head := file.read(HEAD)) and not is_ours(head):
                raise CorpusError(f"{flag}: {url} exists and is no earlier output; {_ADVICE}")


def _find_corpus_around(url: str) -> str | None:
    folder = os.path.realpath(locate(url)[1]) if is_local(url) else absolute_url(url)
    while (above := posixpath.dirname(folder)) != folder and not above.endswith(":"):
        with contextlib.suppress(CorpusError, OSError):
            read_manifest(folder := above)
            return folder
    return None
