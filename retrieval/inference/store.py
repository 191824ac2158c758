"""Which models we use, at which revision, and how they come to be in the models folder."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from registry_common.errors import Unavailable
from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"


@dataclass(frozen=True, slots=True)
class PinnedModel:
    repository: str  # on the Hugging Face hub
    revision: str
    weights: str  # the repository's file: an ONNX graph, or DeBERTa's weights, from which we build one
    megabytes: int

    @property
    def name(self) -> str:
        return f"{self.repository.partition('/')[2]}@{self.revision[:7]}"

    @property
    def folder(self) -> Path:
        return Path(settings.MODELS) / self.name

    @property
    def is_held(self) -> bool:
        return (self.folder / GRAPH).is_file()


EMBEDDING = PinnedModel("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", "onnx/model.onnx", 91)
ENTAILMENT = PinnedModel(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    "model.safetensors",
    880,
)
MODELS = (EMBEDDING, ENTAILMENT)


def missing_models() -> list[PinnedModel]:
    return [model for model in MODELS if not model.is_held]


def models_fetch(progress: Progress = unwatched) -> None:
    """Gets those that are missing. Processes that share the folder take turns, and a model appears whole or not."""
    from filelock import FileLock

    from retrieval.inference.download import download

    for model in missing_models():
        unfinished = model.folder.with_name(f"{model.name}.unfinished")
        try:
            unfinished.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(unfinished.with_suffix(".lock")):
                if not model.is_held:
                    files, published = [TOKENIZER, "config.json", model.weights], unfinished / "published"
                    download(model.repository, model.revision, files, published, model.megabytes, progress)
                    _prepare(model, unfinished, progress)
        except OSError as error:
            raise Unavailable(
                "models_unavailable",
                _("The models could not be written to {folder}: {why}.", folder=settings.MODELS, why=error.strerror),
                _("Set REGISTRY_MODELS to a folder that can be written, with 2 GB free."),
            ) from error


def _prepare(model: PinnedModel, unfinished: Path, progress: Progress) -> None:
    published = unfinished / "published"
    shutil.copyfile(published / TOKENIZER, unfinished / TOKENIZER)
    if model.weights.endswith(".onnx"):
        (published / model.weights).replace(unfinished / GRAPH)
    else:
        from retrieval.inference.deberta import write_graph

        write_graph(published, unfinished / GRAPH, progress)
    shutil.rmtree(published)
    shutil.rmtree(model.folder, ignore_errors=True)  # what is left of a copy that lacks its graph
    unfinished.rename(model.folder)
