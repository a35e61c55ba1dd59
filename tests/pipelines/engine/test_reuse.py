"""What a command does about the corpus that is in its folder already."""

import shutil
from dataclasses import replace

import pytest

from corpora import CorpusError, read_manifest
from corpora.store.manifest import write_manifest
from pipelines import agenda
from pipelines.engine import command
from tests.published import corpus_bytes
from tests.samples import build, sample_flags

pytestmark = pytest.mark.slow
FLAGS = sample_flags("agenda")


@pytest.fixture
def folder(sample, tmp_path, monkeypatch):
    """A corpus, after which a rule has changed: every paper is now a test paper."""

    def plan_abstract(paper, seed, plan=agenda.plan_abstract):
        return plan(replace(paper, split="test"), seed)

    folder = shutil.copytree(sample("agenda"), tmp_path / "corpus")
    monkeypatch.setattr(agenda, "plan_abstract", plan_abstract)
    monkeypatch.setattr(command, "code_version", lambda module: "newer")
    return folder


def test_a_corpus_of_older_rules_is_left_alone_until_overwritten(folder, capsys):
    before = corpus_bytes(folder)
    assert build("agenda", folder, *FLAGS).rows("train")
    assert corpus_bytes(folder) == before
    assert "older rules" in capsys.readouterr().err
    assert not build("agenda", folder, *FLAGS, "--overwrite").rows("train")
    capsys.readouterr()
    build("agenda", folder, *FLAGS)
    assert "Up to date" in capsys.readouterr().out


def test_other_flags_are_still_refused(folder):
    with pytest.raises(CorpusError, match="built with another --seed; --overwrite"):
        build("agenda", folder, *FLAGS, "--seed=1")


def test_a_flag_that_the_older_code_lacked_counts_only_when_given(folder):
    older = read_manifest(folder)
    del older.settings["hold_out"]
    write_manifest(str(folder), older)
    assert build("agenda", folder, *FLAGS) == older
    with pytest.raises(CorpusError, match="another --hold_out"):
        build("agenda", folder, *FLAGS, "--hold_out=1")
