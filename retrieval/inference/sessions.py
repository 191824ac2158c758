"""Running the models. Each is loaded when it is first needed, and stays loaded."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from registry_common.messages import message as _
from retrieval.inference.positions import position_inputs
from retrieval.inference.store import EMBEDDING, GRAPH, TOKENIZER, ModelsUnavailable, PinnedModel

Vector = NDArray[np.float32]
MOST_TOKENS = 256  # what the embedding model was trained on, and enough for two sentences


class _Session:
    """One call uses one core. Several texts side by side keep the cores busier than one text spread over them."""

    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(folder / TOKENIZER)
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MOST_TOKENS)
        self.tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        self.session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])

    def _output(self, inputs: dict[str, Any]) -> Vector:
        return np.asarray(self.session.run(None, inputs)[0][0], np.float32)


class Embedder(_Session):
    def __call__(self, text: str) -> Vector:
        """A vector of length 1."""
        tokens = np.array([self.tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        mean: Vector = self._output(inputs).mean(axis=0)
        return mean / np.linalg.norm(mean)


class Classifier(_Session):
    def __call__(self, pair: tuple[str, str]) -> Vector:
        """For a premise and a hypothesis, the probabilities of entailment, of neither, and of contradiction."""
        tokens = np.array(self.tokenizer.encode(pair).ids, np.int64)
        return self._output({"tokens": tokens, **position_inputs(len(tokens))})


@cache
def loaded(model: PinnedModel, folder: Path) -> Callable[[Any], Vector]:
    try:
        return Embedder(folder) if model == EMBEDDING else Classifier(folder)
    except Exception as error:  # onnxruntime's errors have no base of their own
        raise ModelsUnavailable(
            _("The model in {folder} could not be loaded.", folder=folder),
            _("Delete that folder, and it is fetched again."),
        ) from error
