"""The status that a claim's evidence earns it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ledger.quotations.anchors import NO_QUOTE, NO_TEXT, Anchoring, DocumentText, Gap, anchoring
from ledger.quotations.quotes import Anchor, is_whole_sentence, wording
from ledger.rules.policy import Policy
from ledger.text.figures import missing_figures, parse_figure, rounds_to
from ledger.text.tokens import letters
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

    @property
    def speaks_for_itself(self) -> bool:
        """The manuscript says just what the statement says, so checking one checks the other."""
        return not self.sentence or wording(self.sentence) == wording(self.statement)


@dataclass(frozen=True, slots=True)
class PaperEvidence:
    finding: Finding
    contradiction: str
    texts: Sequence[DocumentText]


@dataclass(frozen=True, slots=True)
class RunEvidence:
    status: str
    exit_code: int | None
    metrics: Mapping[str, float]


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
    "verbatim": "The statement is itself a whole sentence of the pinned text.",
    "person": "A person judged that the evidence supports it.",
    "person_read": "A person read the page and judged that it supports the claim.",
    "agent": "An agent judged that the evidence supports it, as this project's policy allows.",
    "unjudged": "Nobody judged its support: this project's policy asks for no judgement.",
    "run": "The self-reported run finished with exit code 0, and its metric rounds to the stated figure.",
}
NOT_CHECKED = Assessment("unverified", "not_checked", "It has not been checked yet.", "Run `claim_check`.")
NEEDS_JUDGEMENT = Gap(
    "needs_judgement",
    "The evidence is in place. Whether it supports the claim has not been judged.",
    "Ask a member to judge it in the admin; `claim_check` gives the link.",
)
JUDGED_UNSUPPORTED = Gap(
    "judged_unsupported",
    "It was judged that the evidence does not support it.",
    "Supersede it with a claim that the evidence bears out, or retire it and change the manuscript.",
)


def _unverified(gap: Gap) -> Assessment:
    return Assessment("unverified", gap.reason, gap.message, gap.next_step)


def _verified(basis: str) -> Assessment:
    return Assessment("verified", "supported", BASES[basis], basis=basis)


def _contradicted(reason: str, message: str) -> Assessment:
    step = "This is final. Correct the manuscript, then ask an owner or an auditor to retire the claim in the admin."
    return Assessment("contradicted", reason, message, step)


def assess(claim: Assertion, evidence: PaperEvidence | RunEvidence, policy: Policy) -> Assessment:
    if isinstance(evidence, RunEvidence):
        return _ruled_out(claim) or _on_run(claim, evidence, policy)
    found = _anchoring(claim, evidence.texts, policy)
    assessment = _ruled_out(claim) or _on_reference(evidence) or _on_passage(claim, found, policy)
    return replace(assessment, anchor=found.anchor, document_id=found.held.document_id if found.held else None)


def _ruled_out(claim: Assertion) -> Assessment | None:
    refuted = claim.person_says == "refutes"
    return _contradicted("ruled_contradicted", "A person ruled that the evidence contradicts it.") if refuted else None


def _support(claim: Assertion, policy: Policy, self_evident: str) -> Assessment:
    """`self_evident` is the basis on which the statement needs no judge, if there is one."""
    if claim.person_says:
        return _unverified(JUDGED_UNSUPPORTED) if claim.person_says == "unsupported" else _verified("person")
    if self_evident and claim.speaks_for_itself:
        return _verified(self_evident)
    if claim.agent_says and policy.support_judges != "person":
        return _verified("agent") if claim.agent_says == "supports" else _unverified(JUDGED_UNSUPPORTED)
    return _verified("unjudged") if policy.support_judges == "none" else _unverified(NEEDS_JUDGEMENT)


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
        return _contradicted("source_retracted", "The paper that it rests on has been retracted.")
    if paper.contradiction:
        return _contradicted("different_work", f"Its identifier belongs to a different work. {finding.message}")
    if finding.retracted_by:
        message = f"According to {' and '.join(finding.retracted_by)}, the paper is retracted or withdrawn."
        return _unverified(Gap("source_in_doubt", message, "Read the notice, and rest the claim on another paper."))
    if finding.verdict != Verdict.VERIFIED:
        step = "Run `claim_check` again later." if finding.unasked else "Correct the reference with `paper_ingest`."
        message = f"The paper's reference is {finding.verdict}. {finding.message}"
        return _unverified(Gap(f"reference_{finding.verdict.lower()}", message, step))
    if finding.unasked:
        message = f"Whether the paper still stands is unknown: {' and '.join(finding.unasked)} could not be asked."
        return _unverified(Gap("notices_unknown", message, "Run `claim_check` again later."))
    return None


def _on_passage(claim: Assertion, found: Anchoring, policy: Policy) -> Assessment:
    if claim.person_says == "read":
        return _verified("person_read")
    if claim.person_says == "unsupported":
        return _unverified(JUDGED_UNSUPPORTED)
    if found.gap in (NO_QUOTE, NO_TEXT) and not claim.quote and not policy.require_anchors:
        return _support(claim, policy, self_evident="")
    if found.gap:
        return _unverified(found.gap)
    assert found.anchor and found.held
    if missing := missing_figures(claim.statement, found.anchor.passage):
        message = f"The statement gives {', '.join(missing)}, and the quotation does not."
        return _unverified(Gap("figure_not_in_quote", message, "Supersede it, quoting the passage with the figure."))
    around = f"{found.anchor.before}{found.anchor.passage}{found.anchor.after}"
    verbatim = letters(claim.statement) in letters(around) and is_whole_sentence(found.held.text, claim.statement)
    return _support(claim, policy, self_evident="verbatim" if verbatim else "")


def run_gap(run: RunEvidence, metric: str) -> Gap | None:
    """Why the run says nothing, for or against, about this metric."""
    again = "Run the experiment again with `research-registry run`, and supersede the claim."
    if run.status == "running":
        return Gap("run_unfinished", "The run has not finished.", "Wait: the claim is checked when the run reports.")
    if run.status != "finished":
        return Gap(f"run_{run.status}", f"A {run.status} run supports nothing.", again)
    if run.exit_code != 0:
        return Gap("run_failed", f"The run failed with exit code {run.exit_code}, so it supports nothing.", again)
    if metric not in run.metrics:
        reported = ", ".join(sorted(run.metrics)[:20]) or "none"
        message = f"The run reported no metric {metric!r}. Its metrics: {reported}."
        return Gap("metric_missing", message, "Name one of the run's metrics.")
    return None


def run_conflict(run: RunEvidence, metric: str, value: str) -> str:
    """How a sound run's metric differs from the stated figure, or nothing if it does not."""
    if run_gap(run, metric) or rounds_to(run.metrics[metric], parse_figure(value)):
        return ""
    message = f"The run's {metric} is {run.metrics[metric]}, which does not round to {value}."
    return (
        f"{message} If that is a percentage, give `value` as {value}%."
        if _lacks_percent(run, metric, value)
        else message
    )


def _lacks_percent(run: RunEvidence, metric: str, value: str) -> bool:
    return rounds_to(run.metrics[metric], replace(parse_figure(value), percent=True))


def _on_run(claim: Assertion, run: RunEvidence, policy: Policy) -> Assessment:
    if gap := run_gap(run, claim.metric):
        return _unverified(gap)
    if conflict := run_conflict(run, claim.metric, claim.value):
        if _lacks_percent(run, claim.metric, claim.value):  # 92.4 against 0.924 is no evidence against it
            return _unverified(Gap("metric_scale_unclear", conflict, "Supersede the claim with that `value`."))
        return _contradicted("metric_differs", conflict)
    states_the_figure = not missing_figures(claim.value, claim.statement)
    return _support(claim, policy, self_evident="run" if states_the_figure else "")
