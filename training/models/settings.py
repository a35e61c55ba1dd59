"""What decides each model's weights. Imports no torch, because `--help` lists these."""

from dataclasses import dataclass
from typing import Literal

from corpora.errors import CorpusError
from corpora.flags import Checked, flag
from training.settings import Precision

MIN_DEFAULT_STEPS = 300  # a few epochs of a tiny corpus are too few updates to learn from


@dataclass(frozen=True, kw_only=True)
class Settings(Checked):
    """What decides the weights of any model. The defaults are the `small` preset."""

    seed: int = flag("of the weights, dropout and batches", 0, minimum=0, maximum=2**32 - 1)
    batch_size: int = flag("rows in a batch", 16, minimum=1)
    batch_tokens: int = flag(
        "fill each batch with this many tokens, in place of --batch_size rows", 0, minimum=0
    )
    accumulate: int = flag("batches whose gradients make one update", 1, minimum=1)
    optimizer: Literal["adam", "adagrad"] = flag("the update rule", "adam")
    learning_rate: float = flag("the optimizer's step size", 0.003, minimum=0, maximum=100)
    warmup_steps: int = flag("raise the step size from zero over this many updates", 0, minimum=0)
    decay_steps: int = flag(
        "lower the step size to a twentieth over this many updates; 0 keeps it", 0, minimum=0
    )
    clip_norm: float = flag("the largest norm of a gradient", 2.0, minimum=1e-6)
    precision: Precision = flag(
        "of matrix products; auto takes 16 bits on a GPU, and for a pretrained model on a CPU "
        "that has bfloat16",
        "auto",
    )
    dev_examples: int = flag(
        "the most examples that a dev loss is taken on; 0 for all", 0, minimum=0
    )


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(Settings):
    """Of a model that starts from random weights."""

    dropout: float = flag("the share of units dropped in training", 0.2, minimum=0, maximum=0.99)
    vocabulary_size: int = flag("the most words to know", 20_000, minimum=0)
    embedding_size: int = flag("dimensions of a word", 128, minimum=1)
    hidden_size: int = flag("dimensions of a state", 192, minimum=2)
    layers: int = flag("layers of a decoder", 1, minimum=1)


@dataclass(frozen=True, kw_only=True)
class InputSettings(Settings):
    """Caps on what a model of planned text reads. Only the paper's preset sets any."""

    max_keyphrases: int | None = flag("phrases kept of a bank (default: all)", None, minimum=0)
    max_topic_words: int | None = flag("words kept of a topic (default: all)", None, minimum=0)


@dataclass(frozen=True, kw_only=True)
class TextSettings(InputSettings, NetworkSettings):
    """Of Hua & Wang's models."""

    embeddings: str | None = flag(
        "start from these GloVe or word2vec text vectors", None, metavar="FILE"
    )
    rare_words: Literal["copy", "keep"] = flag(
        "copy leaves a word out of the vocabulary if one group alone has it and can copy it", "copy"
    )
    max_phrase_words: int | None = flag("words kept of a phrase (default: all)", None, minimum=1)
    max_passage_words: int | None = flag(
        "words kept of an argument's passages (default: all)", None, minimum=0
    )
    no_passages: bool = flag("read an argument's post without its passages", False)
    max_text_words: int | None = flag(
        "words kept of a target, sentence ends included (default: all)", None, minimum=2
    )


@dataclass(frozen=True, kw_only=True)
class Seq2SeqSettings(TextSettings):
    no_copy: bool = flag("generate every word from the vocabulary", False)


@dataclass(frozen=True, kw_only=True)
class GraphSettings(TextSettings):
    graph_layers: int = flag("blocks of attention over the graph", 2, minimum=1)
    no_graph: bool = flag("read the entities without their relations", False)


@dataclass(frozen=True, kw_only=True)
class EncoderSettings(TextSettings):
    """What the planner shares with the language model that it may start from."""

    encoder: Literal["title", "bilstm"] = flag(
        "how the topic is read; a new run starts from what suits its corpus", "bilstm"
    )


@dataclass(frozen=True, kw_only=True)
class PlannerSettings(EncoderSettings):
    selection: Literal["history", "bilinear"] = flag(
        "history is Eq. 4 as printed; bilinear lets topic and variant rank phrases", "bilinear"
    )
    guidance: Literal["state", "checklist"] = flag(
        "state is Eq. 8 as printed; checklist shows the realizer the words left to say", "checklist"
    )
    no_style: bool = flag("neither predict nor use the sentences' styles", False)
    pretrained: str | None = flag("start from this run of the language_model", None, metavar="RUN")


@dataclass(frozen=True, kw_only=True)
class RecordSettings(NetworkSettings):
    coverage_weight: float = flag("eta of Eq. 6; 0 turns the constraint off", 1.0, minimum=0)
    checklist: bool = flag("show the decoder which values it has yet to say", False)

    def weights_at(self, step: int | None) -> tuple[float, float]:
        """Lambda and eta after this many updates, or in the end."""
        return 1.0, self.coverage_weight


@dataclass(frozen=True, kw_only=True)
class ImitatorSettings(RecordSettings):
    content_weight: float = flag(
        "lambda of Eq. 4; the style objective has the rest", 0.2, minimum=0, maximum=1
    )
    pretraining_steps: int = flag(
        "updates on style alone; lambda and eta then rise over as many again. "
        "A short run starts from a quarter of its steps",
        600,
        minimum=0,
    )
    exemplars: Literal["retrieved", "edited"] = flag(
        "train on the corpus's exemplars, or on edits of each target's own template", "retrieved"
    )

    def weights_at(self, step: int | None) -> tuple[float, float]:
        risen = 1.0
        if step is not None and self.pretraining_steps:
            risen = min(max(step / self.pretraining_steps - 1, 0.0), 1.0)
        return risen * self.content_weight, risen * self.coverage_weight


@dataclass(frozen=True, kw_only=True)
class TransferSettings(RecordSettings):
    back_translation_weight: float = flag(
        "of restoring a text from its rewrite; advst starts from 1", 0.1, minimum=0
    )


@dataclass(frozen=True, kw_only=True)
class AdversarialSettings(TransferSettings):
    adversary_weight: float = flag("of the adversary's loss", 0.5, minimum=0)


@dataclass(frozen=True, kw_only=True)
class PretrainedSettings(Settings):
    base_model: str = flag(
        "the Hugging Face model to start from, encoder-decoder or decoder-only: a name, a folder, "
        "or an earlier run",
        "google/flan-t5-small",
        metavar="NAME",
    )
    lora: int = flag(
        "train only LoRA adapters of this rank; 0 trains the model", 0, metavar="RANK", minimum=0
    )
    dropout: float | None = flag(
        "all the base's dropout rates (default: its own)", None, minimum=0, maximum=0.99
    )
    train_embeddings: bool = flag("update the embeddings too, which is slower", False)
    max_pieces: int = flag(
        "the most pieces of an input, and of a target; a longer one is an error", 4096, minimum=8
    )

    # A new run finds these itself.
    base_path: str = ""  # of the folder that a LoRA adapter's base is in, if it is none of the hub
    base_revision: str = ""  # of that base: the hub's commit, or a hash of the folder's weights
    pieces_per_word: int = 3  # turns a limit on words into one on pieces
    repeat: int = 4  # the length of the runs of pieces that a constrained search does not repeat
    # Only the upgrade of a stored run sets these.
    leading_space: bool = False  # whether a space precedes each prompt and target
    always_constrain: bool = False  # whether the search is constrained even without --rerank

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lora and self.train_embeddings:
            raise CorpusError("--train_embeddings: with --lora, no weight of the base is trained")


@dataclass(frozen=True, kw_only=True)
class PretrainedTextSettings(PretrainedSettings, InputSettings):
    one_pass: bool = flag("write a whole text at once, from its bank or from a given plan", False)


@dataclass(frozen=True, kw_only=True)
class PretrainedRecordSettings(PretrainedSettings):
    no_exemplar: bool = flag("train and write from the record alone", False)
    closest: float = flag(
        "train on this share of the rows, those worded most like their similar exemplars",
        1.0,
        metavar="SHARE",
        minimum=0.01,
        maximum=1,
    )
    has_final_stops: bool = False  # whether the training texts do, which a new run finds itself

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.no_exemplar and self.closest < 1:
            raise CorpusError("--closest: a run with --no_exemplar has no exemplars to be close to")
