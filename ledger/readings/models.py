"""What a reading asks of language models."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
DENIES = 2  # the last column of what `classify` gives


class Models(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Matrix:
        """A row of length 1 for each text. The product of two rows says how near their meanings are."""

    def classify(self, pairs: Sequence[tuple[str, str]]) -> Matrix:
        """For each passage and statement, how likely it is that the one entails, leaves open, or denies the other."""


class Embeddings:
    """The embeddings of many texts, worked out together."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self.rows: dict[str, Matrix] = {}

    def learn(self, texts: Sequence[str]) -> None:
        if new := [text for text in dict.fromkeys(texts) if text not in self.rows]:
            self.rows |= zip(new, self.models.embed(new), strict=True)

    def of(self, texts: Sequence[str]) -> Matrix:
        self.learn(texts)
        return np.array([self.rows[text] for text in texts])

    def nearness(self, text: str, others: Sequence[str]) -> list[float]:
        return [float(value) for value in self.of(others) @ self.of([text])[0]] if others else []
