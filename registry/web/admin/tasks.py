"""What waits for a person: the items of the review queue, in the order in which it brings them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from ledger.models import Citation, Claim
from ledger.services.actors import REVIEWERS, Actor
from ledger.services.references import awaits_a_source
from registry.web.admin.standing import Standing
from retrieval.records import Json

FOR_A_PERSON = ("needs_judgement", "document_unconfirmed", "no_text", "no_quote")  # reasons that no agent can clear
# Errors come before warnings.
KINDS = (
    "reference",
    "conflict",
    "doubt",
    "claim",
    "changed",
    "draft",
    "untraced",
    "warnings",
    "other",
    "unasked",
    "sign",
)
KIND_OF_BLOCKER = {
    "number_conflict": "conflict",
    "citation_doubt": "doubt",
    "sentence_changed": "changed",
    "claim_needed": "draft",
    "number_untraced": "untraced",
}
TOGETHER = ("warnings", "unasked")  # all of a manuscript's make one item
# A claim is an item by itself, and once a person has spoken against a citation only an edit remains.
NOT_QUEUED = ("claim_unverified", "claim_contradicted", "citation_rejected")


@dataclass
class Task:
    kind: str
    name: str  # it survives another run of the gate
    standing: Standing | None = None
    blockers: list[Json] = field(default_factory=list)

    @property
    def rank(self) -> tuple[int, float]:
        return KINDS.index(self.kind), -self.blockers[0]["doubt"] if self.blockers else 0


def may_settle(actor: Actor, blocker: Json) -> bool:
    """It decides what is offered. The operations decide what is allowed."""
    only_a_waiver = set(blocker["settled_by"]) <= {"waive"}
    return bool(blocker["settled_by"]) and (actor.may(REVIEWERS) or not (only_a_waiver or blocker["needs_reviewer"]))


def settled_together(blocker: Json, blockers: Sequence[Json]) -> list[str]:
    """The subjects of the abstract's untraced sentences, or of one table's rows that need a claim."""
    in_abstract = blocker["code"] == "number_untraced" and blocker["table"] is None
    in_table = blocker["code"] == "claim_needed" and blocker["table"] is not None
    alike = [row["subject"] for row in blockers if (row["code"], row["table"]) == (blocker["code"], blocker["table"])]
    return alike if (in_abstract or in_table) and len(alike) > 1 else []


def tasks_in(standings: Sequence[Standing], actors: Mapping[int, Actor]) -> list[Task]:
    """What these manuscripts leave for the viewer, besides claims to judge."""
    unasked = _awaiting_a_source(standings)
    return [task for standing in standings for task in _tasks_of(standing, actors[standing.project_id], unasked)]


def _tasks_of(standing: Standing, actor: Actor, unasked: set[tuple[int, str]]) -> Iterator[Task]:
    manuscript = standing.manuscript
    number = manuscript.pk if manuscript else 0
    if standing.code == "to_sign" and actor.may(REVIEWERS):
        yield Task("sign", f"sign-{number}", standing)
    if manuscript is None:
        return
    tasks: dict[str, Task] = {}
    for blocker in standing.blockers:
        if blocker["code"] in NOT_QUEUED or not may_settle(actor, blocker):
            continue
        kind = _kind_of(blocker, is_unasked=(manuscript.latest_id, blocker["key"]) in unasked)
        name = f"{kind}-{number}" if kind in TOGETHER else f"{number}-{blocker['subject'][:16]}"
        tasks.setdefault(name, Task(kind, name, standing)).blockers.append(blocker)
    yield from tasks.values()


def _kind_of(blocker: Json, is_unasked: bool) -> str:
    if not blocker["code"].startswith("reference_"):
        return KIND_OF_BLOCKER.get(blocker["code"], "other")
    if blocker["severity"] == "error":
        return "reference"
    return "unasked" if is_unasked else "warnings"


def _awaiting_a_source(standings: Sequence[Standing]) -> set[tuple[int, str]]:
    """The entries, by version and key, that an outage left unsettled. They are never offered to be waived together."""
    versions = [standing.manuscript.latest_id for standing in standings if standing.manuscript]
    keys = {row["key"] for standing in standings for row in standing.blockers if row["severity"] == "warning"}
    rows = Citation.objects.filter(version__in=versions, key__in=keys or [""])
    return {(row.version_id, row.key) for row in rows if awaits_a_source(row.reference, row.finding)}


def claims_waiting(actors: Mapping[int, Actor]) -> QuerySet[Claim]:
    as_reviewer = Q(project__in=[project for project, actor in actors.items() if actor.may(REVIEWERS)])
    for_anyone = Q(status=Claim.Status.UNVERIFIED, reason__in=FOR_A_PERSON)
    for_reviewers = Q(status=Claim.Status.CONTRADICTED) | Q(reason="needs_auditor")
    unsettled = (Claim.Status.UNVERIFIED, Claim.Status.CONTRADICTED)  # lets the index skip the verified
    claims = Claim.objects.filter(
        for_anyone | (as_reviewer & for_reviewers), project__in=list(actors), status__in=unsettled
    )
    return claims.exclude(manuscript__archived=True).live()
