"""The audit of a manuscript: its references, citations and numbers. It is slow, holds no lock and stores nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Project
from ledger.numbers import audit_numbers, trace_numbers
from ledger.numbers.findings import NumberFinding, Pin, Tracing
from ledger.readings.reading import CitationReading
from ledger.results import read_results, run_results
from ledger.services.readings import read_citations
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding
from retrieval.verify import verify

AuditPart = Literal["references", "citations", "numbers"]


@dataclass(frozen=True)
class Audit:
    findings: Sequence[Finding]  # one for each of the manuscript's references, unless only numbers were audited
    citations: Sequence[CitationReading]
    numbers: Sequence[NumberFinding]
    tracings: Sequence[Tracing]


def audit_manuscript(
    project: Project,
    manuscript: ParsedManuscript,
    *,
    only: AuditPart | None = None,
    tracing: Tracing | None = None,
    results: Mapping[str, bytes] | None = None,
    pins: Sequence[Pin] = (),
    library: Mapping[str, bytes] | None = None,
    offline: bool = False,
    progress: Progress = unwatched,
) -> Audit:
    """`tracing` was made where the results lie, and `results` are uploaded files. The project's runs count too."""
    findings: Sequence[Finding] = []
    citations: Sequence[CitationReading] = []
    numbers: Sequence[NumberFinding] = []
    tracings = [tracing] if tracing else []
    if only != "numbers":
        findings = verify(manuscript.references, offline=offline, progress=progress)
    if only in (None, "citations"):
        citations = read_citations(
            project,
            manuscript,
            findings,
            library=library,
            trust_library=True,  # nothing is stored, so these PDFs settle nothing at a gate
            offline=offline,
            progress=progress,
        )
    if only in (None, "numbers"):
        progress(0, 0, "numbers")
        runs = run_results(run.as_json() for run in project.runs.filter(exit_code=0).order_by("finished_at", "pk"))
        tracings.append(trace_numbers(manuscript, read_results(results or {}) | runs, pins))
        numbers = audit_numbers(manuscript, tracings)
    return Audit(findings, citations, numbers, tracings)
