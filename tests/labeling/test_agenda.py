import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import CorpusError
from corpora.errors import DamagedInput
from corpora.io.archives import File
from corpora.io.files import source_of
from corpora.sources.agenda import Paper, read_papers
from labeling.agenda import plan_abstract

RECORD = {
    "title": "Tidal Hashing -LRB- TH -RRB- .",
    "entities": ["tide -- table parsing", "hashing", "hashing", "unused thing", "st . harn data"],
    "abstract": "we try <method_1> -lrb- on <material_4> . -rrb- is hashing enough ? "
    "<method_2> helps <task_0>",
    "types": "<task> <method> <method> <metric> <material>",
    "relations": ["hashing -- USED-FOR -- tide -- table parsing"] * 2,
}
GRAPH = RECORD["types"], "1 0 0 ; 2 0 0"
TSV = "\t".join([RECORD["title"], " ; ".join(RECORD["entities"]), *GRAPH, RECORD["abstract"], "-1"])


@pytest.fixture
def read(tmp_path):
    def read(text):
        (path := tmp_path / "papers").write_text(text)
        return list(read_papers(File(source_of(str(path))), "dev"))

    return read


def test_entities_are_restored_and_the_plan_follows_the_placeholders(read):
    row = plan_abstract(*read(json.dumps([RECORD])), seed=0)
    assert (row.topic, row.topic_tokens) == ("Tidal Hashing (TH).", "Tidal Hashing ( TH ) .")
    assert row.sentences == (
        "we try hashing ( on st . harn data . )",
        "is hashing enough ?",
        "hashing helps tide -- table parsing",
    )
    assert sorted(row.keyphrases) == sorted(set(RECORD["entities"]))
    assert [{row.keyphrases[index] for index in step} for step in row.plan] == [
        {"hashing", "st . harn data"},
        set(),
        {"hashing", "tide -- table parsing"},
    ]
    assert row.styles == ()


def test_types_and_relations_follow_the_shuffled_bank(read):
    for seed in range(3):
        row = plan_abstract(*read(TSV), seed=seed)
        assert row.keyphrase_types[row.keyphrases.index("st . harn data")] == "material"
        assert row.relations == ("USED-FOR",)
        assert [row.keyphrases[k] for k in row.related[0]] == ["hashing", "tide -- table parsing"]


@pytest.mark.parametrize("graph", [None, 7, "<task>", [7, "hashing -- PART-OF -- nothing"], {}])
def test_a_faulty_graph_costs_a_paper_neither_its_place_nor_its_id(read, graph):
    whole, faulty = read(json.dumps([RECORD, RECORD | {"types": graph, "relations": graph}]))
    row = plan_abstract(faulty, seed=0)
    assert (row.id, row.keyphrase_types, row.relations, row.related) == (whole.id, (), (), ())


def test_a_numbered_relation_that_points_nowhere_is_left_out(read):
    row = plan_abstract(*read(TSV.replace("1 0 0 ; 2 0 0", "1 0 5 ; 1 7 0 ; x ; 4 6 3")), seed=0)
    assert row.relations == ("HYPONYM-OF",)


def test_json_lines_and_tsv_give_the_same_paper(read):
    assert read(json.dumps([RECORD])) == read(json.dumps(RECORD)) == read(f"\ufeff{TSV}\r\n\r\n")


def test_a_malformed_record_is_dropped(read):
    assert read(json.dumps([RECORD, {"title": 7}]))[1].reason == "malformed"
    assert read(f"{TSV}\n{TSV.replace('unused', 'a ; b')}\n")[1].reason == "malformed"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (json.dumps([RECORD])[:-9], "stops early"),
        (f"{TSV}\n{TSV[:-20]}", "stops early"),
        ('[{"a":' * 10_000, "nested too deeply"),
    ],
    ids=range(3),
)
def test_a_file_that_stops_early_is_damaged(read, text, cause):
    with pytest.raises(DamagedInput, match=f"papers: .*{cause}"):
        read(text)


@pytest.mark.parametrize("text", ["mr,ref\nname[Vela],Vela.\n", '[{"summary": []}]', "<html>"])
def test_another_kind_of_file_is_refused(read, text):
    with pytest.raises(CorpusError, match="papers: expected AGENDA's JSON or TSV"):
        read(text)


@pytest.mark.parametrize(
    ("title", "entities", "abstract", "reason"),
    [
        ("", ("a",), "b", "no_title"),
        ("T", ("a",), "", "no_abstract"),
        ("T", (), "b", "no_entities"),
        ("T", ("a",), "<task_1>", "unknown_placeholder"),
        pytest.param("T", ("a" * 999,), "<task_0> " * 999, "too_long", id="long"),
    ],
)
def test_each_reason(title, entities, abstract, reason):
    assert plan_abstract(Paper("dev", "1", title, entities, abstract), seed=0).reason == reason


@given(st.lists(st.sampled_from(["<task_0>", "<task_1>", ".", "?", ")", "''", "w"]), min_size=1))
def test_no_token_is_lost_and_each_sentence_holds_its_plan(tokens):
    row = plan_abstract(Paper("dev", "1", "T", ("A", "B"), " ".join(tokens)), seed=0)
    restored = " ".join(tokens).replace("<task_0>", "A").replace("<task_1>", "B")
    assert " ".join(row.sentences) == restored
    for sentence, step in zip(row.sentences, row.plan, strict=True):
        assert {row.keyphrases[index] for index in step} == {"A", "B"} & set(sentence.split())
