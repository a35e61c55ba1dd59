from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from corpora.io.files import copy_file, list_folder
from training.trainer import logs
from training.trainer.logs import Report


def log(report, steps):
    for step in steps:
        report.train(step, {"text": 1 / step}, 1.0, show=False)
        report.advance()


def stored_steps(folder, scratch):
    for name in list_folder(folder):
        copy_file(f"{folder}/{name}", str(scratch / name))
    return [event.step for event in EventAccumulator(str(scratch)).Reload().Scalars("train/text")]


def test_a_store_gets_every_event_of_a_quick_run_in_one_upload(bucket, tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "SECONDS_BETWEEN_FLUSHES", 600)
    with Report(bucket.url, 0, 50) as report:
        log(report, range(1, 51))
    assert sum("/upload/" in each and "upload_id" not in each for each in bucket.requests) == 1
    assert stored_steps(bucket.url, tmp_path) == list(range(1, 51))


def test_a_store_gets_events_while_the_run_goes_on(bucket, tmp_path, monkeypatch):
    monkeypatch.setattr(logs, "SECONDS_BETWEEN_FLUSHES", 0)
    with Report(bucket.url, 0, 4) as report:
        log(report, [1, 2, 3])
        assert stored_steps(bucket.url, tmp_path) == [1, 2, 3]
        log(report, [4])
    assert stored_steps(bucket.url, tmp_path) == [1, 2, 3, 4]
