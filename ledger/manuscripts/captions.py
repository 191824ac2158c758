"""Captions and notes that are only typed beside their table, as in Markdown and Word."""

import re
from collections.abc import Sequence

from ledger.manuscripts.paragraphs import Block, Paragraph, TableDraft
from ledger.manuscripts.passages import TYPED_TABLE_NAME

SUPPLEMENTARY = r"(?:(?:Supplement\w+|Extended Data|Appendix) )?"
NUMBER = r" ?(?:[A-Z]?\d+(?:[.-]\d+)?[a-z]?|[IVX]+)"
ENDS_NAME = r"(?:\s*$|\s*[.:：|–—-](?!\d)|\s+[^\sa-z(,])"  # "Table 1 shows" is a sentence
TABLE_CAPTION = re.compile(rf"{SUPPLEMENTARY}(?:Table|TABLE|Tab\.|表){NUMBER}{ENDS_NAME}")
FIGURE_CAPTION = re.compile(rf"{SUPPLEMENTARY}(?:Figure|FIGURE|Fig\.|图){NUMBER}{ENDS_NAME}")
TABLE_NOTE = re.compile(r"(?:Notes?|Sources?|Abbreviations|注|资料来源)[.:：]|[†‡§¶*∗]")


def attach_typed_captions(blocks: Sequence[Block]) -> None:
    tables = [(index, block) for index, block in enumerate(blocks) if isinstance(block, TableDraft)]
    taken = {caption for _, table in tables for caption in table.captions}

    def caption_at(index: int) -> Paragraph | None:
        block = blocks[index] if 0 <= index < len(blocks) else None
        is_free = isinstance(block, Paragraph) and block not in taken
        return block if isinstance(block, Paragraph) and is_free and _is_table_caption(block) else None

    for index, table in tables:
        if table.captions:
            continue
        if caption := caption_at(index - 1) or caption_at(index + 1):
            table.captions = [caption]
        elif (
            (name := caption_at(index - 2))
            and len(name.text) < 15
            and isinstance(title := blocks[index - 1], Paragraph)
        ):
            table.captions = [name, title]  # APA puts the title on a line of its own
        taken.update(table.captions)
        for block in blocks[index + 1 : index + 6]:
            if isinstance(block, Paragraph) and block.kind != "heading" and TABLE_NOTE.match(block.text):
                block.kind = "footnote"
                table.notes.append(block)
            elif block not in table.captions:
                break
        if table.captions and (named := TYPED_TABLE_NAME.search(table.captions[0].text[:40])):
            table.label = table.label or table.captions[0].label or f"Table {named[1]}"
    for block in blocks:
        if not isinstance(block, Paragraph) or block.kind != "prose":
            continue
        text = block.text
        if block in taken or FIGURE_CAPTION.match(text) or TABLE_CAPTION.match(text):
            block.kind = "caption"


def _is_table_caption(paragraph: Paragraph) -> bool:
    return bool(TABLE_CAPTION.match(paragraph.text))
