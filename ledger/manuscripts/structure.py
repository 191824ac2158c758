"""Turns what a reader has gathered into the manuscript's sentences and tables."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.captions import attach_typed_captions
from ledger.manuscripts.cell_labels import labelled_rows
from ledger.manuscripts.grid import TableGrid
from ledger.manuscripts.paragraphs import Block, CellDraft, Paragraph, TableDraft
from ledger.manuscripts.parts import CitationMark, Sentence, Table
from ledger.manuscripts.passages import PassageDraft, passages
from ledger.manuscripts.reach import spread_citations
from retrieval.matching.names import is_group
from retrieval.records import Reference

DIGITS = re.compile(r"\d[\d.]*")
ONLY_POINTS = re.compile(r"(?>\W|\d|\b(?i:see|also|cf|e\.g|e\.g\.|and|ibid|pp?|at|generally|refs?)\b)*+")


class Structure:
    """`works` gives the references' keys for each key as it was typed."""

    def __init__(
        self, draft: ManuscriptBuilder, works: Mapping[str, tuple[str, ...]], references: Sequence[Reference]
    ) -> None:
        self.budget, self.works = draft.budget, works
        self.references = {reference.key: reference for reference in references}
        self.printed: dict[Paragraph, list[PassageDraft]] = {}
        self.cells: dict[CellDraft, PassageDraft] = {}
        self.footnotes: dict[int, tuple[tuple[str, ...], bool]] = {}  # the works of each, and whether it only cites
        self.positions: dict[Block, int] = {}  # in the reading order
        self.next_position = 0
        self.sentences: list[Sentence] = []
        self.tables: list[Table] = []
        attach_typed_captions(draft.blocks)
        self._print(draft.blocks)
        self._gather(draft.blocks)

    def _print(self, blocks: Sequence[Block]) -> list[PassageDraft]:
        """Cuts a run of blocks into passages. Returns all of them, also those that have only a citation."""
        flow: list[PassageDraft] = []
        cells: list[PassageDraft] = []
        for block in blocks:
            if isinstance(block, TableDraft):
                cells += self._print_cells(block)
            else:
                self.printed[block] = []
                flow += self._passages(block, whole=block.kind in ("heading", "quotation"))
        for passage in (*flow, *cells):
            self._take_footnotes_citations(passage)
        for passage in spread_citations(flow):
            self.printed[passage.paragraph].append(passage)
        return flow + cells

    def _print_cells(self, table: TableDraft) -> Iterator[PassageDraft]:
        for row in table.rows:
            place = row.place or table.place
            for cell in row.cells:
                passage = next(self._passages(cell.content, whole=True), PassageDraft(cell.content, place))
                passage.place = place
                self.cells[cell] = passage
                yield passage

    def _passages(self, paragraph: Paragraph, *, whole: bool) -> Iterator[PassageDraft]:
        for passage in passages(paragraph, self._authors, whole=whole):
            self.budget.count_parts(passage.place.file, 1 + sum(1 for _ in DIGITS.finditer(passage.text)))
            passage.citations = [replace(mark, keys=self._works(mark.keys)) for mark in passage.citations]
            yield passage

    def _take_footnotes_citations(self, passage: PassageDraft) -> None:
        """A footnote that only cites does so for its sentence. The works of any other reach that sentence too."""
        remaining = []
        for position, footnote in passage.footnotes:
            if not footnote.is_repeat:
                inside = self._print(footnote.blocks)
                keys = tuple(dict.fromkeys(key for each in inside for key in each.keys))
                self.footnotes[id(footnote.blocks)] = keys, bool(keys) and all(map(_only_cites, inside))
            keys, only_cites = self.footnotes.get(id(footnote.blocks), ((), False))
            self.budget.count_parts(footnote.place.file, len(keys))
            if only_cites:
                passage.citations.append(CitationMark(min(position, len(passage.text)), keys))
            else:
                passage.reach(keys)
                remaining += [] if footnote.is_repeat else [(position, footnote)]
        passage.footnotes = remaining
        passage.citations.sort(key=lambda mark: mark.position)

    def _gather(self, blocks: Sequence[Block], reaching: Sequence[str] = ()) -> None:
        """`reaching` are the works of the sentence on which these blocks hang as a footnote."""
        self._number(blocks)
        printed: list[PassageDraft] = []
        for block in blocks:
            if isinstance(block, TableDraft):
                is_introduced = printed and printed[-1].text.endswith((":", "：")) and not block.captions
                self.tables.append(self._table(block, printed[-1].keys if is_introduced else reaching))
                printed = [self.cells[cell] for row in block.rows for cell in row.cells]
            else:
                printed = self.printed[block]
                for passage in printed:
                    if not passage.citations:
                        passage.reach(reaching)
                    if passage.has_words:
                        self.sentences.append(self._sentence(passage))
            for passage in printed:
                for _, footnote in passage.footnotes:
                    for note in footnote.blocks:
                        self.positions[note] = self.positions[block]
                    self._gather(footnote.blocks, passage.keys)

    def _number(self, blocks: Sequence[Block]) -> None:
        """A table shares its place with its captions and notes, and a footnote with its paragraph."""
        leaders: dict[Block, Block] = {}
        for table in blocks:
            if isinstance(table, TableDraft):
                leader = table.captions[-1] if table.captions else table
                leaders |= dict.fromkeys([table, *table.captions, *table.notes], leader)
        for block in blocks:
            leader = leaders.get(block, block)
            if leader not in self.positions:
                self.positions[leader] = self.next_position
                self.next_position += 1
            self.positions.setdefault(block, self.positions[leader])

    def _sentence(self, passage: PassageDraft) -> Sentence:
        paragraph = passage.paragraph
        self.budget.step()
        return Sentence(
            text=passage.text,
            file=passage.place.file,
            line=passage.place.line,
            keys=tuple(passage.keys),
            section=paragraph.section,
            kind=paragraph.kind,
            paragraph=self.positions[paragraph],
            level=paragraph.level,
            citations=tuple(passage.citations),
            numbers=tuple(passage.numbers()),
            labels_referred_to=tuple(dict.fromkeys(passage.labels)),
            displays=tuple(passage.spans.get("display", ())),
        )

    def _table(self, table: TableDraft, reaching: Sequence[str]) -> Table:
        caption = [passage for paragraph in table.captions for passage in self.printed.get(paragraph, ())]
        notes = [passage for paragraph in table.notes for passage in self.printed.get(paragraph, ())]
        keys = tuple(dict.fromkeys([*(key for passage in caption for key in passage.keys), *reaching]))
        rows = []
        for row in labelled_rows(TableGrid(table, self.cells, self.budget), keys, notes):
            self.budget.step()
            rows.append(row)
        return Table(
            file=table.place.file,
            line=table.place.line,
            label=table.label or next((each.label for each in table.captions if each.label), ""),
            caption=" ".join(passage.text for passage in caption),
            section=table.section,
            paragraph=self.positions[table],
            keys=keys,
            rows=tuple(rows),
        )

    def _works(self, keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(work for key in keys for work in self.works.get(key, ())))

    def _authors(self, keys: tuple[str, ...]) -> str:
        """As an author-year style names them. A work with no entry is named by its key."""
        return "; ".join(_byline(self.references.get(key)) or key for key in self._works(keys))


def _only_cites(passage: PassageDraft) -> bool:
    text = passage.text
    for mark in passage.citations:
        text = text.replace(mark.authors, "")
    return bool(ONLY_POINTS.fullmatch(text)) and not any(
        number.unit or number.precision for number in passage.numbers()
    )


def _byline(reference: Reference | None) -> str:
    if reference is None or not reference.authors:
        return ""
    names = [_family_name(name) for name in reference.authors[:3]]
    return f"{names[0]} et al." if len(names) > 2 or reference.et_al else " and ".join(names)


def _family_name(name: str) -> str:
    """As it is printed, from "Family, Given", "Given Family" or "Family GI"."""
    if "," in name or is_group(name):
        return name.partition(",")[0]
    words = [word for word in name.split() if not re.fullmatch(r"(?:[A-Z]\.?-?){1,3}", word)]
    return words[-1] if words else name
