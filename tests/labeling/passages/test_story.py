import json
import random

import pytest
from lxml.html import document_fromstring

from labeling.passages.extraction import main_text
from labeling.passages.story import plain_story
from labeling.passages.windows import prose_sentences
from tests.crawls import STORY

LINES = [
    f"The harbour master said that boat {n} would stay at the quay until the wind has dropped."
    for n in range(24)
]
OTHER = "A bakery in the next town has won a prize for the rye bread that it makes on Sundays."


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def page(body, head=""):
    return f"<html><head>{head}</head><body><h1>Storm</h1>{body}</body></html>"


def posts(template, size):
    starts = range(0, len(LINES), size)
    return "".join(template.format(n=n, text=paragraphs(LINES[n : n + size])) for n in starts)


def sentences(html):
    return list(prose_sentences(main_text(html)[1]))


@pytest.mark.parametrize(
    "extra",
    [
        f"<figure><figcaption>{OTHER}</figcaption></figure>",
        f'<p class="photo-caption">{OTHER}</p>',
        f'<p style="display:none">{OTHER}</p>',
        f'<p>Read: <a href="/bread">{OTHER}</a></p>',
        f'<div><h3><a href="/bread">Prize for a bakery in Voss</a></h3><p>{OTHER}</p></div>',
        f'<ol id="comments"><li><div>{paragraphs([OTHER] * 40)}</div></li></ol>',
        f"<script>{OTHER}</script>",
    ],
    ids=range(7),
)
def test_a_plain_story_comes_without_its_extras(extra):
    body = f'<div class="has-comments"><h1>Storm</h1>{paragraphs(LINES)}{extra}The end.</div>'
    tree = document_fromstring(f"<html><body>{body}</body></html>")
    assert plain_story(tree).splitlines() == [*LINES, "The end."]


def test_a_plain_story_has_its_inline_tags_and_entities_mended():
    last = "<p>It <a href='/a'>takes</a>\n10<sup>3</sup> m of ro&shy;pe &amp;amp; tar.</p>"
    text = plain_story(document_fromstring(page(paragraphs(LINES) + last)))
    assert text.splitlines()[-1] == "It takes 10³ m of rope & tar."


@pytest.mark.parametrize(
    "body",
    [
        paragraphs(LINES[:3]),
        f"<div>{paragraphs(LINES)}</div><section>{paragraphs([OTHER] * 20)}</section>",
        f'<p>{STORY[:50]}</p><div class="cookie-wall">{paragraphs(LINES)}</div>',
        posts("<div>{text}</div>", 1),
        posts('<div><a href="/{n}">Boats stay in the harbour</a><time>9</time>{text}</div>', 1),
        posts("<article><h1>Boats</h1>{text}</article>", 8),
        "".join(f'<p class="shared">{line}</p>' for line in LINES),
    ],
    ids=["short", "rival", "notice", "blurbs", "teasers", "several", "misnamed"],
)
def test_a_page_in_doubt_is_left_to_trafilatura(body):
    assert plain_story(document_fromstring(page(body))) is None


@pytest.mark.parametrize(
    ("template", "size"),
    [
        ('<div class="chunk"><div class="article-body">{text}</div></div><div>Advert</div>', 8),
        ('<article class="post-{n}"><time>9.{n}</time><div>{text}</div></article>', 1),
        ('<article><h2><a href="#{n}">Boats stay in the harbour</a></h2>{text}</article>', 2),
        ('<div><b>9.{n}</b><div class="post-content">{text}</div><p>Share</p></div>', 3),
        ('<ol><li><article><a href="?p={n}"><time>9.{n}</time></a>{text}</article></li></ol>', 1),
        ('<div><span class="time">9.{n}</span><div class="post-text">{text}</div></div>', 1),
        ('<article itemprop="liveBlogUpdate"><div class="post-body">{text}</div></article>', 1),
    ],
    ids=range(7),
)
def test_every_piece_of_a_story_and_every_post_of_a_live_blog_is_kept(template, size):
    assert sentences(page(f"<main>{posts(template, size)}</main>")) == LINES


@pytest.mark.parametrize("opening", ["{}", '<div class="free">{}</div>'])
def test_a_story_keeps_the_opening_that_lies_outside_its_fold(opening):
    body = f'{opening.format(paragraphs(LINES[:2]))}<div class="more">{paragraphs(LINES[2:])}</div>'
    assert sentences(page(f"<main>{body}</main>")) == LINES


def test_a_short_post_with_a_link_is_no_teaser():
    last = f'<div><p>{OTHER}</p><a href="/share">Send this post to a friend</a></div>'
    assert sentences(page(f"<main>{posts('<div>{text}</div>', 3)}{last}</main>")) == [*LINES, OTHER]


def test_a_live_blog_keeps_its_summary():
    summary = f'<div class="article-body">{paragraphs([STORY] * 3)}</div>'
    feed = posts("<article><time>9.{n}</time>{text}</article>", 2)
    assert main_text(page(f"{summary}<div>{feed}</div>"))[1].splitlines() == [STORY] * 3 + LINES


def json_ld(content):
    return f'<script type="application/ld+json">{content}</script>'


@pytest.mark.parametrize("body", ["{}\n{}", "<p>{}</p><!-- x --><p>{}</p>"])
def test_posts_that_a_script_would_draw_are_read_from_json_ld(body):
    updates = [{"articleBody": body.format(*LINES[n : n + 2])} for n in (0, *range(0, 24, 2))]
    blog = json.dumps({"@graph": [{"@type": "LiveBlogPosting", "liveBlogUpdate": updates}]})
    assert sentences(page(f"<article><p>{OTHER}</p></article>", json_ld(blog))) == LINES


@pytest.mark.parametrize(
    "updates",
    ["null}", "[1, {}]}", '{"articleBody": [2]}}', r'{"articleBody": "\ud800\u0000"}}', "[" * 9999],
    ids=range(5),
)
def test_odd_json_ld_does_no_harm(updates):
    assert sentences(page(paragraphs(LINES), json_ld(f'{{"liveBlogUpdate": {updates}'))) == LINES


def test_any_soup_of_tags_gives_only_words_of_the_page():
    names = ["html", "body", "div", "p", "a", "td", "h1", "time", "sup", "article", "aside", "b"]
    pieces = [f"<{slash}{name}>" for name in names for slash in ("", "/")]
    pieces += ["<br>", "<!-- x -->", "<?x?>", '<a href="/">', '<div itemprop="liveBlogUpdate">']
    pieces += [f" {OTHER} "] * 12
    texts = []
    for seed in range(150):
        texts.append(main_text("".join(random.Random(seed).choices(pieces, k=60)))[1])
        assert set(texts[-1].split()) <= {*OTHER.split(), "|", "-"}
    assert sum(map(bool, texts)) > 50
