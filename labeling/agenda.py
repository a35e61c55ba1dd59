"""AGENDA's papers as planned text: the entities are the bank, the placeholders are the plan."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence

from corpora.hashing import digest, stable_hash
from corpora.rows.abstracts import Abstract
from corpora.rows.drops import Dropped
from corpora.sources.agenda import MAX_LENGTH, PLACEHOLDER, Paper, split_relation

# The Penn Treebank's escapes, which the data set's tokeniser left in.
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_ESCAPE = re.compile("|".join(_BRACKETS), re.IGNORECASE | re.ASCII)
_ENDS = frozenset(".?!")
_CLOSERS = frozenset({")", "]", "}", "''", "'"})
_NEEDLESS_SPACE = re.compile(
    r"(?<=[(\[{`]) | (?=(?:[.,;:?!%)\]}]|''?|'(?:s|ve|re|ll|d)|n't)(?: |$))"
)
_QUOTATION = re.compile(r"(?:``|'') (.{1,1000}?) ''")  # the data set opens most with '' too
_TOKEN = re.compile(
    r"n't\b|\w+(?=n't\b)|'(?:s|re|ll|ve|d)\b|(?:[a-z]\.){2,}|\b(?:al|etc|vs|cf)\.(?= ?\S)"
    r"|\w+(?:(?:[-./']+|(?<=\d)[,:](?=\d))(?!s\b)\w+)*|--+|\.\.\.|\S"
)


def tokenize_abstract(text: str) -> list[str]:
    """Plain text, cut as the data set's tokeniser cuts it: words keep their hyphens and slashes."""
    return ["''" if token == '"' else token for token in _TOKEN.findall(text)]


def plan_abstract(paper: Paper, seed: int) -> Abstract | Dropped:
    entities = [unescape_brackets(entity) for entity in paper.entities]
    used = [int(number) for number in PLACEHOLDER.findall(paper.abstract)]
    if not paper.title:
        return Dropped(paper.id, "no_title", paper.abstract)
    if not paper.abstract:
        return Dropped(paper.id, "no_abstract", paper.title)
    if not any(entities):
        return Dropped(paper.id, "no_entities", paper.title)
    if any(number >= len(entities) or not entities[number] for number in used):
        return Dropped(paper.id, "unknown_placeholder", paper.abstract)
    if sum(len(entities[number]) for number in used) > MAX_LENGTH:
        return Dropped(paper.id, "too_long", paper.title)

    title = unescape_brackets(paper.title)
    group = digest(title.lower())[:16]
    bank = sorted(set(filter(None, entities)))
    random.Random(stable_hash(seed, group)).shuffle(bank)  # its order must not reveal the plan
    place = {phrase: index for index, phrase in enumerate(bank)}
    # Cut before the entities are put back, so that a full stop within one ends no sentence.
    templates = list(_sentences(unescape_brackets(paper.abstract).split()))
    sentences = [PLACEHOLDER.sub(lambda m: entities[int(m[1])], each) for each in templates]
    types = dict(zip(entities, paper.types, strict=False))
    triples = sorted({(place[a], name, place[b]) for a, name, b in read_relations(paper)})
    return Abstract(
        split=paper.split,
        id=paper.id,
        group=group,
        topic=_untokenised([title]),
        text=_untokenised(sentences),
        topic_tokens=title,
        sentences=tuple(sentences),
        keyphrases=tuple(bank),
        written_keyphrases=tuple(_untokenised([phrase]) for phrase in bank),
        plan=tuple(
            tuple(sorted({place[entities[int(n)]] for n in PLACEHOLDER.findall(template)}))
            for template in templates
        ),
        keyphrase_types=tuple(types[phrase] for phrase in bank) if types else (),
        relations=tuple(name for _, name, _ in triples),
        related=tuple((head, tail) for head, _, tail in triples),
    )


def read_relations(paper: Paper) -> list[list[str]]:
    """Those that join two of the paper's entities, each as entity, name and entity."""
    known = set(filter(None, paper.entities))
    return [
        [*map(unescape_brackets, parts)]
        for parts in map(split_relation, paper.relations)
        if len(parts) == 3 and known.issuperset(parts[::2])
    ]


def _sentences(tokens: Sequence[str]) -> Iterator[str]:
    """The tokeniser leaves an abbreviation its full stop, so a lone one ends a sentence."""
    start, ended = 0, False
    for index, token in enumerate(tokens):
        if ended and token not in _ENDS and token not in _CLOSERS:
            yield " ".join(tokens[start:index])
            start, ended = index, False
        ended = ended or token in _ENDS
    yield " ".join(tokens[start:])


def unescape_brackets(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _BRACKETS[escape[0].lower()], text)


def _untokenised(sentences: Iterable[str]) -> str:
    text = _NEEDLESS_SPACE.sub("", _QUOTATION.sub(r'"\1"', " ".join(sentences)))
    return text.replace("``", '"').replace("''", '"').replace("`", "'")
