"""References that are typed out, in a list or in footnotes, and the typed citations that point to them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from ledger.manuscripts import prose
from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.paragraphs import (
    Block,
    CitationPiece,
    Inline,
    LinkTarget,
    Paragraph,
    Place,
    RowDraft,
    SpanEdge,
    TableDraft,
    TextPiece,
    all_paragraphs,
)
from retrieval.formats.entries import Entry
from retrieval.formats.free_text.recognition import has_remark
from retrieval.formats.free_text.splitting import HEADING, NUMBERED, TypedLine, typed_entries


def read_typed_references(draft: ManuscriptBuilder) -> None:
    key_uses = Counter(entry.key for entry in draft.entries)
    entries = _take_list(draft, key_uses)
    paragraphs = all_paragraphs(draft.blocks)
    entries += _take_footnotes(paragraphs, key_uses)
    if entries:
        writer = prose.Prose(draft)
        writer.add_list(entries)
        draft.budget.printed_characters = 0  # the same text is written again
        for paragraph in paragraphs:
            _tie_citations(paragraph, writer)


def _take_list(draft: ManuscriptBuilder, key_uses: Counter[str]) -> list[Entry]:
    """Takes the typed list, and its heading, out of the draft's blocks."""
    headings = [block for block in draft.blocks if isinstance(block, Paragraph) and _is_list_heading(block)]
    if not headings and (draft.cited or draft.names_bibliography or not _opens_as_a_list(draft.blocks)):
        return []
    typed = dict(_typed_blocks(draft.blocks))
    after = draft.blocks[draft.blocks.index(headings[0]) + 1 :] if headings else []
    file = after[0].place.file if after else draft.main
    body, entries = prose.separate_references(file, list(typed.values()), key_uses)
    kept = set(body)
    listed = {part for part, block in typed.items() if block not in kept and not _cites(part)}
    if draft.names_bibliography and not any(prose.is_reference(typed[part].text) for part in listed):
        return []  # the heading is for the list that the typesetter will make, and what follows it is text
    for block in draft.blocks:
        if isinstance(block, TableDraft):
            block.rows = [row for row in block.rows if row not in listed]
    draft.blocks = [
        block for block in draft.blocks if (block.rows if isinstance(block, TableDraft) else block not in listed)
    ]
    return entries


def _opens_as_a_list(blocks: list[Block]) -> bool:
    """Whether a document with no heading for its references may be nothing but references."""
    return any(prose.is_reference(block.text) for _, block in islice(_typed_blocks(blocks), 20))


def _is_list_heading(paragraph: Paragraph) -> bool:
    return len(paragraph.content) < 30 and len(paragraph.text) < 60 and bool(HEADING.fullmatch(paragraph.text))


def _cites(part: Paragraph | RowDraft) -> bool:
    return bool(part.keys) if isinstance(part, Paragraph) else any(cell.content.keys for cell in part.cells)


def _typed_blocks(blocks: list[Block]) -> Iterator[tuple[Paragraph | RowDraft, prose.ProseBlock]]:
    for block in blocks:
        if isinstance(block, TableDraft):
            for row in block.rows:
                text = " ".join(" ".join(_as_typed(cell.content).split()) for cell in row.cells).strip()
                yield row, prose.ProseBlock("row", text, (row.place or block.place).line)
            continue
        text = _as_typed(block)
        if block.item_number is not None and not NUMBERED.match(text):
            text = f"[{block.item_number}] {text}"
        yield block, prose.ProseBlock("heading" if block.kind == "heading" else "paragraph", text, block.place.line)


def _as_typed(paragraph: Paragraph) -> str:
    """With its line breaks, which may be all that parts two entries, and with the target of each link."""
    lines = []
    for _, items in groupby(paragraph.content, key=lambda item: item.place):
        line = ""
        for item in items:
            if isinstance(item, TextPiece):
                line += item.text
            elif isinstance(item, LinkTarget) and item.address not in line[-2000:]:
                line += f" {item.address} "
        lines.append(re.sub(r" (?=[.,](?: |$))", "", " ".join(line.split())))
    return "\n".join(filter(None, lines))


def _take_footnotes(paragraphs: list[Paragraph], key_uses: Counter[str]) -> list[Entry]:
    """A footnote that is surely a reference becomes an entry, and a citation of it. Any other stays prose."""
    entries = []
    for note in paragraphs:
        if note.kind == "footnote" and not note.keys:
            text = " ".join(_as_typed(note).split())
            if prose.is_reference(text):
                found = typed_entries(note.place.file, [TypedLine(note.place.line, text)], key_uses)
                if found:
                    citation = CitationPiece(tuple(entry.key for entry in found), note.place)
                    note.content = [*note.content, citation] if has_remark(text) else [citation]
                entries += found
    return entries


def _tie_citations(paragraph: Paragraph, writer: prose.Prose) -> None:
    """Writes the paragraph again, with "[3]" and "(Smith, 2020)" taken as citations."""
    draft = writer.draft
    draft.paragraph = Paragraph()
    in_formula = False
    for is_text, items in groupby(paragraph.content, key=lambda item: isinstance(item, TextPiece)):
        run: list[Inline] = list(items)
        if is_text and not in_formula:
            for text, place in _joined([item for item in run if isinstance(item, TextPiece)]):
                writer.write(text, place)
            continue
        draft.paragraph.content += run
        for item in run:
            if isinstance(item, SpanEdge):
                in_formula = item.opens
    paragraph.content = draft.paragraph.content or paragraph.content
    draft.paragraph = Paragraph()


def _joined(run: list[TextPiece]) -> Iterator[tuple[str, Place]]:
    """Text on lines that follow one another, as one string with line breaks."""
    pieces: list[str] = []
    first = last = run[0].place
    for text, place in run:
        is_next_line = place == (last.file, last.line + 1)
        if is_next_line and (text[:1].isspace() or pieces[-1][-1:].isspace()):
            pieces[-1] = pieces[-1].rstrip()
            pieces.append("\n")
        elif place != last:
            yield "".join(pieces), first
            pieces, first = [], place
        pieces.append(text.replace("\n", " "))
        last = place
    yield "".join(pieces), first
