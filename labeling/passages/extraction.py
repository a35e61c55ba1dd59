"""From a page of any source to an article: its main text, if that is English."""

import re
import warnings
from typing import Any

from lxml import etree

from corpora.io.text import clean_text, normalize_text
from corpora.rows.drops import Dropped, Skipped
from corpora.rows.passages import Article
from corpora.sources.crawl import WebPage
from corpora.sources.wikipedia.dump import Page
from corpora.sources.wikipedia.wikitext import plain_text
from corpora.sources.wikipedia.wikitext.lead import unusable_page
from labeling.passages.inline_html import unwrap_inline_tags
from labeling.passages.live_blogs import POSTS, better_text, declared_posts
from labeling.passages.story import plain_story
from labeling.text.language import is_plainly_english

MIN_LANGUAGE_SAMPLE = 200  # characters; in less, a foreign name can decide
MIN_WET_WORDS = 10

_FURNITURE = ("nav", "aside", "footer", "noscript", "script", "style", "link", "svg", "select")

# A WET file holds all the text of a page, and these sentences are long enough to pass for prose.
_NOTICE = re.compile(
    r"\b(uses? cookies|use of cookies|cookie (policy|settings)|privacy policy|javascript"
    r"|terms of (use|service)|all rights reserved|your browser|our newsletters?)\b",
    re.IGNORECASE,
)


def wikipedia_article(page: Page) -> Article | Dropped | Skipped:
    if reason := unusable_page(page.title, page.wikitext):  # most pages of a dump are redirects
        return Skipped(reason) if reason == "redirect" else Dropped(page.title, reason)
    text = "\n".join(plain_text(page.title, page.wikitext))
    return in_english(
        Article(source="wikipedia", title=page.title, text=text, revision=page.revision)
    )


def web_article(page: WebPage) -> Article | Dropped:
    try:
        title, text = main_text(page.content) if page.is_html else _wet_text(page.content)
    except (ValueError, RecursionError) as error:  # as for an entity of 5,000 digits
        return Dropped(page.url, "malformed", str(error))
    sample = text or ("" if page.is_html else page.content)
    if sample and (found := language(sample)) != "en":
        return Dropped(page.url, "not_english", f"{found}: {sample}")
    if not text:
        return Dropped(page.url, "no_text")
    return Article(source="crawl", title=title, url=page.url, text=text)


def in_english(article: Article) -> Article | Dropped:
    if len(article.text) >= MIN_LANGUAGE_SAMPLE and (found := language(article.text)) != "en":
        return Dropped(article.name, "not_english", f"{found}: {article.text}")
    return article


def main_text(html: str) -> tuple[str, str]:
    """A page's title, and its text without menus, advertisements and readers' comments."""
    with warnings.catch_warnings(action="ignore"):  # about proxies, though it downloads nothing
        import trafilatura

    if (tree := trafilatura.load_html(html)) is None:
        return "", ""
    title = tree.xpath("string(//meta[@property='og:title']/@content)") or tree.findtext(".//title")
    posts = declared_posts(tree) if POSTS in html else ""
    if (text := plain_story(tree)) is None:
        _prune_furniture(tree)
        etree.strip_attributes(tree, "colspan", "rowspan")  # each would become many empty cells
        unwrap_inline_tags(tree)
        text = trafilatura.extract(tree, fast=True, include_comments=False) or ""
    return " ".join(clean_text(title or "").split())[:500], normalize_text(better_text(text, posts))


def language(text: str) -> str:
    """The ISO 639 code, judged from three stretches: a page often starts in another language."""
    import py3langid

    third = max(len(text) // 3, 500)
    sample = " ".join(text[start : start + 500] for start in (0, third, 2 * third))
    return "en" if is_plainly_english(sample) else str(py3langid.classify(sample)[0])


def _prune_furniture(tree: Any) -> None:
    # trafilatura drops these too, but only after it has searched and copied them. It falls back on
    # JSON-LD, and on the paragraphs that an unclosed tag has swallowed.
    for element in list(tree.iterdescendants(*_FURNITURE)):
        if element.get("type") != "application/ld+json" and element.find(".//p") is None:
            element.drop_tree()


def _wet_text(content: str) -> tuple[str, str]:
    lines = content.strip().splitlines() or [""]
    title = "" if lines[0].rstrip().endswith(".") else " ".join(lines.pop(0).split())[:500]
    prose = (line for line in lines if len(line.split()) >= MIN_WET_WORDS)
    return title, "\n".join(line for line in prose if len(line) > 400 or not _NOTICE.search(line))
