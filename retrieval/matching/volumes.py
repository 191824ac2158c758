"""When an entry and a record give the same place in a journal: its volume, and its pages or article number."""

import re

from retrieval.matching.agreement import Agreement

SAME, SILENT, UNSURE, DIFFERENT = Agreement
NUMBER = re.compile(r"(?<!\d)0*(\d{1,12})(?!\d)")
ARTICLE_NUMBER_FROM = 5  # digits


def compare_volumes(cited: str, recorded: str) -> Agreement:
    """A volume may come with its issue, as in "12(3)", or be double, as in "12-13"."""
    ours, theirs = _numbers(cited), _numbers(recorded)
    if not ours or not theirs:
        return SILENT
    if set(ours) & set(theirs):
        return SAME
    # Some journals number their volumes by the year, and are cited by the issue.
    return UNSURE if any(1900 < number < 2100 for number in (*ours, *theirs)) else DIFFERENT


def compare_pages(cited: str, recorded: str) -> Agreement:
    ours, theirs = _numbers(cited), _numbers(recorded)
    if not ours or not theirs:
        return SILENT
    if ours[0] == theirs[0]:
        return SAME
    # An article with a number has pages from 1 as well, and either may be cited. So may one page of it.
    is_within = theirs[0] <= ours[0] <= theirs[-1] or ours[0] in theirs
    is_numbered = _is_article_number(cited, ours) != _is_article_number(recorded, theirs)
    return UNSURE if is_within or is_numbered or 1 in (*ours[:2], *theirs[:2]) else DIFFERENT


def is_same_place(volume: Agreement, pages: Agreement) -> bool:
    """One of the two agrees, and the other agrees or is not known."""
    return SAME in (volume, pages) and max(volume, pages) <= SILENT


def _numbers(text: str) -> list[int]:
    return [int(number) for number in NUMBER.findall(text)]


def _is_article_number(text: str, numbers: list[int]) -> bool:
    is_alone = len(set(numbers)) == 1
    return is_alone and (len(str(numbers[0])) >= ARTICLE_NUMBER_FROM or not text.strip()[0].isdigit())
