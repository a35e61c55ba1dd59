"""A `FiledJob` beside a plain `Job`, on rows that are large and dull."""

import itertools
import random
from collections import Counter
from operator import attrgetter

import apache_beam as beam
import pytest
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from corpora.io.files import remove
from corpora.rows.drops import Dropped
from corpora.rows.planned import PretrainingText
from pipelines.engine import parcels
from pipelines.engine.cache import Cache
from pipelines.engine.counts import Count
from pipelines.engine.filed_job import FiledJob
from pipelines.engine.job import Job
from pipelines.engine.shard_writing import Staged, Staging
from tests.shuffles import recording_shuffles

pytestmark = pytest.mark.slow
ID, GROUP = attrgetter("id"), attrgetter("group")
PARTS, ROWS_A_PART = 3, 40
outputs, visited = [], []


def read(part):
    rng = random.Random(part)
    for number in range(ROWS_A_PART):
        yield PretrainingText(
            id=f"{part}-{number}",
            group=str(rng.randrange(30)),
            topic="",
            text=rng.randbytes(10_000).hex(),
            topic_tokens="",
            sentences=(),
        )


def drop_a_few(row, total):
    yield Dropped(row.id, f"one_of_{total}") if row.id.endswith("7") else row


def unchanged(*sides):
    return itertools.chain(*sides)


def no_rows(row):
    return ()


def few_buckets(rows):
    return 7


def note_visit(row, place):
    visited.append(place)
    yield place


def collect(value):
    outputs.append(value)


def run(work, graph, filed=True, shards=2):
    job = Job(0, None, 7, shards, Cache(work, "v", False), Staging(work, "f"))
    job = FiledJob.of(job) if filed else job
    outputs.clear()
    with beam.Pipeline(FnApiRunner()) as root:
        rows = root | "Read" >> job.read("texts", range(PARTS), read)
        if filed:
            job.shared_buckets = rows | "Size" >> job.share(few_buckets)
        _ = graph(rows, job) | beam.Map(collect)
    return list(outputs)


def there_and_back(rows, job):
    total = rows | "Count" >> job.share(len)
    nothing = rows | "Nothing" >> job.select(no_rows)
    kept = rows | "Drop" >> job.each("texts", drop_a_few, total=total)
    grouped = kept | "By id" >> job.batched("", ID, unchanged)
    joined = (grouped, nothing) | "By group" >> job.join("", (GROUP, GROUP), unchanged)
    again = joined | "By group again" >> job.grouped("", GROUP, unchanged)
    return again | "Write" >> job.write("texts", PretrainingText, "pretrain")


def outcome(values):
    counts = Counter()
    for count in (value for value in values if isinstance(value, Count)):
        counts[count.fate] += count.items
    return counts, {value for value in values if isinstance(value, Staged | Dropped)}


def test_it_writes_a_plain_job_s_shards_and_shuffles_no_row(tmp_path, monkeypatch):
    monkeypatch.setattr(parcels, "DEALT_AT_ONCE", 100_000)  # so a hand has several spans
    with recording_shuffles() as plain:
        expected = run(f"{tmp_path}/plain", there_and_back, filed=False)
    with recording_shuffles() as filed:
        found = run("memory://filed", there_and_back)
    remove("memory://filed")
    assert outcome(found) == outcome(expected)
    assert outcome(found)[0] == {"read": 120, "kept": 108}
    text = next(read(0)).text.encode()
    assert text in plain and text not in filed and len(filed) < len(plain) / 50


def test_without_a_number_of_shards_the_buckets_decide(tmp_path, monkeypatch):
    def graph(rows, job):
        return rows | "Write" >> job.write("texts", PretrainingText, "pretrain")

    monkeypatch.setattr(parcels, "BUCKETS_A_SHARD", 3)
    staged = [each for each in run(str(tmp_path), graph, shards=None) if isinstance(each, Staged)]
    assert sorted(each.order for each in staged) == [0, 1, 2]
    assert sum(each.shard.rows for each in staged) == PARTS * ROWS_A_PART


def test_a_place_has_few_visits_and_a_second_run_makes_none(tmp_path, monkeypatch):
    def graph(rows, job):
        many_parcels = rows | "By id" >> job.grouped("", ID, unchanged)
        return many_parcels | "Visit" >> job.visit(5, note_visit) | "Count" >> job.share(len)

    monkeypatch.setattr(parcels, "VISITS", 2)
    visited.clear()
    for _ in range(2):
        (total,) = run(str(tmp_path), graph)
        assert total.value == len(visited) == 5 * PARTS * ROWS_A_PART
    visits = Counter(place for place, _ in itertools.groupby(visited))
    assert len(visits) == 5 and max(visits.values()) <= 2
