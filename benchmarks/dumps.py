"""The local index: checking with the rig's records loaded as dumps, and loading a million records."""

import os
import statistics
import subprocess
import tempfile
from datetime import date
from itertools import cycle, islice
from multiprocessing import Process
from pathlib import Path
from shutil import copytree

from benchmarks.references import CONTACT, RUNS, timed, write_thousand
from tests.fixtures.rig import COMMAND, rig_folder, rig_script, rig_works, running_rig, scores
from tests.retrieval.dumps.files import write_arxiv, write_dblp, write_retractions

MILLION = 1_000_000


def load(rig, home, *files):
    command = [COMMAND, "index", "load", *files]
    subprocess.run([COMMAND, "migrate"], env=rig.environment(home), stdout=subprocess.DEVNULL, check=True)
    process = subprocess.Popen(command, env=rig.environment(home), stderr=subprocess.DEVNULL)
    seconds, (_, status, usage) = timed(lambda: os.wait4(process.pid, 0))
    assert status == 0
    size = (home / "registry.sqlite3").stat().st_size
    print(f"loaded in {seconds:.0f} s; the database has {size / 1e6:.0f} MB; peak {usage.ru_maxrss / 1e3:.0f} MB")


def offline(rig, bib, home):
    runs = [timed(lambda: rig.check(bib, home, "--offline")) for _ in range(RUNS)]
    verified = sum(row["verdict"] == "VERIFIED" for row in runs[0][1])
    print(f"offline: {statistics.median(seconds for seconds, _ in runs):.2f} s, {verified} of 1,000 verified")


def cold(loaded, folder):
    """Each run has a new stand-in at real limits, and a database with the dumps and nothing cached."""
    for run in range(RUNS):
        home = copytree(loaded, folder / f"cold{run}")
        os.sync()
        with running_rig(1) as rig:
            bib = rig_folder() / "bib100.bib"
            seconds, _ = timed(lambda: rig.check(bib, home, REGISTRY_CONTACT_EMAIL=CONTACT))  # noqa: B023
            print(f"100 references, cold: {seconds:.1f} s, {rig.counts()}")


def write_files(folder):
    """dblp's part of the rig is its conferences and whatever has a dblp key. Retractions are up to today."""
    works = rig_works()
    in_dblp = [work for work in works if work.get("dblp") or work["type"] == "conference"]
    write_dblp(folder / "dblp.xml.gz", in_dblp)
    write_arxiv(folder / "arxiv.json", (work for work in works if work.get("arxiv")))
    notices = [(work["doi"], "Retraction", date.today()) for work in works if work.get("retracted")]
    write_retractions(folder / "watch.csv", notices)
    copies = enumerate(islice(cycle(in_dblp), MILLION))
    numbered = (work | {"title": f"N{n} {work['title']}", "doi": f"10.5555/{n}"} for n, work in copies)
    write_dblp(
        folder / "million.xml.gz", (work if n >= len(in_dblp) else in_dblp[n] for n, work in enumerate(numbered))
    )
    write_thousand(folder / "thousand.bib")


def main(folder):
    # In a process of its own, since a child's peak memory starts from its parent's.
    writer = Process(target=write_files, args=(folder,))
    writer.start()
    writer.join()
    rig_script("score.py", rig_folder() / "hallmark-dev.jsonl", "--write-bib", folder / "dev.bib")
    with running_rig(1000) as rig:
        load(rig, folder / "rig", folder / "dblp.xml.gz", folder / "arxiv.json", folder / "watch.csv")
        offline(rig, folder / "thousand.bib", folder / "rig")
        scored = scores(rig.check(folder / "dev.bib", copytree(folder / "rig", folder / "accuracy")), folder)
        print({name: value for name, value in scored.items() if name != "types"})
        load(rig, folder / "million", folder / "million.xml.gz")
        offline(rig, folder / "thousand.bib", folder / "million")
    cold(folder / "rig", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
