import torch

from training.models.hf.constraints import (
    MIN_REPEAT,
    SURPLUS_COST,
    block_repeats,
    charge_edits,
    charge_surplus,
    fit_repeat,
    is_content_piece,
)


def test_a_run_of_tokens_is_repeated_only_as_often_as_the_prompt_has_it():
    run, scores = [1, 2, 3, 4], torch.zeros(2, 5)
    block_repeats(torch.tensor([[0] * 8, run * 2]), 4, torch.tensor([run + run[:-1]] * 2), scores)
    assert (scores < 0).nonzero().tolist() == [[0, 4]]


def test_a_token_is_free_only_as_often_as_it_is_wanted():
    wanted, mask = torch.tensor([[1, 1, 2, 0]] * 3), torch.tensor([[True] * 3 + [False]] * 3)
    scores = torch.zeros(3, 4)
    charge_surplus(wanted, mask, torch.tensor([[3, 1], [1, 1], [2, 0]]), scores)
    assert (scores / -SURPLUS_COST).tolist() == [[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]


def test_names_figures_and_long_words_are_content_and_short_words_may_recur():
    pieces = ["Cris", "19", "guitar", "The", "with", "s", ",", ""]
    assert [*filter(is_content_piece, pieces)] == ["Cris", "19", "guitar"]


def test_only_tokens_that_the_prompt_lacks_are_charged_for():
    scores = torch.zeros(1, 4)
    charge_edits(torch.tensor([[1, 3, 1]]), 0.5, scores)
    assert scores.tolist() == [[-0.5, 0, -0.5, 0]]


def test_the_block_on_repeats_spares_what_the_training_texts_say_twice():
    assert fit_repeat([[*range(20)]], 1.2) == MIN_REPEAT
    assert fit_repeat([[*range(20)]], 5.0) == 15
    assert fit_repeat([[*range(6), 9, *range(6)]], 1.2) == 7
