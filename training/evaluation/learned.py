"""The measures that run a Hugging Face model, on all rows or on a sample."""

from collections.abc import Sequence

import numpy as np

from corpora.hashing import stable_hash
from corpora.rows.records import RecordExemplar
from labeling.records.content import count_inclusions
from labeling.records.matchers import MATCHERS
from training.device import choose_device, computing_on
from training.evaluation.classifier import read_classifier
from training.evaluation.fluency import LanguageModel
from training.evaluation.measures import Counted, percentage, perplexity, spread
from training.evaluation.settings import Evaluation


def count_learned(
    ids: Sequence[str],
    runs: Sequence[Sequence[str]],
    settings: Evaluation,
    records: Sequence[RecordExemplar] = (),
) -> tuple[list[Counted], dict[str, str]]:
    """The measures that the flags ask for, from each run's texts, and a note on each judge."""
    device = choose_device(settings.device)
    with computing_on(device):  # both load before either runs, so that a wrong name costs no time
        judge = read_classifier(settings.classifier, device) if settings.classifier else None
        model = LanguageModel(settings.language_model, device) if settings.perplexity else None

    by_hash = sorted(range(len(ids)), key=lambda at: stable_hash(settings.seed, ids[at]))
    chosen = by_hash[: settings.sample]
    sample = len(chosen) if len(chosen) < len(ids) else None
    texts, shape = [own[at] for own in runs for at in chosen], (len(runs), len(chosen), -1)
    measures, notes = [], {}
    if judge:
        values = [MATCHERS["e2e"].judged_values(records[at]) for at in chosen]
        verdicts = judge.expressed(texts, values * len(runs))
        counts = [*map(count_inclusions, [records[at] for at in chosen] * len(runs), verdicts)]
        inclusions = spread(np.reshape(counts, shape), chosen, len(ids))
        measures += [
            Counted("%Incl-new", "classifier", inclusions[..., :2], percentage, sample),
            Counted("%Excl-old", "classifier", inclusions[..., 2:], percentage, sample),
        ]
        notes["classifier"] = judge.description(value for each in values for value in each)
    if model:
        nats = spread(model.surprisal(texts).reshape(shape), chosen, len(ids))
        measures.append(Counted("Perplexity", "language model", nats, perplexity, sample))
        notes["language model"] = f"{settings.language_model}, for each of its pieces"
    return measures, notes
