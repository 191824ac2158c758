"""Citations that are typed in the text and lead to no entry, so that no check would see their works."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ledger.manuscripts.paragraphs import Block, Paragraph, Place, TextPiece, all_paragraphs
from registry_common.messages import message as _
from retrieval.matching.names import family_name
from retrieval.records import Problem, Reference

NAME = r"(?!(?:Jan|Febr)uary|March|April|May|June|July|August|October|(?:Sept|Nov|Dec)ember)[A-ZÀ-Þ][a-zß-ž'’-]{1,30}+"
YEAR = r"(?:19|20)\d\d[a-z]?"
AUTHOR_AND_YEAR = re.compile(
    rf"\b(?P<many>{NAME}) et al\.?,? (?:\({YEAR}\)|{YEAR}\b)|[(;] ?(?P<two>{NAME}) (?:and|&) {NAME},? {YEAR}[),;]"
    rf"|[(;] ?(?P<one>{NAME}), {YEAR}(?:[);]|, pp?\.)|\{{(?P<unformatted>{NAME}), {YEAR} #\d+\}}"
)
# "[3]" at the end of a clause. "[1, 2]" may be an interval, so it is not counted.
NUMBERED = re.compile(r"(?<=[a-z.,] )\[[1-9]\d{0,2}(?:[–-]\d{1,3})?\](?=[.,;]|$)")
DATED = re.compile(rf"\b{YEAR}\b")
BYLINE = re.compile(r"\b[A-Z]\. [A-Z][a-z]|[A-Z][a-z]+,? [A-Z]{1,2}[.,]| et al\b")
WHERE_PUBLISHED = re.compile(rf"\b10\.\d{{4,9}}/\S|arXiv:\d|\b{YEAR};\d+[:(]|\b\d+(?:\(\d+\))?[:,] ?\d+[–-]\d+ ?[.(]")
MOST_REPORTED = 20


def untied_citations(blocks: list[Block], references: Sequence[Reference]) -> list[Problem]:
    """Warnings, or one error where the manuscript cites and nothing at all could be checked."""
    found = list(islice(_typed_citations(blocks, references), MOST_REPORTED))
    if found and not references:
        text, file, line = found[0]
        message = _("The text cites works, as in “{citation}”, and no reference list can be read.", citation=text)
        remedy = _("Add the bibliography, or type the list under a heading such as “References”.")
        return [Problem("unresolved_citation", message, remedy, file, line)]
    return [
        Problem(
            "possible_citation",
            _("“{citation}” looks like a citation, and leads to no entry, so its work is not checked.", citation=text),
            _("Add the work to the references, and cite it in the usual way."),
            file,
            line,
            "warning",
        )
        for text, file, line in found
    ]


def _typed_citations(blocks: list[Block], references: Sequence[Reference]) -> Iterator[tuple[str, str, int]]:
    authors = {family_name(name) for reference in references for name in reference.authors[:3]}
    for paragraph in all_paragraphs(blocks):
        text = paragraph.text
        for found in AUTHOR_AND_YEAR.finditer(text) if DATED.search(text) else ():
            name = found[found.lastgroup or 0]
            is_plain = not (found["one"] and references)  # "(Google, 2008)" may only date something
            if is_plain and family_name(name) not in authors:
                yield found[0] if found["many"] else found[0].strip("(); "), *_place_of(name, paragraph)
        if not references and (numbered := NUMBERED.search(text)):
            yield numbered[0], *_place_of("[", paragraph)
        if paragraph.kind == "footnote" and not paragraph.keys and _looks_like_a_reference(text):
            yield text[:80], *paragraph.place


def _looks_like_a_reference(note: str) -> bool:
    """It was not sure enough to be sent to a source, and is too like one to be passed over."""
    return bool(BYLINE.search(note) and DATED.search(note) and WHERE_PUBLISHED.search(note))


def _place_of(word: str, paragraph: Paragraph) -> Place:
    places = (item.place for item in paragraph.content if isinstance(item, TextPiece) and word in item.text)
    return next(places, paragraph.place)
