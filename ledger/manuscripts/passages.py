"""Cuts a paragraph into sentences, and prints each with the places of its citations, formulas and numbers."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ledger.manuscripts.paragraphs import (
    CitationPiece,
    CrossReference,
    Footnote,
    Inline,
    LinkTarget,
    Paragraph,
    Place,
    SpanEdge,
    TextPiece,
)
from ledger.manuscripts.parts import CitationMark
from ledger.text.figures import Number, numbers_in
from ledger.text.sentences import sentence_spans

# While the sentences are found, one character holds the place of each thing that is not text.
CITED, NAMED, REFERRED, NOTED, OPENS, CLOSES = PLACEHOLDERS = "\ue000\ue001\ue002\ue003\ue004\ue005"
NO_PLACEHOLDERS = str.maketrans("", "", PLACEHOLDERS)
SPACE = re.compile(r"(?:(?![\u2009\u202f]\d{3})\s)+")  # a thin space groups digits
# A mark just after a full stop belongs to the sentence before, unless it is the subject of the next one.
TRAILING_MARKS = re.compile(
    rf"([.!?。！？][”’\")]{{0,3}})((?> ?[{CITED}{NOTED}{CLOSES}],?){{1,50}}+)"
    rf"(?= ?\.?$| ?[^\Wa-z\d_]| [“({NAMED}{OPENS}]|(?<={NOTED}) )"
)
_MARK = rf"(?:{CITED}|{REFERRED}(?:[a-z](?:[-–,][a-z])?\b)?)"  # with the letters of a figure's panels
UNPRINTED = re.compile(
    rf" ?[(\[] ?{_MARK}(?>[ ,;–]|{_MARK}){{0,99}}+[)\]]| ?{_MARK}(?>[,;–] ?{_MARK})*+"
    rf"| *[{CLOSES}{NOTED}]|[{PLACEHOLDERS}]"
)
KEPT_WHOLE = re.compile(
    r"“(?>[^“”\"]|“[^“”]{0,300}+”){1,2000}+[”\"]|(?<!\w)\"(?=\S)[^\"“”]{1,2000}+[\"”]|„[^„“]{1,2000}+“|«[^«»]{1,2000}+»"
    rf"|「[^「」]{{1,2000}}+」|(?<!\w)‘(?>[^‘’']|[’'](?=\w)){{1,2000}}+[’']|{OPENS}[^{OPENS}{CLOSES}]*+{CLOSES}"
)
QUOTATION_MARKS = re.compile('[“”"]')
TYPED_TABLE_NAME = re.compile(r"(?:\b(?:Tables?|TABLE|Tab\.)|表) ?([A-Z]?\d+(?:\.\d+)?|[IVX]+\b)")

MOST_REACHING = 50  # works, from around a sentence or a cell

AuthorsOf = Callable[[tuple[str, ...]], str]


@dataclass(eq=False, slots=True)
class PassageDraft:
    """A sentence or a cell's text, while it is still being worked out which citations reach it."""

    paragraph: Paragraph
    place: Place
    text: str = ""
    citations: list[CitationMark] = field(default_factory=list)
    reached_by: list[str] = field(default_factory=list)  # keys cited around it
    labels: list[str] = field(default_factory=list)
    footnotes: list[tuple[int, Footnote]] = field(default_factory=list)  # each with its position
    spans: dict[str, list[tuple[int, int]]] = field(default_factory=dict)  # by SpanEdge.kind
    lines: list[tuple[int, int]] = field(default_factory=list)  # the offset at which each line of source begins

    @property
    def own_keys(self) -> list[str]:
        return [key for mark in self.citations for key in mark.keys]

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(self.own_keys + self.reached_by))

    def reach(self, keys: Sequence[str]) -> None:
        self.reached_by = list(dict.fromkeys([*self.reached_by, *keys[:MOST_REACHING]]))[:MOST_REACHING]

    @property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.text))

    def numbers(self, find: Callable[[str, int], list[Number]] = numbers_in) -> Iterator[Number]:
        text = self.text
        if code := self.spans.get("code"):  # what the code will print is not known
            characters = list(text)
            for start, end in code:
                characters[start:end] = "?" * (end - start)
            text = "".join(characters)
        for number in find(text, self.place.line):
            index = bisect_right(self.lines, number.start, key=lambda start: start[0])
            line = self.lines[index - 1][1] if index else number.line
            yield number if line == number.line else replace(number, line=line)


def passages(paragraph: Paragraph, authors_of: AuthorsOf, *, whole: bool = False) -> Iterator[PassageDraft]:
    """One may come out with citations and no words. A heading, a quotation or a cell is kept `whole`."""
    source = _Source(paragraph, authors_of)
    spans = [(0, len(source.text))] if whole and source.text else _sentence_spans(source.text)
    return (source.passage(start, end) for start, end in spans)


def _sentence_spans(text: str) -> list[tuple[int, int]]:
    """A quotation of several sentences stays in one piece with the citation that follows it. So does a formula."""
    kept = [found.span() for found in KEPT_WHOLE.finditer(text)]
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(text):
        index = bisect_right(kept, (start, 0))
        if spans and index and kept[index - 1][1] > start:
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
    return spans


def _placeholder(item: Inline) -> str:
    if isinstance(item, CitationPiece):
        return NAMED if item.names_authors else CITED
    if isinstance(item, SpanEdge):
        return OPENS if item.opens else CLOSES
    return REFERRED if isinstance(item, CrossReference) else NOTED


class _Source:
    """A paragraph as one string, with placeholders. Its passages must be asked for in order."""

    def __init__(self, paragraph: Paragraph, authors_of: AuthorsOf) -> None:
        self.paragraph, self.authors_of = paragraph, authors_of
        self.offsets: list[int] = []
        self.places: list[Place] = []
        pieces: list[str] = []
        length = 0
        for item in paragraph.content:
            if isinstance(item, LinkTarget):
                continue
            piece = _plain(item.text) if isinstance(item, TextPiece) else _placeholder(item)
            if not pieces or pieces[-1][-1] in (" ", OPENS):
                piece = piece.lstrip(" ")
            if not piece:
                continue
            if not self.places or self.places[-1] != item.place:
                self.offsets.append(length)
                self.places.append(item.place)
            pieces.append(piece)
            length += len(piece)
        self.text = TRAILING_MARKS.sub(r"\2\1", "".join(pieces))
        self.items = (item for item in paragraph.content if not isinstance(item, TextPiece | LinkTarget))

    def passage(self, start: int, end: int) -> PassageDraft:
        printing = _Printing(PassageDraft(self.paragraph, self.places[bisect_right(self.offsets, start) - 1]))
        for found in UNPRINTED.finditer(self.text, start, end):
            self._print_text(printing, start, found.start())
            for character in found[0]:
                if character in PLACEHOLDERS:
                    printing.add(next(self.items), self.authors_of)
            start = found.end()
        self._print_text(printing, start, end)
        return printing.finish()

    def _print_text(self, printing: "_Printing", start: int, end: int) -> None:
        index = bisect_right(self.offsets, start) - 1
        while start < end:
            stop = min(end, self.offsets[index + 1]) if index + 1 < len(self.offsets) else end
            if self.places[index].file == printing.passage.place.file:
                printing.passage.lines.append((printing.length, self.places[index].line))
            printing.write(self.text[start:stop])
            start, index = stop, index + 1


def _plain(text: str) -> str:
    if text.isascii():
        return SPACE.sub(" ", text) if "  " in text or not text.isprintable() else text
    return unicodedata.normalize("NFC", SPACE.sub(" ", text.translate(NO_PLACEHOLDERS)))


class _Printing:
    def __init__(self, passage: PassageDraft) -> None:
        self.passage = passage
        self.pieces: list[str] = []
        self.length = 0
        self.span_start = 0

    def write(self, text: str) -> None:
        if not self.pieces or self.pieces[-1].endswith(" "):
            text = text.lstrip(" ")
        elif self.pieces[-1].endswith(" et al."):
            text = text.removeprefix(".")
        if text:
            self.pieces.append(text)
            self.length += len(text)

    def add(self, item: Inline, authors_of: AuthorsOf) -> None:
        if isinstance(item, CitationPiece):
            authors = authors_of(item.keys) if item.names_authors else ""
            self.write(authors)
            position = self.length
            if _says_something(item.note):
                self.write(f" ({_plain(item.note).strip()})")
            note = self.pieces[-1] if self.length > position else ""
            self.passage.citations.append(CitationMark(position, item.keys, authors, note))
        elif isinstance(item, CrossReference):
            self.passage.labels += item.labels
        elif isinstance(item, Footnote):
            self.passage.footnotes.append((self.length, item))
        elif isinstance(item, SpanEdge) and item.opens:
            self.span_start = self.length
        elif isinstance(item, SpanEdge) and self.length > self.span_start:
            self.passage.spans.setdefault(item.kind, []).append((self.span_start, self.length))

    def finish(self) -> PassageDraft:
        passage = self.passage
        passage.text = "".join(self.pieces).rstrip()
        last = len(passage.text)
        passage.citations = [
            mark if mark.position <= last else replace(mark, position=last) for mark in passage.citations
        ]
        passage.labels += [f"Table {number}" for number in TYPED_TABLE_NAME.findall(passage.text)]
        return passage


def _says_something(note: str) -> bool:
    """Whether a citation's note is more than "see", or a page: "97.2 BLEU" is a claim about the work."""
    if len(note.split()) > 8 or QUOTATION_MARKS.search(note):
        return True
    has_words = any(map(str.isalpha, note)) or "%" in note
    return has_words and any(number.unit or number.precision or number.end < len(note) - 3 for number in _told(note))


def _told(note: str) -> list[Number]:
    """Its numbers, but for those that follow a name, as in "Prop. 3.1" and "pp. 3, 7"."""
    return numbers_in(
        re.sub(r"(?:\b[A-Z][a-z]+\.?|\b[a-z]{1,5}\.|\bpages?|§)\s?\(?\d(?>[\d.,–\s-]|and)*+(?!%)", "", note)
    )
