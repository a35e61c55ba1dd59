"""The text of a part of a page, a line for each paragraph, and what in it is not the story."""

import html
import re
from collections.abc import Callable
from typing import Any

from lxml import etree

MAX_LINKED = 0.8  # a line with a larger share of its text in links only leads elsewhere

SECTIONS = frozenset(["html", "body", "main", "article", "section", "div", "center", "form", "td"])
LINES = SECTIONS.union(
    "p br hr h1 h2 h3 h4 h5 h6 ul ol li dt dd table th pre blockquote summary address".split()  # noqa: SIM905
)
EXTRA_TAGS = frozenset(
    """
    head title h1 nav aside header footer figure figcaption dialog script style noscript template
    textarea button label select iframe svg video audio object time
    """.split()  # noqa: SIM905
)

# Words in an element's class, id or style.
_COMMENTS = re.compile(r"comment(?!ary)|disqus")
_EXTRAS = re.compile(
    rf"{_COMMENTS.pattern}|caption|credit|cookie|consent|newsletter|signup|related|promo|footer"
    r"|sidebar|author|byline|share|sharing|social|modal|breadcrumb|gallery|slide|advert"
    r"|\b(?:ads?|tags|meta)\b|(?<!\S)hidden(?!\S)|display: ?none"
)


def is_comments(element: Any) -> bool:
    return bool(_COMMENTS.search(_names(element)))


def is_extra(element: Any) -> bool:
    """Whether its tag or its name says that it is a caption, an advertisement or the like."""
    if element.tag in EXTRA_TAGS:
        return True
    # A link in a sentence may be named for what it leads to.
    return element.tag != "a" and bool(element.attrib and _EXTRAS.search(_names(element)))


def text_of(root: Any, skips: Callable[[Any], bool] = is_extra) -> str:
    lines: list[list[tuple[str, bool]]] = [[]]  # pieces of text, and whether each is in a link
    open_links = 0
    walk: Any = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in LINES:
            lines.append([])
        elif element.tag == "a" and "href" in element.attrib:
            open_links += 1 if event == "start" else -1
        if event == "end":
            text = None if element is root else element.tail
        elif element is not root and skips(element):
            walk.skip_subtree()
            continue
        else:
            text = element.text
        if text:
            lines[-1].append((text, open_links > 0))
    return "\n".join(filter(None, map(_line, filter(None, lines))))


def _line(pieces: list[tuple[str, bool]]) -> str:
    # As trafilatura does, we mend entities that were escaped twice, and drop soft hyphens.
    line = " ".join(html.unescape("".join(text for text, _ in pieces)).split())
    if sum(len(text.strip()) for text, is_link in pieces if is_link) > MAX_LINKED * len(line):
        return ""
    return line if line.isprintable() else "".join(filter(str.isprintable, line)).strip()


def _names(element: Any) -> str:
    return f"{element.get('class', '')} {element.get('id', '')} {element.get('style', '')}".lower()
