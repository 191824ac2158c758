"""Reading the ledger into the state that a gate judges. Call these inside `locked`."""

from collections.abc import Sequence
from dataclasses import replace

from ledger.manuscripts.parts import ParsedManuscript, Sentence
from ledger.models import Claim, ManuscriptVersion, Paper, Project
from ledger.rules.gate.state import Cited, ClaimState, Ending, GateState, WaiverState
from ledger.rules.works import WorkIdentity
from ledger.services.manuscripts import reading_hash, standing_sentences
from retrieval.findings import Finding
from retrieval.records import Problem

STATED = ("statement", "sentence", "status", "reason", "message", "next_step", "basis", "value")


def stored_state(project: Project, version: ManuscriptVersion | None) -> GateState:
    if version is None:
        return _ledger_state(project)
    return replace(
        _ledger_state(project),
        manuscript=version.sha256,
        sentences=[Sentence.from_json(sentence) for sentence in version.sentences],
        cited=[Cited(citation.reference, citation.finding) for citation in version.citations.order_by("pk")],
        problems=[Problem(**problem) for problem in version.problems],
        elsewhere=frozenset(standing_sentences(project, other_than=version.manuscript.name)),
    )


def passing_state(project: Project, name: str, reading: ParsedManuscript, findings: Sequence[Finding]) -> GateState:
    """The state for a manuscript that is not to be stored."""
    return replace(
        _ledger_state(project),
        manuscript=reading_hash(reading),
        sentences=reading.sentences,
        cited=[Cited(*pair) for pair in zip(reading.references, findings, strict=True)],
        problems=reading.problems,
        elsewhere=frozenset(standing_sentences(project, other_than=name)),
    )


def _ledger_state(project: Project) -> GateState:
    waivers = {row.subject: WaiverState(row.reason, row.created_by) for row in project.waivers.filter(withdrawn=False)}
    return GateState(claims=_claims(project), policy=project.policy, waivers=waivers)


def _claims(project: Project) -> list[ClaimState]:
    rows = list(project.claims.order_by("pk").values("pk", "paper", "run__uid", "supersedes", *STATED))
    papers = Paper.objects.filter(pk__in=project.claims.values("paper"))
    works = {paper.pk: WorkIdentity.of(paper.reference, paper.finding) for paper in papers}
    contradicted = {row["pk"] for row in rows if row["status"] == Claim.Status.CONTRADICTED}
    endings = {row["supersedes"]: Ending("superseded") for row in rows if row["supersedes"] not in contradicted}
    for retired in project.retirements.all():
        endings[retired.claim_id] = Ending("retired", retired.by_person, retired.created_by, retired.reason)
    return [
        ClaimState(
            id=Claim.id_for(row["pk"]),
            paper_id=Paper.id_for(row["paper"]),
            work=works.get(row["paper"]),
            run_id=str(row["run__uid"] or ""),
            ending=endings.get(row["pk"]),
            **{name: row[name] for name in STATED},
        )
        for row in rows
    ]
