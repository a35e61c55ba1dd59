import shutil

import pytest

from corpora import CorpusError
from corpora.__main__ import _main

pytestmark = pytest.mark.slow


def _exemplar(row):
    return {
        f"exemplar_{key}": row[key]
        for key in ["id", "tokens", "masked", "fields", "values", "entities"]
    }


@pytest.mark.parametrize(
    ("name", "split", "change", "message"),
    [
        ("agenda", "dev", lambda r, _: {"plan": [[99]] * len(r["plan"])}, "outside the bank"),
        ("agenda", "dev", lambda r, _: {"plan": r["plan"][1:]}, "of different lengths"),
        ("agenda", "dev", lambda r, _: {"styles": ["odd"] * len(r["plan"])}, "an unknown style"),
        ("agenda", "dev", lambda r, _: {"written_keyphrases": ["x"]}, "written_keyphrases and"),
        ("agenda", "dev", lambda r, _: {"topic": None}, "topic has nulls"),
        ("agenda", "dev", lambda _, first: {"id": first("train")["id"]}, "an id that another"),
        ("agenda", "test", lambda _, first: {"group": first("train")["group"]}, "group that train"),
        ("agenda", "test", lambda _, first: {"text": first("dev")["text"]}, "text that dev has"),
        ("e2e", "dev", lambda r, _: {"distance": r["distance"] + 1}, "not that of the two records"),
        ("e2e", "train", lambda _, first: _exemplar(first("test")), "exemplar from dev or test"),
        ("e2e", "train", lambda r, _: _exemplar(r), "from the row's own group"),
        ("e2e", "train", lambda _, first: {"similar_id": first("dev")["id"]}, "similar_id of dev"),
        ("e2e", "dev", lambda r, _: {"exemplar_tokens": "x"}, "differs from the row that it names"),
        ("passages", "passages", lambda r, _: {"text": "x"}, "not the hash of the text"),
    ],
)
def test_verify_finds_a_faulty_row(changed, capsys, name, split, change, message):
    with pytest.raises(CorpusError, match=r"has \d+ (fault|leak)"):
        _main(["verify", str(changed(name, split, change))])
    assert message in capsys.readouterr().out


@pytest.mark.parametrize(
    ("reshape", "message"),
    [
        (lambda t: t.drop(["plan"]), "the column plan is missing"),
        (lambda t: t.append_column("id", t["id"]), "the column id comes twice"),
    ],
)
def test_verify_finds_a_faulty_schema(changed, capsys, reshape, message):
    folder = changed("agenda", "dev", lambda *_: {}, reshape)
    with pytest.raises(CorpusError, match="fault"):
        _main(["verify", str(folder), "--allow_leaks"])
    assert message in capsys.readouterr().out


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda p: p.write_bytes(p.read_bytes()[:-1] + b"!"), "another SHA-256"),
        (lambda p: p.unlink(), "is missing"),
        (lambda p: shutil.copy(p, p.with_name("part-9.parquet")), "not in the manifest"),
    ],
)
def test_verify_finds_a_faulty_file(sample, tmp_path, capsys, harm, message):
    harm(shutil.copytree(sample("agenda"), tmp_path / "copy") / "dev/part-00000.parquet")
    with pytest.raises(CorpusError, match="fault"):
        _main(["verify", str(tmp_path / "copy"), "--allow_leaks"])
    assert message in capsys.readouterr().out
