import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.e2e_matcher import corrected_rows, scores
from corpora.sources.e2e import Reference, parse_record
from labeling.records.e2e.descriptions import label_reference, mask
from labeling.records.e2e.mentions import find_mentions, meaning, read_record


def described(record, text):
    return label_reference(Reference("train", "1", parse_record(record), text))


def test_values_become_single_tokens_and_masks():
    row = described(
        "name[The Tin Lantern], priceRange[£20-25], familyFriendly[yes], near[Café Rouge], "
        "food[French]",
        "The Tin Lantern's family-friendly, costs £20-25 and is near Cafe Rouge.",
    )
    assert (
        row.tokens == "The_Tin_Lantern 's family_friendly , costs £20-25 and is near Café_Rouge ."
    )
    assert row.masked == "<M> 's <M> , costs <M> and is near <M> ."
    assert row.found == (True, True, True, True, False)
    assert row.entities == ("The_Tin_Lantern",) * 5


def test_paraphrases_are_found_and_masked():
    row = described("priceRange[cheap], familyFriendly[no]", "A low cost spot, not kid friendly.")
    assert row.tokens == "A low cost spot , not kid friendly ."
    assert (row.masked, row.found) == ("A <M> spot , <M> .", (True, True))
    assert row.entities == ("venue", "venue")


def test_the_other_scale_and_vague_words_confirm_a_value_but_its_opposite_does_not():
    row = described(
        "priceRange[cheap], customer rating[1 out of 5], familyFriendly[yes]",
        "Affordable, with low ratings; children aren't welcome.",
    )
    assert row.found == (True, True, False)
    assert read_record("Affordable.") == set()


@pytest.mark.parametrize(
    ("text", "record"),
    [
        ("High prices, low customer ratings.", "priceRange=high customerRating=low"),
        ("The price is high customer rating is low", "priceRange=high customerRating=low"),
        ("Diners rate Zizzi as average.", "name=Zizzi customerRating=average"),
        ("An average rating of three stars.", "customerRating=3_out_of_5"),
        ("Cheap: under twenty pounds.", "priceRange=cheap"),
        ("Expect to pay 20 to 25 euros.", "priceRange=£20-25"),
        ("Not the best choice.", ""),
        ("It doesn’t cater for kids.", "familyFriendly=not_family_friendly"),
        ("Not cheap, but kids are welcome.", "familyFriendly=family_friendly"),
        ("A pub, the best restaurant outside the city centre.", "eatType=pub eatType=restaurant"),
        ("Eat near Raja Indian Cuisine.", "near=Raja_Indian_Cuisine"),
        ("The Rice Boat lies by the river.", "name=The_Rice_Boat area=riverside"),
        ("Pass The Rice Boat to reach Cotto.", "name=Cotto near=The_Rice_Boat"),
        ("Avalon is next to the Mill.", "name=Avalon near=The_Mill"),
        ("Fennel Lane is close to Harn Bridge.", "name=Fennel_Lane near=Harn_Bridge"),
        ("It is near to nothing.", ""),
        ("loch_fyne is not_family_friendly", "name=Loch_Fyne familyFriendly=not_family_friendly"),
        ("juniper_yard is less_than_£20", "name=juniper_yard priceRange=less_than_£20"),
        ("a kid - friendly coffee_shop", "familyFriendly=family_friendly eatType=coffee_shop"),
    ],
)
def test_a_text_is_read_without_its_record(text, record):
    assert read_record(text) == {tuple(pair.split("=")) for pair in record.split()}


def test_generated_text_is_masked_with_or_without_paraphrases():
    text = "loch_fyne is a moderately-priced pub by the river ."
    assert mask(text) == "<M> is a <M> priced <M> by the <M> ."
    assert mask(text, verbatim=True) == "<M> is a moderately-priced <M> by the river ."
    assert mask("try thai food", [("food", "Thai")]) == "try <M> food"


def test_meanings():
    assert meaning("priceRange", "less_than_£20") == meaning("priceRange", "Cheap")
    assert meaning("priceRange", "high") != meaning("customerRating", "high")


WORDS = "not kid friendly high price rating 5 star near The Mill Vela is £ 20 - _ İ é # , average"


@given(st.lists(st.sampled_from(WORDS.split())).map(" ".join) | st.text())
def test_mentions_lie_in_the_text_and_never_overlap(text):
    mentions = find_mentions(text, [("name", "Vela"), ("near", text[:5])])
    edges = [0, *(edge for m in mentions for edge in (m.start, m.end)), len(text)]
    assert all(a <= b for a, b in itertools.pairwise(edges))
    assert all(m.start < m.end for m in mentions)


@pytest.mark.real
def test_the_documented_scores_on_the_cleaned_dev_rows(data):
    rows = corrected_rows(str(data / "e2e/devel-fixed.no-ol.csv.gz"))
    assert scores(rows, lambda *pair: pair)["all"].f1 >= 0.93
    assert scores(rows, meaning)["all"].f1 >= 0.95
