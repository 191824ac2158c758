"""Where projects stand and what waits in each, in a number of queries that does not grow with them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Count, Max, Q, QuerySet

from ledger.models import Citation, Claim, Gate, Retirement, Waiver
from ledger.services.actors import REVIEWERS, Actor
from ledger.services.gates import with_signatures
from retrieval.findings import Verdict
from retrieval.records import Json
from retrieval.verify.coverage import is_on_the_web

FOR_A_PERSON = ("needs_judgement", "document_unconfirmed", "no_text", "no_quote")  # reasons that no agent can clear


def latest_gates(projects: Iterable[int]) -> QuerySet[Gate]:
    """The last gate of each manuscript, and the last of each project's claims alone."""
    each = Gate.objects.filter(project__in=list(projects)).values("project", "version__manuscript")
    return with_signatures(Gate.objects.filter(pk__in=each.annotate(last=Max("pk")).values("last")).order_by("pk"))


def standing_of(gate: Gate | None) -> str:
    if gate is None:
        return "ungated"
    if gate.stale:
        return "stale"
    return "blocked" if gate.status == Gate.Status.BLOCKED else "signed" if gate.signed_by else "to_sign"


def live_claim_counts(projects: Sequence[int]) -> defaultdict[int, Counter[tuple[str, str]]]:
    """By project, then by status and reason. An index counts them all, and the few that have ended are taken off."""
    claims = Claim.objects.filter(project__in=projects)
    superseded = claims.filter(supersedes__isnull=False).values("supersedes")
    retired = Retirement.objects.filter(project__in=projects).values("claim")
    ended = Claim.objects.filter(Q(pk__in=retired) | (Q(pk__in=superseded) & ~Q(status=Claim.Status.CONTRADICTED)))
    counts: defaultdict[int, Counter[tuple[str, str]]] = defaultdict(Counter)
    for rows, sign in ((claims, 1), (ended, -1)):
        for project, status, reason, count in rows.values_list("project", "status", "reason").annotate(Count("pk")):
            counts[project][status, reason] += sign * count
    return counts


def by_status(counts: Counter[tuple[str, str]]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for (status, _), count in counts.items():
        totals[status] += count
    return totals


def reference_counts(versions: Iterable[int | None]) -> defaultdict[int, Counter[str]]:
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    rows = Citation.objects.filter(version__in=list(versions)).values_list("version", "verdict", "retracted")
    for version, verdict, retracted, count in rows.annotate(Count("pk")):
        counts[version]["retracted" if retracted else verdict] += count
    return counts


@dataclass
class Task:
    """Something in a gate's report that a person can settle: a sentence, a reference, web pages, or a signature."""

    kind: str
    gate: Gate
    blockers: list[Json] = field(default_factory=list)

    @property
    def name(self) -> str:
        """It survives another run of the gate."""
        if self.kind in ("sentence", "reference"):
            return str(self.blockers[0]["waivable"][:16])
        return f"{self.kind}-{self.gate.version.manuscript_id if self.gate.version else 0}"


def tasks_in(gates: Sequence[Gate], actors: dict[int, Actor]) -> list[Task]:
    """What these gates leave for the viewer, less what has been waived or claimed since they ran."""
    gates = [gate for gate in gates if not gate.version or gate.version.manuscript.latest_id == gate.version_id]
    waivable = [(gate, row) for gate in gates for row in gate.report["blockers"] if row["waivable"]]
    projects = {gate.project_id for gate in gates}
    waived = set(Waiver.objects.filter(project__in=projects, withdrawn=False).values_list("project", "subject"))
    claimed, on_the_web = _claimed(projects, {row["sentence"] for _, row in waivable} - {""}), _on_the_web(gates)

    tasks: dict[tuple[int, str], Task] = {}
    for gate, blocker in waivable:
        project = gate.project_id
        # A claim that is still unsettled stands in for its sentence. A verified one may since have been enough.
        statuses = claimed[project, blocker["sentence"]] - (set() if gate.stale else {Claim.Status.VERIFIED})
        if statuses or (project, blocker["waivable"]) in waived:
            continue
        is_web = blocker["code"] == "reference_inconclusive" and (gate.version_id, blocker["key"]) in on_the_web
        task = Task("sentence" if blocker["sentence"] else "web" if is_web else "reference", gate, [blocker])
        if (project, task.name) in tasks:
            tasks[project, task.name].blockers.append(blocker)
        else:
            tasks[project, task.name] = task
    signing = [Task("sign", gate) for gate in gates if standing_of(gate) == "to_sign"]
    every = [*tasks.values(), *signing]
    return [task for task in every if task.kind == "sentence" or actors[task.gate.project_id].may(REVIEWERS)]


def _claimed(projects: set[int], sentences: set[str]) -> defaultdict[tuple[int, str], set[str]]:
    """The statuses of the live claims on each of these sentences."""
    statuses = defaultdict(set)
    covering = Claim.objects.filter(project__in=projects, sentence__in=sentences).live()
    for project, sentence, status in covering.values_list("project", "sentence", "status"):
        statuses[project, sentence].add(status)
    return statuses


def _on_the_web(gates: Sequence[Gate]) -> set[tuple[int, str]]:
    doubtful = Citation.objects.filter(version__in={gate.version_id for gate in gates}, verdict=Verdict.INCONCLUSIVE)
    rows = doubtful.only("version", "key", "reference_json")
    return {(row.version_id, row.key) for row in rows if is_on_the_web(row.reference)}
