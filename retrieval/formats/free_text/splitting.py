"""Finds a reference list among lines of text, and cuts it into entries."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from retrieval.formats.entries import Entry, Outcome, check_count, check_references
from retrieval.formats.free_text.authors import leading_authors
from retrieval.formats.free_text.guessing import (
    ANY_YEAR,
    YEAR_AFTER_AUTHORS,
    guess_reference,
    opens_with_byline,
    opens_with_names,
    split_parts,
    with_repeated_names,
)
from retrieval.matching.identifiers import Identifiers, clean_doi, identifiers_of, identify
from retrieval.matching.names import family_name
from retrieval.records import Problem, Reference

SECTION_NUMBER = r"(?:(?:\d{1,2}|[IVX]{1,4})\.? )?"
HEADING = re.compile(
    rf"[#*\s]*{SECTION_NUMBER}(?:r ?eferences?(?: list| cited| and notes)?|bibliography|(?:works|literature) cited"
    r"|literatur(?:verzeichnis)?|références|bibliographie|referencias|参\s*考\s*文\s*献)[*:：\s]*",
    re.I,
)
LATER_HEADING = re.compile(
    r"(?:[A-Z\d]\.? )?(?:(?:Appendi(?:x|ces)|APPENDI(?:X|CES)|Supplementa(?:ry|l) [A-Za-z]+|附录)(?:[ :.].{0,80})?"
    r"|(?i:acknowledge?ments?|author contributions|competing interests|figure legends|publisher.s note|致谢))"
)
NUMBERED = re.compile(
    r"\s*(?:(?!\(\d{4})[\[［【(](\d{1,4})[\]］】)]\.?\s*|(\d{1,3})(?:[.)．、](?!\d)\s*|\s+(?=[^\W\da-z])))"
)
LABELLED = re.compile(r"\s*(?:\[([A-Za-z][\w+ ]{1,15}\d\d[a-z]?)\]|[-*•–])\s+")
DATED_BYLINE = re.compile(r"(?:[A-Z]\.?|et al\.) \((?:19|20)\d\d[a-z]?\)|[a-z]\. (?:19|20)\d\d[a-z]?\. [A-Z“]")
IDENTIFIED = re.compile(r"\b10\.\d{4,9}/|arxiv|https?://|\bpmid\b|^\d{4}\.\d{4,5}\b", re.I)
UNDATED = re.compile(r"\b(?:n\.d\.|in press|forthcoming|to appear)", re.I)
CLOSED = re.compile(r"(?:[.。)\]\d]|\.[”\"]|(?:https?:|doi:|www\.)\S*\n?\S++)$")
OPEN_ADDRESS = re.compile(r"(?:https?:|doi\.org|\bdoi: ?10\.|\b10\.\d{4,9}/|arXiv:)\S*$|\b(?:DOI|doi):? ?10\.\S*$")


class Line(NamedTuple):
    number: int | None
    text: str


def reference_section(lines: Sequence[Line]) -> Sequence[Line] | None:
    """What follows the heading of the references, or None when there is no such heading."""
    starts = [index + 1 for index, line in enumerate(lines) if len(line.text) < 60 and HEADING.fullmatch(line.text)]
    if not starts:
        return None
    sections: list[Line] = []
    for start, limit in pairwise([*starts, len(lines) + 1]):
        ends = (index for index in range(start, limit - 1) if LATER_HEADING.fullmatch(lines[index].text.strip()))
        section = lines[start : next(ends, limit - 1)]
        if any(is_dated(line.text) for line in [line for line in section if line.text.strip()][:8]):
            sections += section  # a table of contents has the heading too, and no references under it
    return sections


def typed_entries(
    file: str, lines: Sequence[Line], key_uses: Counter[str], words: Set[str] = frozenset()
) -> list[Entry]:
    """`words` are those of the whole document, if there is more to it than these lines."""
    filled = [line for line in lines if line.text.strip()]
    check_count(file, len(filled))
    groups = _numbered(filled) or _labelled(filled) or [("", group) for group in _unlabelled(lines)]
    check_references(len(groups))
    words = words or vocabulary(filled)
    entries: list[Entry] = []
    guesses = (
        guess_reference(_joined(group, words), key=label, file=file, line=group[0].number) for label, group in groups
    )
    for reference in with_repeated_names(guesses):
        if reference.raw or identifiers_of(reference) != Identifiers():
            reference = replace(reference, key=unique_key(reference.key, reference, key_uses))
            read = partial(_with_doubts, reference, entries[-1].key if entries else "")
            entries.append(Entry(reference.key, file, reference.line, read))
    return entries


def vocabulary(lines: Sequence[Line]) -> set[str]:
    """The words and compounds that no line end breaks."""
    text = re.sub(r"\b\w++-\n\w++", "", "\n".join(line.text.strip() for line in lines).lower())
    return {*re.findall(r"\w+", text), *re.findall(r"\b\w++-\w+", text)}


def _with_doubts(reference: Reference, previous: str) -> Outcome:
    """An entry that was passed over, or taken for a part of another, would go unchecked."""
    doubts = []
    if previous.isdecimal() and reference.key.isdecimal() and int(reference.key) > int(previous) + 1:
        message = f"The list goes from {previous} to {reference.key}, so any entry between them is not checked."
        doubts.append(("missing_numbers", message, "Look at the list there."))
    dois = {clean_doi(word) for word in reference.raw.split()} - {""}
    if len(dois) > 1 or len(DATED_BYLINE.findall(reference.raw)) > 1:
        message = f"“{reference.key}” may be several references run together, and is checked as one."
        doubts.append(("joined_entries", message, "Number the references, or put a blank line between them."))
    return reference, [Problem(*doubt, reference.file, reference.line, "warning") for doubt in doubts]


def looks_like_references(lines: Sequence[Line]) -> bool:
    return any(is_dated(line.text) or IDENTIFIED.search(line.text) for line in lines)


def unique_key(label: str, reference: Reference, uses: Counter[str]) -> str:
    """The entry's own label, or else its first author and year. A repeat is numbered."""
    name = family_name(reference.authors[0] if reference.authors else reference.title[:40])[:40]
    identifier = "" if name else reference.doi or reference.arxiv or reference.pmid
    key = label or identifier or f"{name or 'entry'}{reference.year or ''}"
    uses[key] += 1
    return key if uses[key] == 1 else f"{key}-{uses[key]}"


def is_closed(lines: Sequence[Line]) -> bool:
    """Whether an entry could end here. An address has no full stop after it, and may have begun a line earlier."""
    return bool(CLOSED.search("\n".join(line.text[-200:].strip() for line in lines[-2:])))


def is_dated(text: str) -> bool:
    return bool(ANY_YEAR.search(text) or UNDATED.search(text))


def _numbered(lines: Sequence[Line]) -> list[tuple[str, list[Line]]]:
    """A number opens an entry when it has the form of the first and continues the count, or is in square brackets."""
    first = next((found for line in lines[:4] if (found := NUMBERED.match(line.text))), None)
    if first is None or (int(first[1] or first[2]) != 1 and first.string != lines[0].text):
        return []
    form, count = re.sub(r"[\d\s]", "", first[0]), int(first[1] or first[2])
    groups: list[tuple[str, list[Line]]] = []
    for line in lines:
        found = NUMBERED.match(line.text)
        number = int(found[1] or found[2]) if found and re.sub(r"[\d\s]", "", found[0]) == form else -1
        follows_entry = groups and is_closed(groups[-1][1])
        out_of_turn = found and number > 0 and follows_entry and opens_with_names(line.text[found.end() :])
        bracketed = "[" in form and number < count + 1000  # "[1993] Proceedings" is how IEEE names old conferences
        if found and number >= 0 and (not groups or number == count + 1 or bracketed or out_of_turn):
            groups.append((str(number), [Line(line.number, line.text[found.end() :])]))
            count = number
        elif groups:
            groups[-1][1].append(line)
        elif is_dated(line.text):  # the list began before this number, which is then no label
            return []
    return groups


def _labelled(lines: Sequence[Line]) -> list[tuple[str, list[Line]]]:
    groups: list[tuple[str, list[Line]]] = []
    for line in lines if lines and LABELLED.match(lines[0].text) else []:
        if found := LABELLED.match(line.text):
            groups.append((found[1] or "", [Line(line.number, line.text[found.end() :])]))
        else:
            groups[-1][1].append(line)
    return groups


def _unlabelled(lines: Sequence[Line]) -> Iterator[list[Line]]:
    filled = [line.text for line in lines if line.text.strip()]
    indented = sum(text[0].isspace() for text in filled)
    hanging = 0 < indented < len(filled) and not filled[0][0].isspace() and indented * 4 >= len(filled)
    whole = sum(bool(identify(text)) or (is_dated(text) and not text.lstrip()[0].islower()) for text in filled)
    one_a_line = whole >= 0.85 * len(filled)
    group: list[Line] = []
    dated = False
    for index, line in enumerate(lines):
        if group and line.text.strip():
            opens = not line.text[0].isspace() if hanging else one_a_line or (dated and _opens(group, lines, index))
        else:
            opens = True
        if opens and group:
            yield group
            group, dated = [], False
        if line.text.strip():
            group.append(line)
            dated = dated or is_dated(line.text)
    if group:
        yield group


def _opens(entry: Sequence[Line], lines: Sequence[Line], index: int) -> bool:
    """Whether a line begins a new entry, in a wrapped list that has nothing else to show it."""
    ahead, last = _opening(lines[index : index + 8]), entry[-1].text[-200:].rstrip()
    if is_closed(entry):
        return opens_with_names(ahead) and (len(entry) > 8 or any(split_parts(_opening(entry))[2:]))
    return last[-1].isalpha() and _has_dated_byline(ahead)


def _has_dated_byline(text: str) -> bool:
    """Whether it begins with people's names, initials and all, and then a year."""
    names, end = leading_authors(text)
    has_initials = names and re.search(r"\b[A-Z]{1,2}\b", names[0])
    return bool(has_initials and YEAR_AFTER_AUTHORS.match(text, end)) and opens_with_byline(text)


def _opening(lines: Sequence[Line]) -> str:
    return " ".join(line.text.strip()[:300] for line in lines) + " "


def _joined(lines: Sequence[Line], words: Set[str]) -> str:
    """Undoes line breaks."""
    pieces: list[str] = []
    for line in lines:
        text, tail = line.text.strip(), "".join(pieces[-4:])[-200:]
        if OPEN_ADDRESS.search(tail) and _continues_address(tail, text):
            pass
        elif (head := re.search(r"(\w+)-$", tail)) and (rest := re.match(r"\w+", text)):
            if rest[0][0].islower() and not _is_compound(head[1].lower(), rest[0].lower(), words):
                pieces[-1] = pieces[-1][:-1]
        elif not (tail.endswith("–") or re.search("[一-鿿]$", tail)):
            text = " " + text
        pieces.append(text)
    return "".join(pieces)


def _is_compound(head: str, rest: str, words: Set[str]) -> bool:
    """Whether a hyphen at the end of a line is the author's own."""
    both_are_words = head + rest not in words and all(len(part) > 3 and part in words for part in (head, rest))
    return both_are_words or f"{head}-{rest}" in words


def _continues_address(tail: str, text: str) -> bool:
    if re.match(r"https?:|(?i:doi)\b|arXiv|[(\[]|(?:19|20)\d\d[.,]?(?: |$)(?<!/)", text) and not tail.endswith(
        ("/", "-")
    ):
        return False
    if tail[-1] in "/-_=:":
        return not re.match(r"[A-Z][a-z]+ |\(", text)
    return bool(re.match(r"[a-z\d/._-]\S*(?:$|[.,] )|\S*[/\d]\S*\.?$", text)) and tail[-1] not in ",;"
