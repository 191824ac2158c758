"""Keeping with a version what its audit found, and what of the last audit still holds when its inputs are away."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import AuditRecord, Document, Manuscript, ManuscriptVersion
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


def kept_tracing(audit: AuditRecord, traced_anew: Container[str]) -> Tracing:
    """The values that were matched in result files, for the numbers' slots that no file at hand speaks of."""
    tracings = [Tracing.from_json(stored) for stored in audit.tracings]
    traces = [trace for tracing in tracings for trace in tracing.traces if is_imported(trace)]
    hashes = {path: sha256 for tracing in tracings for path, sha256 in tracing.used.items()}
    return _tracing_of([trace for trace in traces if trace.slot_id not in traced_anew], hashes)


def only_disputed(tracing: Tracing, numbers: Sequence[NumberFinding]) -> Tracing:
    conflicts = [number for number in numbers if number.status == "conflict"]
    disputed = {(row.file, row.place) for number in conflicts for row in number.evidence}
    traces = [trace for trace in tracing.traces if any((row.file, row.place) in disputed for row in trace.evidence)]
    return _tracing_of(traces, tracing.used)


def _tracing_of(traces: Sequence[Trace], hashes: Mapping[str, str]) -> Tracing:
    files = {evidence.file for trace in traces for evidence in trace.evidence}
    return Tracing(tuple(traces), {path: sha256 for path, sha256 in hashes.items() if path in files})


def with_kept_readings(
    readings: Sequence[CitationReading], manuscript: ParsedManuscript, audit: AuditRecord
) -> list[CitationReading]:
    """A doubt does not go away because a text or the models cannot be had today, unless its PDF was the wrong one."""

    def entry(reference: Reference) -> Reference:
        return replace(reference, file="", line=None)

    before = {entry(citation.reference) for citation in audit.version.citations.all()}
    unchanged = {reference.key for reference in manuscript.references if entry(reference) in before}
    documents = Document._base_manager.filter(project=audit.project_id)  # the removed ones too
    disowned = set(documents.exclude(rejected_by="", removed_by="").values_list("sha256", flat=True))
    earlier = [CitationReading.from_json(row) for row in audit.citations]
    read = {(row.sentence, row.key): row for row in earlier if row.key in unchanged and row.text_sha256 not in disowned}
    kept = []
    for now in readings:
        was = read.get((now.sentence, now.key)) if now.reading == "unread" else None
        if was and (was.is_doubt or (was.reading == "no_doubt" and now.reason == "no_model")):
            of_today = ("file", "line", "sentence_index", "table", "row", "quotation_found")
            kept.append(replace(was, **{name: getattr(now, name) for name in of_today}))
        else:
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
