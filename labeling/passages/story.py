"""The quick way to a page's main text, for pages whose prose plainly lies in one place.

That place may be a row of like sections: the pieces of a long story, or a live blog's posts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from typing import Any

from lxml import etree

from labeling.passages.html_text import EXTRA_TAGS, LINES, SECTIONS, is_comments, is_extra, text_of
from labeling.passages.inline_html import unwrap_inline_tags

MIN_RUN = 60  # characters between two tags; a shorter run of text is no sign of prose
MIN_STORY = 500  # characters in such runs
MIN_SHARE = 0.7  # of the page's prose, without readers' comments and teasers
MIN_LIVE_SHARE = 0.5  # a live blog also has a summary, and quotes in boxes of their own
MIN_POSTS = 4
MIN_HEADLINE = 20  # characters

_RUNS: Any = etree.XPath(
    f"descendant::text()[string-length() > {MIN_RUN}][string-length(normalize-space()) > {MIN_RUN}]"
)
_LINKS_TO_A_STORY = etree.XPath(
    "boolean(descendant::a[not(contains(@href, '#') or ancestor::p or descendant::time)]"
    f"[string-length(normalize-space()) > {MIN_HEADLINE}])"
)
_COUNT_DATES: Any = etree.XPath(
    "count(descendant::*[self::time or contains(@class, 'time') or contains(@class, 'date')])"
)
_NO_PROSE = EXTRA_TAGS | {"a", "h2", "h3", "h4", "h5", "h6"}

Prose = dict[Any, list[int]]  # for each section, the lengths of its runs


def plain_story(tree: Any) -> str | None:
    """The main text of an lxml tree, or None in doubt."""
    # What holds the headline is no extra, whatever its name: <div class="has-comments">.
    frame = _with_ancestors(tree.xpath("//h1 | /html/body"))
    prose = _prose_by_section(tree, frame)
    teasers = set(_teasers(prose))
    kinds: dict[object, Counter[Any]] = defaultdict(Counter)
    for section, runs in prose.items():
        if section not in teasers:
            kinds[_kind(section)][section] = sum(runs)
    story = max(kinds.values(), key=Counter.total, default=Counter())
    if story.total() < MIN_STORY:
        return None
    share = story.total() / sum(kind.total() for kind in kinds.values())
    root = _common_ancestor(story)
    if any(is_extra(element) for element in _path(root) if element not in frame):
        return None
    if share >= MIN_LIVE_SHARE and MIN_POSTS <= len(story) <= _COUNT_DATES(root):
        root = next(iter(root.xpath("ancestor-or-self::*[.//h1][1]")), root)  # with the summary
    elif share < MIN_SHARE or all(len(prose[section]) == 1 for section in story):
        return None  # sections of one paragraph each may be a list of blurbs
    else:
        root = _with_opening(root, prose.keys() - teasers)
    if len(root.findall(".//h1")) > 1:  # several stories, one below another
        return None
    unwrap_inline_tags(root)
    kept = _with_ancestors(story)
    text = text_of(root, lambda part: part not in kept and (part in teasers or is_extra(part)))
    return text if len(text) >= 0.9 * story.total() else None  # else we took prose for extras


def _prose_by_section(tree: Any, frame: set[Any]) -> Prose:
    found: Prose = defaultdict(list)
    for run in _RUNS(tree):
        element = run.getparent().getparent() if run.is_tail else run.getparent()
        while element.tag not in SECTIONS and element.tag not in _NO_PROSE:
            element = element.getparent()
        if element.tag in SECTIONS:
            found[element].append(len(run.strip()))
    around = _with_ancestors(found) - frame
    asides = {element for element in around if element.tag in _NO_PROSE or is_comments(element)}
    prose: Prose = defaultdict(list)
    for element, runs in found.items():
        if asides.isdisjoint(_path(element)):
            is_paragraph = element.tag == "div" and not any(part.tag in LINES for part in element)
            prose[element.getparent() if is_paragraph else element] += runs
    return prose


def _teasers(prose: Prose) -> Iterator[Any]:
    """The sections that are one paragraph beside a linked headline, and like no longer section."""
    long = {_kind(section) for section, runs in prose.items() if len(runs) > 2}
    holders = Counter(element for section in prose for element in _path(section))
    for section, runs in prose.items():
        own = [element for element in _path(section)[:3] if holders[element] == 1]
        if len(runs) == 1 and own and _kind(section) not in long and _LINKS_TO_A_STORY(own[-1]):
            yield section


def _kind(section: Any) -> tuple[str, ...]:
    """Equal for like sections. Their later classes and their numbers often differ."""
    first_class = section.get("class", "").strip().partition(" ")[0]
    return re.sub(r"\d+", "", first_class), *(element.tag for element in _path(section))


def _with_opening(root: Any, prose: Set[Any]) -> Any:
    """A story's first paragraphs often lie just outside the element that folds the rest away."""
    parent = root.getparent()
    earlier = root.itersiblings(preceding=True)  # XPath would sort them, in quadratic time
    return parent if parent in prose or not prose.isdisjoint(earlier) else root


def _common_ancestor(equally_deep: Iterable[Any]) -> Any:
    elements = set(equally_deep)
    while len(elements) > 1:
        elements = {element.getparent() for element in elements}
    return elements.pop()


def _with_ancestors(elements: Iterable[Any]) -> set[Any]:
    return {ancestor for element in elements for ancestor in _path(element)}


def _path(element: Any) -> list[Any]:
    return [element, *element.iterancestors()]
