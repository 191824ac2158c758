"""Captions, labels and notes, and the tables that they belong to."""

from dataclasses import dataclass, field
from itertools import dropwhile

from ledger.manuscripts.latex.commands import commands
from ledger.manuscripts.latex.typesetter import Handler, TexGroup, Typesetter, place_of
from ledger.manuscripts.paragraphs import Block, Paragraph, TableDraft
from registry_common.messages import message as _
from retrieval.formats.tex.tokens import TexToken

TABLE_FLOATS = {"table", "sidewaystable", "wraptable", "margintable"}
HOLDERS = {*TABLE_FLOATS, "figure", "subtable", "subfigure", "minipage", "threeparttable", "center", "wrapfigure"}
TABLES_FROM_DATA = commands(
    "csvautotabular csvautobooktabular csvautolongtable csvreader pgfplotstabletypeset DTLdisplaydb"
)


@dataclass(eq=False, slots=True)
class FloatEnvironment:
    """An environment in which a caption may stand beside a table."""

    content: list[TableDraft | list[Paragraph]] = field(default_factory=list)  # tables and captions, in order
    notes: list[Paragraph] = field(default_factory=list)
    label: str = ""
    has_picture: bool = False


class Floats:
    def __init__(self, printer: Typesetter) -> None:
        self.printer, self.stream, self.draft = printer, printer.stream, printer.draft
        self.holders = [FloatEnvironment()]
        self.handlers: dict[str, Handler] = {
            **dict.fromkeys(commands("caption subcaption tablecaption topcaption bottomcaption"), self._caption),
            **dict.fromkeys(commands("tablecomments tablerefs tablefoot"), self._note),
            **dict.fromkeys(TABLES_FROM_DATA, self._table_from_data),
            r"\includegraphics": self._picture,
            r"\label": self._label,
        }

    def begin(self, name: str, scope: TexGroup, opening: TexToken) -> None:
        """Makes the scope a holder. Whatever else closes it is done first."""
        self.holders.append(FloatEnvironment())
        earlier, first_block = scope.on_close, len(self.draft.blocks)

        def close(token: TexToken) -> None:
            if earlier:
                earlier(token)
            holder = self.holders.pop()
            has_table = any(isinstance(part, TableDraft) for part in holder.content)
            if name in TABLE_FLOATS and holder.has_picture and not has_table:
                self._not_read(opening)
            if name in TABLE_FLOATS and has_table:
                holder.notes += _notes_under_table(self.draft.blocks[first_block:])
            self._hand_on(holder)

        scope.on_close = close

    def add_table(self, table: TableDraft) -> None:
        self.holders[-1].content.append(table)

    def begin_notes(self, scope: TexGroup) -> None:
        def close(token: TexToken) -> None:
            blocks = self.draft.resume("footnote")
            self.draft.blocks += blocks
            self.holders[-1].notes += [block for block in blocks if isinstance(block, Paragraph)]

        self.draft.interrupt()
        scope.on_close = close

    def _hand_on(self, holder: FloatEnvironment) -> None:
        """Each table takes the caption before it, or the one after it where the first table has none before."""
        tables = [part for part in holder.content if isinstance(part, TableDraft)]
        outer = self.holders[-1]
        outer.has_picture |= holder.has_picture
        if not tables:
            if not holder.has_picture:
                outer.content += holder.content
            outer.notes += holder.notes
            return
        captions_follow = isinstance(holder.content[0], TableDraft)
        parts = holder.content[::-1] if captions_follow else holder.content
        caption = next((part for part in parts if isinstance(part, list)), [])
        for part in parts:
            if isinstance(part, list):
                caption = part
            else:
                part.captions += caption
                part.notes += holder.notes
                part.label = part.label or ("" if any(each.label for each in part.captions) else holder.label)
        outer.content += tables

    def _caption(self, token: TexToken) -> None:
        with self.draft.aside("caption") as caption:
            self.holders[-1].content.append(caption)
            label_before, self.holders[-1].label = self.holders[-1].label, ""
            self.printer.run_apart(self.printer.main_argument(), token)
        if caption:
            caption[0].label = self.holders[-1].label
        self.holders[-1].label = self.holders[-1].label or label_before

    def _label(self, token: TexToken) -> None:
        holder = self.holders[-1]
        holder.label = self.printer.expanded(self.printer.main_argument())
        caption = next((part for part in holder.content[:-20:-1] if isinstance(part, list)), None)
        if caption and not caption[0].label:
            caption[0].label = holder.label

    def _note(self, token: TexToken) -> None:
        with self.draft.aside("footnote") as notes:
            self.printer.run_apart(self.printer.main_argument(), token)
        self.holders[-1].notes += notes

    def _picture(self, token: TexToken) -> None:
        self.printer.main_argument()
        self.holders[-1].has_picture = True

    def _table_from_data(self, token: TexToken) -> None:
        self.printer.skip_arguments("sommm" if token.text == r"\csvreader" else "som", token)
        self._not_read(token)

    def _not_read(self, token: TexToken) -> None:
        message = _("This table is a picture, or is made from a data file, so its numbers are not read.")
        self.draft.warn("table_not_read", message, _("Type it as a table to have it audited."), place_of(token))


def _notes_under_table(blocks: list[Block]) -> list[Paragraph]:
    """Any text that follows a table in its float, such as "† From Smith et al."."""
    after = dropwhile(lambda block: isinstance(block, Paragraph), blocks)
    notes = [block for block in after if isinstance(block, Paragraph) and block.kind == "prose"]
    for note in notes:
        note.kind = "footnote"
    return notes
