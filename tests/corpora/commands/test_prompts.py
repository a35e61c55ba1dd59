import json

import pandas as pd
import pytest

from corpora import CorpusError, Manifest
from corpora.commands.prompts import as_pair
from corpora.store.manifest import Task

PLANNED = Manifest(pipeline="texts", kind="planned_text", task=Task(bank_cap=2))
RECORDS = Manifest(pipeline="records", kind="record_exemplar")
MILL = {
    "id": "a",
    "topic": "Old\nMill",
    "text": "It's a mill.\n\nIt grinds rye.",
    "variant": "simple",
    "keyphrases": ["rye", "It 's", "mill"],
    "written_keyphrases": ["rye", "It's", "mill"],
    "plan": [[2, 1], [0]],
    "styles": ["opening", "body"],
}
MATCH = {
    "id": "b",
    "text": "Old Mill beat Fern.",
    "tokens": "Old_Mill beat Fern .",
    "fields": ["team", "points", "team"],
    "values": ["Old_Mill", "3", "Fern_2"],
    "written_values": ["Old Mill", "3", "Fern_2"],
    "entities": ["Old_Mill", "Old_Mill", "Fern"],
    "exemplar_tokens": "New_Quay lost .",
    "exemplar_text": "New Quay lost.",
    "similar_text": "Moss beat Fern.",
}


def test_a_source_tells_the_plan_and_the_styles_only_on_request():
    head = "topic: Old Mill\nvariant: simple\n"
    assert as_pair(MILL, PLANNED, False) == {
        "id": "a",
        "source": f"{head}keyphrases: rye | It's",
        "target": "It's a mill. It grinds rye.",
    }
    plan = "sentence 1 (opening): It's\nsentence 2 (body): rye"
    assert as_pair(MILL, PLANNED, True)["source"] == head + plan


def test_a_record_is_sorted_and_its_exemplar_is_never_the_answer():
    def source(**changes):
        return as_pair(MATCH | changes, RECORDS, False)["source"]

    record = "record of Fern: team[Fern_2]\nrecord of Old Mill: points[3], team[Old Mill]"
    assert source() == f"{record}\nexemplar: New Quay lost."
    assert source(exemplar_text="") == f"{record}\nexemplar: New Quay lost ."
    assert source(exemplar_tokens=MATCH["tokens"]) == record


@pytest.mark.slow
@pytest.mark.parametrize("name", ["texts", "e2e"])
def test_exports_load_and_their_outputs_are_scored(sample, printed, tmp_path, name):
    import datasets

    import training

    corpus, loaded = sample(name), {}
    for format in ("pairs", "chat"):
        printed("export", corpus, "--format", format, "--output", tmp_path / format)
        loaded[format] = datasets.load_dataset(str(tmp_path / format), cache_dir=tmp_path / "cache")
        assert [*loaded[format]] == ["train", "validation", "test"]
    pairs, chats = (each["test"].to_list() for each in loaded.values())
    assert [pair["target"] for pair in pairs] == [*pd.read_parquet(corpus / "test").text]
    for pair, chat in zip(pairs, chats, strict=True):
        user, assistant = chat["messages"]
        assert [*pair] == ["id", "source", "target"] and chat["id"] == pair["id"]
        assert user["role"] == "user" and user["content"].endswith(pair["source"])
        assert assistant == {"role": "assistant", "content": pair["target"]}
        assert pair["target"] not in user["content"]
    lines, keyed = tmp_path / "lines.txt", tmp_path / "keyed.jsonl"
    lines.write_text("\n".join(pair["target"] for pair in pairs))
    outputs = ({"id": pair["id"], "text": pair["target"]} for pair in reversed(pairs))
    keyed.write_text("\n".join(map(json.dumps, outputs)))
    scores = training.score(corpus, {"lines": lines, "keyed": keyed}, trials=10)
    table = scores.to_pandas()
    assert table.loc["lines"].equals(table.loc["keyed"])
    assert table.loc["lines"].filter(like="chrF").item() == pytest.approx(100)


@pytest.mark.slow
def test_pairs_are_made_of_splits_and_plans_of_planned_text(sample, printed, tmp_path):
    for name, flag, message in [
        ("e2e", "--oracle_plan", "is for planned text"),
        ("wiki_align", "--split=pretrain", "is for splits, not for pretrain"),
    ]:
        with pytest.raises(CorpusError, match=message):
            printed("export", sample(name), "--format=pairs", flag, "--output", tmp_path)
