import importlib.metadata
import zipfile

import pytest

from pipelines.engine.runners import wheel

PROJECT = """
[project]
name = "{}"
dependencies = ["pytest>=1", "absent-here>=2"]
optional-dependencies = {{ gcp = ["gcsfs"], other = ["numpy"] }}
"""


def requirements(folder):
    with zipfile.ZipFile(wheel.write_wheel(folder, {"gcp"}, [])) as files:
        (name,) = (name for name in files.namelist() if name.endswith("/METADATA"))
        return [line.split()[1] for line in files.read(name).decode().splitlines()[3:]]


def pinned(name):
    return f"{name}=={importlib.metadata.version(name)}"


@pytest.fixture
def packages(tmp_path, monkeypatch):
    monkeypatch.setattr(wheel, "PACKAGES", tmp_path)
    return tmp_path


def test_workers_get_a_library_that_the_checkout_has_gained_since_its_install(packages):
    (packages / "pyproject.toml").write_text(PROJECT.format("corpusloom"))
    assert requirements(packages) == [pinned("pytest"), "absent-here>=2", pinned("gcsfs")]


def test_an_installed_copy_goes_by_pip_s_record_and_not_by_a_stray_project_file(packages):
    recorded = requirements(packages)
    assert {pinned("apache-beam"), pinned("gcsfs")} <= set(recorded)
    (packages / "pyproject.toml").write_text(PROJECT.format("another"))
    assert requirements(packages) == recorded
