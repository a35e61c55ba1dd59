import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import corpora
from corpora import CorpusError
from tests.corpora.store.test_editing import retyped, trees

SPLIT = ["train", "train", "validation"]


def by_name(folder):
    trees("a").to_parquet(folder / "train-00000-of-00002.parquet")
    trees("b").drop(columns="variant").to_parquet(folder / "train-00001-of-00002.parquet")
    trees("c").set_index("id").to_parquet(folder / "my_dev.pq")


def by_folder(folder):
    for name, ids in [("train", "ab"), ("val.parquet", "c")]:
        (folder / name).mkdir()
        trees(ids).to_parquet(folder / name / "part-0.parquet")
        (folder / name / "_SUCCESS").touch()


def by_column(folder):
    table = retyped(pa.string_view(), pa.int32(), pa.large_list)
    pq.write_table(table.append_column("split", pa.array(SPLIT)), folder / "test.parquet")


def by_partition(folder):
    trees().assign(split=SPLIT).to_parquet(folder, partition_cols=["split", "topic"])


@pytest.mark.parametrize("save", [by_name, by_folder, by_column, by_partition])
def test_each_layout_gives_the_same_corpus(printed, tmp_path, save):
    (folder := tmp_path / "seed=1/files").mkdir(parents=True)
    save(folder)
    said = printed("import", folder, "--output", tmp_path / "out")
    assert said.endswith("(rows: train 2, dev 1, test 0)\n")
    expected = corpora.write(tmp_path / "expected", {"train": trees("ab"), "dev": trees("c")})
    assert corpora.read_manifest(tmp_path / "out") == expected.manifest


def test_what_cannot_be_imported_is_named(printed, tmp_path):
    trees().to_parquet(tmp_path / "train_less_test.parquet")
    trees().assign(split=pd.NA).to_parquet(tmp_path / "rows.parquet")
    (tmp_path / "text").mkdir()
    trees().to_csv(tmp_path / "text/train.csv")
    for path, output, message in [
        ("train_less_test.parquet", "out", "cannot tell its split"),
        ("rows.parquet", "out", "'None' is no split"),
        ("text/train.csv", "out", "cannot read it as Parquet"),
        ("text", "out", "holds no .parquet file"),
        ("absent", "out", "no file matches"),
        ("rows.parquet", ".", "holds the input"),
    ]:
        with pytest.raises(CorpusError, match=message):
            printed("import", tmp_path / path, "--output", tmp_path / output, "--overwrite")
