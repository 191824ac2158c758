"""Citations that are typed in the text and lead to no entry, so that no check would see their works."""

import re
from collections.abc import Iterator, Sequence

from ledger.manuscripts.parts import Cell, Sentence, Table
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
TYPED_IN_A_NOTE = re.compile(rf"\b10\.\d{{4,9}}/\S|arXiv:\d|\b{YEAR};\d+[:(]|\b\d+(?:\(\d+\))?[:,] ?\d+[–-]\d+ ?[.(]")
MOST_REPORTED = 20


def untied_citations(
    sentences: Sequence[Sentence], tables: Sequence[Table], references: Sequence[Reference]
) -> list[Problem]:
    """Warnings, or one error where the manuscript cites and nothing at all could be checked."""
    found = list(_typed_citations(sentences, tables, references))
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
        for text, file, line in found[:MOST_REPORTED]
    ]


def _typed_citations(
    sentences: Sequence[Sentence], tables: Sequence[Table], references: Sequence[Reference]
) -> Iterator[tuple[str, str, int]]:
    authors = {family_name(name) for reference in references for name in reference.authors[:3]}
    cells = [cell for table in tables for row in table.rows for cell in row if len(cell.text) > 8]
    parts: list[Sentence | Cell] = [*sentences, *cells]
    for part in parts:
        if part.citations:
            continue
        for found in AUTHOR_AND_YEAR.finditer(part.text) if "19" in part.text or "20" in part.text else ():
            is_plain = not (found["one"] and references)  # "(Google, 2008)" may only date something
            if is_plain and family_name(found[found.lastgroup or 0]) not in authors:
                yield found[0].strip("(); "), part.file, part.line
        if isinstance(part, Sentence) and part.kind == "footnote" and (typed := TYPED_IN_A_NOTE.search(part.text)):
            if references and re.search(YEAR, part.text) and not part.keys:
                yield part.text[max(0, typed.start() - 40) : typed.end() + 30], part.file, part.line
        elif not references and (numbered := NUMBERED.search(part.text)):
            yield numbered[0], part.file, part.line
