"""A paragraph as it is put together from pieces of source, and the sentences that it then falls into."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice

from ledger.manuscripts.parts import Sentence
from ledger.text.sentences import sentence_spans

MARK = "\ue000"  # holds a citation's place while the sentences are found
LEFT_OUT = "\ue001"  # stands for a cross-reference, whose number only the typesetter knows
# A citation just after a full stop belongs to the sentence before, unless it is the subject of the next one.
TRAILING_MARKS = re.compile(rf"([.!?。！？][”’\")]{{0,3}})((?> ?{MARK},?){{1,50}}+)(?= ?\.?$| ?[^\Wa-z\d_]| [“(])")
_REMOVED = rf"(?:{MARK}|{LEFT_OUT}(?:[a-z](?:[-–,][a-z])?\b)?)"  # with the letters of a figure's panels
GAP = re.compile(rf" ?[(\[] ?{_REMOVED}(?>[ ,;–]|{_REMOVED}){{0,99}}+[)\]]| ?{_REMOVED}(?>[,;–] ?{_REMOVED})*+")


class Paragraph:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.length = 0
        self.offsets: list[int] = []
        self.places: list[tuple[str, int]] = []
        self.citations: list[tuple[str, ...]] = []

    def write(self, text: str, file: str, line: int) -> None:
        self._append(re.sub(r"\s+", " ", text.replace(MARK, "")), file, line)

    def cite(self, keys: tuple[str, ...], file: str, line: int) -> None:
        self.citations.append(keys)
        self._append(MARK, file, line)

    def _append(self, text: str, file: str, line: int) -> None:
        if not self.pieces or self.pieces[-1].endswith(" "):
            text = text.lstrip(" ")
        if text:
            self.offsets.append(self.length)
            self.places.append((file, line))
            self.pieces.append(text)
            self.length += len(text)

    def sentences(self, section: str, *, whole: bool = False) -> Iterator[Sentence]:
        """A sentence may come out with keys and no text. A heading or a table row is kept `whole`."""
        text = TRAILING_MARKS.sub(r"\2\1", "".join(self.pieces))
        citations = iter(self.citations)
        for start, end in [(0, len(text))] if whole and text else _keeping_quotations_whole(text):
            piece = text[start:end]
            keys = dict.fromkeys(key for keys in islice(citations, piece.count(MARK)) for key in keys)
            file, line = self.places[bisect_right(self.offsets, start) - 1]
            printed = unicodedata.normalize("NFC", " ".join(GAP.sub("", piece).split())).strip("| ")
            yield Sentence(printed if any(map(str.isalnum, printed)) else "", file, line, tuple(keys), section)


def _keeping_quotations_whole(text: str) -> list[tuple[int, int]]:
    """A quotation of several sentences stays in one piece with the citation that follows it."""
    spans = sentence_spans(text)
    if text.count("“") != text.count("”"):
        return spans
    joined: list[tuple[int, int]] = []
    depth = 0
    for start, end in spans:
        joined.append((joined.pop()[0] if depth > 0 else start, end))
        depth += text.count("“", start, end) - text.count("”", start, end)
    return joined
