"""Clean environments without a network: a wheel, and links to just the libraries that it names."""

import importlib.metadata
import subprocess
import sys
import sysconfig
import venv
import zipfile
from email import message_from_bytes
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def install(wheel, folder, *extras, only=None):
    """The Python of a new environment. Fails if a library here is not one that the wheel allows.

    `only` are requirements to take in place of the wheel's own.
    """
    venv.create(folder, symlinks=True)
    python = folder / "bin/python"
    site = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet"]
    subprocess.run([*pip, "--no-index", "--no-deps", wheel], check=True)
    with zipfile.ZipFile(wheel) as files:
        (name,) = (name for name in files.namelist() if name.endswith("/METADATA"))
        own = message_from_bytes(files.read(name)).get_all("Requires-Dist")
    for name in _closure(only or own, extras):
        for file in importlib.metadata.files(name):
            if ".." not in file.parts and not (link := site / file).is_symlink():
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(file.locate())
    return python


def _closure(own, extras):
    seen, waiting = set(), [("corpusloom", extra) for extra in ("", *extras)]
    while waiting:
        if (wanted := waiting.pop()) in seen:
            continue
        seen.add(wanted)
        name, extra = wanted
        listed = own if name == "corpusloom" else importlib.metadata.requires(name)
        for each in map(Requirement, listed or ()):
            if each.marker is None or each.marker.evaluate({"extra": extra}):
                version = importlib.metadata.version(each.name)
                assert each.specifier.contains(version, prereleases=True), (each, version)
                waiting += [(canonicalize_name(each.name), more) for more in ("", *each.extras)]
    return {name for name, _ in seen} - {"corpusloom"}
