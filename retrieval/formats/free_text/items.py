"""The items of a typed list as entries: their keys, and the signs that one was missed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from registry_common.messages import message as _
from retrieval.formats.entries import Entry, Outcome, check_references
from retrieval.formats.free_text.guessing import guess_reference, with_repeated_names
from retrieval.formats.free_text.recognition import is_reference
from retrieval.matching.identifiers import Identifiers, clean_doi, identifiers_of
from retrieval.matching.names import family_name
from retrieval.records import Problem, Reference

LINK_LABELS = re.compile(  # which publishers print after an entry
    r"[\s|]?\[?\b(?:PubMed(?: Abstract| Central)?|Cross[Rr]ef(?: Full Text)?|(?:Publisher|Free) Full Text"
    r"|Google Scholar|Reference Source|Medline|PMC free article|IN ?SPIRE|Inspire)\b"
    r"(?=\]|\s*(?:$|\||\n)| [A-Z]\w+ ?(?:Full|Scholar|$))\]?(?: ?\|)?"
)
DATED_BYLINE = re.compile(r"(?:\b[A-Z]{1,2}\.?|et al\.) \((?:19|20)\d\d[a-z]?\)|[a-z]\. (?:19|20)\d\d[a-z]?\. [A-Z“]")
VOLUME_AND_PAGES = re.compile(r"(?<![–-])\b\d{1,4}(?: ?\(\d[\d–-]*\))?[:,] ?(?:pp\. )?\d+[–-]\d+")
# Physics and chemistry put several works under one number.
BETWEEN_WORKS = re.compile(r"(?<=[\d).]); (?:\([a-z]\) )?|(?<=\.) \([b-z]\) ")
MOST_WORKS = 26  # under one number


class ListItem(NamedTuple):
    label: str  # its number or key, if the list prints one
    text: str
    line: int | None


def entries_of(file: str, items: Sequence[ListItem], key_uses: Counter[str]) -> list[Entry]:
    check_references(len(items))
    works = [(item, text) for item in items for text in _works_in(item)]
    guesses = (guess_reference(text, key=item.label, file=file, line=item.line) for item, text in works)
    entries: list[Entry] = []
    previous = ""
    for guess in with_repeated_names(guesses):
        if guess.raw or identifiers_of(guess) != Identifiers():
            reference = replace(guess, key=unique_key(guess.key, guess, key_uses))
            entries.append(Entry(reference.key, file, reference.line, partial(_with_doubts, reference, previous)))
            previous = guess.key
    return entries


def unique_key(label: str, reference: Reference, uses: Counter[str]) -> str:
    """The entry's own label, or else its first author and year. A repeat is numbered, as in "3-2"."""
    name = family_name(reference.authors[0] if reference.authors else reference.title[:40])[:40]
    identifier = "" if name else reference.doi or reference.arxiv or reference.pmid
    key = label or identifier or f"{name or 'entry'}{reference.year or ''}"
    uses[key] += 1
    return key if uses[key] == 1 else f"{key}-{uses[key]}"


def _works_in(item: ListItem) -> Iterator[str]:
    text = LINK_LABELS.sub("", item.text).strip().removeprefix("(a) ")
    start = 0
    for between in list(BETWEEN_WORKS.finditer(text))[:MOST_WORKS] if item.label else ():
        if is_reference(text[start : between.start()]) and is_reference(text[between.end() :]):
            yield text[start : between.start()]
            start = between.end()
    yield text[start:]


def _with_doubts(reference: Reference, previous: str) -> Outcome:
    """An entry that was passed over, or taken for a part of another, would go unchecked."""
    doubts = []
    if previous.isdecimal() and reference.key.isdecimal() and int(reference.key) > int(previous) + 1:
        message = _(
            "The list goes from {previous} to {key}, so any entry between them is not checked.",
            previous=previous,
            key=reference.key,
        )
        doubts.append(("missing_numbers", message, _("Look at the list there.")))
    if _seems_joined(reference.raw):
        message = _("“{key}” may be several references run together, and is checked as one.", key=reference.key)
        doubts.append(("joined_entries", message, _("Number the references, or put a blank line between them.")))
    return reference, [Problem(*doubt, reference.file, reference.line, "warning") for doubt in doubts]


def _seems_joined(raw: str) -> bool:
    dois = {clean_doi(word) for word in raw.split()} - {""}
    return max(len(dois), len(DATED_BYLINE.findall(raw)), len(set(VOLUME_AND_PAGES.findall(raw)))) > 1
