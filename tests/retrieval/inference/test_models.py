"""reference.json holds what transformers gives, and `python -m benchmarks.reference_outputs` remakes it."""

import hashlib
import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest

from retrieval.inference import sessions, store
from retrieval.inference.deberta import write_graph
from retrieval.inference.fetching import models_fetch
from retrieval.inference.local import LocalModels
from retrieval.inference.nearness import meaning_bonuses
from retrieval.inference.positions import position_inputs
from retrieval.inference.store import EMBEDDING, ENTAILMENT, ModelsUnavailable, missing_models
from retrieval.models import CachedAnswer
from tests.retrieval.inference.tiny import TOKENS, write_tiny_deberta

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))
TINY = replace(ENTAILMENT, repository="example/tiny")


@pytest.fixture
def hub(tmp_path, monkeypatch, no_models):
    """Serves the tiny model at its pinned revision, as the hub does. Gives the folder that it serves."""
    published = tmp_path / "published"
    write_tiny_deberta(published)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            file = published / self.path.removeprefix(f"/{TINY.repository}/resolve/{TINY.revision}/").replace("/", "_")
            body = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if body else 404)
            headers = {
                "Content-Length": len(body),
                "ETag": hashlib.sha256(body).hexdigest(),
                "X-Repo-Commit": TINY.revision,
            }
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(store, "MODELS", (TINY,))
        yield published
        server.shutdown()


def test_our_graph_computes_what_the_reference_does(tmp_path):
    write_tiny_deberta(tmp_path)
    write_graph(tmp_path, tmp_path / "model.onnx", lambda *progress: None)
    session = sessions.Classifier(tmp_path).session
    ours = [session.run(None, {"tokens": tokens, **position_inputs(len(tokens))})[0][0] for tokens in TOKENS]
    assert np.abs(np.array(ours) - REFERENCE["tiny"]).max() < 0.03


@pytest.mark.outside
def test_the_real_models_agree_with_the_reference(db, real_models):
    passages, statements, models = REFERENCE["passages"], REFERENCE["statements"], LocalModels()
    assert REFERENCE["model"] == ENTAILMENT.name
    labels = models.classify([(passage, statement) for passage in passages for statement in statements])
    assert labels.argmax(axis=1).tolist() == np.argmax(REFERENCE["labels"], axis=1).tolist()
    errors = np.abs(labels - REFERENCE["labels"])
    assert errors.mean() < 0.01 and errors.max() < 0.2  # 8-bit arithmetic shows where the model is torn
    assert np.abs(models.embed(passages) @ models.embed(statements).T - REFERENCE["cosines"]).max() < 0.002


def test_a_fetch_leaves_a_model_whole_or_not_at_all(hub):
    weights = (hub / "model.safetensors").rename(hub / "withheld")
    with pytest.raises(ModelsUnavailable, match="could not be downloaded"):
        models_fetch()
    assert missing_models() == [TINY] and not TINY.folder.exists()
    weights.rename(hub / "model.safetensors")
    models_fetch()
    assert sorted(file.name for file in TINY.folder.iterdir()) == ["model.onnx", "model.weights", "tokenizer.json"]
    assert sessions.Classifier(TINY.folder)(("one", "other")).sum() == pytest.approx(1)


def test_models_are_fetched_on_first_use_unless_that_is_ruled_out(hub, settings):
    for settings.MODELS_FETCH, offline in ((False, False), (True, True)):
        with pytest.raises(ModelsUnavailable, match="not on this machine"):
            LocalModels.obtain(offline=offline)
    LocalModels.obtain(offline=False)
    assert missing_models() == []


def test_a_folder_that_cannot_be_written_is_named(hub, settings):
    settings.MODELS = hub / "config.json" / "models"
    with pytest.raises(ModelsUnavailable, match=r"could not be written to .*config\.json"):
        models_fetch()


def test_what_a_model_made_of_a_text_is_reused_and_the_text_is_not_kept(db, monkeypatch):
    first = LocalModels().embed(["an unpublished finding"])
    run = []
    monkeypatch.setattr(sessions.Embedder, "__call__", lambda self, text: run.append(text) or first[0])
    assert (LocalModels().embed(["an unpublished finding"]) == first).all()
    assert "unpublished" not in str(list(CachedAnswer.objects.values()))
    LocalModels().embed(["an unpublished finding", "another finding"])
    assert run == ["another finding"]


def test_a_search_does_without_a_model_that_is_absent_or_damaged(db, no_models):
    assert meaning_bonuses("tides", ["waves"]) == [0]
    EMBEDDING.folder.mkdir(parents=True)
    (EMBEDDING.folder / "model.onnx").write_text("damaged")
    assert meaning_bonuses("tides", ["waves"]) == [0]
