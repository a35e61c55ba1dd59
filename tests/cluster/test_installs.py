import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cluster.environments import install
from tests.pipelines.engine.runners.test_dataflow import DRY_RUN
from tests.samples import sample_flags

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    hatch = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(hatch, cwd=Path(__file__).parents[2], check=True)
    return next(folder.glob("*.whl"))


def commands(extra, sample):
    """For an extra, what must run with it alone, and then what must ask for another."""
    fit = ["training.fit", f"--corpus={sample('agenda')}", "--output=run", "--preset=tiny"]
    split = f"--corpus={sample('agenda')}", "--split=dev"

    def pipeline(name, *flags):
        inputs = sample_flags(name, passages="passages")
        return [f"pipelines.{name}", *inputs, f"--output={name}", *flags]

    return {
        "": [
            *map(pipeline, ("wiki_align", "agenda", "e2e", "rotowire", "texts", "records")),
            *(["corpora", each, "e2e"] for each in ("show", "stats", "report", "verify")),
            ["corpora", "fetch", "reddit"],
            fit,
        ],
        "retrieval": [pipeline("passages"), pipeline("arguments"), ["corpora", "show", "s3://a/b"]],
        "train": [
            [*fit, "--max_steps=2"],
            ["training.generate", "--run=run", *split, "--output=a.jsonl", "--max_length=5"],
            ["training.evaluate", *split, "a.jsonl"],
        ],
        "evaluate": [
            ["training.compare", *split, "--output=table", "--systems=retrieval"],
            ["training.evaluate", *split, "--gold", "--report=report.html"],
            ["training.study", "make", *split, "--gold", "--items=1", "--practice=0", "--output=s"],
            pipeline("passages"),
        ],
        "dask": [pipeline("agenda", "--runner=DaskRunner"), fit],
    }[extra]


@pytest.mark.parametrize("extra", ["", "retrieval", "train", "evaluate", "dask"])
def test_each_extra_alone_runs_its_commands_outside_the_checkout(wheel, sample, tmp_path, extra):
    python = install(wheel, tmp_path / "env", extra)
    *possible, impossible = commands(extra, sample)
    for command in possible:
        subprocess.run([python, "-I", "-m", *command], cwd=tmp_path, check=True)
    refusal = subprocess.run([python, "-I", "-m", *impossible], cwd=tmp_path, capture_output=True)
    assert b"is not installed: run pip install" in refusal.stderr
    assert refusal.stderr.count(b"\n") == 1


def test_the_trainer_runs_with_its_own_requirements_alone(wheel, sample, tmp_path):
    lines = (Path(__file__).parents[2] / "requirements-trainer.txt").read_text().splitlines()
    python = install(wheel, tmp_path / "env", only=[line for line in lines if line[0] != "#"])
    assert subprocess.run([python, "-c", "import apache_beam"], capture_output=True).returncode
    for name, model in ("e2e", "pretrained"), ("agenda", "planner"):
        corpus = f"--corpus={sample(name)}"
        for command in (
            ["training.fit", corpus, f"--output={name}", f"--model={model}", "--max_steps=1"],
            [
                "training.generate",
                corpus,
                f"--run={name}",
                "--output=a.jsonl",
                "--rerank",
                "--rows=1",
            ],
        ):
            subprocess.run([python, "-I", "-m", *command], cwd=tmp_path, check=True)


def test_an_installed_wheel_stages_a_job(wheel, tmp_path):
    python = install(wheel, tmp_path / "env", "gcp")
    script = (
        "import corpora, fsspec, runpy;"
        "fsspec.filesystem('memory').put(f'{corpora.__path__[0]}/_samples', '/raw', True);"
        "runpy.run_module('pipelines.wiki_align', run_name='__main__')"
    )
    flags = *sample_flags("wiki_align", "memory://raw"), "--output=memory://out", *DRY_RUN
    assert os.environ["NO_GCE_CHECK"] == "true"
    result = subprocess.run([python, "-I", "-c", script, *flags], cwd=tmp_path, capture_output=True)
    assert b"Dry run: Beam accepts the job" in result.stdout, result.stderr.decode()
