"""Each comparison system goes through the commands that the papers' own models use."""

import pytest
import torch

import training
from tests.training import venues

pytestmark = pytest.mark.slow
SIZES = {"preset": "tiny", "hidden_size": 8, "embedding_size": 8, "dropout": 0.1}


def fit_twice(corpus, folder, **settings):
    """A run that was resumed, once it is seen to equal one that was not."""
    training.train(corpus, folder / "whole", max_steps=4, **SIZES, **settings)
    training.train(corpus, folder / "resumed", max_steps=1, **SIZES, **settings)
    training.train(corpus, folder / "resumed", max_steps=4)
    whole, resumed = (torch.load(folder / run / "last.pt") for run in ("whole", "resumed"))
    torch.testing.assert_close(resumed["weights"], whole["weights"], rtol=0, atol=0)
    return training.load_run(folder / "resumed")


@pytest.mark.parametrize("model", ["mast", "advst"])
def test_a_model_of_records_fits_resumes_and_generates(tmp_path, model):
    splits = venues.venues(16), venues.venues(2, 16), venues.venues(2, 18)
    corpus = venues.write_corpus(tmp_path / "corpus", *splits)
    run = fit_twice(corpus, tmp_path, model=model, precision="bfloat16")
    assert [each["id"] for each in run.generate(corpus, max_length=5)] == ["18", "19"]
    assert len(run.describe("name[Moss]", "Try Fern", n_best=2, max_length=5).split("\n")) == 2
