"""Rounds of the review panel."""

from dataclasses import asdict, replace

from ledger.models import ReviewRound
from ledger.numbers import audit_numbers, trace_numbers
from ledger.results import run_results
from ledger.review.checks import Concern, ReviewedManuscript
from ledger.review.panel import review
from ledger.rules.chain import digest
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.gate_state import stored_state
from ledger.services.manuscript_names import manuscript_named


def review_panel(actor: Actor, manuscript: str = "") -> ReviewRound:
    """Reviews a manuscript's latest version, or the claims alone if there is none. It makes no gate stale."""
    project = actor.project
    with locked(project):
        named = manuscript_named(project, manuscript)
        version = named.latest if named else None
        dirty = frozenset(map(str, project.runs.filter(dirty=True).values_list("uid", flat=True)))
        state = stored_state(project, version)
        if not state.numbers:  # no gate has audited this version yet
            runs = run_results(run.as_json() for run in project.runs.all())
            state = replace(state, numbers=audit_numbers(state, [trace_numbers(state, runs)]))
        case = ReviewedManuscript(state, version.title if version else "", dirty)
        earlier = project.reviewrounds.filter(version__manuscript=named).order_by("number").last()
        outcome = review(case, [Concern(**found) for found in earlier.report["findings"]] if earlier else ())
        number = project.reviewrounds.count() + 1
        report = asdict(outcome) | {
            "round": number,
            "previous_round": earlier and earlier.number,
            "manuscript": named.name if named else "",
            "version": version and version.number,
        }
        events_append(actor, Change("review.round", str(number), {"report": digest(report)}))
        return project.reviewrounds.create(number=number, version=version, report=report, created_by=actor.name)
