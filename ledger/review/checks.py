"""Everything that the panel looks for. A new check is a function here, and a line in CHECKS."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ledger.quotations.quotes import wording
from ledger.review.placeholders import placeholders_in, terms_of_art
from ledger.rules.gate import judge
from ledger.rules.gate.state import ClaimState, GateState
from ledger.rules.units import TextUnit
from ledger.text.figures import Figure, measured_figures, parse_figure, rounds_to

Severity = Literal["blocking", "warning"]
_BEST = r"(?:state[- ]of[- ]the[- ]art|SOTA\b)"
PRIORITY = re.compile(
    r"\b(?:we (?:are|were)|(?:ours|this|our|it)(?: [\w-]+){0,2} is)(?:,[^,]{1,40},)? the first\b"
    r"(?! (?:step|stage|part|term|time (?:step|point)|of|author|row|column|element|derivative|order|line|case)\b)"
    r"|\b(?:we|our|this (?:paper|work|study|article))\b.{0,200}?\bfor the first time\b|\bfor the first time,? we\b"
    r"|\b(?:we|this (?:paper|work|study|article)) (?:present|propose|introduce|provide|report|give|release)s?"
    r"(?: [\w-]+,)? the first\b(?! (?:\w+ ){0,2}(?:in (?:section|table|figure)|of the)\b)"
    r"|\b(?:to|of) (?:the best of )?our knowledge\b.{0,120}?\bfirst\b|(?:我们|本文|本研究).{0,20}?(?:首次|率先|第一个)",
    re.IGNORECASE,
)
SUPREMACY = re.compile(
    r"\b(?:achiev|attain|obtain|reach|set|establish|advanc|outperform|surpass|beat|exceed|yield|deliver|improv)\w*"
    rf"(?: [\w-]+){{0,4}}? {_BEST}|\bnew {_BEST}|\b(?:our [\w -]{{1,40}}?|ours) (?:is|are) (?:the )?{_BEST}"
    r"|(?:达到|取得|超过|优于).{0,12}?(?:最先进|SOTA|国际领先)",
    re.IGNORECASE,
)
OURS = re.compile(r"\b(?:we|ours?|proposed|this (?:paper|work|study))\b|我们|本文", re.IGNORECASE)
THEIRS = re.compile(r"\b(?:ha(?:ve|s)|recent(?:ly)?|they|their|et al)\b", re.IGNORECASE)
NEGATED = re.compile(r"(?:\bnot|n[’']t|\bnever|\bwithout|\bnor)\b[\w -]{0,30}\Z", re.IGNORECASE)
# No run produces the numbers of "1) ...; 2) ...", "SciPy 1.0" or "16 years after".
NO_RESULT = re.compile(
    r"(?:^|(?<=[:;,.] )|(?<=and ))\(?\d\)|\b[A-Z]\w*[a-z]\w* \d\.0\b(?! ?[%×])"
    r"|\b\d+ (?:years|decades) (?:after|ago|later|since)"
)


@dataclass(frozen=True)
class ReviewedManuscript:
    state: GateState
    title: str = ""
    dirty_runs: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Concern:
    code: str
    severity: Severity
    message: str
    remedy: str
    file: str = ""
    line: int | None = None
    sentence: str = ""
    claim_id: str = ""
    key: str = ""
    id: str = ""


Raised = Iterator[tuple[object, Concern]]  # each with what it is about


def _at(sentence: TextUnit | None, code: str, severity: Severity, message: str, remedy: str) -> Concern:
    concern = Concern(code, severity, message, remedy)
    return replace(concern, file=sentence.file, line=sentence.line, sentence=sentence.text) if sentence else concern


def _listed(figures: Sequence[Figure]) -> str:
    return ", ".join(dict.fromkeys(figure.text for figure in figures))


def gate_blockers(case: ReviewedManuscript) -> Raised:
    for found in judge(case.state).blockers:
        subject = found.claim_id or ([found.key, wording(found.sentence)] if found.key else [found.file, found.message])
        place = (found.file, found.line, found.sentence, found.claim_id, found.key)
        yield subject, Concern(found.code, "blocking", found.message, found.remedy, *place)


def placeholders(case: ReviewedManuscript) -> Raised:
    terms = terms_of_art(case.title, (sentence.text for sentence in case.state.sentences))
    for sentence in case.state.units:
        if found := placeholders_in(sentence.text, terms):
            message = f"A placeholder is still in the text: {', '.join(found)}."
            yield (
                [sentence.file, sentence.wording],
                _at(sentence, "placeholder", "blocking", message, "Write what belongs there."),
            )


def _bears_out(claimed: Figure, written: Figure) -> bool:
    """The text may round further, and give a fraction as a percentage or the reverse."""
    if claimed.value != claimed.amount and written.value != written.amount:  # both have a % or a "million"
        return rounds_to(float(claimed.amount), Figure(written.text, written.amount, percent=False))
    return rounds_to(float(claimed.value), written) or rounds_to(float(claimed.amount), written)


def _bound(claim: ClaimState) -> list[Figure]:
    return [parse_figure(claim.value)] if claim.value else measured_figures(claim.statement)


def _edits(claim: ClaimState, now: TextUnit) -> tuple[list[Figure], list[Figure]]:
    """The bound figures that have left the claim's sentence, and those that have taken their place."""
    old, new, bound = measured_figures(claim.sentence), measured_figures(now.text), _bound(claim)
    if len(old) == len(new) and (len(old) == 1 or "|" in now.text):  # in a table's row, the place is the meaning
        pairs = [pair for pair in zip(old, new, strict=True) if not _bears_out(*pair)]
    else:
        gone = [was for was in old if not any(_bears_out(was, figure) for figure in new)]
        come = [figure for figure in new if not any(_bears_out(was, figure) for was in old)]
        pairs = list(zip(gone, come, strict=True)) if len(gone) == len(come) else [(a, b) for a in gone for b in come]
    pairs = [pair for pair in pairs if any(_bears_out(figure, pair[0]) for figure in bound)]
    return [was for was, _ in pairs], [figure for _, figure in pairs]


def differing_figures(case: ReviewedManuscript) -> Raised:
    state = case.state
    for claim in state.live:
        if not claim.sentence or not (bound := _bound(claim)):
            continue
        severity: Severity = "blocking"
        if sentence := state.unit_of(claim):
            written = measured_figures(sentence.text) if claim.run_id else []
            if any(_bears_out(bound[0], figure) for figure in written):
                continue
            if claim.basis == "person":  # who may have seen that one figure follows from the other
                severity = "warning"
        elif sentence := state.edited_form(claim):
            bound, written = _edits(claim, sentence)
        if sentence and written:
            source = f"run {claim.run_id}" if claim.run_id else claim.paper_id
            message = f"The text gives {_listed(written)}, and {claim.id}, on {source}, gives {_listed(bound)}."
            remedy = "Correct the text or the macro behind it, or supersede the claim with evidence for the new figure."
            yield claim.id, replace(_at(sentence, "figure_differs", severity, message, remedy), claim_id=claim.id)


def unbacked_abstract(case: ReviewedManuscript) -> Raised:
    """A figure that is bound to a run in a table needs no second claim where the abstract repeats it."""
    state = case.state
    verified = [claim for claim in state.live if claim.status == "verified"]
    from_runs = [figure for claim in verified if claim.run_id for figure in _bound(claim)]
    for sentence in state.units:
        if sentence.section != "abstract":
            continue
        backed = [*from_runs, *(figure for claim in state.verified_on(sentence) for figure in _bound(claim))]
        figures = measured_figures(NO_RESULT.sub("", sentence.text))
        if bare := [figure for figure in figures if not any(_bears_out(claimed, figure) for claimed in backed)]:
            message = f"The abstract gives {_listed(bare)}, which no recorded run bears out."
            remedy = "Record the run with `research-registry run`, and bind its metric with `claim_add`."
            yield _listed(bare), _at(sentence, "abstract_figure_without_run", "warning", message, remedy)


def unbacked_boasts(case: ReviewedManuscript) -> Raised:
    for sentence in case.state.units:
        text = sentence.text
        is_ours = OURS.search(text) or not (sentence.keys or THEIRS.search(text))
        for code, pattern, boast, remedy in (
            ("unbacked_first", PRIORITY, "to be first", "Look for earlier work with `academic_search`, or soften it."),
            ("unbacked_best", SUPREMACY, "the state of the art", "Bind it to a run with `claim_add`, or soften it."),
        ):
            found = is_ours and pattern.search(text)
            if found and not NEGATED.search(text[: found.start()][-50:]) and not case.state.verified_on(sentence):
                message = f"This claims {boast}, and no verified claim covers the sentence."
                yield sentence.wording, _at(sentence, code, "warning", message, remedy)


def dirty_runs(case: ReviewedManuscript) -> Raised:
    state, resting = case.state, dict[str, list[ClaimState]]()
    for claim in state.live:
        if claim.run_id in case.dirty_runs:
            resting.setdefault(claim.run_id, []).append(claim)
    for run_id, claims in resting.items():
        names = ", ".join(claim.id for claim in claims)
        message = f"Run {run_id}, behind {names}, had uncommitted changes, so no commit reproduces it."
        remedy = "Commit, run it again, and supersede the claim."
        concern = _at(state.unit_of(claims[0]), "run_dirty", "warning", message, remedy)
        yield run_id, replace(concern, claim_id=claims[0].id)


def published_preprints(case: ReviewedManuscript) -> Raised:
    for cited in case.state.cited:
        entry = cited.reference
        if notices := [notice for notice in cited.finding.notices if notice.kind == "since_published"]:
            where = next((notice.doi for notice in notices if notice.doi), notices[0].detail)
            message = f"{entry.key} cites a preprint that has since been published{f' ({where})' if where else ''}."
            concern = Concern("preprint_published", "warning", message, "Cite the published version.")
            yield entry.key, replace(concern, file=entry.file, line=entry.line, key=entry.key)


def works_cited_twice(case: ReviewedManuscript) -> Raised:
    works, keys_by_name = case.state.works, dict[str, list[str]]()
    urls = {cited.reference.key: cited.reference.url for cited in case.state.cited}
    for cited in case.state.cited:
        entry, work = cited.reference, works[cited.reference.key]
        candidates = sorted({key for name in work.names for key in keys_by_name.get(name, ())} - {entry.key})
        # Web pages with one title, such as two releases' notes, are told apart by their addresses.
        alike = (key for key in candidates if work.ids or work.resolved or len({urls[key], entry.url} - {""}) < 2)
        if twin := next((key for key in alike if work.same_as(works[key])), None):
            message = f"{twin} and {entry.key} are the same work."
            concern = Concern("work_cited_twice", "warning", message, "Cite it by one key, and remove the other.")
            yield sorted([twin, entry.key]), replace(concern, file=entry.file, line=entry.line, key=entry.key)
        else:
            for name in work.names:
                keys_by_name.setdefault(name, []).append(entry.key)


CHECKS: tuple[Callable[[ReviewedManuscript], Raised], ...] = (
    differing_figures,
    placeholders,
    gate_blockers,
    unbacked_abstract,
    unbacked_boasts,
    dirty_runs,
    published_preprints,
    works_cited_twice,
)
