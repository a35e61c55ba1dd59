from training.models.casing import CaseCounter, index_spellings, restore_case

TEXTS = [
    "The new bridge is in New York .",
    "A new ferry leaves New York for the Bay .",
    "New boats have an iPod and a new name .",
    *["They sang We Have Been ."] * 2,
    *["Boats have been sold ."] * 3,
]


def test_words_and_names_take_the_case_that_the_corpus_gives_them():
    cases = CaseCounter()
    for text in TEXTS:
        cases.add(text.split())
    cased = cases.list_cased(" ".join(TEXTS).lower().split())
    assert set(cased) == {"Bay", "iPod", "New York", "York", "We", "We Have"}
    words = restore_case(["the", "new", "ipod", "of", "new", "york"], index_spellings(cased))
    assert " ".join(words) == "the new iPod of New York"
