"""The corpora and the index of release 1 open whole, and its commands still run."""

import shutil

import pytest

import corpora
import labeling
import pipelines
from corpora.sources.samples import SAMPLES
from tests.published import corpus_bytes

pytestmark = pytest.mark.real
NAMES = ["wikipedia", "agenda", "passages", "arguments", "e2e", "rotowire", "texts", "records"]


@pytest.mark.parametrize("name", NAMES)
def test_a_corpus_verifies_and_every_table_opens(release, name):
    corpus = corpora.load(release / "corpora" / name)
    assert all(finding.level == "note" for finding in corpus.verify())
    rows = {table: len(corpus.table(table)) for table in corpus.manifest.tables}
    assert rows == corpus.stats()["rows"] and any(rows.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_manifest_without_a_task_gets_that_of_its_pipeline(release, sample, name):
    older = corpora.read_manifest(release / "corpora" / name)
    assert older.task == corpora.read_manifest(sample(older.pipeline)).task


@pytest.mark.slow
def test_the_index_is_searched(release):
    passages = corpora.load(release / "corpora/passages")
    rows = passages.table("passages").head(5)
    found = labeling.search(passages, list(rows.text), k=1)
    assert [hits[0].id for hits in found] == list(rows.id)


def same_inputs(release, pipeline):
    more = {
        "passages": {"wikipedia": SAMPLES / "passages/wikipedia.xml"},
        "arguments": {"passages": release / "corpora/passages"},
    }
    return corpora.sample(pipeline) | more.get(pipeline, {})


@pytest.mark.parametrize("name", NAMES)
def test_the_same_command_leaves_a_corpus_alone(release, tmp_path, capsys, name):
    folder = shutil.copytree(release / "corpora" / name, tmp_path / name)
    older, before = corpora.read_manifest(folder), corpus_bytes(folder)
    kept = pipelines.build(older.pipeline, folder, **same_inputs(release, older.pipeline))
    assert kept.manifest == older and corpus_bytes(folder) == before
    assert "older rules" in capsys.readouterr().err


@pytest.mark.slow
def test_overwrite_rebuilds_a_corpus_over_its_old_cache(release, tmp_path):
    folder = shutil.copytree(release / "corpora/e2e", tmp_path / "e2e")
    older = corpora.read_manifest(folder)
    rebuilt = pipelines.build("e2e", folder, overwrite=True, **corpora.sample("e2e")).manifest
    assert rebuilt.fingerprint != older.fingerprint and rebuilt.counts == older.counts


@pytest.mark.slow
def test_arguments_are_built_on_the_older_index(release, tmp_path):
    inputs = same_inputs(release, "arguments")
    corpus = pipelines.build("arguments", tmp_path, stance_threshold=0.5, **inputs)
    assert corpus.manifest.settings["stance"] == "lexicon"
    assert corpus.table().passages.map(len).any()
