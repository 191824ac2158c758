"""Citations by number or key, and the finder of all kinds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ledger.manuscripts.markers.author_year import WorksByYear
from ledger.manuscripts.markers.marker import CitationMarker
from retrieval.formats.entries import Entry

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NUMBERS = r"\d{1,4}(?: ?(?:,? and|[-–—−‐,，;]) ?\d{1,4}){0,50}"
LOCATOR = r"(?:[,:] ?(?:(?:pp?|[Cc]h(?:ap)?|[Ss]ect?|Thm|Eq|Fig)\.|§|[A-Z][a-z]+) ?[\dA-Z][\d.–-]*)?"
NO_BASE = r"(?<![\s\d/(][a-zA-Zα-ω])(?<![\s\d/(][cmkμµn]m)(?<!\d)"  # as in x², cm² and 10³
NUMBER_FORMS = {
    "brackets": re.compile(rf"[\[［] ?(?P<numbers>{NUMBERS}(?:\] ?[-–] ?\[\d{{1,4}})?)•*{LOCATOR} ?[\]］]"),
    "raised": re.compile(  # not an exponent, a charge or an isotope's mass
        rf"(?:{NO_BASE}|(?<=\d{{4}})|(?<=[A-Za-z]\d))(?<![{RAISED}⁻⁺])(?<=.)"
        rf"(?P<numbers>[{RAISED}]{{1,3}}(?> ?[,⁻–-] ?[{RAISED}]{{1,3}}){{0,50}}+)(?![{RAISED}⁺⁻]|[A-Z][a-z]?\b[^ ])"
    ),
    "parentheses": re.compile(  # also at the end of a remark, as in "(Fig. 1; 4)"
        rf"(?<![Ee]q\. )(?<![Ee]qs\. )(?<!quation )(?:(?<=\s)\( ?|(?<=; ))(?P<numbers>{NUMBERS}) ?\)"
    ),
}
IN_WORDS = re.compile(rf"\b[Rr]efs?\. ?(?P<numbers>{NUMBERS})(?![\w.]\d)")
KEYS = re.compile(r"\[([A-Za-z][^\[\]]{2,200})\]")
LONGEST_RANGE = 200


class MarkerFinder:
    def __init__(self) -> None:
        self._forms: Sequence[str] = ("brackets", "raised")  # "(3)" is seldom a citation, unless the paper shows it is
        self._by_label: dict[str, tuple[str, ...]] = {}
        self._works = WorksByYear()
        self._is_numbered = False

    def add(self, entries: Sequence[Entry]) -> None:
        self._by_label = _by_label(entries) | self._by_label
        self._is_numbered = self._is_numbered or any(entry.key.isdecimal() for entry in entries)
        for entry in entries:
            if (reference := entry.read()[0]) and reference.authors:
                self._works.add(entry.key, reference)

    def prefer(self, entries: Sequence[Entry]) -> None:
        """Where several lists are each numbered from 1, says which one the text now cites."""
        self._by_label |= _by_label(entries)

    def settle_form(self, text: str) -> None:
        """A paper cites by number in one way. Numbers in the other forms are exponents, equations and footnotes."""

        def reached(form: str) -> int:
            return len({key for marker in self._by_numbers(NUMBER_FORMS[form], text) for key in marker.keys})

        self._forms = (max(NUMBER_FORMS, key=reached),)

    def find(self, text: str) -> Iterator[CitationMarker]:
        if not self._by_label:
            return
        patterns = [*(NUMBER_FORMS[form] for form in self._forms), IN_WORDS] if self._is_numbered else []
        found = [marker for pattern in patterns for marker in self._by_numbers(pattern, text)]
        found += [marker for marker in self._works.find(text) if marker.keys or not self._is_numbered]
        end = 0
        for marker in sorted([*found, *self._by_keys(text)]):
            if marker.start >= end:
                yield marker
                end = marker.end

    def _by_numbers(self, pattern: re.Pattern[str], text: str) -> Iterator[CitationMarker]:
        for found in pattern.finditer(text):
            numbers = _numbers_in(found["numbers"])
            keys = tuple(key for number in numbers for key in self._by_label.get(number, ()))
            unlisted = tuple(number for number in numbers if number not in self._by_label)
            is_half_a_bracket = found[0].endswith(")") and not found[0].startswith("(")
            start, end = found.span("numbers") if is_half_a_bracket or pattern is IN_WORDS else found.span()
            # "[0, 1]" and "[1, 100]" are intervals, while "[41]" beside a list of 40 is a citation with no entry.
            is_an_interval = "0" in numbers or (len(numbers) == 2 and len(unlisted) == 1)
            if numbers and not is_an_interval:
                yield CitationMarker(start, end, keys, unlisted)

    def _by_keys(self, text: str) -> Iterator[CitationMarker]:
        for found in KEYS.finditer(text):
            labels = re.split(r"[,;] ?", found[1])
            if keys := tuple(key for label in labels if not label.isdecimal() for key in self._by_label.get(label, ())):
                yield CitationMarker(*found.span(), keys)


def _by_label(entries: Iterable[Entry]) -> dict[str, tuple[str, ...]]:
    """The keys under each label. Several works under the number 3 have the keys "3", "3-2" and so on."""
    labels: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    for entry in entries:
        labels[re.sub(r"^(\d+)-\d+$", r"\1", entry.key)] += (entry.key,)
    return dict(labels)


def _numbers_in(typed: str) -> list[str]:
    plain = re.sub(r"[\[\]]", "", unicodedata.normalize("NFKC", typed))
    ranges = [(int(low), int(high or low)) for low, high in re.findall(r"(\d+)(?: ?[-–—−‐] ?(\d+))?", plain)]
    if any(not 0 <= high - low < LONGEST_RANGE for low, high in ranges):
        return []
    return [str(number) for low, high in ranges for number in range(low, high + 1)]
