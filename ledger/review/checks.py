"""Everything that the panel looks for. A new check is a function here, and a line in CHECKS."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ledger.quotations.quotes import wording
from ledger.review.placeholders import placeholders_in, terms_of_art
from ledger.rules.gate import judge
from ledger.rules.gate.state import ClaimState, GateState
from ledger.rules.units import TextUnit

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


def gate_blockers(case: ReviewedManuscript) -> Raised:
    for found in judge(case.state).blockers:
        subject = found.claim_id or ([found.key, wording(found.sentence)] if found.key else [found.file, found.message])
        if found.code.startswith("number_"):  # its message names lines, which move
            subject = found.subject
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
    placeholders,
    gate_blockers,
    unbacked_boasts,
    dirty_runs,
    published_preprints,
    works_cited_twice,
)
