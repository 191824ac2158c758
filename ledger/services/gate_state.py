"""Reading the ledger into the state that a gate judges. Call these inside `locked` for one consistent view."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ledger.models import Claim, Manuscript, ManuscriptVersion, Paper, Project
from ledger.models.claims import is_live
from ledger.numbers.findings import NumberFinding
from ledger.readings.reading import CitationReading
from ledger.rules.gate import Report, judge
from ledger.rules.gate.state import ClaimEnding, ClaimState, DecisionState, GateState, WaiverState
from ledger.rules.run_evidence import claimed_number
from ledger.rules.works import WorkIdentity
from ledger.services.rulings import rulings_in
from ledger.services.units import standing_versions, version_state
from ledger.text.figures import is_printed_as

STATED = ("statement", "sentence", "status", "reason", "message", "next_step", "basis", "metric", "value")
MOST_VERSIONS_SEARCHED = 5  # for the place where a sentence that is gone last stood
Renamed = Mapping[str, Sequence[str]]


def stored_state(project: Project, version: ManuscriptVersion | None) -> GateState:
    """With no version, the claims are judged alone."""
    renamed: Renamed = version.renamed_units if version else {}
    state = replace(
        version_state(version) if version else GateState(claims=()),
        claims=_claims(project, version, renamed),
        policy=project.policy,
        rulings=rulings_in(project),
        waivers=_waivers(project, renamed),
        decisions=_decisions(project),
    )
    if version is None:
        return state
    audit = version.audit
    others = [other for manuscript, other in standing_versions(project).items() if manuscript != version.manuscript]
    state = replace(
        state,
        name=version.manuscript.name,
        readings=[CitationReading.from_json(row) for row in audit.citations] if audit else [],
        numbers=[NumberFinding.from_json(row) for row in audit.numbers] if audit else [],
        elsewhere=frozenset(unit.identity for other in others for unit in other.units),
    )
    return _with_last_places(state, version)


def report_now(project: Project, manuscript: Manuscript | None) -> Report:
    """What a gate would say at this moment, from the last audit. Nothing is asked and nothing is stored."""
    return judge(stored_state(project, manuscript.latest if manuscript else None))


def _now_called(subject: str, renamed: Renamed) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*renamed.get(subject, ()), subject])) if subject else ()


def _waivers(project: Project, renamed: Renamed) -> dict[str, WaiverState]:
    return {
        subject: WaiverState(row.pk, row.reason, row.created_by)
        for row in project.waivers.filter(withdrawn=False).order_by("pk")
        for subject in _now_called(row.subject, renamed)
    }


def _decisions(project: Project) -> dict[str, DecisionState]:
    return {
        row.subject: DecisionState(
            id=row.pk,
            accepted=row.outcome == row.Outcome.ACCEPTED,
            by=row.created_by,
            note=row.note,
            by_reviewer=row.by_reviewer,
            sentence=row.label,
            work=row.work,
        )
        for row in project.decisions.order_by("pk")
    }


def _claims(project: Project, version: ManuscriptVersion | None, renamed: Renamed) -> list[ClaimState]:
    columns = ("pk", "paper", "run__uid", "manuscript", "covers", "live", *STATED)
    rows = project.claims.annotate(live=is_live()).order_by("pk").values(*columns)
    papers = Paper.objects.filter(pk__in=project.claims.values("paper"))
    works = {paper.pk: WorkIdentity.of(paper.reference, paper.finding) for paper in papers}
    retired = {
        row.claim_id: ClaimEnding(row.by_person, row.created_by, row.reason) for row in project.retirements.all()
    }
    other_results = _other_results(project)
    return [
        ClaimState(
            id=Claim.id_for(row["pk"]),
            paper_id=Paper.id_for(row["paper"]),
            work=works.get(row["paper"]),
            run_id=str(row["run__uid"] or ""),
            ending=None if row["live"] else retired.get(row["pk"], ClaimEnding()),
            covers=_now_called(row["covers"], renamed),
            is_tied_here=version is not None and row["manuscript"] == version.manuscript_id,
            other_results=other_results.get(row["pk"], ()),
            **{name: row[name] for name in STATED},
        )
        for row in rows
    ]


def _other_results(project: Project) -> dict[int, tuple[tuple[str, float], ...]]:
    """By claim, what later runs of its run's command gave, where that does not bear its figure out."""
    claims = Claim.objects.filter(project=project, status=Claim.Status.VERIFIED, run__isnull=False).live()
    runs = project.runs.filter(exit_code=0, command__in=claims.values("run__command")).order_by("started_at", "pk")
    by_command = defaultdict(list)
    for run in runs.only("project", "uid", "command", "directory", "metrics"):
        by_command[run.command, run.directory].append(run)
    later = {run.pk: series[place + 1 :] for series in by_command.values() for place, run in enumerate(series[:-1])}
    found = {}
    for claim in claims.filter(run__in=later).only("run", "statement", "metric", "value"):
        number, metric = claimed_number(claim.statement, claim.value), claim.metric
        results = [(str(run.uid), run.metrics[metric]) for run in later[claim.run_id or 0] if metric in run.metrics]
        found[claim.pk] = tuple((uid, result) for uid, result in results if not is_printed_as(result, number, metric))
    return found


def _with_last_places(state: GateState, version: ManuscriptVersion) -> GateState:
    """A blocker on a sentence that is gone points at where it stood."""
    gone = {claim.covers[-1] for claim in state.live if not state.unit_of(claim)}
    if not gone:
        return state
    places: dict[str, tuple[str, int]] = {}
    earlier = version.manuscript.versions.filter(number__lt=version.number).order_by("-number")
    for old in earlier[:MOST_VERSIONS_SEARCHED]:
        places = {unit.identity: (unit.file, unit.line) for unit in version_state(old).units} | places
        if gone <= places.keys():
            break
    claims = [
        replace(claim, last_seen=places[claim.covers[-1]]) if claim.covers and claim.covers[-1] in places else claim
        for claim in state.claims
    ]
    return replace(state, claims=claims)
