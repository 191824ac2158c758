"""Blockers on the manuscript's files and on its bibliography."""

from collections.abc import Iterator

from ledger.manuscripts.parts import MAY_HIDE_CITATIONS
from ledger.rules.chain import digest
from ledger.rules.gate.blocker import Blocker
from ledger.rules.gate.state import Cited, GateState
from registry_common.messages import message as _
from retrieval.findings import Verdict
from retrieval.records import Problem


def blocks(problem: Problem) -> bool:
    """A warning blocks too if a citation or a table may hide behind it, until a person has looked."""
    return problem.severity == "error" or problem.code in (*MAY_HIDE_CITATIONS, "table_not_read")


def unreadable_input(state: GateState) -> Iterator[Blocker]:
    for problem in filter(blocks, state.problems):
        # A possible citation's message says all there is to it. What was not read may change with any edit.
        where = [] if problem.code == "possible_citation" else [problem.file, problem.line, state.manuscript]
        yield Blocker(
            problem.code,
            problem.message,
            problem.remedy or _("Mend the file, and hand the manuscript in again."),
            problem.file,
            problem.line,
            subject=digest([problem.code, problem.message, *where]),
            settled_by=() if problem.severity == "error" else ("waive",),
        )


def unsound_references(state: GateState) -> Iterator[Blocker]:
    for cited in state.cited:
        if fault := _fault(cited):
            entry = cited.reference
            yield Blocker(
                *fault,
                entry.file,
                entry.line,
                key=entry.key,
                title=cited.title,
                severity=cited.finding.severity or "warning",
                subject=cited.subject,
                settled_by=("waive",),
            )


def _fault(cited: Cited) -> tuple[str, str, str] | None:
    """Its code, message and remedy."""
    key, finding = cited.reference.key, cited.finding
    if finding.retracted_by:
        sources = ", ".join(finding.retracted_by)
        message = _("{key} is retracted or withdrawn, according to {sources}.", key=key, sources=sources)
        return "reference_retracted", message, _("Remove the citation, unless the retraction is its point.")
    if finding.verdict != Verdict.VERIFIED:
        message = _("{key} is not verified. {reason}", key=key, reason=finding.message)
        return f"reference_{finding.verdict.lower()}", message, finding.remedy or _("Check the entry against the work.")
    if finding.unasked:
        sources = ", ".join(finding.unasked)
        message = _("{key} may or may not still stand: {sources} could not be asked.", key=key, sources=sources)
        return "reference_notices_unknown", message, _("Run the gate again later.")
    return None
