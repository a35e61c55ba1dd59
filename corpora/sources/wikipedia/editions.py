"""Finds the files of English and Simple Wikipedia that Wikimedia published for one day.

It publishes monthly exports, and is retiring the older dumps, which have an index.
"""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from corpora.errors import CorpusError
from corpora.io.download import NotFound, Remote

WIKIS = {"normal": "enwiki", "simple": "simplewiki"}
MONTHS_BACK = 12  # how far to look for the latest export, on a mirror that lags

_EXPORTS = "other/mediawiki_content_current"
_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)  # a listing cannot lead elsewhere
_SUM_LINE = re.compile(r"([0-9a-fA-F]{64}) [ *](?:\./)?(.+)")  # as sha256sum writes it

Read = Callable[[str], bytes]  # a listing, by its address


@dataclass(frozen=True, slots=True)
class Edition:
    day: str  # as its files spell it: 2026-12-01 for an export, and 20261201 for a dump
    files: list[Remote]


def latest_export(host: str, read: Read) -> Edition:
    """The latest one that is complete for both wikis."""
    day = datetime.now(UTC).date().replace(day=1)
    for _ in range(MONTHS_BACK):
        with contextlib.suppress(NotFound):
            return _export(host, day, read)
        day = (day - timedelta(days=1)).replace(day=1)
    raise CorpusError(
        f"{host}/{_EXPORTS}: no export of the last {MONTHS_BACK} months is complete; "
        "give a --date, or another --mirror"
    )


def edition_of(host: str, written_day: str, read: Read, export_only: bool) -> Edition:
    """The dump comes first, so that a command goes on with the files that it has always fetched."""
    day, failures = _parse_day(written_day), []
    for find in [_export] if export_only else [_dump, _export]:
        try:
            return find(host, day, read)
        except NotFound as error:
            failures.append(str(error))
    raise CorpusError(
        f"nothing complete is published for {day} ({'; '.join(failures)}). Wikimedia keeps only "
        "recent dumps and exports: leave --date out for the latest, or choose a --mirror"
    )


def _parse_day(written: str) -> date:
    if re.fullmatch("[0-9]{8}", digits := written.replace("-", "")):
        with contextlib.suppress(ValueError):
            return date.fromisoformat(digits)
    raise CorpusError("--date: give the day of a dump, as in --date 20190401")


def _export(host: str, day: date, read: Read) -> Edition:
    files = [file for wiki in WIKIS.values() for file in _list_export(host, wiki, day, read)]
    return Edition(day.isoformat(), files)


def _list_export(host: str, wiki: str, day: date, read: Read) -> list[Remote]:
    folder = f"{host}/{_EXPORTS}/{wiki}/{day}/xml/bzip2"
    url = f"{folder}/SHA256SUMS"  # written last, when the export is complete
    files = [
        Remote(f"{folder}/{_check_name(name, url)}", checksum)
        for checksum, name in _parse_sums(read(url), url)
        if name.endswith(".xml.bz2")
    ]
    if not files or not all(file.name.startswith(f"{wiki}-{day}-") for file in files):
        raise CorpusError(f"{url}: expected a list of files called {wiki}-{day}-*.xml.bz2")
    return files


def _parse_sums(listing: bytes, url: str) -> Iterator[tuple[str, str]]:
    for line in filter(None, map(str.strip, listing.decode(errors="replace").splitlines())):
        if not (match := _SUM_LINE.fullmatch(line)):
            raise CorpusError(f"{url}: {line[:80]!r} is not a checksum and a name")
        yield match[1], match[2]


def _dump(host: str, day: date, read: Read) -> Edition:
    digits = day.isoformat().replace("-", "")
    folders = [f"{host}/{wiki}/{digits}" for wiki in WIKIS.values()]
    return Edition(digits, [file for folder in folders for file in _list_dump(folder, read)])


def _list_dump(folder: str, read: Read) -> list[Remote]:
    """The multistream dump, which a large wiki has in parts, and the index of each."""
    url = f"{folder}/dumpstatus.json"
    try:
        job = json.loads(read(url))["jobs"]["articlesmultistreamdump"]
        if job["status"] != "done":
            raise NotFound(f"{folder}: this dump is not finished")
        return [
            Remote(f"{folder}/{_check_name(name, url)}", str(file.get("sha1", "")), "SHA-1")
            for name, file in sorted(job["files"].items())
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise NotFound(f"{url}: it lists no multistream dump") from error


def _check_name(name: str, listing: str) -> str:
    if not _PLAIN_NAME.fullmatch(name):
        raise CorpusError(f"{listing}: it lists {name[:80]!r}, which is no plain name")
    return name
