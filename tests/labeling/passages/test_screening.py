import pytest

from corpora.io.files import source_of
from corpora.rows.drops import Dropped
from corpora.sources.crawl import CrawlFile, WebPage, read_crawl
from labeling.passages.screening import early_drop
from pipelines.passages.reading import read_articles
from tests.crawls import STORY, html, record, response

GERMAN = "Die Fähre zur Insel fährt von Mai bis zum Herbst zweimal am Tag über den See. " * 3


def reason(path="/a", text=STORY, attributes="", languages=""):
    content = html(text).replace("<html>", f"<html {attributes}>")
    dropped = early_drop(WebPage(f"https://news.example{path}", content, True, languages))
    return dropped and dropped.reason


@pytest.mark.parametrize("path", ["/tag/ferry/", "/tags/a/page/2", "/search?q=ferry", "/Login"])
def test_lists_and_forms_are_known_by_their_address(path):
    assert reason(path) == "list_or_form"


@pytest.mark.parametrize(
    "path", ["", "/tag/ferry/late-boat", "/search-for-a-boat", "/a/search", "/page/2", "?a=/login"]
)
def test_a_story_is_not_dropped_for_a_word_in_its_address(path):
    assert reason(path) is None


@pytest.mark.parametrize(
    "declaration",
    [{"attributes": "class=a lang='de-CH'"}, {"attributes": "xml:lang=DE"}, {"languages": "deu"}],
)
def test_a_declared_language_counts_only_if_the_words_agree(declaration):
    assert reason(text=GERMAN, **declaration) == "declared_foreign"
    assert reason(text=STORY, **declaration) is None


@pytest.mark.parametrize("languages", ["", "deu,eng", "de, EN-gb", "English", "en_US"])
def test_a_page_that_may_be_english_is_left_to_the_later_test(languages):
    assert reason(text=GERMAN, languages=languages) is None


def test_a_page_that_would_stall_its_parsers_is_too_large():
    picture = f'<img alt="{"a b " * 150_000}">'
    attributes = [f'a{n}="{n}" b{n}' for n in range(5001)]
    assert reason(text="<td>" * 100_001) == "too_large"
    assert reason(text=picture, attributes=" ".join(attributes)) == "too_large"
    assert reason(text=picture + "<td>" * 99_000, attributes=" ".join(attributes[1:])) is None


def test_the_server_and_the_crawler_declare_languages_too(tmp_path):
    wet = record("conversion", "https://news.example/b", GERMAN.encode(), "text/plain")
    (path := tmp_path / "pages.warc").write_bytes(
        response(html(GERMAN).encode(), "Content-Language: de-CH")
        + wet.replace(b"\r\n", b"\r\nWARC-Identified-Content-Language: deu\r\n", 1)
    )
    assert list(read_articles(CrawlFile(source_of(str(path))))) == [
        Dropped("https://news.example/a", "declared_foreign", "de"),
        Dropped("https://news.example/b", "declared_foreign", "deu"),
    ]


@pytest.mark.real
def test_no_real_english_page_is_dropped_early_even_if_it_is_declared_german(data):
    pages = list(read_crawl(CrawlFile(source_of(str(data / "crawl/turing.warc.gz")))))
    relabelled = [WebPage(p.url, " " * 8192 + p.content, True, "de") for p in pages]
    assert pages
    assert not any(map(early_drop, relabelled))
