"""Splitting pasted reviews into the comments that want an answer. Every word ends up in one piece, in its order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Literal

from ledger.review.headings import Kind, Speaker, heading_in, speaker_in, styled_heading
from ledger.review.lists import ENDS_SENTENCE, item_starts, marker_in, unfolded

# "general" is an opening that asks for something. It is answered as R1.0, so that R1.3 stays the reviewer's own third.
Role = Literal["comment", "general", "remark"]
ASKS = re.compile(
    r"[?？]|\b(?:should|must|please|however|but|unclear|needs?|lack\w*|missing|unconvinc\w+|not (?:clear|convinc\w+)"
    r"|insufficient|fails?|flaw\w*|weak|wrong|incorrect|suggest|would (?:be|like|benefit)|could be)\b"
    r"|建议|请|应该|应当|需要|但|缺[少乏]|不足|不够|不清",
    re.IGNORECASE,
)
ANNOUNCEMENT = re.compile(r"[^.。!?]{0,300}(?:[:：]|\b(?:below|follows?)\.|如下。)[*\s]*\Z", re.IGNORECASE)
NOTHING = re.compile(
    r"[\W_]*+(?:none|n/?a|no|yes|nil|无|(?:please )?see (?:the )?(?:above|below|weakness(?:es)?)(?: above| section)?"
    r"|dear [\w ]{1,30}|no ethics review needed)?[\W_]*",
    re.IGNORECASE,
)
CLOSING = re.compile(
    r"(?:overall|in (?:summary|conclusion)|to (?:sum up|conclude)|thank|sincerely|best\b|kind regards|good luck"
    r"|I (?:recommend|hope|look forward))|总之|综上|总体",
    re.IGNORECASE,
)
SCORE = re.compile(r"\s*(?:\d.*|(?>\S+\s*){1,3}+)")
DATELINE = re.compile(r"Official (?:Review|Comment)|(?:Everyone|Revisions|Readers:)[\w ,]{0,40}$|\d\d? \w{3} \d{4}\b")
CITATION = re.compile(r"\s*\[\d+\] .*(?:\b(?:19|20)\d\d\b|arXiv|https?:)")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    role: Role
    section: str = ""


@dataclass
class Review:
    speaker: Speaker | None
    pieces: list[Piece] = field(default_factory=list)


@dataclass
class ReviewSection:
    speaker: Speaker | None
    heading: str = ""  # as it was typed
    title: str = ""
    kind: Kind = "comments"
    lines: list[str] = field(default_factory=list)


def split_reviews(pasted: str) -> list[Review]:
    reviews = []
    first, *rest = _sections(pasted)
    if rest and rest[0].speaker and not item_starts(first.lines):  # a covering letter
        first.kind = "remarks"
    for speaker, group in groupby([first, *rest], key=lambda section: section.speaker):
        sections = list(group)
        if len(sections) > 1 and not sections[0].title:  # what comes before the first heading is an opening
            sections[0].kind = "summary"
        if pieces := [piece for section in sections for piece in _pieces(section)]:
            reviews.append(Review(speaker, pieces))
    return reviews


def _sections(pasted: str) -> list[ReviewSection]:
    sections = [ReviewSection(None)]
    for line in pasted.lstrip("\ufeff").splitlines():
        if named := speaker_in(line):
            sections.append(ReviewSection(named[0], line[: named[1]]))
            line = line[named[1] :].lstrip()
        if heading := heading_in(line) or (None if marker_in(line) else styled_heading(line)):
            sections.append(ReviewSection(sections[-1].speaker, line[: heading.end], heading.title, heading.kind))
            line = line[heading.end :].lstrip()
        sections[-1].lines += unfolded(line)
    return sections


def _pieces(section: ReviewSection) -> Iterator[Piece]:
    lines = section.lines
    heading = section.heading.strip()
    if section.kind == "score":
        filled = next((at for at, line in enumerate(lines) if line.strip()), len(lines))
        if lines[filled:] and SCORE.fullmatch(lines[filled]) and not _is_comment(lines[filled]):
            heading, lines = f"{heading} {lines[filled].strip()}", lines[filled + 1 :]
    if heading:
        yield Piece(heading, "remark", section.title)
    starts = item_starts(lines)
    opening = list(_paragraphs(lines[: starts[0]] if starts else lines))
    for number, text in enumerate(opening):
        yield Piece(text, _opening_role(text, section, number, leads_a_list=bool(starts)), section.title)
    praises = section.kind == "remarks" or (section.kind == "summary" and "contribution" in "".join(opening[-1:]))
    for start, end in pairwise([*starts, len(lines)]):
        item, closing = _without_closing(lines[start:end])
        text = "\n".join(item).strip()
        is_remark = (praises and not ASKS.search(text)) or CITATION.match(text) or NOTHING.fullmatch(text)
        yield Piece(text, "remark" if is_remark else "comment", section.title)
        if closing:
            yield Piece(closing, "comment" if _asks(closing) else "remark", section.title)


def _is_comment(line: str) -> bool:
    """Under Soundness, `3. The proof is wrong` is one, and `3: good` is not."""
    marker = marker_in(line)
    return bool(marker and not re.match(r"\s*\d+:", line))


def _asks(text: str) -> bool:
    """A last sentence such as `But I have these concerns:` only announces the list."""
    announcement = ANNOUNCEMENT.search(text, max(0, len(text) - 320))
    return bool(ASKS.search(text[: announcement.start()] if announcement else text))


def _opening_role(text: str, section: ReviewSection, number: int, *, leads_a_list: bool) -> Role:
    if NOTHING.fullmatch(text) or DATELINE.match(text) or CITATION.match(text):
        return "remark"
    is_preamble = leads_a_list and (not section.title or ANNOUNCEMENT.fullmatch(text))
    if is_preamble or section.kind == "remarks" or (section.kind == "summary" and (number == 0 or leads_a_list)):
        return "general" if _asks(text) else "remark"
    return "remark" if CLOSING.match(text) and not _asks(text) else "comment"


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Copied from a web page, a list has lost its bullets, and each of its lines is a whole comment."""
    for is_filled, group in groupby(lines, key=lambda line: bool(line.strip())):
        if is_filled:
            block = [line.strip() for line in group]
            is_unwrapped = all(ENDS_SENTENCE.search(line[-20:]) for line in block[:-1])
            yield from block if is_unwrapped else ["\n".join(block)]


def _without_closing(lines: list[str]) -> tuple[list[str], str]:
    """An item may run to several paragraphs. One that sums up, or announces another list, is no part of it."""
    for at in range(1, len(lines)):
        is_last = not any(map(str.strip, lines[at + 1 : at + 4]))
        if not lines[at - 1].strip() and (CLOSING.match(lines[at]) or (is_last and ANNOUNCEMENT.fullmatch(lines[at]))):
            return lines[:at], "\n".join(lines[at:]).strip()
    return lines, ""
