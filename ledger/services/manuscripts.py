"""Versions of a manuscript, with the verdicts on what they cite."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from django.utils import timezone

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Citation, Manuscript, ManuscriptVersion
from ledger.models.manuscripts import STORED_FORMAT
from ledger.rules.chain import digest
from ledger.rules.format_1 import renamed_subjects
from ledger.rules.gate.state import Cited, GateState
from ledger.services.actors import Actor
from ledger.services.events import Change, attach, events_append, finding_evidence, locked
from ledger.services.manuscript_names import archived_set
from ledger.services.notifications import notifications_raise
from ledger.services.references import finding_keep, summary
from ledger.services.units import claims_tie, version_state
from retrieval.findings import Finding

FINDING_FIELDS = ("finding_json", "verdict", "retracted", "title", "checked_at", "due_at")


def files_hash(upload: ParsedManuscript) -> str:
    return digest([upload.main, upload.digests])


def manuscript_record(
    actor: Actor, name: str, upload: ParsedManuscript, findings: Sequence[Finding]
) -> ManuscriptVersion:
    """Files that have not changed make no new version; only the verdicts on their references are renewed."""
    project, now = actor.project, timezone.now()
    with locked(project):
        is_first = not project.manuscripts.filter(archived=False).exists()
        manuscript, _ = project.manuscripts.update_or_create(
            name=name, defaults={"handed_in_at": now}, create_defaults={"handed_in_at": now, "created_by": actor.name}
        )
        archived_set(actor, manuscript, False)
        latest = manuscript.latest
        if latest and _is_same(latest, upload):
            citations_update(actor, dict(zip(latest.citations.order_by("pk"), findings, strict=True)))
            return latest
        version = _version_create(actor, manuscript, upload, findings)
        references = [
            {"reference": row.reference_json, "finding": finding_evidence(row.finding_json)}
            for row in version.citations.order_by("pk")
        ]
        recorded = {"name": name, "version": version.number, "sha256": version.sha256, "files": version.digests}
        change = Change("manuscript.recorded", version.sha256, recorded | {"references": attach(project, references)})
        # Gates that judged the claims alone are stale once there is a manuscript.
        events_append(actor, change, outdates=project if is_first else manuscript)
        claims_tie(actor, manuscript, version_state(version))
    return version


def _is_same(version: ManuscriptVersion, upload: ParsedManuscript) -> bool:
    """A missing include or a newer reader can change what the same files are found to say and cite."""
    return (
        version.sha256 == files_hash(upload) and version.stored_format == STORED_FORMAT and version.parsed() == upload
    )


def _version_create(
    actor: Actor, manuscript: Manuscript, upload: ParsedManuscript, findings: Sequence[Finding]
) -> ManuscriptVersion:
    earlier = manuscript.latest
    version = ManuscriptVersion.objects.create(
        project=actor.project,
        manuscript=manuscript,
        number=earlier.number + 1 if earlier else 1,
        sha256=files_hash(upload),
        main=upload.main,
        title=upload.title,
        digests=upload.digests,
        sentences=upload.sentences,
        tables=upload.tables,
        problems=upload.problems,
        renamed_units=_renamed_since_format_1(earlier, upload, findings) if earlier else {},
        created_by=actor.name,
    )
    citations = []
    for reference, finding in zip(upload.references, findings, strict=True):
        citation = Citation(project=actor.project, version=version, key=reference.key, reference_json=asdict(reference))
        finding_keep(citation, finding)
        citations.append(citation)
    Citation.objects.bulk_create(citations, batch_size=500)
    if earlier:
        earlier.citations.update(due_at=None)
    version.refresh_from_db()  # its sentences are now JSON, as everyone else reads them
    manuscript.latest = version
    manuscript.save(update_fields=["latest"])
    version.manuscript = manuscript
    return version


def _renamed_since_format_1(
    earlier: ManuscriptVersion, upload: ParsedManuscript, findings: Sequence[Finding]
) -> dict[str, list[str]]:
    if earlier.stored_format == STORED_FORMAT:
        return dict(earlier.renamed_units)
    cited = [Cited(*pair) for pair in zip(upload.references, findings, strict=True)]
    now = GateState(claims=(), sentences=upload.sentences, tables=upload.tables, cited=cited)
    unchanged = {path for path, sha256 in upload.digests.items() if earlier.digests.get(path) == sha256}
    return renamed_subjects(version_state(earlier), now, unchanged)


def citations_update(actor: Actor, findings: Mapping[Citation, Finding]) -> list[Citation]:
    """Keeps new findings on cited entries, and returns the entries whose standing changed."""
    with locked(actor.project):
        # Read again, since the sources were asked outside the lock. An entry of an older version is left alone.
        current = Citation.objects.exclude(due_at=None).in_bulk([citation.pk for citation in findings])
        changed, known = [], {}
        for asked, finding in findings.items():
            if citation := current.get(asked.pk):
                known[citation] = citation.finding
                if finding_keep(citation, finding):
                    changed.append(citation)
                citation.save(update_fields=FINDING_FIELDS)
        for manuscript in Manuscript.objects.filter(latest__in={citation.version_id for citation in changed}):
            own = [row for row in changed if row.version_id == manuscript.latest_id]
            changes = [_checked(actor, manuscript, row) for row in own]
            outdated = any(_judged(known[row]) != _judged(row.finding) for row in own)
            events_append(actor, *changes, outdates=manuscript if outdated else None)
        notifications_raise(actor, list(known.items()))
    return changed


def _checked(actor: Actor, manuscript: Manuscript, citation: Citation) -> Change:
    finding = attach(actor.project, finding_evidence(citation.finding_json))
    entry = {"manuscript": manuscript.name, "key": citation.key, "finding": finding}
    return Change("reference.checked", "", entry | summary(citation.finding))


def _judged(finding: Finding) -> tuple[str, bool, bool]:
    """What a gate reads of a finding. A correction or a concern is no part of it, and leaves a pass standing."""
    return finding.verdict, bool(finding.retracted_by), bool(finding.unasked)
