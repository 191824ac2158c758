"""The tracker and the letter. Every answer in them is the authors' own; where there is none, a placeholder stands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ledger.review.placeholders import placeholders_in
from ledger.rules.markdown import literal, paragraphs, quoted, table

NEEDED = "AUTHOR_INPUT_NEEDED"
ANSWERED = ("ADDRESSED", "DECLINED")
WANTS_NO_ANSWER = ("NO_RESPONSE_NEEDED", "WITHDRAWN")


@dataclass(frozen=True, slots=True)
class EvidenceLink:
    """A claim or a run that an answer leans on."""

    id: str
    summary: str
    doubt: str = ""  # why it bears nothing out


@dataclass(frozen=True, slots=True)
class TrackerItem:
    id: str  # empty for a remark, which asks for no answer
    reviewer: str
    section: str
    text: str
    status: str
    response: str = ""
    location: str = ""
    links: Sequence[EvidenceLink] = ()


def outstanding(items: Sequence[TrackerItem]) -> list[str]:
    """Why the letter is not ready."""
    comments = [item for item in items if item.id and item.status != "WITHDRAWN"]
    reasons = [f"{item.id} {reason}" for item in comments for reason in _unfinished(item)]
    return reasons if comments else ["There are no comments yet."]


def _unfinished(item: TrackerItem) -> Iterator[str]:
    if item.status not in (*ANSWERED, *WANTS_NO_ANSWER):
        yield f"is {item.status}."
    if found := placeholders_in(f"{item.response}\n{item.location}"):
        yield f"has a placeholder in its answer: {', '.join(found)}."
    yield from (f"leans on {link.id}, which {link.doubt}." for link in item.links if link.doubt)


def letter(items: Sequence[TrackerItem]) -> str:
    parts = ["# Response to the reviewers"]
    if outstanding(items):
        parts.append("**Draft: not ready to send.**")
    for reviewer, group in groupby(items, key=lambda item: item.reviewer):
        theirs = list(group)
        if {item.status for item in theirs if item.id} != {"WITHDRAWN"}:
            parts.append(f"## {literal(reviewer)}")
            parts += (part for item in theirs if item.status != "WITHDRAWN" for part in _exchange(item))
    return "\n\n".join(parts) + "\n"


def _exchange(item: TrackerItem) -> Iterator[str]:
    if item.id:
        yield f"### {item.id}"
    yield quoted(item.text)
    if item.response:
        yield f"**Response:** {paragraphs(item.response)}"
    elif item.id and item.status not in WANTS_NO_ANSWER:
        yield f"**Response:** [{NEEDED}]"
    if item.location:
        yield f"**Changed in:** {literal(item.location)}"
    if item.links:
        yield "\n".join(f"- Evidence: {literal(link.summary)}" for link in item.links)


def tracker(items: Sequence[TrackerItem]) -> str:
    rows = [
        [item.id, item.status, item.text, item.response, item.location, ", ".join(link.id for link in item.links)]
        for item in items
        if item.id
    ]
    return (
        f"# Reviewers' comments\n\n{table(['Id', 'Status', 'Comment', 'Response', 'Changed in', 'Evidence'], rows)}\n"
    )
