"""The sentences and rows that stand in a project's manuscripts, and tying claims to them."""

from collections.abc import Sequence
from functools import lru_cache

from django.db.models import QuerySet

from ledger.compiled_queries import compiled
from ledger.models import Claim, Manuscript, ManuscriptVersion, Paper, Project
from ledger.rules.gate.state import Cited, GateState
from ledger.rules.statements import units_reading
from ledger.rules.units import TextUnit
from ledger.rules.works import WorkIdentity
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append
from retrieval.records import Problem


def version_state(version: ManuscriptVersion) -> GateState:
    """The version by itself, with nothing of its audit or of the ledger."""
    return GateState(
        claims=(),
        manuscript=version.sha256,
        main=version.main,
        sentences=version.parsed_sentences,
        tables=version.parsed_tables,
        cited=[Cited(citation.reference, citation.finding) for citation in version.citations.order_by("pk")],
        problems=[Problem(**problem) for problem in version.problems],
    )


@lru_cache(maxsize=32)
def _cached_state(version_id: int, *_what_else_it_depends_on: object) -> GateState:
    return version_state(ManuscriptVersion.objects.get(pk=version_id))


@compiled
def _standing_manuscripts(project_id: int) -> QuerySet[Manuscript]:
    standing = Manuscript.objects.filter(project=project_id, archived=False, latest__isnull=False)
    return standing.select_related("latest").defer("latest__sentences", "latest__tables").order_by("-handed_in_at")


def standing_versions(project: Project) -> dict[Manuscript, GateState]:
    """The latest version of each manuscript that is not archived, the one handed in last first."""
    states = {}
    for manuscript in _standing_manuscripts(project.pk):
        version = manuscript.latest
        assert version
        # Ids recur after a rollback, and a new verdict can change which work an entry names.
        states[manuscript] = _cached_state(version.pk, version.created_at, manuscript.changed_seq)
    return states


def standing_units(project: Project) -> dict[str, TextUnit]:
    """By identity. A claim covers a sentence that stands if its `covers` is among these."""
    units: dict[str, TextUnit] = {}
    for manuscript, state in standing_versions(project).items():
        units |= {unit.identity: unit for unit in state.units}
        renamed = manuscript.latest.renamed_units if manuscript.latest else {}
        units |= {old: units[now] for old, identities in renamed.items() for now in identities if now in units}
    return units


def unit_for_paper(units: Sequence[TextUnit], paper: Paper | None, state: GateState) -> TextUnit:
    """Of sentences with one wording, the first that cites the paper, or else the first."""
    if paper and len(units) > 1:
        work = WorkIdentity.of(paper.reference, paper.finding)
        for unit in units:
            if any(work.same_as(state.works[key]) for key in unit.keys if key in state.works):
                return unit
    return units[0]


def claims_tie(actor: Actor, manuscript: Manuscript, state: GateState) -> None:
    """A claim that came before its sentence is tied to it now, so that a later edit of the sentence is noticed."""
    changes = []
    for claim in Claim.objects.filter(project=actor.project, covers="").open().select_related("paper"):
        if units := units_reading(claim.sentence or claim.statement, state.units):
            if not claim.sentence:
                claim.sentence = claim.statement
                changes.append(Change("claim.tied", claim.public_id, {"sentence": claim.sentence}))
            claim.manuscript, claim.covers = manuscript, unit_for_paper(units, claim.paper, state).identity
            claim.save(update_fields=["sentence", "manuscript", "covers"])
    events_append(actor, *changes)
