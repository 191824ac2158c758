"""The text and the tables as HTML, with their marks. A paper has thousands of cells, too many for a template."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from itertools import groupby

from django.utils.safestring import SafeString

from registry.reports.labels import label
from registry.reports.manuscript_view.cards import Card, Cards, Place
from registry.reports.manuscript_view.changes import AT_THE_END, Changes
from registry.reports.template_tags import marked_against
from retrieval.records import Json

Insertion = tuple[int, int, str]  # HTML that takes the place of text[start:end]
# After a symbol of one letter, so that a name such as data_set stays as it is.
SUBSCRIPT = re.compile(r"(?<=(?<!\w)[^\W\d_])_(?:\{([^{}]+)\}|([^\W_]+)(?!\w))")
SUPERSCRIPT = re.compile(r"\^(?:\{([^{}]+)\}|([-−+]?[^\W_]+))")


class PaperWriter:
    def __init__(self, audit: Json, cards: Cards, changes: Changes | None) -> None:
        self.sentences: list[Json] = audit["sentences"]
        self.tables: list[Json] = audit["tables"]
        self.title, self.cards, self.changes = audit["title"], cards, changes or Changes()
        self.label = cache(label)

    def paper(self, only_paragraph: int | None = None) -> SafeString:
        sentences, tables = defaultdict(list), defaultdict(list)
        for index, sentence in enumerate(self.sentences):
            sentences[sentence["paragraph"]].append(index)
        for index, table in enumerate(self.tables):
            tables[table["paragraph"]].append(index)
        blocks = []
        for paragraph in sorted(sentences.keys() | tables.keys()) if only_paragraph is None else [only_paragraph]:
            for _, together in groupby(sentences[paragraph], key=self._block_of):
                blocks.append(self._block(list(together)))
            blocks += [self._table(index) for index in tables[paragraph]]
        if removed := self._removed(AT_THE_END):
            blocks.append(f'<p class="block">{removed}</p>')
        return SafeString("\n".join(blocks))

    def _block_of(self, index: int) -> tuple[str, str]:
        return self.sentences[index]["kind"], self.sentences[index]["section"]

    def _block(self, indexes: list[int]) -> str:
        first, text = self.sentences[indexes[0]], " ".join(map(self._sentence, indexes))
        if first["kind"] == "heading" and first["text"] == self.title and "</a>" not in text:
            return ""  # the page has it as its own heading
        if first["kind"] == "heading":
            tag = f"h{min(first['level'] + 2, 6)}"
            return f'<{tag} class="heading level-{first["level"]}">{text}</{tag}>'
        in_abstract = " abstract" if first["section"] == "abstract" else ""
        return f'<p class="block as-{escape(first["kind"])}{in_abstract}">{text}</p>'

    def _sentence(self, index: int) -> str:
        sentence, place = self.sentences[index], ("sentence", index)
        insertions = [*self._numbers(sentence["text"], place), *self._citations(sentence, place)]
        for start, end in sentence["displays"]:
            stop = end + 1 if sentence["text"][end : end + 1] in (".", ",", ";") else end
            insertions += [(start, start, '<span class="display">'), (stop, stop, "</span>")]
        unmarked = [key for key in sentence["keys"] if key not in _marked_keys([sentence])]
        html = _with_insertions(sentence["text"], insertions) + self._keys(unmarked, place) + self._flags(place)
        added = " added" if place in self.changes.added else ""
        return f'{self._removed(place)}<span class="sentence{added}">{html}</span>'

    def _table(self, index: int) -> str:
        rows = [cells for cells in self.tables[index]["rows"] if cells]
        groups = [
            f"<tbody>{''.join(self._row(index, cells) for cells in group)}</tbody>"
            for _, group in groupby(rows, key=lambda cells: cells[0]["group"])
        ]
        flags = self._flags(("table", index))
        return f'<div class="block tabular">{flags}<div tabindex="0"><table>{"".join(groups)}</table></div></div>'

    def _row(self, table: int, cells: Sequence[Json]) -> str:
        place: Place = ("row", table, cells[0]["row"])
        # A work that the caption or a column cites has no mark in this row. It gets one if there is something to see.
        readings = self.cards.citations[place]
        unmarked = [
            key for key, card in readings.items() if key not in _marked_keys(cells) and (card.is_doubt or card.settled)
        ]
        html = [self._cell(table, cell, place) for cell in cells[:-1]]
        html.append(self._cell(table, cells[-1], place, after=self._keys(unmarked, place) + self._flags(place)))
        added = ' class="added"' if place in self.changes.added else ""
        removed = self._removed(place)
        width = sum(cell["column_span"] for cell in cells)
        before = f'<tr class="removed"><td colspan="{width}">{removed}</td></tr>' if removed else ""
        return f"{before}<tr{added}>{''.join(html)}</tr>"

    def _cell(self, table: int, cell: Json, row: Place, after: str = "") -> str:
        numbers = self._numbers(cell["text"], ("cell", table, cell["row"], cell["column"]))
        html = _with_insertions(cell["text"], [*numbers, *self._citations(cell, row)])
        attributes = {"class": " ".join(cell["emphasis"]), "rowspan": cell["row_span"], "colspan": cell["column_span"]}
        stated = "".join(f' {name}="{value}"' for name, value in attributes.items() if value not in ("", 1))
        tag = "th" if cell["is_header"] else "td"
        return f"<{tag}{stated}>{html}{after}</{tag}>"

    def _numbers(self, text: str, place: Place) -> list[Insertion]:
        spans = [(card.row["start"], card.row["end"], card) for card in self.cards.numbers.get(place, ())]
        return [(start, end, self._mark(card, text[start:end])) for start, end, card in spans]

    def _citations(self, text: Json, place: Place) -> list[Insertion]:
        return [(mark["position"], mark["position"], self._keys(mark["keys"], place)) for mark in text["citations"]]

    def _keys(self, keys: Iterable[str], place: Place) -> str:
        cards = [(key, self.cards.for_citation(place, key)) for key in keys]
        marks = [self._mark(card, key) if card else escape(key) for key, card in cards]
        return f'\N{NO-BREAK SPACE}<span class="cites">{" ".join(marks)}</span>' if marks else ""

    def _flags(self, place: Place) -> str:
        marks = [self._mark(card, self._flag_text(card)) for card in self.cards.flags.get(place, ())]
        return f'\N{NO-BREAK SPACE}<span class="flags">{" ".join(marks)}</span>' if marks else ""

    def _flag_text(self, card: Card) -> str:
        if card.kind == "claim":
            return str(card.row["claim_id"])
        return self.label("settled" if card.mark == "settled" else card.state)

    def _mark(self, card: Card, text: str) -> str:
        state = self.label("settled" if card.mark == "settled" else card.state)
        return f'<a class="mark is-{card.mark}" href="#{card.id}" title="{escape(state)}">{escape(text)}</a>'

    def _removed(self, place: Place) -> str:
        return "".join(f"<del>{marked_against(old, new)}</del> " for old, new in self.changes.removed.get(place, ()))


def _marked_keys(texts: Iterable[Json]) -> set[str]:
    return {key for text in texts for mark in text["citations"] for key in mark["keys"]}


def _typeset(text: str) -> str:
    html = escape(text, quote=False)
    if "_" in html or "^" in html:
        return SUBSCRIPT.sub(r"<sub>\1\2</sub>", SUPERSCRIPT.sub(r"<sup>\1\2</sup>", html))
    return html


def _with_insertions(text: str, insertions: Iterable[Insertion]) -> str:
    pieces, position = [], 0
    for start, end, html in sorted(insertions, key=lambda insertion: insertion[:2]):
        pieces += [_typeset(text[position:start]), html]
        position = max(position, end)
    return "".join(pieces) + _typeset(text[position:])
