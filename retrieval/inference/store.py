"""Which models we use, at which revision, and where they are kept."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from registry_common.errors import Unavailable

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"


class ModelsUnavailable(Unavailable):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__("models_unavailable", message, hint)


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
    def fingerprint(self) -> str:
        """What its outputs are kept under, so that those of a damaged copy do not outlive it."""
        return f"{self.name} {(self.folder / GRAPH).stat().st_size}"

    @property
    def is_downloaded(self) -> bool:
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
    return [model for model in MODELS if not model.is_downloaded]
