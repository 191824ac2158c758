"""Which of the files handed in is the manuscript, and which reader it needs."""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.folder import Folder
from ledger.manuscripts.latex.reader import ROOT, read_latex
from ledger.manuscripts.markdown import read_markdown
from ledger.manuscripts.typst import read_typst
from ledger.manuscripts.word.reader import read_word
from registry_common.errors import Refusal, TooLarge
from retrieval.formats.bibliography import DATABASE_SUFFIXES, suffix_of

MANUSCRIPT_READERS: dict[str, Callable[[ManuscriptBuilder], None]] = {
    **dict.fromkeys([".tex", ".ltx", ".latex", ".rnw"], read_latex),
    **dict.fromkeys([".md", ".markdown", ".qmd", ".rmd"], read_markdown),
    ".typ": read_typst,
    ".docx": read_word,
}
BESIDE_THE_POINT = re.compile(
    r"(?:^|/)(?:\.|~\$|__MACOSX/|node_modules/)"
    r"|(?:^|/)(?i:readme|changelog|changes|contributing|license|licence|code_of_conduct|agents|claude)(?:\.\w+)?$"
)
MOST_CANDIDATES = 200


def make_draft(files: Mapping[str, bytes], main: str) -> ManuscriptBuilder:
    if main not in files:
        raise Refusal("main_missing", f"The main file “{main}” is not among the files.", "Check its name and folder.")
    draft = ManuscriptBuilder(Folder(files), main)
    if read := MANUSCRIPT_READERS.get(suffix_of(main)):
        read(draft)
    else:
        draft.bibliographies.append(main)
        draft.list_only("*", Place(main, 1))
    if draft.cited and not (draft.bibliographies or draft.entries or draft.names_bibliography):
        # The bibliography is then named on a command line, or by a file that includes this one.
        beside = (path for path in _listed(files) if posixpath.dirname(path) == posixpath.dirname(main))
        draft.bibliographies += [path for path in beside if suffix_of(path) in DATABASE_SUFFIXES]
    return draft


def choose_main(files: Mapping[str, bytes]) -> ManuscriptBuilder:
    """Reads the one manuscript that no other includes. One that cites nothing, as a cover letter, gives way.

    Between several the user chooses, since to pick a paper over its supplement would leave references unchecked.
    """
    paths = list(files) if len(files) == 1 else _listed(files)
    if len(paths) == 1:
        return make_draft(files, paths[0])
    candidates = [path for path in paths if _may_be_main(files, path)]
    if len(candidates) > MOST_CANDIDATES:
        raise _several(candidates)
    drafts = list(_drafts(files, candidates))
    included = {path for draft in drafts for path in draft.folder.used if path != draft.main}
    roots = [draft for draft in drafts if draft.main not in included] or drafts
    citing = [draft for draft in roots if draft.cited]
    choices = [draft for draft in citing if draft.names_bibliography or draft.entries] or citing
    databases = [path for path in paths if suffix_of(path) in (*DATABASE_SUFFIXES, ".bbl")]
    names = [draft.main for draft in choices or roots] or databases
    if not names:
        raise Refusal(
            "no_manuscript", "There is no manuscript or bibliography among the files.", "Name the file to check."
        )
    if len(names) > 1:
        raise _several(names)
    return (choices or roots)[0] if roots else make_draft(files, names[0])


def _listed(files: Mapping[str, bytes]) -> list[str]:
    return sorted(path for path in files if not BESIDE_THE_POINT.search(path))


def _may_be_main(files: Mapping[str, bytes], path: str) -> bool:
    reader = MANUSCRIPT_READERS.get(suffix_of(path))
    if reader is not read_latex:
        return reader is not None
    try:
        return bool(ROOT.search(Folder(files).text(path)))
    except Refusal:
        return False


def _drafts(files: Mapping[str, bytes], paths: list[str]) -> Iterable[ManuscriptBuilder]:
    for path in paths:
        try:
            yield make_draft(files, path)
        except Refusal as refusal:
            if len(paths) == 1 or isinstance(refusal, TooLarge):
                raise
            raise _several(paths) from refusal


def _several(paths: list[str]) -> Refusal:
    shown = ", ".join(paths[:20]) + (f" and {len(paths) - 20} more" if len(paths) > 20 else "")
    return Refusal(
        "several_mains",
        f"Several files could be the main one: {shown}.",
        "Name the one to check: as the path, with --main, or as the main file of an upload.",
    )
