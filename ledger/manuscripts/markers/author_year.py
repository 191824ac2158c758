"""Citations by author and year."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger.manuscripts.markers.marker import CitationMarker
from retrieval.formats.free_text.appearance import YEAR
from retrieval.formats.free_text.authors import CAPITAL, PARTICLE
from retrieval.matching.names import family_name, is_group
from retrieval.matching.titles import STOP_WORDS, words
from retrieval.records import Reference

ONE_DATE = rf"{YEAR}(?:[a-z](?:, ?[a-z]\b)*)?"
DATES = re.compile(  # as in "2001, 2003a,b, p. 4"
    rf"(?<![\w.–/-]){ONE_DATE}(?:[,;] ?{ONE_DATE}){{0,9}}(?![\w–/-])(?:[,:] ?(?:pp?\. ?)?\d{{1,3}}(?:[–-]\d+)?\b)?"
)
SURNAME = rf"(?:(?:{PARTICLE} |[dl]['’])*{CAPITAL}[\w'’´¨‐-]*+)"
CITED_NAME = rf"{SURNAME}(?: (?:of |for |on )?{SURNAME}){{0,4}}"
CITED_NAMES = re.compile(  # those that end where a year begins
    rf"(?<![\w'’-])(?P<names>{CITED_NAME}(?:, {CITED_NAME}){{0,6}}"
    rf"(?:,? (?:and|&|und|y|e) {CITED_NAME})?|[一-鿿]{{2,4}}?)"
    r"(?P<others>,? ?et\.? ?al ?\.?| and (?:co-?workers|colleagues|others)|等)?(?:['’]s?)?[\])]?"
    r"\.? ?[,，]? ?(?P<bracket>[(（\[] ?(?:e\.g\.,? )?)?$"
)
LONGEST_NAMES = 110  # characters


class _Work(NamedTuple):
    key: str
    families: tuple[str, ...]
    initials: str  # by which a group is cited, as "WHO"
    has_many: bool  # more than two authors
    letter: str  # after its year


class WorksByYear:
    def __init__(self) -> None:
        self._by_year: defaultdict[str, list[_Work]] = defaultdict(list)

    def add(self, key: str, reference: Reference) -> None:
        self._by_year[str(reference.year)].append(_work(key, reference))

    def find(self, text: str) -> Iterator[CitationMarker]:
        for dates in DATES.finditer(text):
            cited = CITED_NAMES.search(text, max(0, dates.start() - LONGEST_NAMES), dates.start())
            if cited and (marker := self._marker(cited, dates)):
                yield marker

    def _marker(self, cited: re.Match[str], dates: re.Match[str]) -> CitationMarker | None:
        names = list(re.finditer(rf"{CITED_NAME}|[一-鿿]+", cited["names"]))
        spelled = [_spellings(name[0]) for name in names]
        keys, unlisted, used = list[str](), list[str](), 1
        for year, letters in re.findall(rf"({YEAR})([a-z](?:, ?[a-z]\b)*)?", dates[0]):
            count, works = _best_fits(self._by_year.get(year, []), spelled, has_others=bool(cited["others"]))
            keys += [work.key for work in _lettered(works, letters)]
            used = max(used, count)
            unlisted += [] if works else [f"{cited['names']}{cited['others'] or ''} {year}"]
        is_a_pair = re.search(" (?:and|&) ", cited["names"]) and cited.string.endswith(("(", "; "), 0, cited.start())
        is_surely_a_citation = cited["others"] or is_a_pair
        if not keys and not is_surely_a_citation:
            return None
        if not cited["bracket"]:
            start = cited.start("names") + names[-used].start()
            # In "See Smith 2020", the first word has the form of a name.
            opener = re.match(r"(?:See|In|As|From|Following|Both|Unlike|After) ", names[-used][0])
            return CitationMarker(start + (opener.end() if opener else 0), dates.end(), tuple(keys), tuple(unlisted))
        is_closed = dates.string.startswith((")", "）", "]"), dates.end())
        start, end = (cited.start("bracket"), dates.end() + 1) if is_closed else dates.span()
        return CitationMarker(start, end, tuple(keys), tuple(unlisted))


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
