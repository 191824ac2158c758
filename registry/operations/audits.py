"""Auditing a whole manuscript, with nothing stored."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field

from ledger.manuscripts.parts import ParsedManuscript, Sentence, Table
from ledger.manuscripts.reading import read_submission
from ledger.numbers.findings import NumberFinding, Tracing
from ledger.readings.reading import CitationReading
from ledger.services.audits import Audit, AuditPart, audit_manuscript
from ledger.services.decisions import pins_of
from registry.operations.base import Call, Output, operation
from registry.operations.checks import CheckedReferences
from registry.operations.inputs import ManuscriptFiles
from registry.reports.audit import audit_blocks, audit_summary
from registry.reports.text import within_budget


class AuditInput(ManuscriptFiles):
    only: AuditPart | None = Field(None, description="Audit one part. Numbers alone need no network and no model.")
    structure: bool = Field(False, description="Also return the manuscript's sentences and tables.")


class ResultFiles(Output):
    read: int = Field(description="How many result files were read.")
    used: dict[str, str] = Field(description="The SHA-256 of each file that a number was traced to.")
    unread: dict[str, str] = Field(description="Why each of these could not be read.")

    @classmethod
    def of(cls, tracings: Sequence[Tracing]) -> Self:
        return cls(
            read=sum(tracing.files_read for tracing in tracings),
            used={path: sha256 for tracing in tracings for path, sha256 in tracing.used.items()},
            unread={path: why for tracing in tracings for path, why in tracing.unread.items()},
        )


class AuditResult(CheckedReferences):
    title: str
    only: AuditPart | None
    citations: list[CitationReading]
    numbers: list[NumberFinding]
    results: ResultFiles
    sentences: list[Sentence] = []
    tables: list[Table] = []

    def as_text(self) -> str:
        result = self.model_dump(mode="json")
        return within_budget([audit_summary(result), *audit_blocks(result)], "Mend these, and audit again.")


def read_and_audit(call: Call, args: AuditInput) -> tuple[ParsedManuscript, Audit]:
    submission = args.submission()
    if not args.offline and args.only != "numbers":
        call.actor.require_network()
    call.progress(0, 0, "reading")
    manuscript = read_submission(submission, call.progress)
    audit = audit_manuscript(
        call.project,
        manuscript,
        only=args.only,
        tracing=args.tracing,
        results=args.uploaded_results(),
        pins=pins_of(call.project),
        library=args.library_pdfs(),
        offline=args.offline,
        progress=call.progress,
    )
    return manuscript, audit


@operation(ask=read_and_audit, uses_models=True)
def manuscript_audit(call: Call, args: AuditInput, audited: tuple[ParsedManuscript, Audit]) -> AuditResult:
    """Start here. Reads a whole manuscript, verifies its references, reads each citation against the cited work, and
    traces each number to the results, the runs or the paper's own tables. Nothing is stored. A citation with no
    doubt is not thereby supported.
    """
    manuscript, audit = audited
    return AuditResult.of(
        manuscript,
        audit.findings,
        title=manuscript.title,
        only=args.only,
        citations=list(audit.citations),
        numbers=list(audit.numbers),
        results=ResultFiles.of(audit.tracings),
        sentences=list(manuscript.sentences) if args.structure else [],
        tables=list(manuscript.tables) if args.structure else [],
    )
