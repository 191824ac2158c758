"""Keeping with a version what its audit found, and what of the last audit still holds when its inputs are away."""

from collections.abc import Sequence
from dataclasses import replace

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import AuditRecord, Manuscript, ManuscriptVersion
from ledger.numbers.findings import NumberFinding, Trace, Tracing
from ledger.readings.reading import CitationReading
from ledger.rules.chain import digest
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, finding_evidence, locked
from retrieval.records import Json, Reference


def audit_keep(
    actor: Actor,
    version: ManuscriptVersion,
    citations: Sequence[CitationReading],
    numbers: Sequence[NumberFinding],
    tracings: Sequence[Tracing],
) -> None:
    tracings = [tracing for tracing in tracings if tracing != Tracing()]
    sha256 = digest([version.sha256, citations, numbers, tracings])
    with locked(actor.project):
        if version.audits.order_by("-pk").values_list("sha256", flat=True).first() == sha256:
            return
        version.audits.create(
            project=actor.project,
            sha256=sha256,
            citations=citations,
            numbers=numbers,
            tracings=tracings,
            created_by=actor.name,
        )
        results = {path: sha256 for tracing in tracings for path, sha256 in tracing.used.items()}
        audited = {"name": version.manuscript.name, "version": version.number, "results": results}
        events_append(actor, Change("manuscript.audited", sha256, audited), outdates=version.manuscript)


def last_audit(manuscript: Manuscript | None) -> AuditRecord | None:
    """Of whichever version was audited last."""
    return AuditRecord.objects.filter(version__manuscript=manuscript).order_by("pk").last()


def is_imported(trace: Trace) -> bool:
    return any(evidence.origin == "imported" for evidence in trace.evidence)


def kept_tracing(audit: AuditRecord) -> Tracing:
    """The values that were matched in result files, for a gate that is not given the files. Runs are traced anew."""
    tracings = [Tracing.from_json(stored) for stored in audit.tracings]
    traces = tuple(trace for tracing in tracings for trace in tracing.traces if is_imported(trace))
    files = {evidence.file for trace in traces for evidence in trace.evidence}
    return Tracing(
        traces, {path: sha256 for tracing in tracings for path, sha256 in tracing.used.items() if path in files}
    )


def with_kept_readings(
    readings: Sequence[CitationReading], manuscript: ParsedManuscript, audit: AuditRecord
) -> list[CitationReading]:
    """A doubt does not go away because a text or the models cannot be had today."""

    def entry(reference: Reference) -> Reference:
        return replace(reference, file="", line=None)

    before = {entry(citation.reference) for citation in audit.version.citations.all()}
    unchanged = {reference.key for reference in manuscript.references if entry(reference) in before}
    earlier = [CitationReading.from_json(row) for row in audit.citations]
    read = {(row.sentence, row.key): row for row in earlier if row.key in unchanged and row.reading != "unread"}
    kept = []
    for now in readings:
        was = read.get((now.sentence, now.key))
        if was and now.reading == "unread":
            place = {name: getattr(now, name) for name in ("file", "line", "sentence_index", "table", "row")}
            now = replace(was, **place)
        kept.append(now)
    return kept


def version_audit(version: ManuscriptVersion) -> Json:
    """A stored version in the shape that `audit --format json` gives, with its sentences and tables."""
    audit = version.audit
    tracings = audit.tracings if audit else []
    references = [
        {
            **finding_evidence(row.finding_json),
            **{name: row.reference_json[name] for name in ("key", "file", "line")},
            "cited": row.reference_json,
            "severity": row.finding.severity,
        }
        for row in version.citations.order_by("pk")
    ]
    return {
        "title": version.title,
        "main": version.main,
        "references": references,
        "problems": version.problems,
        "citations": audit.citations if audit else [],
        "numbers": audit.numbers if audit else [],
        "results": {
            "read": sum(tracing["files_read"] for tracing in tracings),
            "used": {path: sha256 for tracing in tracings for path, sha256 in tracing["used"].items()},
            "unread": {path: why for tracing in tracings for path, why in tracing["unread"].items()},
        },
        "sentences": version.sentences,
        "tables": version.tables,
    }
