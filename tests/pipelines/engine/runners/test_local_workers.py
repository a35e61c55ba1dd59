"""The command as users meet it: in processes of its own, killed, and installed from a wheel."""

import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import fsspec
import pytest

from corpora import CorpusError
from pipelines.engine.runners.launch import new_pipeline
from pipelines.wiki_align import PIPELINE
from tests.dumps import dump, page
from tests.published import corpus_bytes
from tests.samples import FLAGS

pytestmark = pytest.mark.slow
PROJECT = Path(__file__).parents[4]
COMMAND = [sys.executable, "-m", "pipelines.wiki_align"]


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    for n in range(4):
        pages = [page(f"Village {n}-{i} é") for i in range(40)]
        (folder / f"normal{n}.xml").write_bytes(dump(*pages))
        (folder / f"simple{n}.xml").write_bytes(dump(*pages[:30]))
    return [
        f"--normal={folder}/normal*",
        f"--simple={folder}/simple*",
        "--unpaired",
        "--num_shards=3",
    ]


@pytest.fixture(scope="module")
def expected(flags, tmp_path_factory):
    folder = tmp_path_factory.mktemp("one-worker")
    PIPELINE.main([*flags, f"--output={folder}", "--workers=1"])
    return corpus_bytes(folder)


def test_two_workers_give_the_same_bytes_in_any_locale(flags, expected, tmp_path):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*COMMAND, *flags, f"--output={tmp_path}", "--workers=2", "--runner=DirectRunner"]
    result = subprocess.run(command, env=ascii_only, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "WARNING" not in result.stderr
    assert corpus_bytes(tmp_path) == expected


def test_a_killed_run_goes_on_and_redoes_no_finished_part(flags, expected, tmp_path):
    with subprocess.Popen([*COMMAND, *flags, f"--output={tmp_path}"]) as run:
        while not any(tmp_path.glob("_work/progress/label/*.done")):
            assert run.poll() is None
            time.sleep(0.005)
        run.kill()
    assert not (tmp_path / "manifest.json").exists()
    finished = {path: path.stat().st_mtime_ns for path in tmp_path.glob("_work/units/*.gz")}
    PIPELINE.main([*flags, f"--output={tmp_path}"])
    assert corpus_bytes(tmp_path) == expected
    assert finished == {path: path.stat().st_mtime_ns for path in finished}
    assert 8 < len(finished) < len(list(tmp_path.glob("_work/units/*.gz")))


def test_windows_has_one_local_worker_and_says_so(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert new_pipeline(None, None, useful=8).options.get_all_options()["direct_num_workers"] == 1
    with pytest.raises(CorpusError, match="Windows can run only one local worker"):
        new_pipeline(None, 2, useful=1)


def test_a_workers_error_is_one_line(tmp_path):
    cut = tmp_path / "cut.xml"
    cut.write_bytes(dump(page("A"))[:-20])
    flags = [f"--normal={cut}", f"--simple={cut}", f"--output={tmp_path}/out", "--workers=2"]
    result = subprocess.run([*COMMAND, *flags], capture_output=True, text=True)
    assert result.returncode == 1
    assert (
        result.stderr == f"error: {cut}: the XML stops early; --skip_damaged keeps what is sound\n"
    )


@pytest.mark.parametrize("name", FLAGS)
def test_help_waits_for_no_heavy_import(name):
    command = [sys.executable, "-X", "importtime", "-m", f"pipelines.{name}", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "--overwrite" in result.stdout
    assert not imported & {"apache_beam", "spacy", "torch", "pandas", "nltk", "sklearn"}


@pytest.mark.parametrize("workers", [1, 2])
def test_a_local_command_imports_neither_torch_nor_beams_connectors(flags, tmp_path, workers):
    command = [*COMMAND, *flags, f"--output={tmp_path}/out", f"--workers={workers}"]
    listing = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}  # which the workers inherit
    result = subprocess.run(command, env=listing, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "spacy.language" in imported
    assert not imported & {"torch.nn", "google.cloud.bigquery.client", "pymongo.results"}


def test_local_workers_without_beams_connectors_still_write_to_a_store(flags, expected, bucket):
    subprocess.run([*COMMAND, *flags, f"--output={bucket.url}/wiki", "--workers=2"], check=True)
    shard = "train/part-00000.parquet"
    assert fsspec.filesystem("gs").cat_file(f"{bucket.url}/wiki/{shard}") == expected[shard]


def test_a_build_from_python_leaves_its_caller_a_whole_beam_and_spacy(flags, tmp_path):
    normal, simple = (flag.partition("=")[2] for flag in flags[:2])
    program = f"""
import pipelines
pipelines.build("wiki_align", {str(tmp_path)!r}, normal={normal!r}, simple={simple!r}, limit=2)
import apache_beam, thinc.compat
assert thinc.compat.has_torch and apache_beam.io.ReadFromPubSub
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_wheel_builds_the_same_corpus(flags, expected, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=PROJECT, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    assert (tmp_path / "site/corpora/_samples/wikipedia/simple.xml").is_file()
    # -S leaves out the editable install, so that only the wheel can supply our packages.
    libraries = [path for path in sys.path if path.endswith("-packages")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), *libraries])}
    command = [sys.executable, "-S", *COMMAND[1:], *flags, "--output=corpus"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    assert corpus_bytes(tmp_path / "corpus") == expected
