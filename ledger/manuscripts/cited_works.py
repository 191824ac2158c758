"""Opens a manuscript's bibliographies, and finds the entry for each key that it cites."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ledger.manuscripts.builder import ManuscriptBuilder
from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _
from retrieval.formats.bibliography import Bibliography, suffix_of
from retrieval.formats.entries import Entry
from retrieval.records import Problem, Reference

# Manubot and MyST cite by an identifier, and make the entry from it.
IDENTIFIER_KEY = re.compile(
    r"(?:doi:)?(?P<doi>10\.\d{4,9}/\S+)|arxiv:(?P<arxiv>\S+)|(?:pmid|pubmed):(?P<pmid>\d+)", re.I
)


def open_bibliography(draft: ManuscriptBuilder) -> Bibliography:
    bibliography = Bibliography()
    bibliography.add(draft.entries)
    for path in draft.bibliographies:
        try:
            if written := draft.folder.written.get(path):
                bibliography.add_bibtex(*written)
            else:
                bibliography.add_file(path, draft.folder.data(path))
        except Refusal as refusal:
            if path == draft.main or isinstance(refusal, TooLarge):
                raise
            draft.problems.append(Problem("unreadable_bibliography", refusal.message, refusal.hint, path))
    return bibliography


def resolve_keys(draft: ManuscriptBuilder, bibliography: Bibliography) -> dict[str, tuple[str, ...]]:
    """The entries that each key stands for, by the key as it was typed."""
    for key, place in draft.cited_by_code.items():
        if key in bibliography.entries:
            draft.list_only([key], place)
    if suffix_of(draft.main) in (".md", ".qmd", ".ipynb"):
        for key, (file, line) in draft.cited.items():
            if (found := IDENTIFIER_KEY.fullmatch(key)) and not bibliography.find(key):
                doi, arxiv, pmid = (identifier or "" for identifier in found.groups())
                bibliography.add([Entry.of(Reference(key, doi=doi, arxiv=arxiv, pmid=pmid, file=file, line=line))])
    return {typed: bibliography.works(typed) for typed in draft.cited if typed != "*"}


def key_problems(
    draft: ManuscriptBuilder,
    bibliography: Bibliography,
    works: Mapping[str, tuple[str, ...]],
    references: Sequence[Reference],
) -> Iterator[Problem]:
    for typed, key in ((typed, key) for typed, keys in works.items() for key in keys):
        file, line = draft.cited[typed]
        if key not in bibliography.entries:
            message = _("“{key}” is cited, and the bibliography has no such entry.", key=key)
            yield Problem("undefined_key", message, _("Add the entry or correct the key."), file, line)
        elif key != typed and key.casefold() == typed.casefold():
            message = _(
                "“{typed}” is cited, and the entry's key is “{key}”. Only BibTeX overlooks the difference.",
                typed=typed,
                key=key,
            )
            yield Problem("key_case", message, _("Cite it as “{key}”.", key=key), file, line, "warning")
    checked = {reference.key for reference in references}
    for key, (command, place) in draft.possible_citations.items():
        if key in bibliography.entries and key not in checked:
            message = _(
                "{command} is given the key “{key}”, and is not known to cite. The entry is not checked.",
                command=command,
                key=key,
            )
            remedy = _("If it does cite, cite the key in the usual way as well.")
            yield Problem("possible_citation", message, remedy, *place, severity="warning")
