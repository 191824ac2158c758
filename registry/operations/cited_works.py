"""Taking in the works that a manuscript cites, as one job for the admin's button."""

from pydantic import Field

from ledger.models import Citation
from ledger.services.manuscript_names import manuscript_named
from ledger.services.papers import paper_ingest, paper_look_up
from ledger.services.references import Answer, answers_for
from registry.operations.base import Call, Input, Output, operation
from retrieval.findings import Verdict
from retrieval.records import Reference


class SubmissionInput(Input):
    manuscript: str = Field("", max_length=255, description="Its name; by default the one handed in last.")


def _citations(call: Call, args: SubmissionInput) -> list[Citation]:
    manuscript = manuscript_named(call.project, args.manuscript)
    return list(manuscript.latest.citations.order_by("pk")) if manuscript and manuscript.latest else []


class TakeInInput(SubmissionInput):
    keys: list[str] = Field(
        [], max_length=5000, description="Entries of the manuscript; by default every verified one."
    )


class TakenIn(Output):
    paper_ids: list[str]


def look_up_cited(call: Call, args: TakeInInput) -> list[tuple[Reference, Answer]]:
    call.actor.require_network()
    keys = set(args.keys)
    wanted = [
        row.reference
        for row in _citations(call, args)
        if (row.key in keys if keys else row.verdict == Verdict.VERIFIED)
    ]
    answers_for(wanted, progress=call.progress)  # in batches, so that each look-up below finds its answer cached
    found: list[tuple[Reference, Answer]] = []
    for reference in wanted:
        call.progress(len(found), len(wanted), "abstracts")
        found.append((reference, paper_look_up(reference)))
    return found


@operation(ask=look_up_cited, writes=True, listed=False)
def submission_take_in(call: Call, args: TakeInInput, found: list[tuple[Reference, Answer]]) -> TakenIn:
    """paper_ingest for works that a manuscript cites, each as its bibliography gives it."""
    return TakenIn(paper_ids=[paper_ingest(call.actor, *pair)[0].public_id for pair in found])
