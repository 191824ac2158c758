"""Reviewing a manuscript before others do, and answering them afterwards."""

from collections import Counter
from textwrap import shorten
from typing import Literal
from uuid import UUID

from pydantic import Field

from ledger.review.checks import Concern
from ledger.review.letter import TrackerItem, letter, outstanding
from ledger.review.panel import round_summary
from ledger.services import responses, reviews
from registry.operations.base import Call, Input, Output, operation
from registry.reports.text import within_budget


class PanelInput(Input):
    manuscript: str = Field("", max_length=255, description="Its name; by default the one handed in last.")


class PanelResult(Output):
    round: int
    previous_round: int | None
    manuscript: str
    version: int | None
    status: Literal["clear", "blocked"]
    findings: list[Concern]
    new: list[str] = Field(description="The ids of the findings that the round before did not have.")
    fixed: list[Concern]

    def as_text(self) -> str:
        new = set(self.new) if self.previous_round else set()
        blocks = [round_summary(self.model_dump())]
        if self.fixed:
            blocks.append(shorten(f"Fixed: {', '.join(f'{found.id} {found.code}' for found in self.fixed)}", 600))
        for found in self.findings:
            place = ":".join(str(part) for part in (found.file, found.line) if part)
            mark = "NEW" if found.id in new else ""
            title = " ".join(filter(None, (found.id, mark, found.severity, found.code, place)))
            sentence = f"\n  sentence: {found.sentence}" if found.sentence else ""
            blocks.append(f"{title}\n  {found.message}{sentence}\n  → {found.remedy}")
        return within_budget(blocks, f"The evidence folder has them all, in review/round-{self.round}.md.")


@operation(writes=True)
def review_panel(call: Call, args: PanelInput) -> PanelResult:
    """Review the manuscript last given to manuscript_check against the ledger, changing neither: the gate's blockers,
    placeholders, figures that differ from their claims, and warnings. Each round says what is new and what was fixed.
    """
    report = reviews.review_panel(call.actor, args.manuscript).report
    is_blocked = any(found["severity"] == "blocking" for found in report["findings"])
    return PanelResult(**report, status="blocked" if is_blocked else "clear")


class UpdateInput(Input):
    id: str = Field(max_length=20, description="Such as R1.3.")
    response: str | None = Field(None, max_length=20_000, description="The authors' own answer. Never invent one.")
    status: (
        Literal["AUTHOR_INPUT_NEEDED", "IN_PROGRESS", "ADDRESSED", "DECLINED", "NO_RESPONSE_NEEDED", "WITHDRAWN"] | None
    ) = Field(
        None, description="A response alone makes it ADDRESSED. WITHDRAWN keeps a mistaken paste out of the letter."
    )
    location: str | None = Field(None, max_length=500, description="Where the manuscript was changed.")
    claim_ids: list[str] | None = Field(None, max_length=50, description="The claims that the answer leans on.")
    run_ids: list[UUID] | None = Field(None, max_length=50, description="The runs that it leans on.")


class ResponseInput(Input):
    comments: str = Field("", max_length=500_000, description="Reviews to add, exactly as they were received.")
    reviewer: str = Field("", max_length=60, description="Whose they are, if the text does not say: 2, or a name.")
    updates: list[UpdateInput] = Field([], max_length=500, description="Changes to comments in the tracker.")
    ids: list[str] = Field([], max_length=500, description="Show only these comments, in full.")


class Tracker(Output):
    items: list[TrackerItem]
    counts: dict[str, int]
    ready: bool
    outstanding: list[str] = Field(description="Why the letter is not ready.")
    letter: str = Field(description="Markdown. It also quotes the headings, scores and remarks that are no items.")

    def as_text(self) -> str:
        counts = ", ".join(f"{count} {status}" for status, count in self.counts.items()) or "No comments"
        state = "ready" if self.ready else "not ready"
        blocks = [f"{counts}. The letter is {state}. An export with reviews has it as review/letter.md."]
        for item in self.items:
            lines = [f"{item.id} {item.status}: {item.text}"]
            if item.response:
                lines.append(f"  Response: {item.response}")
            reasons = (reason for reason in self.outstanding if reason.startswith(f"{item.id} "))
            lines += [f"  {reason}" for reason in reasons if reason != f"{item.id} is {item.status}."]
            blocks.append("\n".join(lines))
        return within_budget(blocks, "Ask review_response for them by `ids`.")


@operation(writes=True)
def review_response(call: Call, args: ResponseInput) -> Tracker:
    """Split reviewers' comments into a tracker with ids such as R1.3, record the authors' answers, and draft the
    letter. With no arguments it shows the tracker. The letter is not ready while an answer is missing or holds a
    placeholder.
    """
    responses.comments_add(call.actor, args.comments, args.reviewer.strip())
    responses.comments_update(call.actor, [responses.Update(**update.model_dump()) for update in args.updates])
    items, wanted = responses.tracker_items(call.project), {name.strip().upper() for name in args.ids}
    comments, reasons = [item for item in items if item.id], outstanding(items)
    if unknown := wanted - {item.id for item in comments}:
        raise responses.no_such_comment(min(unknown))
    return Tracker(
        items=[item for item in comments if item.id in wanted or not wanted],
        counts=Counter(item.status for item in comments),
        ready=not reasons,
        outstanding=reasons,
        letter=letter(items),
    )
