"""The list of models, with their presets. Imports no torch."""

import argparse
import dataclasses
import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from corpora.errors import CorpusError, require_extra
from corpora.flags import Parser, pick_given
from corpora.rows.planned import PlannedText
from corpora.rows.records import RecordExemplar
from training.models.settings import (
    AdversarialSettings,
    EncoderSettings,
    GraphSettings,
    ImitatorSettings,
    InputSettings,
    NetworkSettings,
    PlannerSettings,
    PretrainedRecordSettings,
    PretrainedSettings,
    PretrainedTextSettings,
    RecordSettings,
    Seq2SeqSettings,
    Settings,
    TextSettings,
    TransferSettings,
)

if TYPE_CHECKING:
    from training.models.interface import Model


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    """What must be known of a model before its code is imported."""

    kind: str  # of the corpora that it trains on
    location: str  # "module:class", imported only when training starts
    settings: type[Settings] = NetworkSettings
    presets: Mapping[str, Mapping[str, Any]] = dataclasses.field(default_factory=dict)
    epochs: int = 10  # when no flag says how long to train
    table: str = "train"  # what it learns from

    @property
    def setting_names(self) -> set[str]:
        return {field.name for field in dataclasses.fields(self.settings)}

    def load(self) -> "type[Model]":
        if issubclass(self.settings, PretrainedSettings):
            require_extra("train", "transformers")
        module, _, name = self.location.partition(":")
        model: type[Model] = getattr(importlib.import_module(module), name)
        return model


def _record_presets(**overrides: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """The sizes that Lin et al.'s models share, with one model's changes to each preset."""
    names = "embedding_size hidden_size vocabulary_size batch_size learning_rate dropout"
    rows = {
        "paper": (384, 384, 50_000, 32, 0.001, 0.2),
        "small": (96, 128, 1500, 32, 0.003, 0.1),
        "tiny": (32, 48, 1500, 8, 0.01, 0.0),
    }
    return {
        preset: {
            **dict(zip(names.split(), row, strict=True)),
            "clip_norm": 15.0,
            **overrides.get(preset, {}),
        }
        for preset, row in rows.items()
    }


def _baseline_presets(**own: Any) -> dict[str, dict[str, Any]]:
    """Lin et al.'s baselines have their sizes, and no coverage constraint."""
    shared = {"coverage_weight": 0.0, **own}
    return {preset: values | shared for preset, values in _record_presets().items()}


def _text_presets(**paper: Any) -> dict[str, dict[str, Any]]:
    """The sizes that Hua & Wang's models share, with one model's changes to `paper`."""
    return {
        "paper": {  # section 5.1
            "batch_size": 64,
            "optimizer": "adagrad",
            "learning_rate": 0.15,
            "vocabulary_size": 50_000,
            "embedding_size": 300,
            "hidden_size": 512,
            "layers": 2,
            "rare_words": "keep",
            "max_topic_words": 500,
            "max_phrase_words": 10,
            "max_passage_words": 400,
            "max_text_words": 600,
            **paper,
        },
        "small": {},
        "tiny": {
            "batch_size": 8,
            "learning_rate": 0.01,
            "embedding_size": 48,
            "hidden_size": 64,
            "dropout": 0.0,
        },
    }


def _pretrained_presets() -> dict[str, dict[str, Any]]:
    """No paper has this model, so `paper` stands for the small base at a GPU's batch size."""
    shared = {"clip_norm": 1.0}
    large = {"base_model": "google/flan-t5-base", "batch_tokens": 4096, "dev_examples": 2048}
    tiny = {"base_model": "google-t5/t5-small", "batch_size": 4, "dev_examples": 32}
    return {
        "large": shared | large | {"warmup_steps": 100},
        "paper": shared | {"batch_size": 32, "accumulate": 2, "warmup_steps": 200},
        "small": shared | {"batch_size": 16, "warmup_steps": 20, "dev_examples": 256},
        "tiny": shared | tiny | {"warmup_steps": 5},
    }


# The first model of each kind is the default for it. `--model` omits what follows a slash.
MODELS = {
    "planner": ModelSpec(
        kind=PlannedText.kind,
        location="training.models.hua_wang.planner:Planner",
        settings=PlannerSettings,
        epochs=20,
        presets=_text_presets(selection="history", guidance="state"),
    ),
    "seq2seq/planned_text": ModelSpec(
        kind=PlannedText.kind,
        location="training.models.hua_wang.seq2seq:Seq2Seq",
        settings=Seq2SeqSettings,
        epochs=20,
        presets=_text_presets(),
    ),
    "logregsel": ModelSpec(
        kind=PlannedText.kind,
        location="training.models.hua_wang.logregsel:LogRegSel",
        settings=TextSettings,
        epochs=20,
        presets=_text_presets(),
    ),
    "graphwriter": ModelSpec(
        kind=PlannedText.kind,
        location="training.models.comparisons.graphwriter:GraphWriter",
        settings=GraphSettings,
        epochs=20,
        presets=_text_presets(
            batch_size=24,
            optimizer="adam",
            learning_rate=0.0003,
            warmup_steps=1000,
            clip_norm=1.0,
            dropout=0.1,
            embedding_size=500,
            hidden_size=500,
            layers=1,
            graph_layers=6,
        ),
    ),
    "two_decoders": ModelSpec(
        kind=PlannedText.kind,
        location="training.models.comparisons.two_decoders:TwoDecoders",
        settings=TextSettings,
        epochs=20,
        presets=_text_presets(
            batch_size=32,
            optimizer="adam",
            learning_rate=0.001,
            embedding_size=200,
            hidden_size=200,
            max_topic_words=125,
            max_passage_words=125,
            max_text_words=100,
        ),
    ),
    "language_model": ModelSpec(
        kind=PlannedText.kind,
        location="training.models.hua_wang.language_model:LanguageModel",
        settings=EncoderSettings,
        epochs=3,
        presets=_text_presets(),
        table="pretrain",
    ),
    "pretrained/planned_text": ModelSpec(
        kind=PlannedText.kind,
        location="training.tasks.planned:PlannedTask",
        settings=PretrainedTextSettings,
        epochs=3,
        presets=_pretrained_presets(),
    ),
    "lstm": ModelSpec(
        kind=RecordExemplar.kind,
        location="training.models.lin.lstm:LSTMImitator",
        settings=ImitatorSettings,
        epochs=12,
        presets=_record_presets(tiny={"pretraining_steps": 50}),
    ),
    "transformer": ModelSpec(
        kind=RecordExemplar.kind,
        location="training.models.lin.transformer:TransformerImitator",
        settings=ImitatorSettings,
        epochs=12,
        presets=_record_presets(
            paper={"layers": 3},
            small={"layers": 3, "embedding_size": 64, "hidden_size": 64, "learning_rate": 0.002},
            tiny={"layers": 1, "pretraining_steps": 50},
        ),
    ),
    "seq2seq": ModelSpec(
        kind=RecordExemplar.kind,
        location="training.models.lin.lstm:Seq2Seq",
        settings=RecordSettings,
        epochs=12,
        presets=_baseline_presets(),
    ),
    "mast": ModelSpec(
        kind=RecordExemplar.kind,
        location="training.models.comparisons.mast:MAST",
        settings=TransferSettings,
        epochs=12,
        presets=_baseline_presets(),
    ),
    "advst": ModelSpec(
        kind=RecordExemplar.kind,
        location="training.models.comparisons.advst:AdvST",
        settings=AdversarialSettings,
        epochs=12,
        presets=_baseline_presets(back_translation_weight=1.0),
    ),
    "pretrained": ModelSpec(
        kind=RecordExemplar.kind,
        location="training.tasks.records:RecordTask",
        settings=PretrainedRecordSettings,
        epochs=3,
        presets=_pretrained_presets(),
    ),
}


def short_name(name: str) -> str:
    """A model's name on the command line, where the corpus's kind tells namesakes apart."""
    return name.partition("/")[0]


def models_of(kind: str) -> dict[str, str]:
    """The keys in `MODELS` of the models for a kind of corpus, by their short names."""
    return {short_name(name): name for name, spec in MODELS.items() if spec.kind == kind}


def check_kind(name: str, kind: str, run: str) -> None:
    if MODELS[name].kind != kind:
        source = "records" if kind == RecordExemplar.kind else "keyphrases"
        raise CorpusError(f"{run}: this model does not write from {source}")


def add_model_flags(parser: Parser) -> None:
    """The parser must resolve conflicts: an inherited flag is then listed once, with its base."""
    shared = NetworkSettings, InputSettings, PretrainedSettings
    types = {*(spec.settings for spec in MODELS.values()), *shared}
    for settings in sorted(types, key=lambda each: (-len(each.__mro__), each.__name__)):
        names = (name for name, spec in MODELS.items() if issubclass(spec.settings, settings))
        parser.add_settings(settings, f"settings of {', '.join(names)}")
    parser.add_settings(Settings, "settings of every model")


def given_model_flags(parsed: argparse.Namespace) -> dict[str, Any]:
    return {k: v for spec in MODELS.values() for k, v in pick_given(spec.settings, parsed).items()}
