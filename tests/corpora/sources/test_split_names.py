import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import CorpusError
from corpora.io.archives import File
from corpora.io.files import Source
from corpora.sources.split_names import name_splits


def splits(paths):
    return name_splits([File(Source(f"/home/dev/{path}", 0, path)) for path in paths.split()])


@pytest.mark.parametrize(
    "paths",
    [
        "training.csv testing.csv",
        "myTrainSet.csv myTestSet.json",
        "TRAIN1.csv held-out.csv",
        "traindata.csv testdata.csv",
        "split=train/year=2020/0.parquet split=test/year=2021/0.parquet",
        "train.zip/rows.csv test.zip/rows.csv",
        "train/blood_test.csv test/blood_test.csv",
        "train/buses.csv test/train_stations.csv",
        "train_1.csv test_from_train_set.csv",
        "old/test/train.csv new/test.csv",
    ],
)
def test_names_tell_training_rows_from_held_out_ones(paths):
    assert splits(paths) == ["train", "test"]


@pytest.mark.parametrize(
    "paths", ["test.csv", "a.csv latest.csv", "train-1.csv train-2.csv", "test/a.csv test/b.csv"]
)
def test_names_that_tell_no_split_from_another_give_none(paths):
    assert splits(paths) == []


@pytest.mark.parametrize("paths", ["train.csv prueba.csv", "all.csv test.csv", "dev.csv test.csv"])
def test_names_that_only_hint_at_splits_get_a_warning(paths, capsys):
    assert splits(paths) == []
    assert "the rows of all files may be trained on" in capsys.readouterr().err


def test_a_file_without_a_split_among_named_ones_is_refused():
    paths = "train/train.csv train/test.csv train/eval.csv"
    with pytest.raises(CorpusError, match=r"eval\.csv: the other files"):
        splits(paths)


_WORDS = st.lists(st.sampled_from(["train", "test", "val", "rows", "/"]), max_size=4).map("_".join)


@given(_WORDS, _WORDS)
def test_words_that_all_paths_share_change_nothing(before, after):
    paths = f"{before}_dev_{after}.csv {before}_train_{after}.csv"
    assert splits(paths) == ["dev", "train"]
