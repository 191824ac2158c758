"""The status that a claim's evidence earns it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ledger.quotations.anchors import NO_QUOTE, NO_TEXT, Anchoring, DocumentText, Gap, anchoring
from ledger.quotations.quotes import Anchor, is_whole_sentence, wording
from ledger.readings.figures import missing_figures
from ledger.rules.policy import Policy
from ledger.rules.rulings import Ruling
from ledger.rules.run_evidence import RunEvidence, claimed_number, run_conflict, run_gap, unbound_figures
from ledger.rules.statements import as_read
from ledger.rules.units import TextUnit
from ledger.text.tokens import letters
from registry_common.messages import message as _
from retrieval.findings import Finding, Verdict


@dataclass(frozen=True, slots=True)
class Assertion:
    statement: str
    sentence: str = ""
    locator: str = ""
    quote: str = ""
    metric: str = ""
    value: str = ""
    person_says: str = ""  # the outcome of the latest judgement of each kind
    agent_says: str = ""
    unit: TextUnit | None = None  # the sentence or row that it covers
    ruling: Ruling | None = None  # against an earlier claim that said the same, and not answered since

    @property
    def speaks_for_itself(self) -> bool:
        """The manuscript says just what the statement says, so checking one checks the other."""
        return not self.sentence or wording(self.sentence) in map(wording, (self.statement, as_read(self.statement)))


@dataclass(frozen=True, slots=True)
class PaperEvidence:
    finding: Finding
    contradiction: str
    texts: Sequence[DocumentText]


@dataclass(frozen=True, slots=True)
class Assessment:
    status: str
    reason: str
    message: str
    next_step: str = ""
    basis: str = ""
    anchor: Anchor | None = None
    document_id: int | None = None


BASES = {
    "verbatim": _("The statement is itself a whole sentence of the pinned text."),
    "person": _("A person judged that the evidence supports it."),
    "person_read": _("A person read the page and judged that it supports the claim."),
    "agent": _("An agent judged that the evidence supports it, as this project's policy allows."),
    "unjudged": _("Nobody judged its support: this project's policy asks for no judgement."),
    "run": _("The self-reported run finished with exit code 0, and its metric rounds to the stated figure."),
}
CHECK_LATER = _("Check it again later.")
NOT_CHECKED = Assessment(
    "unverified", "not_checked", _("It has not been checked yet."), _("Check it, or run the gate.")
)
NEEDS_JUDGEMENT = Gap(
    "needs_judgement",
    _("The evidence is in place. Whether it supports the claim has not been judged."),
    _("A member must judge it beside its evidence."),
)
JUDGED_UNSUPPORTED = Gap(
    "judged_unsupported",
    _("It was judged that the evidence does not support it."),
    _("Change the manuscript, and then correct the claim or retire it."),
)


def _unverified(gap: Gap) -> Assessment:
    return Assessment("unverified", gap.reason, gap.message, gap.next_step)


def _verified(basis: str) -> Assessment:
    return Assessment("verified", "supported", BASES[basis], basis=basis)


def _contradicted(reason: str, message: str) -> Assessment:
    step = _("This is final. Correct the manuscript, then have an owner or an auditor retire the claim.")
    return Assessment("contradicted", reason, message, step)


def assess(claim: Assertion, evidence: PaperEvidence | RunEvidence, policy: Policy) -> Assessment:
    if isinstance(evidence, RunEvidence):
        return _ruled_out(claim) or _after_ruling(claim, _on_run(claim, evidence, policy))
    found = _anchoring(claim, evidence.texts, policy)
    assessment = _ruled_out(claim) or _on_reference(evidence) or _after_ruling(claim, _on_passage(claim, found, policy))
    return replace(assessment, anchor=found.anchor, document_id=found.document.document_id if found.document else None)


def _ruled_out(claim: Assertion) -> Assessment | None:
    if claim.person_says == "refutes":
        return _contradicted("ruled_contradicted", _("A person ruled that the evidence contradicts it."))
    return None


def _after_ruling(claim: Assertion, assessment: Assessment) -> Assessment:
    """Saying the same thing in a new claim does not undo a ruling. Whoever judges the new one is shown it."""
    if claim.ruling is None or assessment.reason not in ("supported", "needs_judgement"):
        return assessment
    message = _("Much the same was claimed before. {ruling}", ruling=claim.ruling.message)
    if claim.ruling.by_reviewer:
        return _unverified(Gap("needs_auditor", message, _("An owner or an auditor must judge it.")))
    return _unverified(replace(NEEDS_JUDGEMENT, message=message))


def _support(claim: Assertion, policy: Policy, self_evident: str = "", otherwise: Gap = NEEDS_JUDGEMENT) -> Assessment:
    """`self_evident` is the basis on which the statement needs no judge, if there is one."""
    if claim.person_says:
        return _unverified(JUDGED_UNSUPPORTED) if claim.person_says == "unsupported" else _verified("person")
    if self_evident and claim.speaks_for_itself:
        return _verified(self_evident)
    if claim.agent_says and policy.support_judges != "person":
        return _verified("agent") if claim.agent_says == "supports" else _unverified(JUDGED_UNSUPPORTED)
    return _verified("unjudged") if policy.support_judges == "none" else _unverified(otherwise)


def _anchoring(claim: Assertion, texts: Sequence[DocumentText], policy: Policy) -> Anchoring:
    found = anchoring(claim.quote, claim.locator, texts, require_locator=policy.require_anchors)
    if found.gap == NO_QUOTE:  # the statement may be its own quotation
        itself = anchoring(claim.statement, claim.locator, texts, require_locator=policy.require_anchors)
        if itself.anchor and itself.anchor.found:
            return itself
    return found


def _on_reference(paper: PaperEvidence) -> Assessment | None:
    finding = paper.finding
    if paper.contradiction == "retracted":
        return _contradicted("source_retracted", _("The paper that it rests on has been retracted."))
    if paper.contradiction:
        message = _("Its identifier belongs to a different work. {reason}", reason=finding.message)
        return _contradicted("different_work", message)
    if finding.retracted_by:
        sources = ", ".join(finding.retracted_by)
        message = _("According to {sources}, the paper is retracted or withdrawn.", sources=sources)
        return _unverified(Gap("source_in_doubt", message, _("Read the notice, and rest the claim on another paper.")))
    if finding.verdict != Verdict.VERIFIED:
        step = CHECK_LATER if finding.unasked else _("Correct the reference, and take the paper in again.")
        message = _("The paper's reference is not verified. {reason}", reason=finding.message)
        return _unverified(Gap(f"reference_{finding.verdict.lower()}", message, step))
    if finding.unasked:
        sources = ", ".join(finding.unasked)
        message = _("Whether the paper still stands is unknown: {sources} could not be asked.", sources=sources)
        return _unverified(Gap("notices_unknown", message, CHECK_LATER))
    return None


def _on_passage(claim: Assertion, found: Anchoring, policy: Policy) -> Assessment:
    if claim.person_says == "read":
        return _verified("person_read")
    if claim.person_says == "unsupported":
        return _unverified(JUDGED_UNSUPPORTED)
    if found.gap in (NO_QUOTE, NO_TEXT) and not claim.quote and not policy.require_anchors:
        return _support(claim, policy)
    if found.gap:
        return _unverified(found.gap)
    assert found.anchor and found.document
    if missing := missing_figures(claim.statement, found.anchor.passage):
        message = _("The statement gives {figures}, and the quotation does not.", figures=", ".join(missing))
        step = _("Correct the claim, quoting the passage with the figure.")
        return _unverified(Gap("figure_not_in_quote", message, step))
    around = f"{found.anchor.before}{found.anchor.passage}{found.anchor.after}"
    verbatim = letters(claim.statement) in letters(around) and is_whole_sentence(found.document.text, claim.statement)
    return _support(claim, policy, self_evident="verbatim" if verbatim else "")


def _on_run(claim: Assertion, run: RunEvidence, policy: Policy) -> Assessment:
    if gap := run_gap(run, claim.metric):
        return _unverified(gap)
    if conflict := run_conflict(run, claim.metric, claimed_number(claim.statement, claim.value)):
        differs = conflict.reason == "metric_differs"
        return _contradicted(conflict.reason, conflict.message) if differs else _unverified(conflict)
    unit = claim.unit
    if unit and (unit.cited_figures or unit.quotes):
        message = _("The sentence attributes a figure or a quotation to a cited work, and a run cannot vouch for that.")
        return _support(claim, policy, otherwise=replace(NEEDS_JUDGEMENT, message=message))
    is_a_row = unit and unit.labelled_text and claim.speaks_for_itself
    text = unit.labelled_text if unit and is_a_row else as_read(claim.statement)
    if unbound := unbound_figures(text, run, claim.metric, claim.value):
        return _support(claim, policy, otherwise=unbound)
    return _support(claim, policy, self_evident="run")
