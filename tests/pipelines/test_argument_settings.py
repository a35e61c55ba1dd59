"""What `pipelines.arguments` decides before its job, and says after it."""

import pytest

from corpora import CorpusError, Manifest
from corpora.flags import from_keywords
from labeling.arguments.entailment import EntailmentModel
from pipelines.arguments import Settings
from pipelines.arguments.banks import SCORE_BATCH, SavedStances
from pipelines.arguments.corpus_statistics import count_buckets
from pipelines.arguments.empty_plans import explain_empty_plans
from pipelines.arguments.settings import prepare
from pipelines.engine.cache import Cache

ABSENT = "./no/such/model"


def prepared(**keywords):
    return prepare(from_keywords(Settings, {"threads": "t", "passages": "p", **keywords}))


@pytest.mark.parametrize(
    ("given", "method", "reason"),
    [
        ({}, "entailment", None),
        ({"stance": "lexicon", "stance_model": ABSENT}, "lexicon", None),
        ({"stance": "entailment", "stance_threshold": 0.5}, "entailment", None),
        ({"stance_threshold": 0.5}, "lexicon", "is given without --stance"),
        ({"stance_decay": -0.5}, "lexicon", "is given without --stance"),
        ({"stance_model": ABSENT}, "lexicon", "the model cannot be had (./no/such/model"),
    ],
)
def test_the_lexicon_stands_in_only_where_no_method_is_given(given, method, reason, capsys):
    settings, said = prepared(**given), capsys.readouterr().err
    assert settings.stance == method
    assert (settings.stance_threshold, settings.stance_decay) == (0.5, -0.5)
    assert bool(settings.stance_model_checksum) == (method == "entailment")
    assert reason in said if reason else not said


@pytest.mark.parametrize(
    ("given", "message"),
    [({"stance_model": ABSENT}, "neither a folder"), ({"stance_threshold": 5}, "must be below 1")],
)
def test_entailment_that_is_asked_for_and_cannot_work_is_an_error(given, message):
    with pytest.raises(CorpusError, match=message):
        prepared(stance="entailment", **given)


def test_scores_are_made_when_first_needed_and_then_saved(tmp_path):
    calls = []

    class Lengths(EntailmentModel):
        def score(self, thesis, passages):
            calls.append(len(passages))
            return [float(len(passage)) for passage in passages]

    stances = SavedStances(Lengths("name", "weights", "float32"), Cache(str(tmp_path), "v", False))
    texts = ["a" * length for length in range(SCORE_BATCH + 2)]
    assert next(stances.score("thesis", texts)) == 0 and calls == [SCORE_BATCH]
    assert list(stances.score("thesis", texts)) == list(map(len, texts))
    assert calls == [SCORE_BATCH, 2]


@pytest.mark.parametrize(
    ("split", "share", "without_passages", "keyphrases", "cause"),
    [
        ("train", 20, 0, 5, None),
        ("train", 60, 0, 5, "--wikipedia"),
        ("train", 60, 50, 50, "holds little on these topics"),
        ("test", 60, 50, 5, "on a post's topic and against it"),
    ],
)
def test_many_empty_plans_get_a_warning_with_the_likely_cause(
    split, share, without_passages, keyphrases, cause
):
    figures = {
        f"% of {split} rows that select nothing": share,
        f"% of {split} rows without passages": without_passages,
        "keyphrases": keyphrases,
        "passages": 8,
    }
    manifest = Manifest(
        pipeline="arguments",
        kind="planned_text",
        settings={"dev_queries": "target"},
        statistics={"figures": figures},
    )
    assert [cause in warning for warning in explain_empty_plans(manifest)] == [True] * bool(cause)


@pytest.mark.parametrize(
    ("posts", "buckets"), [(0, 1), (12, 2), (552, 16), (26_761, 268), (10**5, 512)]
)
def test_buckets_follow_the_distinct_posts(posts, buckets):
    assert count_buckets(2 * [str(n) for n in range(posts)]) == buckets
