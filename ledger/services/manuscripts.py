"""Versions of a manuscript, with the verdicts on what they cite."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache

from django.utils import timezone

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Citation, Manuscript, ManuscriptVersion, Project
from ledger.quotations.quotes import wording
from ledger.rules.chain import digest
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.notifications import notifications_raise
from ledger.services.references import finding_keep, summary
from registry_common.errors import Missing
from retrieval.findings import Finding

FINDING_FIELDS = ("finding_json", "verdict", "retracted", "title", "checked_at", "due_at")


def reading_hash(reading: ParsedManuscript) -> str:
    return digest([reading.main, reading.digests])


def manuscript_named(project: Project, name: str = "") -> Manuscript | None:
    """With no name, the one handed in last. A bare bibliography has no sentences, and never displaces a paper."""
    manuscripts = project.manuscripts.select_related("latest").order_by("-handed_in_at")
    if not name:
        return manuscripts.exclude(latest__sentences=[]).first() or manuscripts.first()
    if manuscript := manuscripts.filter(name=name).first():
        return manuscript
    names = ", ".join(manuscripts.values_list("name", flat=True)[:20]) or "none"
    raise Missing("manuscript_not_found", f"This project has no manuscript {name!r}.", f"Its manuscripts: {names}.")


@lru_cache(maxsize=64)
def _sentences(version_id: int, sha256: str) -> dict[str, str]:
    """A version never changes. The hash is in the key because ids recur in a new database."""
    stored = ManuscriptVersion.objects.values_list("sentences", flat=True).get(pk=version_id)
    return {key: sentence["text"] for sentence in stored if (key := wording(sentence["text"]))}


def standing_sentences(project: Project, *, other_than: str = "") -> dict[str, str]:
    """The sentences of each manuscript's latest version, by their wording."""
    latest = project.manuscripts.exclude(name=other_than).exclude(latest=None).values_list("latest", "latest__sha256")
    return {key: text for version in latest for key, text in _sentences(*version).items()}


def manuscript_record(
    actor: Actor, name: str, reading: ParsedManuscript, findings: Sequence[Finding]
) -> ManuscriptVersion:
    """Files that have not changed make no new version; only the verdicts on their references are renewed."""
    project, now = actor.project, timezone.now()
    with locked(project):
        is_first = not project.manuscripts.exists()
        manuscript, _ = project.manuscripts.update_or_create(
            name=name, defaults={"handed_in_at": now}, create_defaults={"handed_in_at": now, "created_by": actor.name}
        )
        latest = manuscript.latest
        if latest and _is_same(latest, reading):
            citations_update(actor, dict(zip(latest.citations.order_by("pk"), findings, strict=True)))
            return latest
        version = _version_create(actor, manuscript, reading, findings)
        recorded = {"name": name, "version": version.number, "sha256": version.sha256, "files": version.digests}
        # Gates that judged the claims alone are stale once there is a manuscript.
        events_append(actor, Change("manuscript.recorded", version.sha256, recorded), outdates=manuscript)
        if is_first:
            project.changed_seq = manuscript.changed_seq
            project.save(update_fields=["changed_seq"])
        _tie_claims(actor, _sentences(version.pk, version.sha256))
    return version


def _is_same(version: ManuscriptVersion, reading: ParsedManuscript) -> bool:
    """A missing include or a newer reader can change what the same files are found to cite."""
    keys = list(version.citations.order_by("pk").values_list("key", flat=True))
    return (
        version.sha256 == reading_hash(reading)
        and keys == [reference.key for reference in reading.references]
        and digest([version.sentences, version.problems]) == digest([reading.sentences, reading.problems])
    )


def _version_create(
    actor: Actor, manuscript: Manuscript, reading: ParsedManuscript, findings: Sequence[Finding]
) -> ManuscriptVersion:
    earlier = manuscript.latest
    version = ManuscriptVersion.objects.create(
        project=actor.project,
        manuscript=manuscript,
        number=earlier.number + 1 if earlier else 1,
        sha256=reading_hash(reading),
        main=reading.main,
        title=reading.title,
        digests=reading.digests,
        sentences=reading.sentences,
        problems=reading.problems,
        created_by=actor.name,
    )
    citations = []
    for reference, finding in zip(reading.references, findings, strict=True):
        citation = Citation(project=actor.project, version=version, key=reference.key, reference_json=asdict(reference))
        finding_keep(citation, finding)
        citations.append(citation)
    Citation.objects.bulk_create(citations, batch_size=500)
    if earlier:
        earlier.citations.update(due_at=None)
    manuscript.latest = version
    manuscript.save(update_fields=["latest"])
    return version


def _tie_claims(actor: Actor, sentences: Mapping[str, str]) -> None:
    """A claim that came before its sentence is tied to it now, so that a later edit of the sentence is noticed."""
    loose = actor.project.claims.open().filter(sentence="").only("statement")
    tied = [claim for claim in loose if wording(claim.statement) in sentences]
    for claim in tied:
        claim.sentence = claim.statement
        claim.save(update_fields=["sentence"])
    events_append(actor, *(Change("claim.tied", claim.public_id, {"sentence": claim.sentence}) for claim in tied))


def citations_update(actor: Actor, findings: Mapping[Citation, Finding]) -> list[Citation]:
    """Keeps new findings on cited entries, and returns the entries whose standing changed."""
    with locked(actor.project):
        # Read again, since the sources were asked outside the lock. An entry of an older version is left alone.
        current = Citation.objects.exclude(due_at=None).in_bulk([citation.pk for citation in findings])
        changed, known = [], {}
        for asked, finding in findings.items():
            if citation := current.get(asked.pk):
                known[citation] = citation.finding
                changed += [citation] * finding_keep(citation, finding)
                citation.save(update_fields=FINDING_FIELDS)
        for manuscript in Manuscript.objects.filter(latest__in={citation.version_id for citation in changed}):
            own = [row for row in changed if row.version_id == manuscript.latest_id]
            changes = [
                Change("reference.checked", "", {"manuscript": manuscript.name, "key": row.key, **summary(row.finding)})
                for row in own
            ]
            outdated = any(_judged(known[row]) != _judged(row.finding) for row in own)
            events_append(actor, *changes, outdates=manuscript if outdated else None)
        notifications_raise(actor, list(known.items()))
    return changed


def _judged(finding: Finding) -> tuple[str, bool, bool]:
    """What a gate reads of a finding. A correction or a concern is no part of it, and leaves a pass standing."""
    return finding.verdict, bool(finding.retracted_by), bool(finding.unasked)
