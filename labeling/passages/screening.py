"""Web pages that can be dropped before they are parsed."""

import itertools
import re

from corpora.rows.drops import Dropped
from corpora.sources.crawl import WebPage

MIN_ENGLISH_WORDS = 3  # fifty words of English hold about six of those below
# The parser and trafilatura take quadratic time in these, so a page far beyond would take hours.
MAX_TAGS = 100_000  # a news page has a few thousand
MAX_ATTRIBUTES = 10_000  # of one tag
_SHORT_PAGE = 1 << 19  # characters; whatever its attributes, it is parsed in seconds

# Not /category/NAME or /page/2, which are the addresses of stories on some sites.
_NO_STORY = re.compile(
    r"(?:/tags?/[^/]+(?:/page/\d+)?|/(?:search|log-?in|sign-?in|cart|checkout|wp-login\.php))/?",
    re.IGNORECASE,
)
_ATTRIBUTE = r"""\s++[^\s<>"'=]++(?:=(?>"[^"]*+"|'[^']*+'|[^\s<>]*+))?"""
_CROWDED_TAG = re.compile(rf"<\w++(?>{_ATTRIBUTE}){{{MAX_ATTRIBUTES + 1}}}")
_PATH = re.compile(r"\w+://[^/?#]*([^?#]*)")
_HTML_LANG = re.compile(r"""<html\b[^<>]{0,2000}?[\s:]lang=["']?([a-z]{2,3})\b""", re.IGNORECASE)
_LANGUAGE_CODE = re.compile(r"(?<![\w-])[a-z]{2,3}(?![a-z])")  # of "de-CH, fr", de and fr
_ENGLISH_WORD = re.compile(r" (?:the|and|of|that|with|which|from)\b")


def early_drop(page: WebPage) -> Dropped | None:
    if (path := _PATH.match(page.url)) and _NO_STORY.fullmatch(path[1]):
        return Dropped(page.url, "list_or_form")
    # A site's template often declares one language for all its pages, so the words must agree.
    declared = _declared_languages(page)
    if declared and declared.isdisjoint({"en", "eng"}) and not _has_english_words(page.content):
        return Dropped(page.url, "declared_foreign", " ".join(sorted(declared)))
    if page.is_html and _is_too_large(page.content):
        return Dropped(page.url, "too_large")
    return None


def _is_too_large(html: str) -> bool:
    if html.count("<") > MAX_TAGS:
        return True
    return len(html) > _SHORT_PAGE and _CROWDED_TAG.search(html) is not None


def _declared_languages(page: WebPage) -> set[str]:
    tag = _HTML_LANG.search(page.content, 0, 8192)
    return set(_LANGUAGE_CODE.findall(f"{page.languages} {tag[1] if tag else ''}".lower()))


def _has_english_words(source: str) -> bool:
    """Scripts count too: a story may lie in one, and a page in doubt is only tested later."""
    words = itertools.islice(_ENGLISH_WORD.finditer(source), MIN_ENGLISH_WORDS)
    return len(list(words)) == MIN_ENGLISH_WORDS
