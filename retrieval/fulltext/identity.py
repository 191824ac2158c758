"""Whether a PDF is a given work, by what its opening pages show: its identifier, its title and its authors."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from retrieval.formats.pdf import PdfText
from retrieval.matching.identifiers import identifiers_of, identify, split_arxiv
from retrieval.matching.names import family_name
from retrieval.matching.titles import is_latin, keywords, main_titles, title_key, words
from retrieval.records import Record, Reference

OPENING_PAGES = 3  # a library's cover sheet and a blank page may come first
OPENING_CHARACTERS = 1500  # of each; further down, a title is more likely that of a work which the paper cites
NOTE_MARKS = re.compile("[⁰¹²³⁴-⁹]")
LONGEST_TITLE_LINES = 6
DISTINCTIVE_WORDS = 6  # a shorter title may stand within another's, or in its first sentence
AUTHORS_LOOKED_FOR = 3
MOST_OF_A_TITLE = 0.7  # of its words
IDENTIFIER = re.compile(r"10\.\d{4,9}/\S+|arXiv:\s?\S+")


class Likeness(IntEnum):
    NONE = 0
    TITLE_ONLY = 1  # other authors' names stand by it, or none
    SAME = 2
    SAME_WITH_IDENTIFIER = 3


def likeness(text: PdfText, versions: Sequence[Record | Reference]) -> Likeness:
    """An identifier alone is not enough: a comment or a correction prints the DOI of its subject."""
    titles = [title for version in versions for title in (version.title, *getattr(version, "other_titles", ()))]
    titles += [main for title in titles for main in main_titles(title) if len(main.split()) > 3]
    pages = [NOTE_MARKS.sub(" ", page) for page in text.pages[:OPENING_PAGES]]
    return max((_likeness_of_page(page, titles, versions) for page in pages), default=Likeness.NONE)


def _likeness_of_page(page: str, titles: Sequence[str], versions: Sequence[Record | Reference]) -> Likeness:
    top = page[:OPENING_CHARACTERS]
    shown = [title for title in titles if (key := _title_key(title)) and key in _title_key(top)]
    stands_alone = any(_fills_lines(top, title) for title in shown)
    if not stands_alone and not any(map(_is_distinctive, shown)):
        return Likeness.NONE
    if not _shows_authors(page, versions):
        return Likeness.TITLE_ONLY
    printed = _identifiers_on(page)
    if any(version.doi.lower() in printed or version.arxiv in printed for version in versions):
        return Likeness.SAME_WITH_IDENTIFIER
    # A longer title under another DOI is a sequel or a correction by the same people.
    has_other_doi = any(name.startswith("10.") for name in printed) and any(version.doi for version in versions)
    return Likeness.NONE if has_other_doi and not stands_alone else Likeness.SAME


def may_be(opening_pages: Sequence[str], references: Sequence[Reference]) -> bool:
    """A generous first look, by the entries as they were typed, for one PDF among many."""
    tops = [page[: 2 * OPENING_CHARACTERS] for page in opening_pages]
    printed, printed_words = title_key(" ".join(tops)), keywords(" ".join(tops[:1]))
    for reference in references:
        ids, wanted = identifiers_of(reference), keywords(reference.title)
        if any(title_key(name) in printed for name in (reference.title, ids.doi, ids.arxiv) if title_key(name)):
            return True
        has_author = any(title_key(family_name(author)) in printed for author in reference.authors[:1])
        if has_author and len(wanted & printed_words) >= MOST_OF_A_TITLE * len(wanted):
            return True
    return False


@lru_cache(maxsize=4096)  # each PDF is held against each entry
def _title_key(text: str) -> str:
    return title_key(NOTE_MARKS.sub("", text))


def _is_distinctive(title: str) -> bool:
    return len(words(title)) >= DISTINCTIVE_WORDS or (not is_latin(title) and len(title) >= 2 * DISTINCTIVE_WORDS)


def _fills_lines(top: str, title: str) -> bool:
    """And its paragraph does not go on: "Deep learning / for cats" is another title."""
    lines = top.splitlines()
    for start in range(len(lines)):
        for end in range(start + 1, min(start + LONGEST_TITLE_LINES, len(lines)) + 1):
            goes_on = end < len(lines) and lines[end][:1].islower()
            if title_key(" ".join(lines[start:end])) == _title_key(title) and not goes_on:
                return True
    return False


def _shows_authors(page: str, versions: Sequence[Record | Reference]) -> bool:
    """Most of the first few, of any version. A work with no known authors has none to miss."""
    bylines = [version.authors[:AUTHORS_LOOKED_FOR] for version in versions if version.authors]
    printed = " ".join(words(re.sub(r"\d", " ", page)))

    def is_printed(author: str) -> bool:
        name = words(family_name(author))
        # A long name may run into its affiliation's letter. A short one, such as Li, is part of many words.
        if len("".join(name)) > 4 or not "".join(name).isascii():
            return "".join(name) in printed.replace(" ", "")
        return bool(name and re.search(rf"\b{' '.join(name)}[a-f]?\b", printed))

    return not bylines or any(2 * sum(map(is_printed, byline)) > len(byline) for byline in bylines)


def _identifiers_on(page: str) -> set[str]:
    printed = [identify(found) for found in IDENTIFIER.findall(page)]
    return {ids.get("doi") or split_arxiv(ids.get("arxiv", ""))[0] for ids in printed} - {""}
