"""Cuts the lines that follow a list's heading into paragraphs, of which some are entries and some their pieces."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from retrieval.formats.free_text.printed.geometry import drop, first_lines, leading, shift
from retrieval.formats.free_text.recognition import is_dated, opens_with_names
from retrieval.formats.free_text.splitting import (
    HEADING,
    LATER_HEADING,
    LONGEST_ENTRY,
    OPENING,
    is_closed,
    opens_next_entry,
    run_together,
)
from retrieval.formats.layout import PrintedLine, same_size

END_MATTER = re.compile(
    r"(?:Manuscript )?(?:Received|Accepted|Submitted|Revised|Published online)\b.{0,25}\d|©|Copyright|Citation:"
    r"|(?:How to|Please) cite|Cite this|(?:Communicating|Associate|Handling) [Ee]ditor|Edited by:"
    r"|(?i:conflicts? of interests?|competing (?:financial )?interests?|acknowledge?ments?|funding|open access"
    r"|publisher.s note|disclaimer(?:/publisher.s note)?|supporting information)(?:[:.]| [A-Z]|$)"
)
SPACED = 1.2  # times the leading, from which there is a space between two lines


@dataclass
class PrintedParagraph:
    opens: bool  # it begins as an entry does, and not as the rest of one
    adjoins: bool  # it stands right below the paragraph before
    after_heading: bool  # a heading has come since the paragraph before
    places: list[int] = field(default_factory=list)  # among the paper's lines
    texts: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return run_together(self.texts[:LONGEST_ENTRY]).strip()

    @property
    def is_whole(self) -> bool:
        return is_closed(self.texts) and any(map(is_dated, self.texts))


def paragraphs_of(lines: Sequence[PrintedLine], span: range, labelled: Collection[int]) -> Iterator[PrintedParagraph]:
    """`labelled` has the lines that begin with the list's own labels, if it has any."""
    usual_drop = leading(lines[span.start : span.stop])
    places = _in_the_type_of_the_list(lines, span, labelled, usual_drop)
    kept = [lines[at] for at in places]
    firsts = first_lines(kept)
    paragraph = PrintedParagraph(opens=True, adjoins=False, after_heading=False)
    entry = paragraph
    for n, (at, line) in enumerate(zip(places, kept, strict=True)):
        if n:
            gap = drop(kept[n - 1], line) / usual_drop
            is_foreign = bool(END_MATTER.match(line.text) and paragraph.is_whole) or _is_heading(line.text)
            if labelled:
                opens = at in labelled
                is_foreign |= paragraph.is_whole and shift(kept[n - 1], line) == -1
            elif firsts[n] is not None:
                opens = bool(firsts[n])
            else:
                opens = _opens_by_wording(entry, [each.text for each in kept[n : n + OPENING]], gap)
            if opens or is_foreign or gap > SPACED:
                yield paragraph
                passed = [lines[places[n - 1]], *lines[places[n - 1] + 1 : at]]
                after_heading = any(_is_heading(each.text) for each in passed)
                paragraph = PrintedParagraph(opens, adjoins=gap < 2.6, after_heading=after_heading)
                entry = paragraph if opens else entry
        paragraph.places.append(at)
        paragraph.texts.append(line.text)
    yield paragraph


def _in_the_type_of_the_list(
    lines: Sequence[PrintedLine], span: range, labelled: Collection[int], usual_drop: float
) -> list[int]:
    """An address in another typeface gives its line another size, and is known by standing right below the last."""
    size, places = lines[span.start].size, [span.start]
    for at in span[1:]:
        line = lines[at]
        follows = places[-1] == at - 1 and drop(lines[at - 1], line) * line.size < SPACED * usual_drop * size
        if at in labelled or (
            line.role != "caption" and (same_size(line.size, size) or (follows and line.size > 0.7 * size))
        ):
            places.append(at)
    return places


def _opens_by_wording(entry: PrintedParagraph, ahead: Sequence[str], gap: float) -> bool:
    if SPACED < gap < float("inf"):
        return entry.is_whole or opens_with_names(run_together(ahead))
    return opens_next_entry(entry.texts[-LONGEST_ENTRY:], ahead)


def _is_heading(text: str) -> bool:
    return bool(LATER_HEADING.fullmatch(text) or HEADING.fullmatch(text[:60]))
