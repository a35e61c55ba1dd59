"""The last step alone, as a runner may repeat it. An older corpus is in the folder each time."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from corpora import CorpusError, read_manifest
from corpora.io.files import list_folder
from corpora.store import folder as corpus_folder
from corpora.store.card import Card
from corpora.store.folder import is_whole, take_over
from corpora.store.manifest import Manifest
from corpora.store.shards import read_rows
from pipelines.engine.counts import Count
from pipelines.engine.publishing import Publisher
from pipelines.engine.shard_writing import Staging


@dataclass(frozen=True)
class Note:
    text: str


def stage(folder, *texts):
    """Starts a run that has a shard for each text. Returns its last step."""
    staging = Staging(f"{folder}/_work", "-".join(texts))
    take_over(folder, staging.run)
    values = [staging.write("notes", n, Note, [Note(text)]) for n, text in enumerate(texts)]
    values += [Count("notes", fate, len(texts)) for fate in ("read", "kept")]
    draft = Manifest(pipeline="notes", kind="notes", fingerprint=staging.fingerprint)
    publisher = Publisher(folder, staging, draft, Card("Notes", "", ""), Note, None)
    return lambda: publisher.publish(values, ["notes"])


def assert_published(folder, *texts):
    manifest = read_manifest(folder)
    assert is_whole(folder, manifest, checksums=True)
    assert tuple(row["text"] for row in read_rows(folder, manifest, "notes")) == texts
    assert len(list_folder(f"{folder}/notes")) == len(texts)
    assert list_folder(f"{folder}/_work") == ["corpusloom"]


@pytest.fixture(params=["disk", "store"])
def folder(request, tmp_path, monkeypatch):
    """On a disk that cannot exchange two folders, or in a store."""
    monkeypatch.setattr(corpus_folder, "swap_folder", lambda *_: False)
    root = tmp_path if request.param == "disk" else request.getfixturevalue("bucket").url
    stage(f"{root}/corpus", "old", "older", "oldest")()
    return f"{root}/corpus"


def before_first(monkeypatch, step, ending, interruption):
    """Calls `interruption` once, before the first `step` on a path with that ending."""
    original, pending = getattr(corpus_folder, step), [interruption]

    def interrupted(*arguments):
        if pending and any(str(each).endswith(ending) for each in arguments):
            pending.pop()()
        return original(*arguments)

    monkeypatch.setattr(corpus_folder, step, interrupted)
    return pending


def die(*_):
    raise SystemExit


def test_a_store_copies_the_shards_and_a_repeat_leaves_them_alone(bucket):
    publish = stage(folder := f"{bucket.url}/corpus", "a", "b")
    bucket.requests.clear()
    publish()
    assert sum("/rewriteTo/" in each and "/notes/part-" in each for each in bucket.requests) == 2
    assert not [each for each in bucket.downloads() if "notes" in each]
    bucket.requests.clear()
    publish()
    assert not [each for each in bucket.requests if ".parquet" in each]
    assert_published(folder, "a", "b")


@pytest.mark.parametrize(
    ("step", "ending"),
    [
        ("publish", "corpus"),
        ("remove", "manifest.json"),
        ("copy_file", "part-00001.parquet"),
        ("write_manifest", "corpus"),
    ],
)
def test_an_attempt_that_is_overtaken_leaves_the_corpus_whole(folder, monkeypatch, step, ending):
    publish = stage(folder, "a", "b")
    pending = before_first(monkeypatch, step, ending, publish)
    publish()
    assert not pending
    assert_published(folder, "a", "b")


def test_an_overtaken_attempt_may_be_killed(folder, monkeypatch):
    def overtake():
        publish()
        monkeypatch.setattr(corpus_folder, "copy_file", die)

    publish = stage(folder, "a", "b")
    before_first(monkeypatch, "publish", "corpus", overtake)
    with pytest.raises(SystemExit):
        publish()
    assert_published(folder, "a", "b")


@pytest.mark.parametrize(
    ("step", "ending"), [("copy_file", "part-00001.parquet"), ("write_manifest", "corpus")]
)
def test_the_next_attempt_completes_a_killed_one(folder, monkeypatch, step, ending):
    publish = stage(folder, "a", "b")
    before_first(monkeypatch, step, ending, die)
    with pytest.raises(SystemExit):
        publish()
    with pytest.raises(CorpusError, match="unfinished"):
        read_manifest(folder)
    publish()
    assert_published(folder, "a", "b")


@pytest.mark.parametrize("is_local", [True, False])
def test_three_attempts_at_once(bucket, tmp_path, is_local):
    stage(folder := f"{tmp_path if is_local else bucket.url}/corpus", "old", "older", "oldest")()
    publish, start = stage(folder, "a", "b"), threading.Barrier(3, timeout=60)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: (start.wait(), publish()), range(3)))
    assert_published(folder, "a", "b")


def test_an_attempt_whose_files_another_has_taken_away_starts_again(tmp_path, monkeypatch):
    publish = stage(folder := f"{tmp_path}/corpus", "a", "b")

    def lose_the_file():
        raise FileNotFoundError

    pending = before_first(monkeypatch, "write_atomically", "next/README.md", lose_the_file)
    publish()
    assert not pending
    assert_published(folder, "a", "b")


def test_a_late_attempt_leaves_the_next_run_alone(folder):
    (first := stage(folder, "a", "b"))()
    second = stage(folder, "c")
    with pytest.raises(CorpusError, match="another run has taken"):
        first()
    second()
    assert_published(folder, "c")
