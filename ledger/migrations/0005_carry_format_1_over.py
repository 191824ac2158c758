"""Gives what was stored in format 1 the identities, ranks and submissions that format 2 keeps."""

import json

from django.db import migrations

from ledger.manuscripts.parts import Sentence
from ledger.quotations.quotes import wording
from ledger.rules.chain import digest
from ledger.rules.gate.state import Cited, GateState
from ledger.rules.policy import STAGES
from retrieval.findings import Finding
from retrieval.records import Reference


def _versions(apps, project):
    """The latest first, each with the subjects that format 1 gave its entries."""
    versions = apps.get_model("ledger", "ManuscriptVersion").objects.filter(project=project)
    for version in versions.order_by("-pk").iterator(chunk_size=10):
        rows = list(version.citations.order_by("pk"))
        cited = [Cited(Reference.from_json(row.reference_json), Finding.from_json(row.finding_json)) for row in rows]
        sentences = [Sentence.from_json(sentence) for sentence in version.sentences]
        yield version, GateState(claims=(), sentences=sentences, cited=cited), [_former_subject(row) for row in rows]


def _former_subject(citation):
    stated = {name: value for name, value in citation.reference_json.items() if value and name not in ("file", "line")}
    return digest([stated, citation.finding_json["verdict"], bool(citation.finding_json["retracted_by"])])


def _give_identities(apps, project):
    subjects, places = {}, {}
    for version, state, former_subjects in _versions(apps, project):
        for former, cited in zip(former_subjects, state.cited, strict=True):
            subjects.setdefault(former, cited.subject)
        for unit in state.units:
            subjects.setdefault(digest([unit.wording, sorted(unit.keys)]), unit.identity)
            places.setdefault(unit.wording, (version.manuscript_id, unit.identity))
    for waiver in project.waivers.all():
        waiver.former_subject, waiver.subject = waiver.subject, subjects.get(waiver.subject, waiver.subject)
        waiver.save(update_fields=["former_subject", "subject"])
    for claim in project.claims.only("statement", "sentence", "project"):
        if place := places.get(wording(claim.sentence or claim.statement)):
            claim.manuscript_id, claim.covers = place
            claim.save(update_fields=["manuscript", "covers"])


def _give_ranks(project):
    """The role at the time was not kept. Unless the judge is known to be an author, no author may overrule them."""
    authors = project.members.filter(role="author").values_list("user__username", flat=True)
    judgements = project.judgements.filter(by_person=True)
    judgements.exclude(created_by__in=[f"{name} (browser)" for name in authors]).update(by_reviewer=True)


def _record_submissions(project):
    """The stage could only move to `submitted`, or past it, straight after a signed pass."""
    submitted = STAGES.index("submitted")
    for event in project.events.filter(kind="stage.moved").order_by("seq"):
        move = json.loads(event.data)
        if move["to"] != "submitted" and not STAGES.index(move["from"]) < submitted < STAGES.index(move["to"]):
            continue
        gate = project.gates.filter(seq__lt=event.seq).order_by("seq").last()
        signatures = project.signatures.filter(gate__judged=gate.judged, created_at__lte=event.at)
        if signature := signatures.order_by("pk").last():
            row = project.submittedversions.create(gate=gate, signature=signature, created_by=event.actor)
            project.submittedversions.filter(pk=row.pk).update(created_at=event.at)


def carry_over(apps, schema_editor):
    for project in apps.get_model("ledger", "Project").objects.all():
        _give_identities(apps, project)
        _give_ranks(project)
        _record_submissions(project)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0004_removable_papers_and_pdfs")]

    operations = [migrations.RunPython(carry_over)]
