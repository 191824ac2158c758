"""Remakes the outputs to which the tests hold our models, with the reference implementation.

It needs torch and transformers, which the product does not. Run it whenever a model's revision changes.
"""

import json
import tempfile
from pathlib import Path

import torch
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from retrieval.inference.store import ENTAILMENT
from tests.retrieval.inference.tiny import TOKENS, write_tiny_deberta

STORED = Path(__file__).parents[1] / "tests/retrieval/inference/reference.json"
EMBEDDING_SOURCE = "sentence-transformers/all-MiniLM-L6-v2"  # of which our graph is a published export
FINDING = "In 412 adults, the drug lowered systolic pressure by 9 mmHg (95% CI, 7–11) and did not change weight."
PASSAGES = [
    FINDING,
    "We prune decoders in waves, which removes 60% of the weights and halves the training time.",
    "Mice that lack IFN-γ develop severe myocarditis, whereas naïve controls recover.",
    f"{'The cohort was recruited at twelve clinics and followed for three years. ' * 12}{FINDING}",
]
STATEMENTS = [
    "The drug lowers blood pressure.",
    "The drug raises blood pressure.",
    "Pruning slows training down.",
    "Interferon protects mice from myocarditis.",
    "Glaciers in Patagonia are retreating.",
]


def load_classifier():
    pinned = {"revision": ENTAILMENT.revision}
    tokenizer = AutoTokenizer.from_pretrained(ENTAILMENT.repository, **pinned)
    model = AutoModelForSequenceClassification.from_pretrained(ENTAILMENT.repository, dtype=torch.float32, **pinned)

    def classify(passage: str, statement: str) -> torch.Tensor:
        inputs = tokenizer(passage, statement, return_tensors="pt", truncation=True, max_length=256)
        return model(**inputs).logits.softmax(-1)[0]

    return classify


def load_embedder():
    tokenizer, model = AutoTokenizer.from_pretrained(EMBEDDING_SOURCE), AutoModel.from_pretrained(EMBEDDING_SOURCE)

    def embed(text: str) -> torch.Tensor:
        inputs = tokenizer(text, return_tensors="pt", truncation=True, max_length=256)
        return torch.nn.functional.normalize(model(**inputs).last_hidden_state.mean(1))[0]

    return embed


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 4) for value in values.tolist()]


@torch.no_grad()
def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_tiny_deberta(Path(folder))
        tiny = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        of_tiny = [rounded(tiny(torch.tensor(tokens)[None]).logits.softmax(-1)[0]) for tokens in TOKENS]
    classify, embed = load_classifier(), load_embedder()
    outputs = {
        "model": ENTAILMENT.name,
        "tiny": of_tiny,
        "passages": PASSAGES,
        "statements": STATEMENTS,
        "labels": [rounded(classify(passage, statement)) for passage in PASSAGES for statement in STATEMENTS],
        "cosines": [rounded(torch.stack([embed(one) @ embed(other) for other in STATEMENTS])) for one in PASSAGES],
    }
    lines = (f"  {json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}" for name, value in outputs.items())
    STORED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
