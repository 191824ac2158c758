"""Ranking by meaning, for searches that are better with the embedding model and work without it."""

from collections.abc import Sequence

from retrieval.inference.store import EMBEDDING, ModelsUnavailable

RERANKED = 12  # of the best by their words
WEIGHT = 1.5  # of a cosine, beside a best match by words of about 1


def meaning_bonuses(query: str, texts: Sequence[str]) -> list[float]:
    """What to add to each text's score. It is nothing without the model, which a search never waits to download."""
    if not texts or not EMBEDDING.is_downloaded:
        return [0.0] * len(texts)
    from retrieval.inference.local import LocalModels  # it imports numpy

    try:
        rows = LocalModels().embed([query, *texts])
    except ModelsUnavailable:
        return [0.0] * len(texts)
    return [WEIGHT * max(0.0, float(cosine)) for cosine in rows[1:] @ rows[0]]
