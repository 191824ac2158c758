"""Holds a .bbl against the databases beside it. A journal or arXiv prints the .bbl, whatever they say."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple

from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.text.tokens import letters
from registry_common.messages import message as _
from retrieval.formats.bbl import scan_bbl
from retrieval.matching.names import family_name
from retrieval.records import Problem, Reference

FEWEST_TITLE_WORDS = 3  # a style that prints no titles leaves only a journal's short name to guess from


def stale_entries(draft: ManuscriptBuilder, references: Sequence[Reference]) -> Iterator[Problem]:
    if not draft.typeset_list:
        return
    # BibTeX cuts names in the middle of a character, so the file need not be valid text.
    text = draft.folder.data(draft.typeset_list).decode(errors="replace")
    draft.budget.count_source(draft.typeset_list, len(text))
    typeset = scan_bbl(draft.typeset_list, text.replace("\r", ""))
    cited = {reference.key: reference for reference in references}
    for entry in typeset:
        printed = entry.read()[0] if entry.key in cited else None
        if printed and _is_another_work(printed, cited[entry.key]):
            yield Problem(
                "stale_bbl",
                _(
                    "{file} prints another work for “{key}” than the bibliography holds.",
                    file=entry.file,
                    key=entry.key,
                ),
                _("Typeset the manuscript again, or delete that file."),
                entry.file,
                entry.line,
            )


def _is_another_work(printed: Reference, listed: Reference) -> bool:
    printed_words = _words(f"{printed.raw} {printed.title} {' '.join(printed.authors)}")
    if _mostly_among(_words(listed.title), printed_words):
        return False
    title = _words(printed.title)
    if len(title) >= FEWEST_TITLE_WORDS and not _mostly_among(title, _words(str(astuple(listed)))):
        return True
    return bool(listed.authors and printed.authors) and not any(
        family_name(name) in map(family_name, listed.authors) or family_name(listed.authors[0]) in printed_words
        for name in printed.authors
    )


def _words(text: str) -> set[str]:
    return {letters(word) for word in re.findall(r"[^\W\d_]{4,}", re.sub(r"\S*/\S*", "", text))}


def _mostly_among(words: set[str], others: set[str]) -> bool:
    return 2 * len(words & others) >= len(words)
