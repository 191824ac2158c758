"""A text's headings, and the stretch that each one heads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

from ledger.quotations.texts import Span, Text
from ledger.text.tokens import letters
from retrieval.formats.layout import SEAM

Number = tuple[int, ...]
APPENDIX = 100  # appendix A is numbered 101
ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV"]
SHORT_LINE = re.compile(r"^[^\n]{2,110}$", re.MULTILINE)
NUMBERED = re.compile(
    r"(?P<word>(?i:appendix|chapter) )?(?P<name>(?:\d{1,2}|[IVX]{1,4}|[A-Z])(?:\.\d{1,2}){0,3})(?P<stop>[.:]?)"
    r"\s+(?P<title>[^\W\d_a-z].*|[a-z\d][A-Z].*)"
)
USUAL = re.compile(
    r"abstract|summary|introduction|background|relatedworks?|(?:materials?and)?methods?|methodology|experiments?"
    r"|results?(?:anddiscussion)?|discussion|conclusions?|limitations|acknowledge?ments?|references|bibliography"
    r"|appendix|appendices|supplementary(?:materials?|information)|摘要|引言|结论|参考文献"
)
CONTENTS_ENTRY = re.compile(r"(?:\. ?){3}|\s\d+\s+\d|\d\.\d+$")
BIBLIOGRAPHY = ("references", "bibliography", "参考文献")
UNNUMBERED_LEVEL = 9
MOST_CHAINS = 100  # a table of decimals would otherwise start one on every row


@dataclass(frozen=True, slots=True)
class Heading:
    name: str  # its number as printed, if it has one
    title: str
    level: int
    start: int


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    title: str
    span: Span


class HeadingChain(NamedTuple):
    """A chain of headings, by its last."""

    weight: float
    heading: Heading
    earlier: "HeadingChain | None"


@lru_cache(maxsize=128)
def sections(text: Text) -> list[Section]:
    numbered = {heading.start: heading for heading in _numbered(text)}
    headings = sorted(({h.start: h for h in _unnumbered(text)} | numbered).values(), key=lambda heading: heading.start)
    ends, pending = [text.body.end] * len(headings), list[int]()
    for n, heading in enumerate(headings):
        while pending and headings[pending[-1]].level >= heading.level:
            ends[pending.pop()] = heading.start
        pending.append(n)
    return [Section(h.name, h.title, Span(h.start, end)) for h, end in zip(headings, ends, strict=True)]


def in_bibliography(text: Text, span: Span) -> bool:
    return any(each.span.overlaps(span) for each in sections(text) if each.title.lower() in BIBLIOGRAPHY)


def _lines(text: Text) -> Iterator[tuple[int, str, bool, bool]]:
    """Each short line's start and text, and whether a blank line stands above it, and below it."""
    for line in SHORT_LINE.finditer(text.string, *text.body):
        start, end = line.span()
        above = start == 0 or text.string[start - 2 : start] == "\n\n"
        yield start, line[0].replace(SEAM, "").strip(), above, text.string[end : end + 2] == "\n\n"


def _unnumbered(text: Text) -> Iterator[Heading]:
    for start, line, above, below in _lines(text):
        if line[:1].islower() or not line[-1:].isalpha() or len(line) > 60:
            continue
        if USUAL.fullmatch(letters(line)):
            yield Heading("", line, 1, start)
        elif above and line[0].isalpha() and not re.search(r"[,=@]|\d\s|\s\d", line):
            following = text.string[start + len(line) : start + len(line) + 200].strip().partition("\n")[0]
            heads_prose = len(following) > max(35, 1.3 * len(line)) and following[0].isupper()
            if heads_prose and (below or len(line) < 45):
                yield Heading("", line, UNNUMBERED_LEVEL, start)


def _numbered(text: Text) -> list[Heading]:
    """Lists and tables have numbered lines too. The headings are the weightiest chain whose numbers follow on."""
    best: dict[Number, HeadingChain] = {}
    for start, line, above, below in _lines(text):
        found = NUMBERED.fullmatch(line)
        if (
            not found
            or CONTENTS_ENTRY.search(found["title"])
            or re.search(r"[.,;]$|\w\w\. |, \w+ \w+,", found["title"])
        ):
            continue
        is_lettered = found["name"][0].isalpha() and not (found["word"] or found["stop"] or "." in found["name"])
        if is_lettered and not (above and below and re.match(r"[^\W\d_]{2}", found["title"])):  # "A Survey of ..."
            continue
        weight = 0.2 + above + 2 * (above and below)
        for number in _readings(found["name"]):
            earlier: list[tuple[float, HeadingChain | None]] = [
                (link.weight - gap, link) for other, link in best.items() if (gap := _gap(other, number)) is not None
            ]
            score, previous = max(
                [*earlier, (0.0 if number[0] in (1, APPENDIX + 1) else -4.0, None)], key=lambda option: option[0]
            )
            if number not in best or score + weight >= best[number].weight:
                heading = Heading(found["name"], found["title"], len(number), start)
                best[number] = HeadingChain(score + weight, heading, previous)
        if len(best) > 2 * MOST_CHAINS:
            best = dict(nlargest(MOST_CHAINS, best.items(), key=lambda item: item[1].weight))
    chain, link = list[Heading](), max(best.values(), key=lambda link: link.weight, default=None)
    while link and (chain or link.weight > 0):
        chain.append(link.heading)
        link = link.earlier
    return chain[::-1]


def _readings(name: str) -> list[Number]:
    first, *rest = name.split(".")
    tops = [int(first)] if first.isdecimal() else [ROMAN.index(first) + 1] if first in ROMAN else []
    tops += [APPENDIX + ord(first) - ord("A") + 1] if len(first) == 1 and first.isalpha() else []
    return [(top, *map(int, rest)) for top in tops]


def _gap(earlier: Number, later: Number) -> float | None:
    """What it costs to take one as the heading after the other: nothing, unless some were missed in between."""
    if later <= earlier:
        return None
    shared = next((n for n, (a, b) in enumerate(zip(earlier, later, strict=False)) if a != b), len(earlier))
    reached = APPENDIX if earlier[0] < APPENDIX < later[0] else earlier[shared] if shared < len(earlier) else 0
    missed = later[shared] - reached - 1 + sum(later[shared + 1 :])
    return 0.1 * missed**3 if missed < 4 else None
