"""The two steps of a screening: read every paper, then look up what they cite, many papers at a time."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

from ledger.manuscripts.reading import read_submission
from registry.cli.clients import Client
from registry.cli.console import progress_line, warn
from registry.cli.reporting import about_references
from registry.cli.screening.piles import PaperToScreen
from registry.cli.screening.spool import Spool
from registry.reports.screening import UNREADABLE, Score, ranked, score_of
from registry_common.errors import Refusal
from retrieval.records import Json, Problem

MOST_READERS = 8
BATCH = 500  # references, which fill the sources' shared requests and keep a job short


def screen(papers: Sequence[PaperToScreen], client: Client, spool: Spool, *, offline: bool) -> list[Score]:
    """Puts each paper's result in the spool, and returns their scores, the worst first."""
    budget = None if offline else client.call("screening_budget", {"titles": 0})  # a wrong token is told at once
    titles = set[int]()  # only their hashes, to keep memory flat
    with progress_line() as progress:
        for done, paper in enumerate(_read_all(papers), 1):
            spool.put(paper)
            titles |= {hash(cited["title"].casefold()) for cited in paper["references"] if _needs_a_search(cited)}
            progress(done, len(papers), "papers read")
    if budget and (warning := client.call("screening_budget", {"titles": len(titles)})["warning"]):
        warn(warning)
    scores: list[Score] = []
    with progress_line() as progress:

        def show(done: int, total: int, note: str) -> None:
            progress(len(scores), len(papers), f"papers checked, and {done} of the next {total} references")

        for batch in _batches(spool.get(paper.path) for paper in papers):
            cited = [entry | {"key": "", "file": "", "line": None} for each in batch for entry in each["references"]]
            answer = client.call("screening_verify", {"references": cited, "offline": offline}, show)
            findings = iter(answer["findings"])
            for paper in batch:
                paper["references"] = [_row(entry, next(findings)) for entry in paper["references"]]
                spool.put(paper)
                scores.append(score_of(paper))
    return ranked(scores)


def _read_all(papers: Sequence[PaperToScreen]) -> Iterator[Json]:
    """Threads are enough, since each PDF is opened in a process of its own."""
    readers = ThreadPoolExecutor(min(MOST_READERS, (os.cpu_count() or 1) + 1))
    try:
        yield from readers.map(_read, papers)
    finally:
        readers.shutdown(cancel_futures=True)


def _read(paper: PaperToScreen) -> Json:
    try:
        manuscript = read_submission(paper.load())
    except Refusal as refusal:
        return _unreadable(paper, refusal.message, refusal.hint)
    except Exception as fault:  # a fault of ours on one paper must not cost the others their results
        return _unreadable(paper, f"The reader failed on it ({type(fault).__name__}).", "Check it alone to see why.")
    problems = about_references(list(map(asdict, manuscript.problems)))
    return {"path": paper.path, "references": list(map(asdict, manuscript.references)), "problems": problems}


def _unreadable(paper: PaperToScreen, message: str, remedy: str) -> Json:
    problem = Problem(UNREADABLE, message, remedy, paper.path)
    return {"path": paper.path, "references": [], "problems": [asdict(problem)]}


def _needs_a_search(cited: Json) -> bool:
    return bool(cited["title"]) and not (cited["doi"] or cited["arxiv"] or cited["pmid"])


def _batches(papers: Iterator[Json]) -> Iterator[list[Json]]:
    batch: list[Json] = []
    for paper in papers:
        if batch and sum(len(each["references"]) for each in (*batch, paper)) > BATCH:
            yield batch
            batch = []
        batch.append(paper)
    if batch:
        yield batch


def _row(cited: Json, finding: Json) -> Json:
    return {"key": cited["key"], "file": cited["file"], "line": cited["line"], **finding, "cited": cited}
