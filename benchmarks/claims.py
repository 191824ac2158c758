"""1,000 claims over 50 held papers, checked again over REST and by the command; and the time to upload and read.

The papers are the sample PDFs, each served several times over by the stand-in for arXiv. One claim in ten misquotes.
"""

import json
import os
import random
import subprocess
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import httpx

from benchmarks.quotations import body_sentences
from tests.fixtures.instances import Instance
from tests.fixtures.pdfs import make_pdf
from tests.fixtures.sources import SPEED, Sources
from tests.standin.server import Server, StandIn

PAPERS, CLAIMS_EACH = 50, 20


def timed(label: str, act: Callable[[], dict]) -> dict:
    started = time.perf_counter()
    result = act()
    print(f"{label:62} {time.perf_counter() - started:6.2f} s")
    return result


def sentences_by_page(path: Path) -> list[tuple[int, str]]:
    poppler = subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True).stdout
    return [(number, each) for number, page in enumerate(poppler.split("\f"), 1) for each in body_sentences(page)]


def measure(product: Instance, sources: Sources, paths: list[Path]) -> None:
    product.serve()
    headers = {"Authorization": f"Bearer {product.client_env()['REGISTRY_TOKEN']}", "Prefer": "wait=60"}
    client = httpx.Client(base_url=f"{product.url}/api/v1/projects/default/", headers=headers, timeout=90)

    def call(tool: str, **arguments: object) -> dict:
        return client.post(f"tools/{tool}", json=arguments).raise_for_status().json()

    def upload(data: bytes) -> dict:
        return client.put("papers/P1/document", content=data).raise_for_status().json()

    chance, quotable = random.Random(0), {path: sentences_by_page(path) for path in paths}
    for number in range(PAPERS):
        path, arxiv = paths[number % len(paths)], f"2101.{number + 1:05}"
        sources.add(title=f"DocumentText Paper {number}", authors=[f"Ada Example{number}"], arxiv=arxiv, year=2021)
        sources.pdf(arxiv, path.read_bytes())
        paper_id = call("academic_fetch", identifier=arxiv)["paper_id"]
        for n, (page, sentence) in enumerate(chance.sample(quotable[path], CLAIMS_EACH)):
            quote = sentence if n % 10 else sentence.replace(" ", " not ", 1)
            call("claim_add", statement=quote, quote=quote, paper_id=paper_id, locator=f"p. {page}")

    timed("claim_check over REST, the first time", lambda: call("claim_check"))
    timed("claim_check over REST, again", lambda: call("claim_check"))
    spent = sum(os.times()[2:4])
    checked = timed("claim_check by the command, in a new process", lambda: product.call("claim_check"))
    print(f"{'  of which processor time':62} {sum(os.times()[2:4]) - spent:6.2f} s")
    print(json.dumps(Counter(row["basis"] or row["reason"] for row in checked["claims"])))

    longest = max(paths, key=lambda path: len(quotable[path]))
    book = make_pdf(
        *[
            " ".join(chance.choice(quotable[longest])[1] for _ in range(20)).encode("ascii", "ignore").decode()
            for _ in range(2000)
        ]
    )
    for name, data in {longest.name[:30]: longest.read_bytes(), "2,000 full pages": book}.items():
        asked = {"paper_id": "P1", "statement": "Larger models do better on the benchmark."}
        asked["document_id"] = timed(f"upload: {name}", lambda data=data: upload(data))["document_id"]
        for when in ("the first time", "again"):
            timed(f"  paper_passages, {when}", lambda asked=asked: call("paper_passages", **asked))


def main() -> None:
    paths = sorted(Path(os.environ["REGISTRY_TEST_SHARED"], "samples", "pdfs").glob("*.pdf"))
    standin = StandIn(SPEED)
    with Server(standin) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sources = Sources(standin, f"http://127.0.0.1:{server.server_port}")
        os.environ |= sources.environment
        product = Instance(Path(folder))
        try:
            measure(product, sources, paths)
        finally:
            product.stop()


if __name__ == "__main__":
    main()
