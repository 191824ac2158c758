"""Lists as reviewers type them."""

import re
from typing import NamedTuple

from ledger.review.headings import NUMERALS

MARKER = re.compile(
    r"(?P<indent>\s*)(?:#{1,6} )?(?:\*\*|__)?(?:"
    r"(?P<labelled>(?:[-*•] (?:\*\*)?)?[(\[]?(?:(?i:comment|point|question|weakness|concern|issue) #?"
    r"|[WQCRMS]|问题|意见|建议)"
    r" ?\d{1,3}(?:\.\d{1,2})?(?:[.:)\]：、．]|\*\*| [-–] | (?=[A-Z])|\s*$))"
    r"|(?P<decimal>\d{1,2}\.\d{1,2}[.)]? (?=[A-Z\u4e00-\u9fff]))"
    r"|(?P<dotted>\d{1,3}(?:[.．](?!\d)|、|[:：] |- ))|(?P<closed>\d{1,3}[)）])|(?P<enclosed>[(（]\d{1,3}[)）])"
    r"|(?P<square>\[\d{1,3}\] )|(?P<circled>[①-⑳])"
    rf"|(?P<chinese>[{NUMERALS}]{{1,3}}[、.．]|第[{NUMERALS}]{{1,3}}点?[，,、：])|(?P<inner>[(（][{NUMERALS}]{{1,3}}[)）])"
    r"|(?P<lettered>\(?(?:[a-z]|[ivx]{2,4})\) |(?:[a-z]|[ivx]{2,4})\. (?=[A-Z]))"
    r"|(?P<bullet>[-*+–—]\s|[•·●▪◦‣\uf0b7]|-(?=[A-Z\u4e00-\u9fff]))"
    r")"
)
RUN_IN = re.compile(
    r"(?:^|(?<=[.?!:;] )|(?<=[。？！：；]))(?<!Fig\. )(?<!Eq\. )(?<!Sec\. )(?<!Tab\. )(?<!p\. )(?<!No\. )"
    r"([(（]?)(\d{1,2})([)）、]|[.．](?!\d))(?=\s*\S)"
)
ENDS_SENTENCE = re.compile(r"[.?!:;。？！：；][\"”’)）*]{0,3}\s*\Z")


class ListMarker(NamedTuple):
    style: str
    indent: int
    number: int | None


def marker_in(line: str) -> ListMarker | None:
    if not (match := MARKER.match(line)):
        return None
    style = str(match.lastgroup)
    digits = re.search(r"\d+", match[style]) if style in ("dotted", "closed", "enclosed", "square") else None
    return ListMarker(style, len(match["indent"].expandtabs(4)), int(digits[0]) if digits else None)


def unfolded(line: str) -> list[str]:
    """A list whose line ends were lost in the copying, with an item to a line again."""
    found = list(RUN_IN.finditer(line))
    starts: list[int] = []
    for match in found:
        if int(match[2]) == len(starts) + 1 and (match[1], match[3]) == (found[0][1], found[0][3]):
            starts.append(match.start())
    if len(starts) < 2 or (starts[0] and marker_in(line)):
        return [line]
    return [line[start:end] for start, end in zip([0, *starts], [*starts, None], strict=True) if start != end]


def item_starts(lines: list[str]) -> list[int]:
    """The lines that begin an item of the outermost list. Lists within an item stay in it."""
    starts: list[int] = []
    top: ListMarker | None = None
    inner: ListMarker | None = None
    for at, line in enumerate(lines):
        if not (marker := marker_in(line)):
            continue
        before = lines[at - 1] if at else ""
        is_next = marker.number in (None, 1, top and top.number and top.number + 1)
        if not is_next and before.strip() and not ENDS_SENTENCE.search(before[-20:]) and not marker_in(before):
            continue  # a wrapped line that happens to begin with a number
        if top is None or _is_level_with(marker, top, inner, before):
            starts.append(at)
            top, inner = marker, None
        else:
            inner = marker
    return starts


def _is_level_with(marker: ListMarker, top: ListMarker, inner: ListMarker | None, before: str) -> bool:
    if marker.indent > top.indent + 1:
        return False
    if marker.style == top.style or marker.indent < top.indent - 1 or marker.style == "labelled":
        return True
    if top.number and marker.number == top.number + 1 and not (inner and inner.number):  # "1." followed by "2)"
        return True
    return top.style == "bullet" and not before.strip()
