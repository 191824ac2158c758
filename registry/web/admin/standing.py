"""Where manuscripts stand: their last gates, what blocks them now, and what was submitted."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache

from django.db.models import Case, Count, Max, QuerySet, Value, When

from ledger.models import Citation, Gate, Manuscript, SubmittedVersion, Waiver
from ledger.rules.gate import judge
from ledger.rules.gate.blocker import Blocker
from ledger.rules.gate.state import GateState
from ledger.services.gate_state import stored_state
from ledger.services.gates import with_signatures
from retrieval.records import Json


@dataclass
class Standing:
    """Every page takes a manuscript's verdict and its counts from here, so that they agree."""

    manuscript: Manuscript | None  # none for the claims alone
    gate: Gate | None
    submitted: SubmittedVersion | None = None  # its last submission, which may be of an earlier version

    @property
    def project_id(self) -> int:
        row = self.manuscript or self.gate
        assert row
        return row.project_id

    @property
    def is_current(self) -> bool:
        """The gate judged the evidence as it now is. One in stored format 1 had read no citation and no number."""
        return self.gate is not None and not self.gate.stale and "scope" in self.gate.report

    @property
    def code(self) -> str:
        if self.gate is None:
            return "ungated"
        if self.is_current and self.gate.status == Gate.Status.BLOCKED:
            return "blocked"
        if not self.gate.stale and self.submitted and self.submitted.gate.version_id == self.gate.version_id:
            return "submitted"
        if not self.is_current:
            return "stale"
        if self.gate.report["scope"] == "references":
            return "references_hold"
        return "signed" if self.gate.signed_by else "to_sign"

    @cached_property
    def report(self) -> Json:
        """The gate's report, or if that is out of date, what a gate would now make of the stored audit."""
        if self.manuscript and not self.is_current:
            return _report_now(self.manuscript, _last_change(self.manuscript))
        assert self.gate
        return stored_report(self.gate)

    @property
    def blockers(self) -> list[Json]:
        return list(self.report["blockers"])


def standings_in(projects: Iterable[int], manuscript: Manuscript | None = None) -> list[Standing]:
    """Of each manuscript that is not archived, the latest first, or of one. A project with none has its claims'."""
    projects = list(projects)
    manuscripts = Manuscript.objects.filter(project__in=projects).select_related("project", "latest")
    manuscripts = manuscripts.filter(pk=manuscript.pk) if manuscript else manuscripts.filter(archived=False)
    listed = list(manuscripts.defer("latest__sentences", "latest__tables").order_by("-handed_in_at"))

    each = Gate.objects.filter(project__in=projects).values("project", "version__manuscript")
    gates = list(with_signatures(Gate.objects.filter(pk__in=each.annotate(last=Max("pk")).values("last"))))
    last_gate = {gate.version.manuscript_id: gate for gate in gates if gate.version}
    submissions = SubmittedVersion.objects.filter(project__in=projects).select_related("gate__version", "signature")
    submissions = submissions.defer("gate__report", "gate__version__sentences", "gate__version__tables").order_by("pk")
    submitted = {row.gate.version.manuscript_id: row for row in submissions if row.gate.version}

    standings = [Standing(row, last_gate.get(row.pk), submitted.get(row.pk)) for row in listed]
    with_manuscripts = {row.project_id for row in listed}
    return standings + [
        Standing(None, gate) for gate in gates if not gate.version and gate.project_id not in with_manuscripts
    ]


def standing_of(manuscript: Manuscript) -> Standing:
    [standing] = standings_in([manuscript.project_id], manuscript)
    return standing


def stored_report(gate: Gate) -> Json:
    """With the fields that a report in stored format 1 lacks."""
    if "scope" in gate.report:
        return dict(gate.report)
    return {
        **gate.report,
        "blockers": [asdict(Blocker.from_json(row)) for row in gate.report["blockers"]],
        "waived": [row | {"blocker": asdict(Blocker.from_json(row["blocker"]))} for row in gate.report["waived"]],
    }


def with_waiver_status(waivers: QuerySet[Waiver], project: int) -> QuerySet[Waiver]:
    """Gives each a `status`. One that was not withdrawn, and sets no blocker aside now, has ended."""
    in_force = {row.get("id") for standing in standings_in([project]) for row in standing.report["waived"]}
    withdrawn, standing = When(withdrawn=True, then=Value("withdrawn")), When(pk__in=in_force, then=Value("standing"))
    return waivers.annotate(status=Case(withdrawn, standing, default=Value("ended")))


def state_now(manuscript: Manuscript) -> GateState:
    return _state(manuscript, _last_change(manuscript))


def _last_change(manuscript: Manuscript) -> tuple[object, ...]:
    """A cache's key. It has the time of creation because ids recur in a new database."""
    return manuscript.created_at, manuscript.name, manuscript.changed_seq, manuscript.project.changed_seq


@lru_cache(maxsize=8)
def _state(manuscript: Manuscript, last_change: object) -> GateState:
    return stored_state(manuscript.project, manuscript.latest)


@lru_cache(maxsize=128)
def _report_now(manuscript: Manuscript, last_change: object) -> Json:
    return asdict(judge(_state(manuscript, last_change)))


def reference_counts(versions: Iterable[int | None]) -> defaultdict[int, Counter[str]]:
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    rows = Citation.objects.filter(version__in=list(versions)).values_list("version", "verdict", "retracted")
    for version, verdict, retracted, count in rows.annotate(Count("pk")):
        counts[version]["retracted" if retracted else verdict] += count
    return counts
