"""Search: `ranking` on SciFact, `sources` on the stand-in, `speed` at real limits, and `scale` with a large index.

Each runs the product as users do, on a data folder of its own, and on REGISTRY_DATABASE_URL if that is set.
"""

import gzip
import json
import math
import os
import random
import re
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

from retrieval.matching.titles import title_key
from tests.fixtures.instances import Instance
from tests.fixtures.rig import Rig, rig_works, running_rig

SHARED = Path(os.environ["REGISTRY_TEST_SHARED"])
COLD_RUNS, EXPORTED = 10, 500


@contextmanager
def instance(speed: int = 1000) -> Iterator[tuple[Instance, Rig]]:
    with running_rig(speed) as rig, tempfile.TemporaryDirectory() as folder:
        os.environ |= {"REGISTRY_SOURCES_URL": rig.url, "REGISTRY_SOURCES_SPEED": str(speed)}
        made = Instance(Path(folder), REGISTRY_DATABASE_URL=os.environ.get("REGISTRY_DATABASE_URL", ""))
        try:
            yield made, rig
        finally:
            made.stop()


def served(product: Instance) -> Callable[..., tuple[dict, float]]:
    """Calls a tool over REST, and gives its result and the seconds it took."""
    server = product.serve()
    headers = {"Authorization": f"Bearer {product.client_env()['REGISTRY_TOKEN']}", "Prefer": "wait=60"}
    client = httpx.Client(base_url=f"{product.url}/api/v1/projects/default/tools/", headers=headers, timeout=90)

    def call(tool: str, **arguments: object) -> tuple[dict, float]:
        started = time.perf_counter()
        reply = client.post(tool, json=arguments)
        assert reply.status_code == 200, f"{reply.text}\n{server.log.read_text()}"
        return reply.json(), time.perf_counter() - started

    return call


def load(product: Instance, items: list[dict]) -> None:
    (product.folder / "library.json").write_text(json.dumps(items))
    product.run("migrate")
    started = time.perf_counter()
    print(product.run("index", "load", "library.json").stdout.strip(), f"{time.perf_counter() - started:.1f} s")


def ndcg(found: list[str], relevant: set[str]) -> float:
    gain = sum(1 / math.log2(rank + 2) for rank, doc in enumerate(found[:10]) if doc in relevant)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(10, len(relevant))))


def milliseconds(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds) * 1000:.0f} ms, slowest {max(seconds) * 1000:.0f} ms"


def ranking() -> None:
    with gzip.open(SHARED / "samples/scifact/corpus.jsonl.gz") as lines:
        docs = [(row["id"], row["title"], " ".join(row["sentences"])) for row in map(json.loads, lines)]
    claims = list(map(json.loads, (SHARED / "samples/scifact/claims-train.jsonl").read_text().splitlines()))
    plain = sqlite3.connect(":memory:")
    plain.execute("CREATE VIRTUAL TABLE docs USING fts5(id UNINDEXED, title, abstract, tokenize=porter)")
    plain.executemany("INSERT INTO docs VALUES (?, ?, ?)", docs)

    def bm25(claim: str) -> list[str]:
        any_word = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", claim))
        return [row[0] for row in plain.execute("SELECT id FROM docs(?) ORDER BY rank LIMIT 10", [any_word])]

    with instance() as (product, _):
        load(product, [{"id": id_, "title": title, "abstract": text, "PMID": id_} for id_, title, text in docs])
        call, seconds = served(product), []

        def ours(claim: str, **options: str) -> list[str]:
            result, took = call("academic_search", queries=[claim], sources=["local"], limit=10, **options)
            seconds.append(took)
            return [paper["ids"]["pmid"] for paper in result["papers"]]

        rankers = {"plain BM25 (FTS5, Porter)": bm25, "default": ours}
        rankers |= {name: lambda claim, name=name: ours(claim, ranking=name) for name in ("legacy", "relevance")}
        for name, ranker in rankers.items():
            score = statistics.mean(ndcg(ranker(claim["claim"]), set(claim["cited"])) for claim in claims)
            print(f"{name:26} nDCG@10 {score:.3f} over {len(claims)} claims", flush=True)
        print(f"A search over REST: {milliseconds(seconds)}")


def speed() -> None:
    """Each run has six new queries: two or three words in a row from a title, picked at random."""
    chance = random.Random(4)
    titles = [work["title"] for work in rig_works() if work.get("arxiv")]
    phrases = [found[0] for title in titles if (found := re.search(r"\b[A-Za-z]{5,}( [A-Za-z]{5,}){1,2}\b", title))]
    with instance(speed=1) as (product, rig):
        call, repeats = served(product), []
        for _ in range(COLD_RUNS):
            queries = chance.sample(phrases, 6)
            result, took = call("academic_search", queries=queries)
            print(f"cold {took:.2f} s, {result['status']}, {result['unique_candidates']} works", flush=True)
            while result["status"] != "ok":
                result, _ = call("academic_search", queries=queries)
            repeats += [call("academic_search", queries=queries)[1] for _ in range(5)]
            time.sleep(4)  # the next run must not inherit a wait
        print(f"A repeat over REST: {milliseconds(repeats)}")
        started = time.perf_counter()
        product.call("academic_search", queries=queries)
        print(f"A repeat through the command: {time.perf_counter() - started:.2f} s")
        print("At the stand-in:", rig.counts())


def sources() -> None:
    """Looks for known papers over the default sources, each by three words of its title, then checks the exports."""
    chance = random.Random(4)
    works = chance.sample([work for work in rig_works() if len(re.findall(r"[A-Za-z]{4,}", work["title"])) > 4], 200)
    with instance() as (product, rig):
        call, gains, entries = served(product), defaultdict(list), {}
        for work in works:
            query = " ".join(chance.sample(re.findall(r"[A-Za-z]{4,}", work["title"]), 3))
            for name in ("rrf", "legacy", "relevance", "balanced"):
                result = call("academic_search", queries=[query], ranking=name)[0]
                found = dict.fromkeys(title_key(paper["title"]) for paper in result["papers"])
                gains[name].append(ndcg(list(found), {title_key(work["title"])}))
            if len(entries) < EXPORTED:
                exported = Path(product.call("academic_export", run_id=result["run_id"])["bibtex"]).read_text()
                entries |= {entry.partition(",")[0].partition("{")[2]: entry for entry in exported.split("\n\n")}
        print(", ".join(f"{name} {statistics.mean(found):.3f}" for name, found in gains.items()), "(nDCG@10)")
        (product.folder / "exported.bib").write_text("\n\n".join(entries.values()))
        rows = rig.check(product.folder / "exported.bib", product.folder / "elsewhere")
        print("Exported entries, checked with nothing cached:", dict(Counter(row["verdict"] for row in rows)))
        for row in rows:
            if row["verdict"] != "VERIFIED":
                print(row["reason"], row["fields"], entries[row["key"]], sep="\n")


def scale() -> None:
    works = rig_works()
    items = [
        {"id": n, "title": work["title"], "author": work["authors"], "issued": work["year"], "DOI": work.get("doi")}
        | {"container-title": work.get("venue"), "abstract": work.get("abstract")}
        for n, work in enumerate(works)
    ]
    with instance() as (product, _):
        load(product, items)
        call, sample = served(product), random.Random(4).sample([work for work in works if work.get("abstract")], 50)
        for kind, query in {
            "two words": lambda work: " ".join(work["title"].split()[-2:]),
            "a title": lambda work: work["title"],
            "800 characters": lambda work: work["abstract"][:800],
        }.items():
            seconds = [call("academic_search", queries=[query(work)], sources=["local"])[1] for work in sample]
            print(f"{kind:15} {milliseconds(seconds)}", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ranking, sources, speed, scale)}
    for name in sys.argv[1:] or parts:
        parts[name]()
