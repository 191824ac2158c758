"""A manuscript as citations: each sentence or row, with each work that it cites and what it takes from that work."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ledger.manuscripts.parts import ParsedManuscript, Sentence, Table
from ledger.readings.attribution import CitedFigure, cited_figures
from ledger.readings.clauses import Clause, clauses_of, is_list_item, statement_of
from ledger.readings.quoting import quotations_in

# The capitalised or numbered word on which a citation stands, as in "with COOT [1]" or "the ResNet paper [2]".
NAME_LAST = re.compile(
    r"(?<![\w-])(\w[\w+.-]*)(?: v?\d[\d.]*)?\)?"
    r"(?: \([^()]*\)?| (?:paper|model|method|algorithm|package|library|toolkit|software|data ?set|corpus|benchmark"
    r"|architecture|network|framework|optimi[sz]er)s?)?\s*\(?\Z"
)
TYPED_AUTHOR = re.compile(r"([^\W\d_a-z][\w'’-]+),? (?:et\.? al\.?|and colleagues|and co-?workers),?\s*\(?\Z")
NO_NAME = re.compile(r"See|Cf|Refs?|References?|Following|Unlike|Like|However|Moreover|Later|Also|\w+ly")
REACH = 80  # characters before a citation in which its name is looked for


@dataclass(frozen=True, slots=True, eq=False)
class CitationToRead:
    sentence: Sentence  # for a table, its row as one
    key: str
    clause: str  # the words that this work answers for
    statement: str = ""  # what the sentence asserts with it, where it asserts something
    stands_here: bool = True  # the work is cited in this very sentence, and does not reach it from around
    name: str = ""  # of the thing on which the citation stands
    typed_author: str = ""  # "Smith" in "Smith et al. [1]"
    context: str = ""  # the sentence before it in its paragraph
    figures: tuple[CitedFigure, ...] = ()
    quotations: tuple[str, ...] = ()
    sentence_index: int | None = None
    table: int | None = None
    row: int | None = None


def citations_in(manuscript: ParsedManuscript) -> list[CitationToRead]:
    """Sentences first, and then tables. A key that has no entry is a problem of its own, and is left out."""
    found: list[CitationToRead] = []
    for index, sentence in enumerate(manuscript.sentences):
        before = manuscript.sentences[index - 1]
        context = before.text if index and before.paragraph == sentence.paragraph else ""
        found += [replace(each, sentence_index=index, context=context) for each in _of_sentence(sentence)]
    for index, table in enumerate(manuscript.tables):
        found += [replace(each, table=index) for each in _of_table(table)]
    known = {reference.key for reference in manuscript.references}
    return [citation for citation in found if citation.key in known]


def _of_sentence(sentence: Sentence) -> Iterator[CitationToRead]:
    if not sentence.keys:
        return
    clauses, figures, quotations = clauses_of(sentence), cited_figures(sentence), quotations_in(sentence)
    for key in dict.fromkeys(sentence.keys):
        own = [clause for clause in clauses if key in clause.keys]
        first = own[0]
        words = " ".join(sentence.text[clause.start : clause.end].strip() for clause in own)
        before = sentence.text[max(0, first.mark.position - REACH) : first.mark.position] if first.mark else ""
        author = TYPED_AUTHOR.search(before) if first.mark and not first.mark.authors else None
        yield CitationToRead(
            sentence,
            key,
            clause=words,
            statement="" if is_list_item(sentence, first) else statement_of(sentence, first),
            stands_here=first.mark is not None,
            name=_name_at(before, first),
            typed_author=author[1] if author else "",
            figures=tuple(figure for figure in figures if key in figure.keys),
            quotations=tuple(quoted for quoted in quotations if _is_quoted_in(quoted, sentence, own)),
        )


def _is_quoted_in(quotation: str, sentence: Sentence, clauses: list[Clause]) -> bool:
    start = sentence.text.find(quotation)
    return any(clause.start < start + len(quotation) and start < clause.end for clause in clauses)


def _name_at(before: str, clause: Clause) -> str:
    found = NAME_LAST.search(before)
    if not found or (clause.mark and clause.mark.authors):
        return ""
    word = found[1].rstrip(".")
    is_name = re.search(r"[A-Z\d]", word) and not NO_NAME.fullmatch(word)
    return word if is_name and len(re.findall("[A-Za-z]", word)) >= 2 else ""


def _of_table(table: Table) -> Iterator[CitationToRead]:
    """Only the works that a row itself cites. Those of the caption are read with the caption."""
    for index, cells in enumerate(table.rows):
        citing = [cell for cell in cells if cell.citations]
        if not citing:
            continue
        keys = tuple(dict.fromkeys(key for cell in citing for mark in cell.citations for key in mark.keys))
        text = " | ".join(cell.text for cell in cells if cell.text)
        row = Sentence(text, cells[0].file, cells[0].line, keys)
        seen: set[str] = set()
        for cell in citing:
            own_keys = tuple(key for mark in cell.citations for key in mark.keys)
            for citation in _of_sentence(Sentence(cell.text, cell.file, cell.line, own_keys, citations=cell.citations)):
                if citation.key not in seen:
                    seen.add(citation.key)
                    yield replace(citation, sentence=row, statement="", row=index)
