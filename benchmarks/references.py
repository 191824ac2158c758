"""Accuracy and speed of `check`, against the rig. Name a peer's virtual environment to time it in the same run."""

import gzip
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import Request, urlopen

from tests.fixtures.rig import COMMAND, rig_folder, rig_script, running_rig, scores

CONTACT = "me@example.org"
RUNS = 3


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def accuracy(folder):
    rig_script("score.py", rig_folder() / "hallmark-dev.jsonl", "--write-bib", folder / "dev.bib")
    with running_rig(1000) as rig:
        scored = scores(rig.check(folder / "dev.bib", folder / "accuracy"), folder)
    print({name: value for name, value in scored.items() if name != "types"})


def cold_and_warm(bib, folder, label, runs=RUNS, **settings):
    """Each run has a new database and a new stand-in, at real limits."""
    colds, warms, counts = [], [], []
    for _ in range(runs):
        home = tempfile.mkdtemp(dir=folder)
        with running_rig(1) as rig:
            seconds, rows = timed(lambda: rig.check(bib, home, **settings))  # noqa: B023
            colds.append(seconds)
            counts.append(rig.counts())
            warms.append(timed(lambda: rig.check(bib, home, **settings))[0])  # noqa: B023
    unasked = sum(bool(row["unasked"]) for row in rows)
    print(f"{label}: cold {statistics.median(colds):.1f} s {[round(one, 1) for one in colds]}", end=", ")
    print(f"warm {statistics.median(warms):.2f} s, {unasked} of {len(rows)} could not be asked")
    print("   ", [{name: count[name] for name in ("requests", "429", "unsupported")} for count in counts])
    return home


def warm_through_the_api(bib, home):
    with running_rig(1) as rig:
        environment = rig.environment(home)
        token = subprocess.check_output(
            [COMMAND, "token", "create", "--project", "default"], env=environment, text=True
        )
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        body = json.dumps({"files": [{"path": "refs.bib", "text": bib.read_text("utf-8")}], "record": False}).encode()
        headers = {"Authorization": f"Bearer {token.strip()}", "Content-Type": "application/json"}
        request = Request(f"http://{address}/api/v1/projects/default/tools/manuscript_check", body, headers)
        command = [COMMAND, "serve", "--bind", address]
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as server:
            try:
                time.sleep(8)
                times = [timed(lambda: urlopen(request).read())[0] for _ in range(11)]
            finally:
                server.terminate()
    print(f"warm through the API: {statistics.median(times):.3f} s, the first {times[0]:.3f} s")


def write_thousand(bib):
    """900 of the rig's records, drawn at random and cited with what identifiers they have, and 100 labelled fakes."""
    rig_script(
        "score.py", rig_folder() / "hallmark-dev.jsonl", "--write-bib", bib, "--sample", "100", "--valid-share", "0"
    )
    lines = [line for file in sorted(rig_folder().glob("corpus/*.gz")) for line in gzip.open(file)]  # noqa: SIM115
    with bib.open("a", encoding="utf-8") as file:
        for n, work in enumerate(map(json.loads, random.Random(1).sample(lines, 900))):
            fields = {"title": work["title"], "author": " and ".join(work["authors"]), "year": work["year"]}
            fields |= {"journal": work.get("venue"), "doi": work.get("doi")}
            fields |= {"eprint": work.get("arxiv")} if work["type"] == "preprint" else {}
            body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
            file.write(f"\n@article{{work{n},\n{body}}}\n")


def peer(environment, bib, folder):
    for run in range(RUNS):
        command = ["unshare", "--net", "--mount", "bash", rig_folder() / "run_peer.sh", "paper-preflight", environment]
        settings = os.environ | {"RUNS": "cold warm", "PEER_ENV": f"PAPER_PREFLIGHT_EMAIL={CONTACT}"}
        subprocess.run([*command, bib, folder / f"peer{run}"], env=settings, check=True)


def main(folder):
    hundred, thousand = rig_folder() / "bib100.bib", folder / "thousand.bib"
    accuracy(folder)
    home = cold_and_warm(hundred, folder, "100 references", REGISTRY_CONTACT_EMAIL=CONTACT)
    warm_through_the_api(hundred, home)
    cold_and_warm(hundred, folder, "100, with no contact address")
    write_thousand(thousand)
    cold_and_warm(thousand, folder, "1,000 references", runs=1, REGISTRY_CONTACT_EMAIL=CONTACT)
    if sys.argv[1:]:
        peer(sys.argv[1], hundred, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
