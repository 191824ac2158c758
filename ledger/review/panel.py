"""The panel: what a careful co-author would raise. A pure function, so the same input gives the same findings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ledger.review.checks import CHECKS, Concern, ReviewedManuscript
from ledger.rules.chain import digest
from ledger.rules.markdown import literal, quoted
from retrieval.records import Json


@dataclass(frozen=True, slots=True)
class Round:
    findings: list[Concern]  # the blocking ones first
    new: list[str]  # the ids of those that the round before did not have
    fixed: list[Concern]


def review(case: ReviewedManuscript, before: Sequence[Concern] = ()) -> Round:
    """An id comes from what a finding is about and never from its place, so it outlasts edits elsewhere."""
    findings, seen = [], Counter[str]()
    for check in CHECKS:
        for subject, concern in check(case):
            name = f"F-{digest([concern.code, subject])[:8]}"
            seen[name] += 1
            findings.append(replace(concern, id=name if seen[name] == 1 else f"{name}-{seen[name]}"))
    findings.sort(key=lambda concern: concern.severity)
    earlier, now = {concern.id for concern in before}, {concern.id for concern in findings}
    return Round(
        findings,
        new=[concern.id for concern in findings if concern.id not in earlier],
        fixed=[concern for concern in before if concern.id not in now],
    )


def round_summary(report: Json) -> str:
    counts = Counter(found["severity"] for found in report["findings"])
    what = f"{report['manuscript']}, version {report['version']}" if report["version"] else "the claims alone"
    summary = f"Round {report['round']}, on {what}. Blocking: {counts['blocking']}. Warnings: {counts['warning']}."
    if report["previous_round"]:
        summary += f" Since round {report['previous_round']}: {len(report['new'])} new, {len(report['fixed'])} fixed."
    return summary


def round_page(report: Json) -> str:
    """A stored round, as Markdown."""
    new = set(report["new"])
    parts = [f"# Review round {report['round']}", literal(round_summary(report))]
    for severity, title in (("blocking", "Blocking"), ("warning", "Warnings")):
        findings = [found for found in report["findings"] if found["severity"] == severity]
        if findings:
            parts.append(f"## {title}")
        for found in findings:
            place = ":".join(str(part) for part in (found["file"], found["line"]) if part)
            parts.append(f"### {found['id']} `{found['code']}`{' (new)' if found['id'] in new else ''}")
            parts.append(literal(f"{place}: {found['message']}" if place else found["message"]))
            if found["sentence"]:
                parts.append(quoted(found["sentence"]))
            parts.append(literal(found["remedy"]))
    if report["fixed"]:
        parts += ["## Fixed", "\n".join(f"- {found['id']} {literal(found['message'])}" for found in report["fixed"])]
    return "\n\n".join(parts) + "\n"
