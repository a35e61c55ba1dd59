"""A user's own titles and texts as planned text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal

from corpora.errors import CorpusError
from corpora.flags import flag
from corpora.rows.abstracts import Abstract
from corpora.rows.arguments import Argument
from corpora.rows.drops import Dropped
from corpora.rows.items import Item
from corpora.rows.planned import PlannedText
from corpora.sources.columns import Layout
from corpora.store import credits
from corpora.store.card import Card
from corpora.store.manifest import Manifest, Task
from corpora.store.statistics import Observation, planned_text_figures
from labeling.resources import SPACY_MODEL
from labeling.splits import HELD_OUT
from labeling.text.own_labels import has_labels, spread_styles
from labeling.text.plans import MAX_WORDS, choose_rules, plan_items, usable_text
from labeling.text.spacy_models import check_model, find_model
from pipelines.engine.command import Pipeline
from pipelines.engine.inputs import OptionalFile
from pipelines.tabular.splits import settle_splits
from pipelines.tabular.user_tables import OwnTables, column_flag, read_own_tables

if TYPE_CHECKING:
    from pipelines.engine.graph_types import Root, Written
    from pipelines.engine.job import Job
    from pipelines.tabular.user_tables import ReadItems

FOUND = "% of keyphrases found in the text"
FEW_FOUND = 50  # per cent


@dataclass(frozen=True)
class Settings(OwnTables):
    variant_column: str | None = column_flag(
        "variant", "variants of any names, such as normal and simple"
    )
    text_column: str | None = column_flag("text", "texts")
    title_column: str | None = column_flag("title", "titles")
    keyphrases_column: str | None = column_flag("keyphrases", "keyphrases, in place of ours")
    styles_column: str | None = column_flag(
        "styles", "styles, one for a text or one a sentence; implies --styles column"
    )
    styles: Literal["length", "argument", "column"] = flag(
        "a sentence's style: its length, whether it is a claim, premise or functional, or yours",
        "length",
    )
    max_words: int = flag("drop a longer text, unless you hold it out", MAX_WORDS, minimum=1)
    style_rules: OptionalFile = flag(
        "a TOML file of rules that give each sentence its style; implies --styles argument",
        None,
        metavar="FILE",
    )
    spacy_model: str | None = flag(
        "an installed spaCy model or its folder, which sets the language (default: en_core_web_sm)",
        None,
        metavar="NAME",
    )
    any_language: bool = flag(
        "keep texts in another language than the model's, although their labels are poor", False
    )
    # No flag: `prepare` fills it in, so that other weights under one name make another corpus.
    spacy_model_checksum: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_kept(PlannedText, Argument, Abstract)


@dataclass(frozen=True)
class Requirements:
    """What a text must meet to be trained on, or to be drawn for dev or test."""

    max_words: int
    any_language: bool
    language: str
    own_phrases: bool
    own_styles: bool


def prepare(settings: Settings) -> Settings:
    """The manifest must say where the styles come from, and which model made the labels."""
    styles = "argument" if settings.style_rules else settings.styles
    if settings.styles_column:
        if styles == "argument":
            raise CorpusError("--styles_column: leave out --styles argument and --style_rules")
        styles = "column"
    elif settings.styles == "column":
        raise CorpusError("--styles column: needs --styles_column")
    if model := find_model(settings.spacy_model):
        check_model(model, for_phrases=not settings.keyphrases_column)
    return replace(settings, styles=styles, spacy_model_checksum=model.checksum if model else None)


def describe_task(settings: Settings) -> Task:
    model = find_model(settings.spacy_model)
    own_styles = bool(settings.style_rules or settings.styles_column)
    return Task(language=model.language if model else "en", own_styles=own_styles)


def build(root: Root, job: Job, settings: Settings, read: ReadItems = read_own_tables) -> Written:
    model = find_model(settings.spacy_model)
    language = model.language if model else "en"
    rules_file = settings.style_rules.url if settings.style_rules else None
    rules = choose_rules(settings.styles, rules_file, language)
    own_phrases, own_styles = bool(settings.keyphrases_column), bool(settings.styles_column)
    required = Requirements(
        settings.max_words, settings.any_language, language, own_phrases, own_styles
    )
    items = read(root, job, settings, Layout(settings.named_columns(), kept=settings.keep_columns))
    items = items | "Keep usable texts" >> job.each("rows", keep_usable, required=required)
    items = settle_splits(items, job, "rows", settings.percents)
    rows = items | "Label" >> job.batched(
        "rows",
        attrgetter("title"),
        plan_items,
        rules=rules,
        seed=job.seed,
        model=model,
        own_phrases=own_phrases,
        own_styles=own_styles,
    )
    if own_styles:
        rows = rows | "A style a sentence" >> job.each("rows", spread_styles)
    return rows | "Write" >> job.write("rows", PlannedText)


def keep_usable(item: Item, required: Requirements) -> Iterator[Item | Dropped]:
    """A row that the user holds out is always kept, so that scores compare with published ones."""
    if item.split in HELD_OUT:
        yield item
        return
    for row in usable_text(item, required.max_words, required.any_language, required.language):
        if isinstance(row, Dropped):
            yield row
        else:
            yield from has_labels(row, required.own_phrases, required.own_styles)


def figures(row: Mapping[str, Any]) -> Iterator[Observation]:
    yield from planned_text_figures(row)
    selected = {index for step in row["plan"] for index in step}
    yield from ((FOUND, 100 * (index in selected)) for index in range(len(row["keyphrases"])))


def list_warnings(manifest: Manifest) -> Iterator[str]:
    found = manifest.statistics["figures"].get(FOUND, 100)
    if manifest.settings["keyphrases_column"] and found < FEW_FOUND:
        yield (
            f"only {found:.0f}% of your keyphrases are in their texts word for word; "
            "no plan selects the others, so a model does not learn to use them"
        )


PIPELINE = Pipeline(
    name="texts",
    settings=Settings,
    build=build,
    row_type=PlannedText,
    prepare=prepare,
    task=describe_task,
    extra_columns=lambda settings: settings.keep_columns,
    figures=figures,
    warnings=list_warnings,
    libraries=("spacy", "py3langid", "rensa"),
    resources=(SPACY_MODEL,),
    parses_without_torch=lambda settings: settings.spacy_model is None,
    card=Card(
        title="Texts with plans",
        summary="The titles and texts of a table, with keyphrases, and a plan and a style for each "
        "sentence, after Hua & Wang (2019).",
        credit="The text is that of the files given.",
        sources=(credits.HUA_WANG,),
    ),
)

if __name__ == "__main__":
    PIPELINE.run()
