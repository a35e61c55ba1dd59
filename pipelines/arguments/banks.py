"""From a thread's passages to its rows. Only this last step applies the stance threshold."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from corpora.rows.arguments import Argument
from labeling.arguments.entailment import EntailmentModel
from labeling.arguments.evidence import Ranking, ScoredPassage, first_distinct, opposing, ranked
from labeling.arguments.stance import DIGITS
from labeling.arguments.targets import argument
from labeling.arguments.thesis import thesis_of
from pipelines.arguments.retrieval import Retrieved
from pipelines.engine.cache import Cache

SCORE_BATCH = 8  # passages that the model scores together, and that are saved together


@dataclass(frozen=True)
class SavedStances:
    """The model, behind a cache that outlasts a change of the threshold or of the ranking."""

    model: EntailmentModel
    cache: Cache = field(compare=False)

    def score(self, thesis: str, texts: Sequence[str]) -> Iterator[float]:
        """Lazy: a batch is scored only when its first score is asked for."""
        for start in range(0, len(texts), SCORE_BATCH):
            yield from self._score_batch(thesis, texts[start : start + SCORE_BATCH])

    def _score_batch(self, thesis: str, texts: Sequence[str]) -> Iterator[float]:
        identity = self.model, thesis, texts
        entry = self.cache.save("stances", identity, lambda: self.model.score(thesis, texts))
        return (round(score, DIGITS) for score in self.cache.load(entry))


def arguments(
    threads: Sequence[Retrieved],
    passages: Sequence[ScoredPassage],
    ranking: Ranking,
    stances: SavedStances | None,
) -> Iterator[Argument]:
    (retrieved,) = threads
    inquiry, by_id = retrieved.inquiry, {passage.id: passage for passage in passages}
    discussion = inquiry.discussion
    if inquiry.subject:
        candidates = _with_stances(retrieved, by_id, stances)
        best = first_distinct(opposing(candidates, ranking.stance_threshold), ranking)
        for target in discussion.targets:
            yield argument(
                discussion, target, best, inquiry.split, "entailment" if stances else "lexicon"
            )
        return
    for target, asked in zip(discussion.targets, inquiry.queries, strict=True):
        hits = (hit for query in asked for hit in retrieved.by_query[query])
        bm25 = {hit.id: hit.score for hit in sorted(hits, key=attrgetter("score"))}  # its best
        best = first_distinct(ranked(map(by_id.__getitem__, bm25), bm25), ranking)
        yield argument(discussion, target, best, inquiry.split, "lexicon")


def _with_stances(
    retrieved: Retrieved, by_id: Mapping[str, ScoredPassage], stances: SavedStances | None
) -> Iterator[ScoredPassage]:
    """A post's candidates in their order, with the model's stance in place of the lexicon's."""
    passages = (by_id[hit.id] for hit in retrieved.candidates)
    if stances is None:
        return passages
    texts = [by_id[hit.id].text for hit in retrieved.candidates]
    scores = stances.score(thesis_of(retrieved.inquiry.discussion.topic), texts)
    return (
        dataclasses.replace(passage, stance=score)
        for passage, score in zip(passages, scores, strict=True)
    )
