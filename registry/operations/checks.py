"""Checking references alone. It is apart from `manuscript_check` so that `check` need not load the gate."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from pydantic import Field

from ledger.manuscripts.parts import ParsedManuscript
from ledger.manuscripts.reading import read_submission
from registry.operations.base import Call, Output, operation
from registry.operations.inputs import ManuscriptFiles
from registry.operations.references import ReferenceRow
from retrieval.findings import Finding, Verdict
from retrieval.models import Dump
from retrieval.records import Problem
from retrieval.verify import verify


class CheckedReferences(Output):
    references: list[ReferenceRow]
    problems: list[Problem]
    counts: dict[str, int] = Field(description="Of the references, by verdict.")
    index: list[str] = Field(description="The dumps in the local index, each with its date.")
    main: str

    @classmethod
    def of(cls, parsed: ParsedManuscript, findings: Sequence[Finding], /, **more: Any) -> Self:
        """With no findings, the references were not checked and are left out."""
        pairs = zip(parsed.references, findings, strict=True) if findings else ()
        verdicts = Counter(finding.verdict for finding in findings)
        return cls(
            references=[ReferenceRow.of(*pair) for pair in pairs],
            problems=list(parsed.problems),
            counts={verdict: verdicts[verdict] for verdict in Verdict},
            index=[str(dump) for dump in Dump.in_use()],
            main=parsed.main,
            **more,
        )


def read_and_verify_references(call: Call, args: ManuscriptFiles) -> tuple[ParsedManuscript, list[Finding]]:
    parsed = read_upload(call, args, with_text=False)
    return parsed, verify(parsed.references, offline=args.offline, progress=call.progress)


def read_upload(call: Call, args: ManuscriptFiles, *, with_text: bool) -> ParsedManuscript:
    submission = args.submission()
    if not args.offline:
        call.actor.require_network()
    call.progress(0, 0, "reading")
    return read_submission(submission, call.progress, with_text=with_text)


@operation(ask=read_and_verify_references, listed=False)
def check_references(
    call: Call, args: ManuscriptFiles, verified: tuple[ParsedManuscript, list[Finding]]
) -> CheckedReferences:
    """Verify the references of a manuscript or a bibliography. Nothing is stored."""
    return CheckedReferences.of(*verified)
