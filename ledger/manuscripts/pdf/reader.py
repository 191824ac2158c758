"""Reads a PDF's reference lists and sentences, and holds the citations against the lists."""

import re
from bisect import bisect_right
from collections.abc import Sequence, Set
from itertools import accumulate

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.markers.finder import MarkerFinder
from ledger.manuscripts.pdf.passages import RUN_IN_ABSTRACT, PrintedPassage, passages_of
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.extraction import extract_lines
from retrieval.formats.free_text.line_breaks import unwrapped, vocabulary
from retrieval.formats.free_text.printed.lists import find_lists
from retrieval.formats.layout import PrintedLine

TABLE_CAPTION = re.compile(r"tab(?:le|\.)|表", re.I)
MOST_SHOWN = 8


def read_pdf_manuscript(draft: ManuscriptBuilder) -> None:
    read_printed(draft, extract_lines(draft.folder.data(draft.main)))


def read_printed(draft: ManuscriptBuilder, lines: Sequence[PrintedLine]) -> None:
    draft.budget.count_source(draft.main, sum(len(line.text) for line in lines))
    words = vocabulary(line.text for line in lines)
    lists = find_lists(draft.main, lines, words)
    if not lists:
        message = _("No reference section is found in {name}.", name=draft.main)
        raise Refusal("no_references", message, _("Paste the list into a .txt file."))
    passages = passages_of(lines, {place for each in lists for place in each.places})
    body = _Body(draft, words)
    for each in lists:
        draft.add_printed_entries(each.entries)
        body.markers.add(each.entries)
    body.markers.settle_form(" ".join(line.text for each in passages if each.kind == "prose" for line in each.lines))
    ahead = sorted(lists, key=lambda each: -min(each.places))
    body.markers.prefer(ahead[-1].entries)
    for passage in passages:
        if len(ahead) > 1 and passage.place > min(ahead[-1].places):  # text cites the list that comes next
            ahead.pop()
            body.markers.prefer(ahead[-1].entries)
        body.write(passage)
    _warn_of_unlisted_citations(draft, body.unlisted)
    _warn_of_tables(draft, passages)


class _Body:
    def __init__(self, draft: ManuscriptBuilder, words: Set[str]) -> None:
        self.draft, self.words, self.markers = draft, words, MarkerFinder()
        self.unlisted: dict[str, int] = {}  # the page on which each is first cited

    def write(self, passage: PrintedPassage) -> None:
        if passage.kind == "unread":
            return
        section = self.draft.section
        self._write_text(passage)
        if passage.kind == "title":
            self.draft.end_title()
        elif passage.kind == "heading":
            self.draft.end_heading()
        else:
            self.draft.end_paragraph(kind=passage.kind)
            self.draft.section = section  # an abstract with no heading of its own is one paragraph

    def _write_text(self, passage: PrintedPassage) -> None:
        pieces = list(unwrapped((line.text for line in passage.lines), self.words))
        text, ends = "".join(pieces), list(accumulate(map(len, pieces)))

        def place(offset: int) -> Place:
            return Place(self.draft.main, passage.lines[min(bisect_right(ends, offset), len(ends) - 1)].page)

        def write_between(start: int, end: int) -> None:
            for line_end in [*ends[bisect_right(ends, start) : bisect_right(ends, end)], end]:
                if line_end == end or place(line_end) != place(start):  # one piece for each page
                    self.draft.write(text[start:line_end], place(start))
                    start = line_end

        written = 0
        if passage.kind == "prose" and (label := RUN_IN_ABSTRACT.match(text)):
            self.draft.section, written = "abstract", label.end()
        # What is raised in a title or a heading marks a footnote.
        for marker in self.markers.find(text) if passage.kind not in ("title", "heading") else ():
            for cited in marker.unlisted:
                self.unlisted.setdefault(cited, place(marker.start).line)
            if marker.keys and marker.start >= written:
                write_between(written, marker.start)
                self.draft.cite(marker.keys, place(marker.start))
                written = marker.end
        write_between(written, len(text))


def _warn_of_unlisted_citations(draft: ManuscriptBuilder, unlisted: dict[str, int]) -> None:
    """Only a warning: the fault may be in how the list was read, and not in the paper."""
    last = max((int(entry.key) for entry in draft.entries if entry.key.isdecimal()), default=0)
    # A number far past the end of the list, with none before it, is a figure that happens to be in brackets.
    is_cut_short = any(str(last + step) in unlisted for step in (1, 2, 3))
    missing = [cited for cited in unlisted if is_cut_short or not cited.isdecimal() or int(cited) < last]
    if not missing:
        return
    shown = "; ".join(missing[:MOST_SHOWN]) + ("; …" if len(missing) > MOST_SHOWN else "")
    message = _("The text cites works that the list, as it was read, does not have: {cited}.", cited=shown)
    remedy = _("Look for them in the list. Any that are there have not been checked.")
    draft.warn("cited_not_listed", message, remedy, Place(draft.main, unlisted[missing[0]]))


def _warn_of_tables(draft: ManuscriptBuilder, passages: Sequence[PrintedPassage]) -> None:
    captions = [each.lines[0] for each in passages if each.kind == "caption"]
    pages = sorted({caption.page for caption in captions if TABLE_CAPTION.match(caption.text)})
    if not pages:
        return
    message = _(
        "The cells of a PDF's tables cannot be told apart surely, so their numbers and citations are not read. "
        "Pages with tables: {pages}.",
        pages=", ".join(map(str, pages)),
    )
    remedy = _("Use the manuscript's source to have them read.")
    draft.warn("table_not_read", message, remedy, Place(draft.main, pages[0]))
