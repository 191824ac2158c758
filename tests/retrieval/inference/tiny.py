"""A DeBERTa of the published shape, small enough to make in every test run, with seeded weights."""

import json

import numpy as np
from safetensors.numpy import save_file

from tests.fixtures.models import TOKENIZER

WIDTH, WORDS = 64, 50
CONFIG = {
    "model_type": "deberta-v2",
    "hidden_size": WIDTH,
    "intermediate_size": 2 * WIDTH,
    "pooler_hidden_size": WIDTH,
    "num_attention_heads": 4,
    "num_hidden_layers": 2,
    "vocab_size": WORDS,
    "type_vocab_size": 0,
    "num_labels": 3,
    "layer_norm_eps": 1e-7,
    "norm_rel_ebd": "layer_norm",
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "position_buckets": 256,
    "relative_attention": True,
    "share_att_key": True,
}
# The longest reaches the distances that share a bucket.
TOKENS = [np.random.RandomState(length).randint(1, WORDS, length) for length in (3, 20, 60, 250)]


def write_tiny_deberta(folder):
    chance = np.random.RandomState(0)
    matrices = {"pooler.dense": (WIDTH, WIDTH), "classifier": (3, WIDTH)}
    norms = ["deberta.embeddings.LayerNorm", "deberta.encoder.LayerNorm"]
    for layer in (f"deberta.encoder.layer.{number}" for number in range(CONFIG["num_hidden_layers"])):
        parts = ("self.query_proj", "self.key_proj", "self.value_proj", "output.dense")
        matrices |= {f"{layer}.attention.{part}": (WIDTH, WIDTH) for part in parts}
        matrices |= {f"{layer}.intermediate.dense": (2 * WIDTH, WIDTH), f"{layer}.output.dense": (WIDTH, 2 * WIDTH)}
        norms += [f"{layer}.attention.output.LayerNorm", f"{layer}.output.LayerNorm"]
    weights = {
        "deberta.embeddings.word_embeddings.weight": chance.randn(WORDS, WIDTH),
        "deberta.encoder.rel_embeddings.weight": chance.randn(512, WIDTH),
    }
    for name, shape in matrices.items():
        weights |= {f"{name}.weight": 0.15 * chance.randn(*shape), f"{name}.bias": 0.1 * chance.randn(shape[0])}
    for name in norms:
        weights |= {f"{name}.weight": 1 + 0.1 * chance.randn(WIDTH), f"{name}.bias": 0.1 * chance.randn(WIDTH)}
    folder.mkdir(parents=True, exist_ok=True)
    halves = {name: array.astype(np.float16) for name, array in weights.items()}
    save_file(halves, folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(TOKENIZER))
