"""The posts that a live blog declares to search engines, in schema.org's terms."""

import contextlib
import json
from typing import Any

from lxml import etree, html

from corpora.io.text import clean_text
from labeling.passages.html_text import text_of
from labeling.passages.inline_html import unwrap_inline_tags

POSTS = "liveBlogUpdate"


def declared_posts(tree: Any) -> str:
    """Their text: from the marked elements, or from JSON-LD if a script is to draw them."""
    marked = tree.xpath(f"//*[@itemprop='{POSTS}'][not(ancestor::*[@itemprop='{POSTS}'])]")
    shown, listed = (
        "\n".join(dict.fromkeys(filter(None, map(_text, posts))))  # a pinned post comes twice
        for posts in (marked, map(_parsed, _listed_bodies(tree)))
    )
    return better_text(shown, listed)


def better_text(shown: str, declared: str) -> str:
    """What the page shows, unless it is far less. Declared text often runs paragraphs together."""
    return declared if len(declared) > 2 * len(shown) else shown


def _listed_bodies(tree: Any) -> list[str]:
    bodies: list[object] = []

    def note_posts(item: dict[str, Any]) -> dict[str, Any]:
        posts = item.get(POSTS)
        for post in posts if isinstance(posts, list) else [posts]:
            if isinstance(post, dict):
                bodies.append(post.get("articleBody"))
        return item

    for script in tree.xpath("//script[@type='application/ld+json']"):
        with contextlib.suppress(ValueError, RecursionError):
            json.loads(script.text or "", object_hook=note_posts, strict=False)
    return [body for body in bodies if isinstance(body, str)]


def _parsed(body: str) -> Any:
    """A post's body is HTML on some sites, and lines of plain text on others."""
    markup = clean_text(body if "</" in body else body.replace("\n", "<p>"))
    parser = html.HTMLParser(remove_comments=True, remove_pis=True)
    return etree.fromstring(f"<html><body>{markup}", parser)


def _text(post: Any) -> str:
    unwrap_inline_tags(post)
    return text_of(post)
