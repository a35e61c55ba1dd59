import glob
import inspect
import subprocess
import sys

import pytest

import corpora
from tests.samples import FLAGS

PAGE = """{{Infobox river|name=Wend}}\r
The '''Wend''' is a [[river]] in the north.<ref>A map</ref>\r
\r
== Course ==\r
It is {{convert|40|km|mi}} long.\r
"""


def test_the_public_names():
    functions = ["clean_wikitext", "fetch", "load", "read_manifest", "sample", "write"]
    assert corpora.__all__ == dir(corpora) == ["Corpus", "CorpusError", "Manifest", *functions]
    for function in (getattr(corpora, name) for name in functions):
        assert all(
            f"{name}: " in function.__doc__ for name in inspect.signature(function).parameters
        )


def test_importing_the_package_imports_no_library():
    code = "import corpora, sys; print({'fsspec', 'pyarrow', 'pandas'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("pipeline", FLAGS)
def test_each_sample_names_files(pipeline):
    paths = corpora.sample(pipeline).values()
    assert paths and all(map(glob.glob, paths))


def test_an_unknown_sample_lists_the_choices():
    with pytest.raises(corpora.CorpusError, match="choose from wiki_align, agenda"):
        corpora.sample("wikipedia")


def test_wikitext_becomes_paragraphs():
    lead, course = corpora.clean_wikitext(PAGE)
    assert lead == "The Wend is a river in the north." and course.startswith("It is 40 k")
    assert corpora.clean_wikitext(PAGE, lead_only=True) == [lead]
    assert corpora.clean_wikitext("#REDIRECT [[Wend]]", lead_only=True) == []
