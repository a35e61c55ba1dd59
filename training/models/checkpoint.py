"""A checkpoint: one file with a model's settings, vocabulary and weights, as plain values."""

import dataclasses
import io
import zipfile
from dataclasses import dataclass
from typing import Any

import torch

from corpora.errors import CorpusError, refuse_newer
from corpora.io.files import exists, open_file, write_atomically
from training.models.interface import Model
from training.models.registry import MODELS
from training.models.vocabulary import Vocabulary

FORMAT = "corpusloom-checkpoint"
FORMAT_VERSION = 1
LAST, BEST = "last.pt", "best.pt"  # in the folder of a run


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    name: str  # the model's, in MODELS
    model: Model
    corpus: str  # a digest of the train and dev shards
    step: int = 0
    best_step: int = 0
    best_loss: float | None = None  # on dev, at `best_step`
    resume: dict[str, Any] | None = None  # the state of the optimizer and the random generators


def write_checkpoint(url: str, checkpoint: Checkpoint) -> None:
    model, weights = checkpoint.model, checkpoint.model.state_dict(keep_vars=True)
    copies = {id(value): value.detach().cpu() for value in weights.values()}  # tied ones stay so
    content = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "model": checkpoint.name,
        "settings": dataclasses.asdict(model.settings),
        "vocabulary": dataclasses.asdict(model.vocabulary),
        "weights": {name: copies[id(value)] for name, value in weights.items()},
        "corpus": checkpoint.corpus,
        "step": checkpoint.step,
        "best_step": checkpoint.best_step,
        "best_loss": checkpoint.best_loss,
        "resume": checkpoint.resume,
    }
    buffer = io.BytesIO()  # torch's own writer would turn a full disk into an obscure error
    torch.save(content, buffer)
    with write_atomically(url) as file:
        file.write(buffer.getbuffer())


def read_checkpoint(url: str) -> Checkpoint:
    """The checkpoint with its model rebuilt on the CPU. Runs no code from the file."""
    with open_file(url) as file:
        data = io.BytesIO(file.read())
    try:
        if zipfile.ZipFile(data).testzip():  # torch ignores the checksums that it writes
            raise ValueError("a checksum differs")
        data.seek(0)
        return _parse(torch.load(data, map_location="cpu", weights_only=True), url)
    except (CorpusError, MemoryError):
        raise
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise CorpusError(f"{url}: damaged, or not a corpusloom checkpoint") from error


def read_best(run: str, flag: str) -> Checkpoint:
    """The best checkpoint of a run, or the one that the path names."""
    run = run.rstrip("/")
    if not exists(path := run if run.endswith(".pt") else f"{run}/{BEST}"):
        raise CorpusError(f"{flag}: {path} does not exist; training.fit makes a run")
    return read_checkpoint(path)


def _parse(content: dict[str, Any], url: str) -> Checkpoint:
    if content["format"] != FORMAT:
        raise ValueError(content["format"])
    refuse_newer(url, content["format_version"], FORMAT_VERSION)
    name, values = content["model"], content["settings"]
    family = MODELS.get(name)
    if family is None or (unknown := values.keys() - family.setting_names):
        stranger = min(unknown) if family else name
        raise CorpusError(f"{url}: this corpusloom does not know {stranger!r}; upgrade it")
    with torch.random.fork_rng([]):  # a new model draws the weights that are replaced below
        model = family.load()(family.settings(**values), Vocabulary(**content["vocabulary"]))
    model.load_state_dict(content["weights"])
    rest = {key: content[key] for key in ("corpus", "step", "best_step", "best_loss", "resume")}
    return Checkpoint(name=name, model=model, **rest)
