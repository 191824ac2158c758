"""Finds each reference list of a paper, and puts its entries together."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from retrieval.formats.entries import Entry
from retrieval.formats.free_text.items import ListItem, entries_of
from retrieval.formats.free_text.line_breaks import unwrapped
from retrieval.formats.free_text.printed.labels import Label, Labels
from retrieval.formats.free_text.printed.paragraphs import END_MATTER, PrintedParagraph, paragraphs_of
from retrieval.formats.free_text.recognition import is_dated, is_prose, is_reference, opens_with_names
from retrieval.formats.free_text.splitting import HEADING, LONGEST_ENTRY, OPENING, run_together
from retrieval.formats.layout import PrintedLine

MOST_LISTS = 500  # a book may have one for each chapter
NEARBY = 3  # pages that may be filled with floats in the middle of a list
LONGEST_PREFACE = 12  # lines between a heading and its list
MOST_DOUBTFUL = 4  # entries in a row with no date
HOW_TO_CITE = re.compile(r"\b(?:cite|citation)\b", re.I)


class PrintedList(NamedTuple):
    entries: list[Entry]  # the line of each is the number of its page
    places: set[int]  # the lines that it takes up


def find_lists(file: str, lines: Sequence[PrintedLine], words: Set[str]) -> list[PrintedList]:
    """`words` is the paper's vocabulary."""
    labels, key_uses = Labels(lines), Counter[str]()
    lists = []
    for paragraphs, is_labelled in _lists(labels):
        items = []
        for paragraph in paragraphs:
            label = labels.at[paragraph.places[0]] if is_labelled else Label("", "", 0)
            texts = filter(None, [paragraph.texts[0][label.end :], *paragraph.texts[1:]])
            items.append(ListItem(label.text, "".join(unwrapped(texts, words)), lines[paragraph.places[0]].page))
        if entries := entries_of(file, items, key_uses):
            lists.append(PrintedList(entries, _places(paragraphs)))
    return lists


def _lists(labels: Labels) -> Iterator[tuple[list[PrintedParagraph], bool]]:
    """The entries of each list, and whether they have labels."""
    lines, taken = labels.lines, set[int]()
    headings = [at for at, line in enumerate(lines) if len(line.text) < 60 and HEADING.fullmatch(line.text)]
    for heading, limit in pairwise([*headings[:MOST_LISTS], len(lines)]):
        first = _first_entry(labels, range(heading + 1, min(heading + 1 + LONGEST_PREFACE, limit)))
        if first is None or first in taken:
            continue
        if first in labels.at:
            paragraphs = _labelled(lines, labels.counted_from(first, limit), limit)
        else:
            paragraphs = list(_unlabelled(lines, range(first, limit)))
        if first in labels.at or any(is_reference(paragraph.text) for paragraph in paragraphs):
            taken |= _places(paragraphs)
            yield paragraphs, first in labels.at
    # Physics journals and some others print no heading.
    for first in [at for at, label in labels.at.items() if label.text == "1"][:MOST_LISTS]:
        starts = [] if first in taken else labels.counted_from(first, len(lines))
        if taken.isdisjoint(starts) and _is_a_list(labels, starts):
            paragraphs = _labelled(lines, starts, len(lines))
            taken |= _places(paragraphs)
            yield paragraphs, True


def _places(paragraphs: Iterable[PrintedParagraph]) -> set[int]:
    return {place for paragraph in paragraphs for place in paragraph.places}


def _first_entry(labels: Labels, span: range) -> int | None:
    """A table of contents and a table's column have the heading too, with no reference under it."""
    for at in span:
        opening = run_together([line.text for line in labels.lines[at : at + LONGEST_ENTRY]])
        if at in labels.at:
            later = labels.counted_from(at, min(at + 10 * OPENING, len(labels.lines)))
            if any(map(labels.opens_reference, later[:OPENING])):
                return at
        elif (opens_with_names(opening) or at == span.start) and _has_a_reference(labels, at):
            is_labelled_later = any(
                labels.at[n].text == "1" for n in span if n in labels.at and labels.opens_reference(n)
            )
            if not is_labelled_later:
                return at
    return None


def _has_a_reference(labels: Labels, first: int) -> bool:
    lines = labels.lines[first : first + 2 * OPENING]
    is_text = is_prose(run_together([line.text for line in lines[:2]])) and not labels.opens_reference(first)
    return not is_text and any(labels.opens_reference(first + n) for n in range(len(lines)))


def _is_a_list(labels: Labels, starts: Sequence[int]) -> bool:
    sample = starts[:LONGEST_PREFACE]
    return len(starts) >= 3 and 2 * sum(map(labels.opens_reference, sample)) > len(sample)


def _labelled(lines: Sequence[PrintedLine], starts: Sequence[int], limit: int) -> list[PrintedParagraph]:
    span = range(min(starts), min(max(starts) + 4 * LONGEST_ENTRY, limit))
    entries = {entry.places[0]: entry for entry in _completed(paragraphs_of(lines, span, set(starts)))}
    return [entries[at] for at in starts]


def _unlabelled(lines: Sequence[PrintedLine], span: range) -> Iterator[PrintedParagraph]:
    """Leaves the list at anything foreign to it, and comes back only for what is surely a reference."""
    is_inside, last_page, before = True, lines[span.start].page, ""
    doubtful: list[PrintedParagraph] = []  # these are entries only if the list goes on right below them
    for paragraph in _completed(paragraphs_of(lines, span, ())):
        text, page = paragraph.text, lines[paragraph.places[0]].page
        if page > last_page + NEARBY:
            return
        is_end_matter = bool(END_MATTER.match(text))
        is_inside = is_inside and not paragraph.after_heading and not is_end_matter
        is_sure = is_reference(text) and (is_inside or not HOW_TO_CITE.search(before))
        may_be_one = is_sure or (re.search(r"[.,:] ", text) and not is_end_matter and not is_prose(text))
        if not paragraph.adjoins or paragraph.after_heading or not may_be_one:
            doubtful = []
        if is_sure or (is_inside and may_be_one and is_dated(text) and (paragraph.adjoins or opens_with_names(text))):
            yield from doubtful
            yield paragraph
            is_inside, last_page, doubtful = True, page, []
        elif may_be_one and len(doubtful) < MOST_DOUBTFUL:
            doubtful.append(paragraph)
        else:
            is_inside, doubtful = False, []
        before = text


def _completed(paragraphs: Iterable[PrintedParagraph]) -> Iterator[PrintedParagraph]:
    """Each paragraph that opens, with its rest from the next column or from beyond a float."""
    entry: PrintedParagraph | None = None
    pieces: list[PrintedParagraph] = []
    for paragraph in paragraphs:
        if not paragraph.opens:
            pieces.append(paragraph)
            continue
        if entry:
            yield _with_rest(entry, pieces, leads_on=paragraph.adjoins)
        paragraph.after_heading |= any(piece.after_heading for piece in pieces)
        entry, pieces = paragraph, []
    if entry:
        yield _with_rest(entry, pieces, leads_on=False)


def _with_rest(entry: PrintedParagraph, pieces: Sequence[PrintedParagraph], *, leads_on: bool) -> PrintedParagraph:
    """`leads_on` says that the next entry stands right below the last piece."""
    for n, piece in enumerate(pieces):
        if piece.after_heading or END_MATTER.match(piece.text) or HEADING.fullmatch(piece.text[:60]):
            break
        if leads_on:  # then the rest is what stands in one column with either entry
            belongs = all(each.adjoins for each in pieces[n + 1 :]) or all(each.adjoins for each in pieces[: n + 1])
            belongs = belongs and (not entry.is_whole or (len(piece.texts) <= OPENING and not is_prose(piece.text)))
        else:
            is_an_ending = n == 0 and len(piece.texts) <= 2 and re.search(r"\d[–-]\d|https?:|\b10\.\d{4}", piece.text)
            belongs = n < 3 and (not entry.is_whole or bool(is_an_ending)) and len(piece.texts) <= LONGEST_ENTRY
        if belongs:
            entry.places += piece.places
            entry.texts += piece.texts
    return entry
