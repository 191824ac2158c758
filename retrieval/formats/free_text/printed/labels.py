"""The numbers or keys with which the entries of a printed list begin."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from retrieval.formats.free_text.recognition import is_reference
from retrieval.formats.free_text.splitting import LABELLED, NUMBERED, OPENING, is_closed, run_together
from retrieval.formats.layout import PrintedLine

RAISED_NUMBER = re.compile(r"[⁰¹²³⁴-⁹]{1,3}[.)]? ?")
MOST_SKIPPED = 3  # numbers
NEAR = 60  # lines; further on, only a sure reference continues the count


class Label(NamedTuple):
    text: str  # "12", or a key such as "ABC99"
    form: str  # the marks around it
    end: int  # in its line


def label_of(text: str) -> Label | None:
    if raised := RAISED_NUMBER.match(text):
        return Label(unicodedata.normalize("NFKC", raised[0]).rstrip(".) "), "raised", raised.end())
    if found := NUMBERED.match(text):
        return Label(str(int(found[1] or found[2])), re.sub(r"[\d\s]", "", found[0]), found.end())
    if (found := LABELLED.match(text)) and found[1]:
        return Label(found[1], "key", found.end())
    return None


class Labels:
    """Finds the lines that continue a count, among all those that happen to begin with a number."""

    def __init__(self, lines: Sequence[PrintedLine]) -> None:
        self.lines = lines
        self.at = {at: label for at, line in enumerate(lines) if (label := label_of(line.text))}
        self._places: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        for at, label in self.at.items():
            self._places[label.form, label.text].append(at)

    def opens_reference(self, at: int) -> bool:
        """Whether a sure reference begins on this line, after its label if it has one."""
        texts = [self.lines[at].text[self.at[at].end :] if at in self.at else self.lines[at].text]
        for line in self.lines[at + 1 : at + 2 * OPENING]:
            if is_closed(texts) and is_reference(run_together(texts)):
                return True
            texts.append(line.text)
        return is_reference(run_together(texts))

    def counted_from(self, first: int, limit: int) -> list[int]:
        """The first line of each entry, in the order of the numbers, which need not be the order of drawing."""
        if self.at[first].form == "key":
            return [at for at, label in self.at.items() if label.form == "key" and first <= at < limit]
        found = [first]
        while (following := self._next(found[-1], limit)) is not None:
            found.append(following)
        return found

    def _next(self, last: int, limit: int) -> int | None:
        label = self.at[last]
        for step in range(1, MOST_SKIPPED + 2):
            places = self._places.get((label.form, str(int(label.text) + step)), [])
            split = bisect_right(places, last)
            later = [at for at in places[split : split + 5] if at < limit and self._is_set_alike(last, at)]
            near = [at for at in later if at - last < NEAR and step == 1 and self._may_open(at)]
            if near:
                return next((at for at in near if len(near) > 1 and self.opens_reference(at)), near[0])
            same_page = [at for at in places[:split][-1:] if self.lines[at].page == self.lines[last].page]
            for at in (*later, *same_page):
                if self.opens_reference(at) or (label.form == "[]" and self._is_followed(at)):
                    return at
        return None

    def _is_set_alike(self, one: int, other: int) -> bool:
        return 0.8 < self.lines[one].size / self.lines[other].size < 1.25

    def _may_open(self, at: int) -> bool:
        """A wrapped line may begin with a volume or a page, and then goes on with more numbers."""
        text = self.lines[at].text[self.at[at].end :] or "".join(line.text for line in self.lines[at + 1 : at + 2])
        return self.at[at].form == "[]" or bool(re.match(r"\W*\d*[^\W\d]", text))

    def _is_followed(self, at: int) -> bool:
        label = self.at[at]
        return any(0 < later - at < OPENING for later in self._places.get((label.form, str(int(label.text) + 1)), []))
