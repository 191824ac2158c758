"""A screening as text and CSV. Each comes in pieces, so that one paper at a time is in memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from registry.reports.spreadsheets import csv_chunks
from registry.reports.text import counted, problem_block, reference_lines
from retrieval.records import Json

UNREADABLE = "unreadable_file"
LONGEST_CELL = 30_000  # characters; Excel takes 32,767
CAUTION = (
    "Read the evidence before you act. A work that was not found in these sources may exist elsewhere, and a "
    "warning is a slip or an entry that could not be settled."
)

PaperLoader = Callable[[str], Json]  # a paper's result, by its path


class Score(NamedTuple):
    path: str
    errors: int
    warnings: int
    verified: int
    references: int
    could_not_ask: int
    not_read: str  # why, if so


def rows_of(paper: Json, severity: str) -> list[Json]:
    return [row for row in paper["references"] if row["severity"] == severity]


def problems_of(paper: Json, severity: str) -> list[Json]:
    """That a file could not be read is no fault of the paper's references."""
    return [each for each in paper["problems"] if each["severity"] == severity and each["code"] != UNREADABLE]


def score_of(paper: Json) -> Score:
    rows = paper["references"]
    return Score(
        path=paper["path"],
        errors=len(rows_of(paper, "error")) + len(problems_of(paper, "error")),
        warnings=len(rows_of(paper, "warning")) + len(problems_of(paper, "warning")),
        verified=sum(row["verdict"] == "VERIFIED" for row in rows),
        references=len(rows),
        could_not_ask=sum(bool(row["unasked"]) for row in rows),
        not_read=next((problem["message"] for problem in paper["problems"] if problem["code"] == UNREADABLE), ""),
    )


def ranked(scores: Iterable[Score]) -> list[Score]:
    """A file that was not read comes before the clean papers, so that nobody takes it for one."""
    return sorted(scores, key=lambda score: (-score.errors, not score.not_read, -score.warnings, score.path))


def summary(scores: Sequence[Score]) -> str:
    with_errors, not_read = sum(score.errors > 0 for score in scores), sum(bool(score.not_read) for score in scores)
    references, unasked = sum(score.references for score in scores), sum(score.could_not_ask for score in scores)
    text = f"{counted(len(scores), 'paper')}, {counted(references, 'reference')}. With errors: {with_errors}."
    if not_read:
        text += f" Not read: {not_read}."
    if unasked:
        text += f" A source could not be asked about {counted(unasked, 'reference')}: run it again later."
    return text


def text_pieces(scores: Sequence[Score], load: PaperLoader) -> Iterator[str]:
    yield "errors  warnings  verified  references  paper\n"
    for score in scores:
        if score.not_read:
            yield f"{'not read':>38}  {_one_line(score.path)}: {score.not_read}\n"
        else:
            counts = f"{score.errors:6}  {score.warnings:8}  {score.verified:8}  {score.references:10}"
            yield f"{counts}  {_one_line(score.path)}\n"
    for severity in ("error", "warning"):
        for score in scores:
            if blocks := _evidence(load(score.path), severity):
                yield f"\n== {_one_line(score.path)}: {counted(len(blocks), severity)}\n\n" + "\n\n".join(blocks) + "\n"
    yield f"\n{summary(scores)}\n{CAUTION}\n"


def csv_pieces(scores: Sequence[Score], load: PaperLoader) -> Iterator[str]:
    def row(score: Score) -> list[object]:
        paper = load(score.path)
        return [*score, *("\n\n".join(_evidence(paper, severity))[:LONGEST_CELL] for severity in ("error", "warning"))]

    return csv_chunks([*Score._fields, "error_evidence", "warning_evidence"], map(row, scores))


def _evidence(paper: Json, severity: str) -> list[str]:
    """Without the remedies, which are for the paper's author."""
    blocks = ["\n".join(reference_lines(row | {"remedy": ""})) for row in rows_of(paper, severity)]
    return blocks + [problem_block(problem) for problem in problems_of(paper, severity)]


def _one_line(path: str) -> str:
    return " ".join(path.splitlines())
