"""Reading citations: `accuracy` on labelled pairs, and `speed` on 100 of them, with the models already fetched.

`speed PYTHON` also times the same models through transformers, with an interpreter that has it and PyTorch.
"""

import gzip
import json
import random
import resource
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.fixtures.rig import COMMAND, rig_folder, rig_script, running_rig

PAIRS = "citations-dev.jsonl.gz"
# One pair for each citation, of its nearest sentences, which is the least that reading without a cascade can do.
PAIR_BY_PAIR = """
import json, re, sys, time, torch
from benchmarks.reference_outputs import load_classifier, load_embedder
torch.set_grad_enabled(False)
started, spent = time.perf_counter(), time.process_time()
classify, embed = load_classifier(), load_embedder()
for pair in json.load(sys.stdin):
    citing = pair["sentence"].replace(" [CITE]", "")
    meaning, sentences = embed(citing), [pair["title"], *re.split(r"(?<=\\.) (?=[A-Z])", pair["abstract"])]
    classify(" ".join(sorted(sentences, key=lambda sentence: -embed(sentence) @ meaning)[:2]), citing)
print(f"transformers, pair by pair: {time.perf_counter() - started:.1f} s, {time.process_time() - spent:.1f} s of CPU")
"""


def accuracy() -> None:
    for kind, found in json.loads(rig_script("score_citations.py", rig_folder() / PAIRS, COMMAND)).items():
        print(f"{kind:23}", found if kind == "seconds" else f"{found[0]} of {found[1]} doubted")


def timed(name: str, arguments: list[str], folder: Path, environment: dict[str, str]) -> None:
    started, spent = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([COMMAND, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = f"{time.perf_counter() - started:.1f} s, {sum(usage[:2]) - spent:.1f} s of CPU"
    print(f"{name}: {seconds}, at most {usage.ru_maxrss // 1000} MB", flush=True)


def speed(python: str = "") -> None:
    scorer = runpy.run_path(str(rig_folder() / "score_citations.py"))
    labelled = [json.loads(line) for line in gzip.decompress((rig_folder() / PAIRS).read_bytes()).splitlines()]
    pairs = random.Random(1).sample(labelled, 100)
    works = {pair["title"]: scorer["work"](number, pair) for number, pair in enumerate(pairs)}
    audit = ["audit", "paper.md", "--only", "citations"]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "records.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, works.values())).encode()))
        scorer["write_manuscript"](folder := scratch / "paper", pairs, works)
        with running_rig(1000, "--corpus", name, "--cache", f"{name}/index") as rig:
            environment = rig.environment(scratch / "home")
            no_models = {"REGISTRY_MODELS": f"{name}/none", "REGISTRY_MODELS_FETCH": "0"}
            subprocess.run([COMMAND, *audit], cwd=folder, env=environment | no_models, capture_output=True)
            timed("100 citations, with their texts held", audit, folder, environment)
            timed("unchanged", audit, folder, environment)
            paper, claim = folder / "paper.md", next(pair for pair in pairs if pair["set"] == "scifact")
            opening = " ".join(claim["sentence"].split()[:2])
            paper.write_text(paper.read_text().replace(opening, f"In general, {opening}", 1))
            timed("after one edited sentence", audit, folder, environment)
    if python:
        subprocess.run([python, "-c", PAIR_BY_PAIR], input=json.dumps(pairs), text=True, check=True)


if __name__ == "__main__":
    part, *more = sys.argv[1:] or ["speed"]
    {"accuracy": accuracy, "speed": speed}[part](*more)
