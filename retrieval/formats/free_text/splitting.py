"""Finds a reference list among lines of text, and cuts it into entries."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from retrieval.formats.entries import Entry, check_count
from retrieval.formats.free_text.authors import PARTICLE, leading_authors
from retrieval.formats.free_text.items import LINK_LABELS, ListItem, entries_of
from retrieval.formats.free_text.line_breaks import unwrapped, vocabulary
from retrieval.formats.free_text.parts import YEAR_AFTER_AUTHORS, split_parts
from retrieval.formats.free_text.recognition import is_dated, opens_with_names
from retrieval.matching.identifiers import identify

SECTION_NUMBER = r"(?:(?:\d{1,2}|[IVX]{1,4})\.? )?"
HEADING = re.compile(
    rf"[^\w(\[]*{SECTION_NUMBER}(?:(?:supplement\w+|additional|methods?|notes and|selected) )?"
    r"(?:r ?e ?f ?e ?r ?e ?n ?c ?e ?s?(?: list| cited| (?:and|&) (?:notes|links|recommended reading))?|bibliography"
    r"|(?:works|literature) cited|cited literature|literatur(?:verzeichnis)?|références|bibliographie|refer[eê]ncias"
    r"|bibliograf[ií]a|参\s*考\s*文\s*献)[*.:：\s]*",
    re.I,
)
LATER_HEADING = re.compile(
    r"(?:[A-Z\d]\.? )?(?:(?:Appendi(?:x|ces)|APPENDI(?:X|CES)|Supplementa(?:ry|l) [A-Za-z]+|附录)(?:[ :.].{0,80})?"
    r"|(?i:acknowledge?ments?|author contributions|competing interests|figure legends|publisher.s note|致谢))"
)
NUMBERED = re.compile(
    r"\s*(?:(?!\(\d{4})[\[［【(](\d{1,4})[\]］】)]\.?\s*|(\d{1,3})(?: ?[.)．、](?!\d)\s*"
    rf"|\s+(?=(?:{PARTICLE} |[dl]['’]){{0,2}}[^\W\da-z])))"
)
LABELLED = re.compile(r"\s*(?:\[([A-Za-z][\w+ ]{1,15}\d\d[a-z]?)\]|[-*•–])\s+")
IDENTIFIED = re.compile(r"\b10\.\d{4,9}/|arxiv|https?://|\bpmid\b|^\d{4}\.\d{4,5}\b", re.I)
CLOSED = re.compile(r"(?:[.。)\]\d]|\.[”\"]|(?:https?:|doi:|www\.)\S*\n?\S++)$")
OPENING = 8  # lines, in which an entry shows how it begins
LONGEST_ENTRY = 30  # lines that are looked back on


class TypedLine(NamedTuple):
    number: int | None
    text: str


def reference_section(lines: Sequence[TypedLine]) -> Sequence[TypedLine] | None:
    """What follows the heading of the references, or None when there is no such heading."""
    starts = [index + 1 for index, line in enumerate(lines) if len(line.text) < 60 and HEADING.fullmatch(line.text)]
    if not starts:
        return None
    sections: list[TypedLine] = []
    for start, limit in pairwise([*starts, len(lines) + 1]):
        ends = (index for index in range(start, limit - 1) if LATER_HEADING.fullmatch(lines[index].text.strip()))
        section = lines[start : next(ends, limit - 1)]
        if any(is_dated(line.text) for line in [line for line in section if line.text.strip()][:8]):
            sections += section  # a table of contents has the heading too, and no references under it
    return sections


def typed_entries(file: str, lines: Sequence[TypedLine], key_uses: Counter[str]) -> list[Entry]:
    filled = [line for line in lines if line.text.strip()]
    check_count(file, len(filled))
    groups = _numbered(filled) or _labelled(filled) or [("", group) for group in _unlabelled(lines)]
    words = vocabulary(line.text for line in filled)
    items = [
        ListItem(label, "".join(unwrapped((line.text for line in group), words)), group[0].number)
        for label, group in groups
    ]
    return entries_of(file, items, key_uses)


def looks_like_references(lines: Sequence[TypedLine]) -> bool:
    return any(is_dated(line.text) or IDENTIFIED.search(line.text) for line in lines)


def is_closed(lines: Sequence[str]) -> bool:
    """Whether an entry could end here. An address has no full stop after it, and may have begun a line earlier."""
    return bool(CLOSED.search(LINK_LABELS.sub("", "\n".join(line[-200:].strip() for line in lines[-3:]))))


def _numbered(lines: Sequence[TypedLine]) -> list[tuple[str, list[TypedLine]]]:
    """A number opens an entry when it has the form of the first and continues the count, or is in square brackets."""
    first = next((found for line in lines[:4] if (found := NUMBERED.match(line.text))), None)
    if first is None or (int(first[1] or first[2]) != 1 and first.string != lines[0].text):
        return []
    form, count = re.sub(r"[\d\s]", "", first[0]), int(first[1] or first[2])
    groups: list[tuple[str, list[TypedLine]]] = []
    for line in lines:
        found = NUMBERED.match(line.text)
        number = int(found[1] or found[2]) if found and re.sub(r"[\d\s]", "", found[0]) == form else -1
        follows_entry = groups and is_closed([line.text for line in groups[-1][1][-3:]])
        out_of_turn = found and number > 0 and follows_entry and opens_with_names(line.text[found.end() :])
        bracketed = "[" in form and number < count + 1000  # "[1993] Proceedings" is how IEEE names old conferences
        if found and number >= 0 and (not groups or number == count + 1 or bracketed or out_of_turn):
            groups.append((str(number), [TypedLine(line.number, line.text[found.end() :])]))
            count = number
        elif groups:
            groups[-1][1].append(line)
        elif is_dated(line.text):  # the list began before this number, which is then no label
            return []
    return groups


def _labelled(lines: Sequence[TypedLine]) -> list[tuple[str, list[TypedLine]]]:
    groups: list[tuple[str, list[TypedLine]]] = []
    for line in lines if lines and LABELLED.match(lines[0].text) else []:
        if found := LABELLED.match(line.text):
            groups.append((found[1] or "", [TypedLine(line.number, line.text[found.end() :])]))
        else:
            groups[-1][1].append(line)
    return groups


def _unlabelled(lines: Sequence[TypedLine]) -> Iterator[list[TypedLine]]:
    filled = [line.text for line in lines if line.text.strip()]
    indented = sum(text[0].isspace() for text in filled)
    hanging = 0 < indented < len(filled) and not filled[0][0].isspace() and indented * 4 >= len(filled)
    whole = sum(bool(identify(text)) or (is_dated(text) and not text.lstrip()[0].islower()) for text in filled)
    one_a_line = whole >= 0.85 * len(filled)
    texts, start = [line.text for line in lines], 0
    for at, text in enumerate([*texts, ""]):
        if not text.strip():
            opens = True
        elif hanging:
            opens = not text[0].isspace()
        else:
            opens = one_a_line or opens_next_entry(texts[max(start, at - LONGEST_ENTRY) : at], texts[at : at + OPENING])
        if opens:
            if start < at:
                yield list(lines[start:at])
            start = at if text.strip() else at + 1


def opens_next_entry(entry: Sequence[str], ahead: Sequence[str]) -> bool:
    """Whether the lines ahead begin a new entry, in a wrapped list that has nothing but its wording to show it."""
    if not any(map(is_dated, entry)):
        return False
    opening = run_together(ahead)
    if is_closed(entry):
        return opens_with_names(opening) and (len(entry) > OPENING or any(split_parts(run_together(entry))[2:]))
    # Many styles put no stop after an entry. Then only names with initials and a year are sure enough.
    names, end = leading_authors(opening)
    has_initials = names and re.search(r"\b[A-Z]{1,2}\b", names[0])
    is_dated_byline = has_initials and YEAR_AFTER_AUTHORS.match(opening, end) and opens_with_names(opening)
    return entry[-1].rstrip()[-1].isalpha() and bool(is_dated_byline)


def run_together(lines: Sequence[str]) -> str:
    """Good enough to tell what the lines are, and far cheaper than undoing their breaks with care."""
    return re.sub(r"(?<=[a-z])- (?=[a-z])|(?<=[–-]) ", "", " ".join(line.strip()[:300] for line in lines)) + " "
