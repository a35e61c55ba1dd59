"""What a remote worker installs: one wheel of the code that is running here, and its resources.

It is packed from the imported packages, because an installed corpusloom has no source tree to
build from. It asks for the versions of our libraries that the manifest will name.
"""

import base64
import contextlib
import csv
import hashlib
import importlib.metadata
import io
import itertools
import tomllib
import zipfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from corpora.errors import CorpusError
from labeling.resources import PACKED, Resource, files_of
from pipelines.engine.versions import DATA_SUFFIXES, OURS, PACKAGES

_WHEEL = "Wheel-Version: 1.0\nGenerator: corpusloom\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_wheel(folder: Path, extras: Collection[str], resources: Iterable[Resource]) -> Path:
    try:
        ours = importlib.metadata.distribution("corpusloom")
    except importlib.metadata.PackageNotFoundError:
        raise CorpusError(
            "corpusloom is not installed: run pip install -e '.[gcp]' in its folder"
        ) from None
    metadata = ["Metadata-Version: 2.1", "Name: corpusloom", f"Version: {ours.version}"]
    metadata += [f"Requires-Dist: {pin}" for pin in _pinned(_requirements(ours, extras), extras)]
    name = f"corpusloom-{ours.version}"
    contents = {member: path.read_bytes() for member, path in _files(resources)}
    contents[f"{name}.dist-info/METADATA"] = "\n".join([*metadata, ""]).encode()
    contents[f"{name}.dist-info/WHEEL"] = _WHEEL.encode()
    contents[f"{name}.dist-info/RECORD"] = _record(contents, f"{name}.dist-info/RECORD")
    path = folder / f"{name}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as wheel:
        for member, content in contents.items():
            wheel.writestr(member, content)
    return path


def _files(resources: Iterable[Resource]) -> Iterator[tuple[str, Path]]:
    for package in OURS:
        for path in sorted((PACKAGES / package).rglob("*")):
            inside = path.relative_to(PACKAGES)
            if path.suffix in (".py", *DATA_SUFFIXES) and "_samples" not in inside.parts:
                yield inside.as_posix(), path
    for resource in resources:
        for name, path in files_of(resource):
            yield f"labeling/{PACKED}/{resource.name}/{name}", path


def _requirements(ours: importlib.metadata.Distribution, extras: Collection[str]) -> list[str]:
    """A checkout's own list comes first: its code moves on, and what pip has recorded does not."""
    with contextlib.suppress(FileNotFoundError):
        project = tomllib.loads((PACKAGES / "pyproject.toml").read_text("utf-8")).get("project", {})
        if project.get("name") == ours.name:
            more = (project["optional-dependencies"][extra] for extra in sorted(extras))
            return list(itertools.chain(project["dependencies"], *more))
    return ours.requires or []


def _pinned(requirements: Iterable[str], extras: Collection[str]) -> Iterator[Requirement]:
    for requirement in map(Requirement, requirements):
        marker, requirement.marker = requirement.marker, None
        if marker is None or any(marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            with contextlib.suppress(importlib.metadata.PackageNotFoundError):
                installed = Version(importlib.metadata.version(requirement.name))
                requirement.specifier = SpecifierSet(f"=={installed.public}")
            yield requirement


def _record(contents: dict[str, bytes], itself: str) -> bytes:
    table = csv.writer(text := io.StringIO())
    for member, content in contents.items():
        checksum = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        table.writerow([member, f"sha256={checksum.decode()}", len(content)])
    table.writerow([itself, "", ""])
    return text.getvalue().encode()
