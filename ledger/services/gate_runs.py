"""Running the gate, wherever that is asked for: renew, audit, check the claims, judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from django.utils import timezone

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Citation, Gate, Manuscript, ManuscriptVersion, Paper, Project
from ledger.numbers import audit_numbers
from ledger.numbers.findings import Tracing
from ledger.rules.gate.state import GateState
from ledger.services.actors import Actor
from ledger.services.audit_records import (
    audit_keep,
    is_imported,
    kept_tracing,
    last_audit,
    only_disputed,
    with_kept_readings,
)
from ledger.services.audits import Audit, audit_manuscript
from ledger.services.checks import claims_assess
from ledger.services.decisions import pins_of
from ledger.services.events import locked
from ledger.services.gates import gate_judge
from ledger.services.library import MatchedLibrary, library_keep, library_match
from ledger.services.manuscripts import citations_update, manuscript_record
from ledger.services.papers import papers_due, papers_update
from ledger.services.readings import read_citations
from ledger.services.references import FRESH_FOR, Answer, answers_for, awaits_a_source, is_news
from ledger.services.texts import pinned_texts
from registry_common.errors import Conflict
from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding
from retrieval.verify import verify


@dataclass(frozen=True)
class GateMaterials:
    """What a gate may be given besides the manuscript."""

    tracing: Tracing | None = None  # made where the results lie
    results: Mapping[str, bytes] = field(default_factory=dict)
    library: Mapping[str, bytes] = field(default_factory=dict)
    offline: bool = False
    by_person: bool = False  # only a person's PDFs can settle a doubt


@dataclass(frozen=True)
class Examination:
    """What the slow step found: of an upload, of a stored version, or with neither, of the claims alone."""

    papers: Mapping[Paper, Answer]
    audit: Audit | None = None
    library: MatchedLibrary = field(default_factory=lambda: MatchedLibrary([], {}))
    upload: ParsedManuscript | None = None
    findings: Sequence[Finding] = ()  # on the upload's references
    name: str = ""  # that the upload is to be stored under
    version: ManuscriptVersion | None = None
    renewed: Mapping[Citation, Finding] = field(default_factory=dict)


def examine_upload(
    project: Project, upload: ParsedManuscript, name: str, materials: GateMaterials, progress: Progress = unwatched
) -> Examination:
    findings = verify(upload.references, offline=materials.offline, for_ledger=True, progress=progress)
    earlier = project.manuscripts.filter(name=name).first()
    examined = _examine(project, upload, findings, earlier, materials, progress)
    return replace(examined, upload=upload, findings=findings, name=name)


def examine_stored(
    project: Project, manuscript: Manuscript | None, materials: GateMaterials, progress: Progress = unwatched
) -> Examination:
    if manuscript is None or manuscript.latest is None:
        return Examination(_renewed_papers(project, materials, progress))
    version = manuscript.latest
    citations = list(version.citations.order_by("pk"))
    renewed = {} if materials.offline else _renewed_citations(citations, progress)
    findings = [
        renewed[row] if row in renewed and is_news(renewed[row], row.finding) else row.finding for row in citations
    ]
    examined = _examine(project, version.parsed(), findings, manuscript, materials, progress)
    return replace(examined, version=version, renewed=renewed)


def _examine(
    project: Project,
    manuscript: ParsedManuscript,
    findings: Sequence[Finding],
    stored: Manuscript | None,
    materials: GateMaterials,
    progress: Progress,
) -> Examination:
    papers = _renewed_papers(project, materials, progress)
    if not manuscript.sentences and not manuscript.tables:
        return Examination(papers)
    readings = read_citations(
        project,
        manuscript,
        findings,
        library=materials.library,
        trust_library=materials.by_person,
        offline=materials.offline,
        progress=progress,
    )
    if earlier := last_audit(stored):
        readings = with_kept_readings(readings, manuscript, earlier)
    audit = replace(_numbers(project, manuscript, stored, materials), citations=readings)
    return Examination(papers, audit, library_match(manuscript.references, findings, materials.library))


def _numbers(
    project: Project, manuscript: ParsedManuscript, stored: Manuscript | None, materials: GateMaterials
) -> Audit:
    """With no result files at hand, as in the admin, numbers are held against the values that matched last time."""
    audit = audit_manuscript(
        project, manuscript, only="numbers", tracing=materials.tracing, results=materials.results, pins=pins_of(project)
    )
    earlier = last_audit(stored)
    traced_anew = {trace.slot_id for tracing in audit.tracings for trace in tracing.traces if is_imported(trace)}
    kept = kept_tracing(earlier, traced_anew) if earlier else Tracing()
    if not kept.traces:
        return audit
    if traced_anew or (materials.tracing and materials.tracing.files_read):
        # Today's files decide what is traced, but leaving a file out must not clear a conflict with it.
        kept = only_disputed(kept, audit_numbers(manuscript, [kept, *audit.tracings]))
    tracings = [kept, *audit.tracings]
    return replace(audit, numbers=audit_numbers(manuscript, tracings), tracings=tracings)


def _renewed_citations(citations: Sequence[Citation], progress: Progress) -> dict[Citation, Finding]:
    long_ago = timezone.now() - FRESH_FOR
    due = [row for row in citations if row.checked_at < long_ago or awaits_a_source(row.reference, row.finding)]
    answers = answers_for([row.reference for row in due], progress=progress) if due else []
    return {row: answer.finding for row, answer in zip(due, answers, strict=True)}


def _renewed_papers(project: Project, materials: GateMaterials, progress: Progress) -> dict[Paper, Answer]:
    papers = project.papers.filter(pk__in=project.claims.all().open().values("paper"))
    pinned_texts(papers.values_list("pk", flat=True))  # loaded now, so that the project is locked for less time
    due = [] if materials.offline else papers_due(papers)
    answers = answers_for([paper.reference for paper in due], progress=progress) if due else []
    return dict(zip(due, answers, strict=True))


def gate_run(actor: Actor, examined: Examination) -> tuple[Gate, GateState]:
    with locked(actor.project):
        version = examination_keep(actor, examined)
        claims_assess(actor, actor.project.claims.all())
        return gate_judge(actor, version.manuscript if version else None)


def examination_keep(actor: Actor, examined: Examination) -> ManuscriptVersion | None:
    with locked(actor.project):
        version = _version_keep(actor, examined)
        papers_update(actor, examined.papers)
        library_keep(actor, examined.library.matches)
        if version and (audit := examined.audit):
            audit_keep(actor, version, audit.citations, audit.numbers, audit.tracings)
    return version


def _version_keep(actor: Actor, examined: Examination) -> ManuscriptVersion | None:
    if examined.upload:
        return manuscript_record(actor, examined.name, examined.upload, examined.findings)
    if examined.version is None:
        return None
    manuscript = actor.project.manuscripts.filter(latest=examined.version).first()
    if manuscript is None:
        message = _("Version {number} is not the latest.", number=examined.version.number)
        raise Conflict("manuscript_changed", message, _("Run the gate again."))
    citations_update(actor, examined.renewed)
    return manuscript.latest
