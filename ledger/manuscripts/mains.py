"""Which of the files handed in is the manuscript, and which reader it needs."""

import posixpath
import re
from collections.abc import Mapping
from pkgutil import resolve_name

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.folder import Folder
from ledger.manuscripts.latex.reader import ROOT
from ledger.manuscripts.limits import ReadingBudget
from ledger.manuscripts.typed_lists import read_typed_references
from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _
from registry_common.progress import Progress
from retrieval.formats.bibliography import DATABASE_SUFFIXES, suffix_of

LATEX_SUFFIXES = (".tex", ".ltx", ".latex", ".rnw", ".rtex")
# By name, since each has many patterns to compile and only one is needed.
MANUSCRIPT_READERS = {
    **dict.fromkeys(LATEX_SUFFIXES, "ledger.manuscripts.latex.reader:read_latex"),
    **dict.fromkeys([".md", ".markdown", ".qmd", ".rmd", ".ipynb"], "ledger.manuscripts.markdown.reader:read_markdown"),
    **dict.fromkeys([".docx", ".docm"], "ledger.manuscripts.word.reader:read_word"),
    ".typ": "ledger.manuscripts.typst.reader:read_typst",
}
WORD_PROCESSOR_SUFFIXES = (".doc", ".odt", ".rtf", ".pages", ".wps", ".wpd")
OTHER_MARKUP_SUFFIXES = (".rst", ".adoc", ".asciidoc", ".org", ".lyx", ".html", ".htm", ".epub")
BESIDE_THE_POINT = re.compile(
    r"(?:^|/)(?:\.|~\$|__MACOSX/|node_modules/)"
    r"|(?:^|/)(?i:readme|changelog|changes|contributing|license|licence|code_of_conduct|agents|claude)(?:\.\w+)?$"
)
MOST_CANDIDATES = 200


class SeveralMains(Refusal):
    def __init__(self, candidates: list[str]) -> None:
        shown = ", ".join(candidates[:20]) + (", …" if len(candidates) > 20 else "")
        super().__init__(
            "several_mains",
            _("Several files could be the main one: {files}.", files=shown),
            _("Name the one to check: as the path, with --main, or as the main file of an upload."),
        )
        self.candidates = candidates


def make_draft(files: Mapping[str, bytes], main: str, budget: ReadingBudget) -> ManuscriptBuilder:
    if main not in files:
        message = _("The main file “{file}” is not among the files.", file=main)
        raise Refusal("main_missing", message, _("Check its name and folder."))
    _refuse_other_formats(main)
    draft = ManuscriptBuilder(Folder(files), main, budget)
    if reader := MANUSCRIPT_READERS.get(suffix_of(main)):
        resolve_name(reader)(draft)
        read_typed_references(draft)
    elif suffix_of(main) == ".pdf":  # never a candidate among other files, where it is a figure or the typeset paper
        from ledger.manuscripts.pdf.reader import read_pdf_manuscript  # kept off the start-up of every other check

        read_pdf_manuscript(draft)
    else:
        draft.bibliographies.append(main)
        draft.list_only("*", Place(main, 1))
    if draft.cited and not (draft.bibliographies or draft.entries or draft.names_bibliography):
        # The bibliography is then named on a command line, or by a file that includes this one.
        beside = (path for path in _listed(files) if posixpath.dirname(path) == posixpath.dirname(main))
        draft.bibliographies += [path for path in beside if suffix_of(path) in DATABASE_SUFFIXES]
    return draft


def _refuse_other_formats(path: str) -> None:
    message = _("{file} is in a format that is not read.", file=path)
    if suffix_of(path) in WORD_PROCESSOR_SUFFIXES:
        raise Refusal("unknown_format", message, _("Save it as .docx, and check that."))
    if suffix_of(path) in OTHER_MARKUP_SUFFIXES:
        raise Refusal("unknown_format", message, _("Export it as LaTeX, Markdown, .docx or PDF, and check that."))


def choose_main(files: Mapping[str, bytes], progress: Progress) -> ManuscriptBuilder:
    """Reads the one manuscript that no other includes. One that cites nothing, as a cover letter, gives way.

    Between several the user chooses, since to pick a paper over its supplement would leave references unchecked.
    """
    paths = list(files) if len(files) == 1 else _listed(files)
    if len(paths) == 1:
        return make_draft(files, paths[0], ReadingBudget(progress))
    candidates = [path for path in paths if _may_be_main(files, path)]
    # Notebooks beside a manuscript are its analysis.
    candidates = [path for path in candidates if suffix_of(path) != ".ipynb"] or candidates
    if len(candidates) > MOST_CANDIDATES:
        raise SeveralMains(candidates)
    drafts = _drafts(files, candidates, ReadingBudget(progress))
    included = {path for draft in drafts for path in draft.folder.used if path != draft.main}
    roots = [draft for draft in drafts if draft.main not in included] or drafts
    citing = [draft for draft in roots if draft.cited]
    choices = [draft for draft in citing if draft.names_bibliography or draft.entries] or citing
    if not choices:
        for path in paths:
            if suffix_of(path) in WORD_PROCESSOR_SUFFIXES:
                _refuse_other_formats(path)
    databases = [path for path in paths if suffix_of(path) in (*DATABASE_SUFFIXES, ".bbl")]
    names = [draft.main for draft in choices or roots] or databases
    if not names:
        message = _("There is no manuscript or bibliography among the files.")
        raise Refusal("no_manuscript", message, _("Name the file to check."))
    if len(names) > 1:
        raise SeveralMains(sorted(names))
    return (choices or roots)[0] if roots else make_draft(files, names[0], ReadingBudget(progress))


def _listed(files: Mapping[str, bytes]) -> list[str]:
    return sorted(path for path in files if not BESIDE_THE_POINT.search(path))


def _may_be_main(files: Mapping[str, bytes], path: str) -> bool:
    if suffix_of(path) not in LATEX_SUFFIXES:
        return suffix_of(path) in MANUSCRIPT_READERS
    data = files[path]
    if b"\0" not in data[:1000]:  # but for UTF-16, commands are spelt the same in every encoding
        return b"document" in data and bool(ROOT.search(data[:1_000_000].decode("latin-1").replace("\r", "\n")))
    try:
        return bool(ROOT.search(Folder(files).text(path)))
    except Refusal:
        return False


def _drafts(files: Mapping[str, bytes], paths: list[str], budget: ReadingBudget) -> list[ManuscriptBuilder]:
    """They share one budget, so that a folder is no more work than a manuscript. A book is read from its index."""
    drafts: list[ManuscriptBuilder] = []
    for path in sorted(paths, key=lambda path: not posixpath.basename(path).startswith("index.")):
        if any(path in draft.folder.used for draft in drafts):
            continue
        try:
            drafts.append(make_draft(files, path, budget))
        except Refusal as refusal:
            is_too_large_alone = isinstance(refusal, TooLarge) and not (
                drafts and refusal.code == "manuscript_too_long"
            )
            if len(paths) == 1 or is_too_large_alone:
                raise
            raise SeveralMains(paths) from refusal
    return drafts
