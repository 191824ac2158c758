"""How often `paper_passages` offers a sentence that SciFact's annotators marked as a claim's evidence.

The ranking's settings were chosen on the abstracts with even ids, so the odd ones are the fair figure.
Point REGISTRY_MODELS at an empty folder to measure it without the embedding model.
"""

import gzip
import json
import os
import tempfile
import time
from pathlib import Path

from ledger.quotations.texts import Text
from ledger.services.passages import passages_for
from registry.cli.startup import start_django


def is_evidence(passage: str, evidence: list[str]) -> bool:
    """Our sentences do not always end where SciFact's do. Most of the passage must be the evidence, or the reverse."""
    ours = " ".join(passage.split())
    pairs = (sorted([ours, " ".join(sentence.split())], key=len) for sentence in evidence)
    return any(shorter in longer and 2 * len(shorter) > len(longer) for shorter, longer in pairs)


def main() -> None:
    folder = Path(os.environ["REGISTRY_TEST_SHARED"], "samples", "scifact")
    with gzip.open(folder / "corpus.jsonl.gz") as lines:
        abstracts = {row["id"]: row["sentences"] for row in map(json.loads, lines)}
    ranks: dict[str, list[int]] = {"even ids": [], "odd ids": []}
    started = time.process_time()
    for claim in map(json.loads, (folder / "claims-train.jsonl").read_text().splitlines()):
        for doc in sorted({marked["doc"] for marked in claim["evidence"]}):
            sentences = abstracts[doc]
            evidence = [
                sentences[n] for marked in claim["evidence"] if marked["doc"] == doc for n in marked["sentences"]
            ]
            offered = passages_for(Text([" ".join(sentences)], is_abstract=True), claim["claim"], 3)
            rank = next((n for n, passage in enumerate(offered, 1) if is_evidence(passage.text, evidence)), 0)
            ranks["odd ids" if int(doc) % 2 else "even ids"].append(rank)
    ranks["all"] = ranks["even ids"] + ranks["odd ids"]
    for name, found in ranks.items():
        first, three = found.count(1) / len(found), 1 - found.count(0) / len(found)
        print(f"{name:9} {len(found):4} pairs of claim and abstract: first {first:.1%}, among the first 3 {three:.1%}")
    print(f"{(time.process_time() - started) / len(ranks['all']) * 1000:.1f} ms of processor time each")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REGISTRY_HOME"] = home
        start_django()
        main()
