"""The two models as their callers see them. What a model made of a text is kept, and never worked out twice."""

import json
import os
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched
from retrieval import cache
from retrieval.inference.fetching import models_fetch
from retrieval.inference.store import EMBEDDING, ENTAILMENT, MODELS, ModelsUnavailable, PinnedModel, missing_models

Item = TypeVar("Item")
Matrix = NDArray[np.float32]
KEPT_FOR = 90 * 24 * 3600  # seconds
MOST_THREADS = 8


class LocalModels:
    name = " + ".join(model.name for model in MODELS)

    def __init__(self, progress: Progress = unwatched) -> None:
        self.progress = progress

    @classmethod
    def obtain(cls, *, offline: bool, progress: Progress = unwatched) -> "LocalModels":
        """Fetches the models on first use. Raises `ModelsUnavailable` if they cannot be had."""
        if missing_models() and (offline or not settings.MODELS_FETCH):
            message = _("The models that read citations are not on this machine.")
            raise ModelsUnavailable(message, _("Run `research-registry models fetch` there."))
        models_fetch(progress)
        return cls(progress)

    def embed(self, texts: Sequence[str]) -> Matrix:
        """A row of length 1 for each text."""
        return self._outputs(EMBEDDING, texts, "reading the works")

    def classify(self, pairs: Sequence[tuple[str, str]]) -> Matrix:
        """For each passage and statement, how likely it is that the one entails, leaves open, or denies the other."""
        return self._outputs(ENTAILMENT, pairs, "comparing the findings")

    def _outputs(self, model: PinnedModel, items: Sequence[Item], note: str) -> Matrix:
        names = [json.dumps(item) for item in items]
        known = cache.recall(model.fingerprint, names)
        unknown = {name: item for name, item in zip(names, items, strict=True) if name not in known}
        if unknown:
            from retrieval.inference.sessions import (
                loaded,  # slow to import, and an unchanged manuscript never needs it
            )

            known |= self._computed(model, loaded(model, model.folder), unknown, note)
        return np.array([np.frombuffer(b64decode(known[name]), "<f2") for name in names], np.float32)

    def _computed(
        self, model: PinnedModel, run: Callable[[Item], Any], items: dict[str, Item], note: str
    ) -> dict[str, str]:
        computed: dict[str, str] = {}
        pool = ThreadPoolExecutor(min(_cores(), MOST_THREADS))
        try:
            for name, output in zip(items, pool.map(run, items.values()), strict=True):
                computed[name] = b64encode(output.astype("<f2").tobytes()).decode()
                self.progress(len(computed), len(items), note)
        finally:  # a cancelled job keeps what it has done
            pool.shutdown(cancel_futures=True)
            cache.keep(model.fingerprint, computed, KEPT_FOR)
        return computed


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
