"""Ties the citations that are typed in running text, such as "[3]" and "(Smith, 2020)", to a list's entries."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from retrieval.formats.entries import Entry
from retrieval.formats.free_text.appearance import YEAR
from retrieval.formats.free_text.authors import CAPITAL, PARTICLE
from retrieval.matching.names import family_name, is_group
from retrieval.matching.titles import STOP_WORDS, words
from retrieval.records import Reference

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NUMBERS = r"\d{1,4}(?: ?(?:,? and|[-–—−‐,，;]) ?\d{1,4}){0,50}"
LOCATOR = r"(?:[,:] ?(?:(?:pp?|[Cc]h(?:ap)?|[Ss]ect?|Thm|Eq|Fig)\.|§|[A-Z][a-z]+) ?[\dA-Z][\d.–-]*)?"
AFTER_A_UNIT = r"(?<![\s\d/(][a-zA-Zα-ω])(?<![\s\d/(][cmkμµn]m)(?<!\d)"
NUMBER_FORMS = {
    "brackets": re.compile(rf"[\[［] ?(?P<numbers>{NUMBERS}(?:\] ?[-–] ?\[\d{{1,4}})?)•*{LOCATOR} ?[\]］]"),
    "raised": re.compile(
        rf"(?:{AFTER_A_UNIT}|(?<=\d{{4}})|(?<=[A-Za-z]\d))(?<![{RAISED}⁻⁺])(?<=.)"
        rf"(?P<numbers>[{RAISED}]{{1,3}}(?: ?[,⁻–-] ?[{RAISED}]{{1,3}}){{0,50}}+)(?![{RAISED}⁺⁻]|[A-Z][a-z]?\b[^ ])"
    ),
    "parentheses": re.compile(
        rf"(?<![Ee]q\. )(?<![Ee]qs\. )(?<!quation )(?:(?<=\s)\( ?|(?<=; ))(?P<numbers>{NUMBERS}) ?\)"
    ),
}
IN_WORDS = re.compile(rf"\b[Rr]efs?\. ?(?P<numbers>{NUMBERS})(?![\w.]\d)")
KEYS = re.compile(r"\[([A-Za-z][^\[\]]{2,200})\]")
ONE_DATE = rf"{YEAR}(?:[a-z](?:, ?[a-z]\b)*)?"
DATES = re.compile(
    rf"(?<![\w.–/-]){ONE_DATE}(?:[,;] ?{ONE_DATE}){{0,9}}(?![\w–/-])(?:[,:] ?(?:pp?\. ?)?\d{{1,3}}(?:[–-]\d+)?\b)?"
)
SURNAME = rf"(?:(?:{PARTICLE} |[dl]['’])*{CAPITAL}[\w'’´¨‐-]*+)"
CITED_NAME = rf"{SURNAME}(?: (?:of |for |on )?{SURNAME}){{0,4}}"
CITED_NAMES = re.compile(
    rf"(?<![\w'’-])(?P<names>{CITED_NAME}(?:, {CITED_NAME}){{0,6}}"
    rf"(?:,? (?:and|&|und|y|e) {CITED_NAME})?|[一-鿿]{{2,4}}?)"
    r"(?P<others>,? ?et\.? ?al ?\.?| and (?:co-?workers|colleagues|others)|等)?(?:['’]s?)?[\])]?"
    r"(?P<gap>\.? ?[,，]? ?(?P<bracket>[(（\[] ?(?:e\.g\.,? )?)?)$"
)
LONGEST_NAMES = 110  # characters
LONGEST_RANGE = 200


class Marker(NamedTuple):
    start: int
    end: int
    keys: tuple[str, ...]
    unlisted: tuple[str, ...] = ()  # what it cites that the list does not have


class _Work(NamedTuple):
    key: str
    families: tuple[str, ...]
    initials: str  # by which a group is cited, as "WHO"
    has_many: bool  # more than two authors
    letter: str  # after its year


class Markers:
    def __init__(self) -> None:
        self.forms: Sequence[str] = ("brackets", "raised")  # "(3)" is seldom a citation, unless the paper shows it is
        self._by_label: dict[str, tuple[str, ...]] = {}
        self._by_year: defaultdict[str, list[_Work]] = defaultdict(list)
        self._is_numbered = False

    def add(self, entries: Sequence[Entry]) -> None:
        self._by_label = _by_label(entries) | self._by_label
        self._is_numbered = self._is_numbered or any(entry.key.isdecimal() for entry in entries)
        for entry in entries:
            if (reference := entry.read()[0]) and reference.authors:
                self._by_year[str(reference.year)].append(_work(entry.key, reference))

    def prefer(self, entries: Sequence[Entry]) -> None:
        """Where several lists are each numbered from 1, says which one the text now cites."""
        self._by_label |= _by_label(entries)

    def settle_form(self, text: str) -> None:
        """A paper cites by number in one way. Numbers in the other forms are exponents, equations and footnotes."""

        def reached(form: str) -> int:
            return len({key for marker in self._by_numbers(NUMBER_FORMS[form], text) for key in marker.keys})

        self.forms = (max(NUMBER_FORMS, key=reached),)

    def find(self, text: str) -> Iterator[Marker]:
        if not self._by_label:
            return
        patterns = [*(NUMBER_FORMS[form] for form in self.forms), IN_WORDS] if self._is_numbered else []
        found = [marker for pattern in patterns for marker in self._by_numbers(pattern, text)]
        end = 0
        for marker in sorted([*found, *self._by_keys(text), *self._by_names(text)]):
            if marker.start >= end:
                yield marker
                end = marker.end

    def _by_numbers(self, pattern: re.Pattern[str], text: str) -> Iterator[Marker]:
        for found in pattern.finditer(text):
            numbers = _numbers_in(found["numbers"])
            keys = tuple(key for number in numbers for key in self._by_label.get(number, ()))
            unlisted = tuple(number for number in numbers if number not in self._by_label)
            is_half_a_bracket = found[0].endswith(")") and not found[0].startswith("(")
            start, end = found.span("numbers") if is_half_a_bracket or pattern is IN_WORDS else found.span()
            # "[0, 1]" and "[1, 100]" are intervals, while "[41]" beside a list of 40 is a citation with no entry.
            is_an_interval = "0" in numbers or (len(numbers) == 2 and len(unlisted) == 1)
            if numbers and not is_an_interval:
                yield Marker(start, end, keys, unlisted)

    def _by_keys(self, text: str) -> Iterator[Marker]:
        for found in KEYS.finditer(text):
            labels = re.split(r"[,;] ?", found[1])
            if keys := tuple(key for label in labels if not label.isdecimal() for key in self._by_label.get(label, ())):
                yield Marker(*found.span(), keys)

    def _by_names(self, text: str) -> Iterator[Marker]:
        for dates in DATES.finditer(text):
            cited = CITED_NAMES.search(text, max(0, dates.start() - LONGEST_NAMES), dates.start())
            if cited and (marker := self._named(cited, dates)):
                yield marker

    def _named(self, cited: re.Match[str], dates: re.Match[str]) -> Marker | None:
        names = list(re.finditer(rf"{CITED_NAME}|[一-鿿]+", cited["names"]))
        spelled = [_spellings(name[0]) for name in names]
        keys, unlisted, used = list[str](), list[str](), 1
        for year, letters in re.findall(rf"({YEAR})([a-z](?:, ?[a-z]\b)*)?", dates[0]):
            count, works = _best_fits(self._by_year.get(year, []), spelled, has_others=bool(cited["others"]))
            keys += [work.key for work in _lettered(works, letters)]
            used = max(used, count)
            unlisted += [] if works else [f"{cited['names']}{cited['others'] or ''} {year}"]
        is_a_pair = re.search(" (?:and|&) ", cited["names"]) and cited.string.endswith(("(", "; "), 0, cited.start())
        is_surely_a_citation = bool(cited["others"] or is_a_pair) and not self._is_numbered
        if not keys and not is_surely_a_citation:
            return None
        if not cited["bracket"]:
            start = cited.start("names") + names[-used].start()
            # In "See Smith 2020", the first word has the form of a name.
            opener = re.match(r"(?:See|In|As|From|Following|Both|Unlike|After) ", names[-used][0])
            return Marker(start + (opener.end() if opener else 0), dates.end(), tuple(keys), tuple(unlisted))
        is_closed = dates.string.startswith((")", "）", "]"), dates.end())
        start, end = (cited.start("bracket"), dates.end() + 1) if is_closed else dates.span()
        return Marker(start, end, tuple(keys), tuple(unlisted))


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


def _work(key: str, reference: Reference) -> _Work:
    first = reference.authors[0]
    initials = "".join(word[0] for word in words(first) if word not in STOP_WORDS) if is_group(first) else ""
    letter = re.search(rf"\b{reference.year}([a-z])\b", reference.raw)
    families = tuple(map(family_name, reference.authors[:8]))
    return _Work(key, families, initials, reference.et_al or len(families) > 2, letter[1] if letter else "")


def _spellings(name: str) -> set[str]:
    """Each word of it that may be the family name."""
    return {family_name(word) for word in re.sub(r"['’]s$", "", name).split()}


def _best_fits(works: Sequence[_Work], cited: Sequence[set[str]], *, has_others: bool) -> tuple[int, list[_Work]]:
    """The works whose first authors are the last of these names, and how many of the names that takes."""

    def fit(work: _Work) -> tuple[int, bool]:
        counts = range(min(len(cited), len(work.families)), 0, -1)
        runs = (n for n in counts if all(map(set.__contains__, cited[-n:], work.families)))
        count = next(runs, int(work.initials in cited[-1]) if work.initials else 0)
        return count, work.has_many if has_others else len(work.families) == count

    fits = [(fit(work), work) for work in works]
    best = max((each for each, _ in fits), default=(0, False))
    return best[0], [work for each, work in fits if each == best and best[0]]


def _lettered(works: Sequence[_Work], letters: str) -> Sequence[_Work]:
    wanted = re.findall("[a-z]", letters)
    printed = [work for work in works if work.letter in wanted]
    by_place = [work for n, work in enumerate(works) if chr(ord("a") + n) in wanted]
    return printed or by_place or works[:20]
