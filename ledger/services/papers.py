"""Taking papers in, and keeping what is known of them current."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace

from django.db.models import Q, QuerySet
from django.utils import timezone

from ledger.models import Claim, Document, Paper, PaperName, Project
from ledger.rules.works import WorkIdentity, records_of
from ledger.services.actors import Actor
from ledger.services.checks import claims_assess
from ledger.services.events import Change, events_append, locked
from ledger.services.notifications import notifications_raise
from ledger.services.references import (
    FRESH_FOR,
    RETRY_AFTER,
    Answer,
    answers_for,
    finding_keep,
    summary,
    suspected_contradiction,
)
from ledger.services.texts import abstract_pin
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding, Verdict
from retrieval.records import Record, Reference
from retrieval.verify import abstract_for


def papers_held(project: Project, works: Sequence[WorkIdentity]) -> list[Paper | None]:
    """The project's paper for each work, in one query."""
    candidates: dict[str, list[Paper]] = {}
    names = PaperName.objects.filter(project=project, name__in={name for work in works for name in work.names})
    for row in names.select_related("paper"):
        candidates.setdefault(row.name, []).append(row.paper)

    def held(work: WorkIdentity) -> Paper | None:
        named = {paper for name in work.names for paper in candidates.get(name, ())}
        same = [paper for paper in named if work.same_as(WorkIdentity.of(paper.reference, paper.finding))]
        return min(same, key=lambda paper: (paper.verdict != Verdict.VERIFIED, paper.pk), default=None)

    return [held(work) for work in works]


def paper_look_up(reference: Reference, progress: Progress = unwatched) -> Answer:
    """The slow half of taking a paper in."""
    [answer] = answers_for([reference], progress=progress)
    return replace(answer, abstract=abstract_for(answer.finding)) if records_of(answer.finding) else answer


def paper_ingest(actor: Actor, reference: Reference, answer: Answer) -> tuple[Paper, bool]:
    """The project's paper for this work, and whether it is new."""
    with locked(actor.project):
        [paper] = papers_held(actor.project, [WorkIdentity.of(reference, answer.finding)])
        if paper is None:
            return _paper_create(actor, reference, answer), True
        if reference.key and not paper.key:
            paper.key = reference.key
            paper.save(update_fields=["key"])
        if paper.verdict != Verdict.VERIFIED and not paper.contradiction and _knows_more(reference, answer, paper):
            _correct(actor, paper, reference)
        # An answer about a differently typed entry may be a mismatch, which must not spoil a verified paper.
        if answer.finding.verdict == Verdict.VERIFIED or reference == paper.reference:
            papers_update(actor, {paper: answer})
            paper.refresh_from_db()
        return paper, False


def _knows_more(reference: Reference, answer: Answer, paper: Paper) -> bool:
    if records_of(answer.finding):
        return True
    return not records_of(paper.finding) and _is_complete(reference, answer.finding)


def _correct(actor: Actor, paper: Paper, reference: Reference) -> None:
    """A slip in a reference is mended by taking the same work in again."""
    if reference != paper.reference:
        paper.reference_json = asdict(reference)
        paper.save(update_fields=["reference_json"])
        events_append(actor, Change("paper.corrected", paper.public_id, {"reference": paper.reference_json}))


def _paper_create(actor: Actor, reference: Reference, answer: Answer) -> Paper:
    paper = Paper(project=actor.project, key=reference.key, reference_json=asdict(reference), created_by=actor.name)
    paper.evidence_level = Paper.Level.METADATA_ONLY
    _keep(paper, answer)
    paper.save()
    ingested = {"title": paper.title, "reference": paper.reference_json, **summary(answer.finding)}
    events_append(actor, Change("paper.ingested", paper.public_id, ingested))
    _name(paper)
    _pin_abstract(actor, paper, answer)
    return paper


def papers_due(papers: QuerySet[Paper]) -> list[Paper]:
    """Those that a claim cannot lean on without asking again."""
    unsettled = ~Q(verdict=Verdict.VERIFIED) | Q(retracted=True, contradiction="") | ~Q(finding_json__unasked=[])
    return list(papers.filter(unsettled | Q(checked_at__lt=timezone.now() - FRESH_FOR)))


def papers_update(actor: Actor, answers: Mapping[Paper, Answer]) -> list[Claim]:
    """Keeps new answers on held papers. Returns the claims whose status, reason or basis changed."""
    with locked(actor.project):
        # Read again, since the sources were asked outside the lock.
        current = Paper.objects.in_bulk([paper.pk for paper in answers])
        changed, checked = [], []
        for asked, answer in answers.items():
            paper = current[asked.pk]
            if paper.reference != asked.reference:
                continue  # corrected meanwhile, so the answer is about another entry
            checked.append((paper, paper.finding))
            if _keep(paper, answer):
                changed.append(paper)
                _name(paper)
            paper.save()
            _pin_abstract(actor, paper, answer)
        changes = [
            Change("paper.checked", paper.public_id, {**summary(paper.finding), "contradiction": paper.contradiction})
            for paper in changed
        ]
        events_append(actor, *changes)
        notifications_raise(actor, checked)
        return claims_assess(actor, actor.project.claims.filter(paper__in=changed)) if changed else []


def _keep(paper: Paper, answer: Answer) -> bool:
    changed, was = finding_keep(paper, answer.finding), paper.contradiction
    if answer.contradiction or not (paper.retracted or paper.finding.different_work):
        paper.contradiction = answer.contradiction
    if suspected_contradiction(paper.finding) and not paper.contradiction:
        paper.due_at = timezone.now() + RETRY_AFTER  # the second answer is still owed
    if paper.evidence_level == Paper.Level.METADATA_ONLY and _is_complete(paper.reference, paper.finding):
        paper.evidence_level = Paper.Level.RECORD
    return changed or paper.contradiction != was


def _is_complete(reference: Reference, finding: Finding) -> bool:
    items: Iterable[Record | Reference] = (reference, *records_of(finding))
    return any(item.title and item.authors and item.year for item in items)


def _name(paper: Paper) -> None:
    names = WorkIdentity.of(paper.reference, paper.finding).names
    rows = [PaperName(project_id=paper.project_id, paper=paper, name=name) for name in names]
    PaperName.objects.bulk_create(rows, ignore_conflicts=True)


def _pin_abstract(actor: Actor, paper: Paper, answer: Answer) -> None:
    if paper.evidence_level in (Paper.Level.METADATA_ONLY, Paper.Level.ABSTRACT):
        return
    records = (answer.abstract, *records_of(answer.finding))
    record = next((record for record in records if record and record.abstract), None)
    if record and not paper.documents.filter(kind=Document.Kind.ABSTRACT).exists():
        abstract_pin(actor, paper, record)
