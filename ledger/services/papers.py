"""Taking papers in, and keeping what is known of them current."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace

from django.db.models import Q, QuerySet
from django.utils import timezone

from ledger.models import Claim, Document, Paper, PaperName, Project
from ledger.models.papers import search_text_of
from ledger.rules.works import WorkIdentity, records_of
from ledger.services.actors import Actor
from ledger.services.checks import claims_assess
from ledger.services.events import Change, attach, events_append, finding_evidence, locked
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
from retrieval.formats.writing.bibtex import write_bibtex
from retrieval.formats.writing.citing import keyed
from retrieval.fulltext.abstracts import abstracts_for
from retrieval.records import Json, Record, Reference


def papers_for(project: Project, works: Sequence[WorkIdentity]) -> list[Paper | None]:
    """The project's paper for each work, in one query."""
    candidates: dict[str, list[Paper]] = {}
    names = PaperName.objects.filter(project=project, name__in={name for work in works for name in work.names})
    for row in names.select_related("paper"):
        candidates.setdefault(row.name, []).append(row.paper)

    def paper_for(work: WorkIdentity) -> Paper | None:
        named = {paper for name in work.names for paper in candidates.get(name, ())}
        same = [paper for paper in named if work.same_as(WorkIdentity.of(paper.reference, paper.finding))]
        return min(same, key=lambda paper: (paper.verdict != Verdict.VERIFIED, paper.pk), default=None)

    return [paper_for(work) for work in works]


def paper_look_up(reference: Reference, progress: Progress = unwatched) -> Answer:
    """The slow half of taking a paper in."""
    return papers_look_up([reference], progress)[0]


def papers_look_up(references: Sequence[Reference], progress: Progress = unwatched) -> list[Answer]:
    answers = answers_for(references, progress=progress)
    abstracts = abstracts_for([records_of(answer.finding) for answer in answers], progress=progress)
    return [replace(answer, abstract=abstract) for answer, abstract in zip(answers, abstracts, strict=True)]


def paper_ingest(actor: Actor, reference: Reference, answer: Answer) -> tuple[Paper, bool]:
    """The project's paper for this work, and whether it is new."""
    with locked(actor.project):
        [paper] = papers_for(actor.project, [WorkIdentity.of(reference, answer.finding)])
        if paper is None:
            return _paper_create(actor, reference, answer), True
        if reference.key and not paper.key:
            paper.key = reference.key
            paper.search_text = _search_text(paper)
            paper.save(update_fields=["key", "search_text"])
            events_append(actor, _checked(paper))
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
    ingested = {"reference": paper.reference_json, **_described(paper)}
    events_append(actor, Change("paper.ingested", paper.public_id, ingested))
    _name(paper)
    _pin_abstract(actor, paper, answer)
    return paper


def bibtex_entries(papers: Sequence[Paper]) -> dict[Paper, tuple[str, str]]:
    """The key and the entry of each paper that a source has described."""
    described = {paper: _to_cite(paper.finding) for paper in papers if records_of(paper.finding)}
    entries: dict[Paper, tuple[str, str]] = {}
    taken: Counter[str] = Counter()
    for paper, (generated, record) in zip(described, keyed(described.values()), strict=True):
        key = paper.key if re.fullmatch(r"[^\s,{}\\%#~\"]+", paper.key) else generated.key
        taken[key] += 1
        key = f"{key}-{paper.public_id}" if taken[key] > 1 else key
        opening, _comma, fields = write_bibtex([record]).partition(",")
        entries[paper] = key, f"{opening.partition('{')[0]}{{{key},{fields}"
    return entries


def _to_cite(finding: Finding) -> Record:
    """With the notices of all its versions, so that a retracted work's entry says so."""
    return replace(records_of(finding)[0], notices=finding.notices)


def papers_due(papers: QuerySet[Paper]) -> list[Paper]:
    """Those that a claim cannot lean on without asking again."""
    unsettled = ~Q(verdict=Verdict.VERIFIED) | Q(retracted=True, contradiction="") | ~Q(finding_json__unasked=[])
    return list(papers.filter(unsettled | Q(checked_at__lt=timezone.now() - FRESH_FOR)))


def papers_update(actor: Actor, answers: Mapping[Paper, Answer]) -> list[Claim]:
    """Keeps new answers on held papers. Returns the claims whose status, reason or basis changed."""
    with locked(actor.project):
        # Read again, since the sources were asked outside the lock.
        current = Paper.objects.in_bulk([paper.pk for paper in answers])
        changed, checked, redescribed = [], [], []
        for asked, answer in answers.items():
            paper = current.get(asked.pk)
            if paper is None or paper.reference != asked.reference:
                continue  # removed or corrected meanwhile, so the answer is about another entry
            described = (paper.title, paper.evidence_level)
            checked.append((paper, paper.finding))
            if _keep(paper, answer):
                changed.append(paper)
                _name(paper)
            elif described != (paper.title, paper.evidence_level):
                redescribed.append(paper)
            paper.save()
            _pin_abstract(actor, paper, answer)
        events_append(actor, *map(_checked, changed + redescribed))
        notifications_raise(actor, checked)
        return claims_assess(actor, actor.project.claims.filter(paper__in=changed)) if changed else []


def _described(paper: Paper) -> Json:
    """What the chain records of a paper, which is all that an export shows of it."""
    evidence = attach(paper.project, finding_evidence(paper.finding_json))
    named = {"title": paper.title, "key": paper.key, "evidence_level": paper.evidence_level}
    return {**named, **summary(paper.finding), "finding": evidence}


def _checked(paper: Paper) -> Change:
    return Change("paper.checked", paper.public_id, {**_described(paper), "contradiction": paper.contradiction})


def _search_text(paper: Paper) -> str:
    return search_text_of(paper.key, paper.reference_json, paper.finding_json)


def _keep(paper: Paper, answer: Answer) -> bool:
    changed, was = finding_keep(paper, answer.finding), paper.contradiction
    if answer.contradiction or not (paper.retracted or paper.finding.different_work):
        paper.contradiction = answer.contradiction
    if suspected_contradiction(paper.finding) and not paper.contradiction:
        paper.due_at = timezone.now() + RETRY_AFTER  # the second answer is still owed
    if paper.evidence_level == Paper.Level.METADATA_ONLY and _is_complete(paper.reference, paper.finding):
        paper.evidence_level = Paper.Level.RECORD
    paper.search_text = _search_text(paper)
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
