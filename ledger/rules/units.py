"""The sentences and table rows of a manuscript, each with the identity that judgements and waivers follow."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ledger.manuscripts.parts import Cell, Sentence, Table
from ledger.quotations.quotes import wording
from ledger.readings.attribution import CitedFigure, cited_figures
from ledger.readings.quoting import quotations_in
from ledger.rules.chain import digest

Place = tuple[int | None, int | None, int | None]  # a sentence's index, or a table's and a row's


@dataclass(frozen=True, slots=True)
class TextUnit:
    """What one claim, judgement or waiver can cover: a sentence, or a row of a table."""

    text: str
    file: str
    line: int
    keys: tuple[str, ...]
    section: str
    identity: str  # a hash of its wording, its maths and the works that it cites
    wording: str  # without the names that citations print, which follow from the works
    full_wording: str
    place: Place
    cited_figures: tuple[CitedFigure, ...] = ()
    quotations: tuple[str, ...] = ()  # from the works that it cites
    labelled_text: str = ""  # of a row: each cell after its column's heading

    @property
    def quotes(self) -> bool:
        return bool(self.quotations)


def text_units(sentences: Sequence[Sentence], tables: Sequence[Table], works: Mapping[str, str]) -> list[TextUnit]:
    """`works` gives each key's `work_fingerprint`. Keys and list numbers are no part of an identity."""
    units = [_sentence_unit(sentence, index, works) for index, sentence in enumerate(sentences)]
    for index, table in enumerate(tables):
        rows = [(number, row) for number, row in enumerate(table.rows) if any(cell.text or cell.keys for cell in row)]
        units += [_row_unit(row, (None, index, number), table, works) for number, row in rows]
    return units


def table_identity(table: Table) -> str:
    """The same for as long as each number stands under the same labels."""
    cells = (cell for row in table.rows for cell in row if cell.numbers)
    return digest(sorted([*map(wording, (*cell.row_labels, *cell.column_labels, cell.text))] for cell in cells))


def _works(keys: Iterable[str], works: Mapping[str, str]) -> list[str]:
    return sorted({works.get(key, key) for key in keys})


def _without_cited_names(sentence: Sentence) -> str:
    text = sentence.text
    for mark in reversed(sentence.citations):
        text = text[: mark.position].removesuffix(mark.authors) + text[mark.position :]
    return text


def _sentence_unit(sentence: Sentence, index: int, works: Mapping[str, str]) -> TextUnit:
    words = wording(_without_cited_names(sentence))
    # Their order counts too, or two works could change places unnoticed.
    in_order = [_works(mark.keys, works) for mark in sentence.citations]
    return TextUnit(
        text=sentence.text,
        file=sentence.file,
        line=sentence.line,
        keys=sentence.keys,
        section=sentence.section,
        identity=digest([words, _works(sentence.keys, works), in_order]),
        wording=words,
        full_wording=wording(sentence.text),
        place=(index, None, None),
        cited_figures=tuple(cited_figures(sentence)) if sentence.keys else (),
        quotations=tuple(quotations_in(sentence)) if sentence.keys else (),
    )


def _row_unit(row: Sequence[Cell], place: Place, table: Table, works: Mapping[str, str]) -> TextUnit:
    text = " | ".join(cell.text for cell in row).strip("| ")
    values = [cell for cell in row if cell.text and not cell.is_header]
    labelled = [" ".join([*cell.row_labels, *cell.column_labels, cell.text]) for cell in values]
    return TextUnit(
        text=text,
        file=row[0].file,
        line=row[0].line,
        keys=tuple(dict.fromkeys(key for cell in row for key in cell.keys)),
        section=table.section,
        identity=digest([wording(text), [*map(wording, labelled)], [_works(cell.keys, works) for cell in row]]),
        wording=wording(text),
        full_wording=wording(text),
        place=place,
        cited_figures=tuple(CitedFigure(number, cell.keys) for cell in values if cell.keys for number in cell.numbers),
        labelled_text="; ".join(labelled),
    )
