"""Adding, checking and retiring claims."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from ledger.models import Claim, Paper, Project
from ledger.models.claims import ClaimQuerySet
from ledger.services import claims
from ledger.services.checks import claims_assess
from ledger.services.papers import papers_due, papers_update
from ledger.services.references import Answer, answers_for
from ledger.services.runs import run_named
from ledger.services.texts import pinned_texts
from ledger.services.units import standing_units
from registry.links import claim_link
from registry.operations.base import Call, Input, Output, operation
from registry.reports.text import within_budget
from registry_common.errors import Refusal

FOR_A_PERSON = ("needs_judgement", "needs_auditor", "document_unconfirmed")


class ClaimInput(Input):
    statement: str = Field(min_length=1, max_length=4000, description="What is claimed. It can never be changed.")
    paper_id: str = Field("", description="The paper that it rests on, from paper_ingest.")
    locator: str = Field("", max_length=100, description="Where: p. 7, pp. 7-8, §3.2, Table 2 or abstract.")
    quote: str = Field("", max_length=8000, description="The paper's own words at that place.")
    run_id: UUID | None = Field(None, description="Or the run that it rests on.")
    metric: str = Field("", max_length=200, description="The name of the run's metric.")
    value: str = Field(
        "",
        max_length=60,
        coerce_numbers_to_str=True,
        description="The figure as the statement gives it, such as 92.4%.",
    )
    sentence: str = Field(
        "", max_length=8000, description="The manuscript's sentence that it covers, if that is not the statement."
    )
    supersedes: str = Field("", description="The id of a claim that this one corrects.")


class ClaimRow(Output):
    claim_id: str
    status: str
    reason: str
    message: str
    next_step: str
    basis: str
    statement: str
    sentence: str
    covers_a_sentence: bool = Field(False, description="Of a stored manuscript. If not, it counts for nothing there.")
    paper_id: str
    locator: str
    quote: str
    run_id: str
    metric: str
    value: str
    supersedes: str
    quote_found: bool
    page: int | None
    context: str = Field(description="The source's sentence, with the quoted part between « and ».")
    nearest: str
    difference: str
    checked_at: datetime | None
    checker: str
    link: str = Field(description="Where a person judges it.")

    @classmethod
    def of_each(cls, project: Project, claims: Iterable[Claim]) -> list[Self]:
        standing = standing_units(project)
        return [cls.of(claim, covers_a_sentence=claim.covers in standing) for claim in claims]

    @classmethod
    def one(cls, claim: Claim) -> Self:
        return cls.of_each(claim.project, [claim])[0]

    @classmethod
    def of(cls, claim: Claim, *, covers_a_sentence: bool) -> Self:
        anchor = claim.anchor
        found = bool(anchor.get("found"))
        checked = ("status", "reason", "message", "next_step", "basis", "checked_at", "checker")
        return cls(
            claim_id=claim.public_id,
            **claim.assertion(),
            **{name: getattr(claim, name) for name in checked},
            covers_a_sentence=covers_a_sentence,
            quote_found=found,
            page=anchor.get("page") if found else None,
            context="{before}«{passage}»{after}".format_map(anchor) if found else "",
            nearest=anchor.get("nearest") or "",
            difference=anchor.get("difference") or "",
            link=claim_link(claim),
        )

    def as_text(self) -> str:
        lines = [f"{self.claim_id} {self.status} ({self.basis or self.reason}): {self.statement}"]
        if not self.covers_a_sentence:
            lines.append("  It covers no sentence of a stored manuscript.")
        if self.context:
            lines.append(f"  Source: {self.context}")
        if self.status != Claim.Status.VERIFIED:
            lines.append(f"  {self.message} {self.next_step}")
        if self.reason in FOR_A_PERSON or self.status == Claim.Status.CONTRADICTED:
            lines.append(f"  {self.link}")
        return "\n".join(lines)


class ClaimsInput(ClaimInput):
    statement: str = Field("", max_length=4000, description="What is claimed. It can never be changed.")
    claims: list[ClaimInput] = Field(
        [], max_length=500, description="Or several claims at once: all are added, or none."
    )

    @model_validator(mode="after")
    def _gives_one_or_several(self) -> Self:
        gives_one = any(getattr(self, name) for name in ClaimInput.model_fields)
        if gives_one == bool(self.claims) or (gives_one and not self.statement):
            raise ValueError("give either a statement with its evidence, or claims")
        return self


class Added(ClaimRow):
    """The first claim's fields stand at the top, so that one claim reads the same however it was given."""

    claims: list[ClaimRow] = Field([], description="Each of them, if several were given.")

    def as_text(self) -> str:
        return Checked(claims=self.claims).as_text() if self.claims else super().as_text()


def _add(call: Call, args: ClaimInput) -> Claim:
    texts = ("statement", "sentence", "locator", "quote", "metric", "value")
    new = claims.NewClaim(
        **{name: getattr(args, name).strip() for name in texts},
        paper=Paper.named(call.project, args.paper_id) if args.paper_id else None,
        run=run_named(call.project, args.run_id) if args.run_id else None,
        supersedes=Claim.named(call.project, args.supersedes) if args.supersedes else None,
    )
    return claims.claim_add(call.actor, new)


@operation(writes=True)
def claim_add(call: Call, args: ClaimsInput) -> Added:
    """Record a statement with its evidence: a paper with a locator and a quotation, or a run with a metric. Give
    `claims` to record several. Each starts unverified; claim_check or gate_check settles it. A claim counts only while
    it covers a sentence of the manuscript. To correct a claim, add one that supersedes it.
    """
    if not args.claims:
        return Added.one(_add(call, args))
    added = []
    for place, one in enumerate(args.claims, 1):
        try:
            added.append(_add(call, one))
        except Refusal as refusal:
            message = f"Claim {place} of {len(args.claims)} is refused, so none was added. {refusal.message}"
            raise type(refusal)(refusal.code, message, refusal.hint) from None
    rows = ClaimRow.of_each(call.project, added)
    return Added(**dict(rows[0]), claims=rows)


class CheckInput(Input):
    claim_id: str = Field("", description="Leave it out to check every live claim.")
    judgement: Literal["supports", "unsupported"] | None = Field(
        None, description="Your own judgement of one claim's support. Refused unless the project lets agents judge."
    )

    @model_validator(mode="after")
    def _judges_one_claim(self) -> Self:
        if self.judgement and not self.claim_id:
            raise ValueError("a judgement needs a claim_id")
        return self


class Checked(Output):
    claims: list[ClaimRow]

    def as_text(self) -> str:
        counts = Counter(row.status for row in self.claims)
        summary = ", ".join(f"{count} {status}" for status, count in counts.items()) or "There are no live claims"
        rows = sorted(self.claims, key=lambda row: row.status)  # contradicted, unverified, verified
        return within_budget([f"{summary}.", *(row.as_text() for row in rows)], "Ask claim_check for one claim_id.")


def _chosen(call: Call, args: CheckInput) -> ClaimQuerySet:
    if args.claim_id:
        return Claim.objects.filter(pk=Claim.named(call.project, args.claim_id).pk)
    return Claim.objects.filter(project=call.project).live()


def renew_references(call: Call, args: CheckInput) -> dict[Paper, Answer]:
    papers = call.project.papers.filter(pk__in=_chosen(call, args).open().values("paper"))
    pinned_texts(papers.values_list("pk", flat=True))  # loaded now, so that the project is locked for less time
    if not (due := papers_due(papers)):
        return {}
    call.actor.require_network()
    return dict(zip(due, answers_for([paper.reference for paper in due], progress=call.progress), strict=True))


@operation(ask=renew_references, writes=True)
def claim_check(call: Call, args: CheckInput, answers: dict[Paper, Answer]) -> Checked:
    """Check one claim, or all of them, against their evidence. Each comes back verified, unverified with the next
    step, or contradicted, which is final. A paraphrase needs a person's judgement: hand them the link.
    """
    papers_update(call.actor, answers)
    if args.judgement:
        claims.claim_judge(call.actor, Claim.named(call.project, args.claim_id), args.judgement)
    claims_assess(call.actor, _chosen(call, args))
    return Checked(claims=ClaimRow.of_each(call.project, _chosen(call, args).select_related("run").order_by("pk")))


class RetireInput(Input):
    claim_id: str
    reason: str = Field(min_length=1, max_length=2000)


class Retired(Output):
    claim_id: str
    status: str
    retired: bool
    reason: str


@operation(writes=True)
def claim_retire(call: Call, args: RetireInput) -> Retired:
    """Retire a claim that the manuscript no longer makes. The gate still blocks while its sentence stands. Only a
    person can retire a contradicted claim.
    """
    claim = Claim.named(call.project, args.claim_id)
    retirement = claims.claim_retire(call.actor, claim, args.reason)
    return Retired(claim_id=claim.public_id, status=claim.status, retired=True, reason=retirement.reason)
