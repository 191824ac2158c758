"""An audit through the command, REST, MCP and the admin's upload, of a paper and of one ten times its size.

    python -m benchmarks.audit [SIZE...]

The paper is generated: for each unit of size, 40 references, 60 citations, 200 other sentences and 4 tables of 30
numbers, with a results file. The stand-in for the sources answers at once. The first audit reads every citation,
with the models in REGISTRY_MODELS. Each later one follows an edit of one citing sentence, as an author's would.
"""

import json
import os
import random
import sys
import tempfile
import time
from itertools import count
from pathlib import Path

import httpx
import psutil

from benchmarks.surroundings import folder_and_sources, processor_seconds
from tests.fixtures.instances import Instance
from tests.fixtures.manuscripts import manuscript_files

METHODS = ("pruning", "distillation", "quantisation", "caching", "routing", "sampling", "averaging", "masking")
SUBJECTS = ("decoders", "encoders", "graphs", "proteins", "speech", "images", "tables", "programs", "maps", "tides")
EFFECTS = ("lowers the memory of", "speeds up the training of", "improves the calibration of", "stabilises")
TASKS = ("Harbour", "Lantern", "Glacier", "Meadow", "Quarry")
edits = count()


def make_paper(size, sources):
    chance, entries, sentences, tables, results = random.Random(size), [], [], [], [f"model,{','.join(TASKS)}"]
    findings = {}
    for number in range(40 * size):
        key, method, subject = f"k{size}x{number}", chance.choice(METHODS), chance.choice(SUBJECTS)
        title, doi = f"Staged {method} for {subject}, study {key}", f"10.1234/{key}"
        findings[key] = f"Staged {method} {chance.choice(EFFECTS)} models of {subject}"
        abstract = f"We study {subject} at scale. {findings[key]}. The gain holds on new data. We release the code."
        sources.add(title=title, doi=doi, venue="Nature", abstract=abstract)
        fields = f"title={{{title}}}, author={{Ada Example}}, journal={{Nature}}, year=2020, doi={{{doi}}}"
        entries.append(f"@article{{{key}, {fields}}}")
    cited = [*findings, *chance.sample(list(findings), 20 * size)]
    sentences += [
        rf"{findings[key]}{' as well' if n >= len(findings) else ''}~\cite{{{key}}}." for n, key in enumerate(cited)
    ]
    for _ in range(200 * size):
        sentences.append(
            f"We apply {chance.choice(METHODS)} to {chance.choice(SUBJECTS)} in {chance.randint(2, 99)} rounds."
        )
    for table in range(4 * size):
        rows = [
            [f"{method.title()}-v{table}", *(f"{chance.uniform(40, 95):.1f}" for _ in TASKS)] for method in METHODS[:6]
        ]
        results += map(",".join, rows)
        body = " \\\\\n".join(" & ".join(row) for row in [["Model", *TASKS], *rows])
        tables.append(
            rf"\begin{{table}}\caption{{Accuracy.}}\begin{{tabular}}{{lccccc}}{body}\end{{tabular}}\end{{table}}"
        )
    text = "\n\n".join([*sentences, *tables])
    return {
        "paper.tex": manuscript_files(text)["paper.tex"],
        "refs.bib": "\n".join(entries),
        "results.csv": "\n".join(results),
    }


def edited(files):
    return files | {"paper.tex": files["paper.tex"].replace("~\\cite", f" in variant v{next(edits)}~\\cite", 1)}


class Interfaces:
    def __init__(self, product):
        self.product, self.client = product, product.client_env()
        headers = {"Authorization": f"Bearer {self.client['REGISTRY_TOKEN']}", "Prefer": "wait=60"}
        self.http = httpx.Client(base_url=product.url, headers=headers, timeout=120, trust_env=False)
        self.browser = httpx.Client(base_url=product.url, follow_redirects=True, timeout=120, trust_env=False)
        self.browser.get(product.link)
        self.browser.post(product.link, data={"csrfmiddlewaretoken": self.browser.cookies["csrftoken"]})

    def command(self, files, env=None):
        folder = Path(tempfile.mkdtemp(dir=self.product.folder))
        for name, text in files.items():
            (folder / name).write_text(text)
        arguments = ["audit", folder / "paper.tex", "--results", folder / "results.csv", "--format", "json"]
        process = self.product.start(self.product.command, *arguments, env=env)
        assert process.wait() in (0, 1), process.log.read_text()
        self.product.processes.remove(process)

    def command_as_client(self, files):
        self.command(files, self.client)

    def rest(self, files):
        reply = self.http.post("/api/v1/projects/default/tools/manuscript_audit", json=_arguments(files))
        assert reply.status_code == 200 and reply.json()["citations"], reply.text[:500]

    def mcp(self, files):
        params = {"name": "manuscript_audit", "arguments": _arguments(files)}
        reply = self.http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        assert "title" in reply.json()["result"]["structuredContent"], reply.text[:500]

    def admin_upload(self, files):
        """It runs the whole gate, and ends when the manuscript's page has arrived."""
        form = {"csrfmiddlewaretoken": self.browser.cookies["csrftoken"], "name": f"paper {len(files['refs.bib'])}"}
        uploads = [("files", (name, text.encode())) for name, text in files.items()]
        page = self.browser.post("/admin/projects/default/upload/", data=form, files=uploads)
        while "/job/" in page.url.path:
            assert not self.product.sql("SELECT error FROM registry_job WHERE status = 'failed'")
            time.sleep(0.1)
            page = self.browser.get(page.url)
        assert "/manuscript/" in page.url.path, (page.url, page.status_code)


def _arguments(files):
    return {"files": [{"path": name, "text": text} for name, text in files.items()]}


def timed(label, product, act, files):
    def used():
        return processor_seconds(product) + sum(psutil.Process().cpu_times()[2:4])

    started, before = time.perf_counter(), used()
    act(files)
    print(f"  {label:24}{time.perf_counter() - started:7.1f} s{used() - before:7.1f} s of processor", flush=True)


def main(folder, sources, sizes):
    product = Instance(folder, **sources.environment)
    try:
        product.serve()
        through = Interfaces(product)
        for size in sizes:
            files = make_paper(size, sources)
            print(f"Size {size}, {len(json.dumps(files)) // 1000} KB")
            timed("first audit", product, through.command_as_client, files)
            for act in (through.command, through.command_as_client, through.rest, through.mcp):
                timed(act.__name__, product, act, edited(files))
            timed("first admin_upload", product, through.admin_upload, files)
            timed("admin_upload", product, through.admin_upload, edited(files))
        print(f"load average: {os.getloadavg()[0]:.1f}")
    finally:
        product.stop()


if __name__ == "__main__":
    with folder_and_sources() as (folder, sources):
        main(folder, sources, list(map(int, sys.argv[1:])) or [1, 10])
