"""The one way in for every manuscript and bibliography, whoever hands it in."""

import hashlib
from collections.abc import Sequence
from itertools import chain

from ledger.manuscripts.archives import unpack_among
from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.cited_works import key_problems, open_bibliography, resolve_keys
from ledger.manuscripts.limits import ReadingBudget
from ledger.manuscripts.mains import MANUSCRIPT_READERS, WORD_PROCESSOR_SUFFIXES, choose_main, make_draft
from ledger.manuscripts.parts import ParsedManuscript, Submission
from ledger.manuscripts.structure import Structure
from ledger.manuscripts.typeset_list import stale_entries
from ledger.manuscripts.unread import untied_citations
from registry_common.errors import Refusal
from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched
from retrieval.formats.bibliography import BIBLIOGRAPHY_SUFFIXES, suffix_of
from retrieval.formats.entries import check_references
from retrieval.records import Problem

INCLUDED_SUFFIXES = (".sty", ".cls", ".tikz", ".pgf", ".pdf_tex", ".def", ".inc", ".tab")
# What a client lists of a folder. A PDF or a zip is read only when it is itself the thing to check.
SUFFIXES = frozenset(
    {*MANUSCRIPT_READERS, *WORD_PROCESSOR_SUFFIXES, *BIBLIOGRAPHY_SUFFIXES, *INCLUDED_SUFFIXES} - {".pdf"}
)
SELF_CONTAINED_SUFFIXES = (".docx", ".docm", ".pdf")


def read_submission(
    submission: Submission, progress: Progress = unwatched, *, with_text: bool = True
) -> ParsedManuscript:
    """Whatever `progress` raises ends the reading. To check references takes no sentences or tables."""
    return _parsed(_draft(submission, progress), with_text)


def narrow(submission: Submission) -> Submission:
    """The same submission, unpacked, with its main file named and only the files that reading it uses."""
    files, main = submission.files, submission.main
    if suffix_of(main) in SELF_CONTAINED_SUFFIXES and main in files:
        return Submission({main: files[main]}, main)
    return _used(_draft(submission, unwatched))


def narrow_and_read(submission: Submission) -> tuple[Submission, ParsedManuscript]:
    """Both for the work of one reading."""
    draft = _draft(submission, unwatched)
    return _used(draft), _parsed(draft, with_text=True)


def _used(draft: ManuscriptBuilder) -> Submission:
    for path in {*draft.bibliographies, draft.typeset_list} - {"", *draft.folder.written}:
        draft.folder.data(path)
    return Submission(draft.folder.used, draft.main)


def _draft(submission: Submission, progress: Progress) -> ManuscriptBuilder:
    files, main = submission.files, submission.main
    if isinstance(files, dict):  # an upload; a zip that lies in a folder on disk is no part of the manuscript
        files, main = unpack_among(files), "" if suffix_of(main) == ".zip" else main
    return make_draft(files, main, ReadingBudget(progress)) if main else choose_main(files, progress)


def _parsed(draft: ManuscriptBuilder, with_text: bool) -> ParsedManuscript:
    bibliography = open_bibliography(draft)
    works = resolve_keys(draft, bibliography)
    check_references(len(bibliography.entries if "*" in draft.cited else works))
    references, faults = bibliography.read_all() if "*" in draft.cited else bibliography.read(chain(*works.values()))
    if draft.bibliographies == [draft.main] and not references:
        raise _nothing_read(draft.main, faults)
    structure = Structure(draft, works, references) if with_text else None
    problems = [*draft.problems, *key_problems(draft, bibliography, works, references), *faults]
    problems += stale_entries(draft, references)
    # Otherwise each cited key has been reported. A PDF's reader counts its citations against its list by itself.
    if (references or not draft.cited) and suffix_of(draft.main) != ".pdf":
        problems += untied_citations(draft.blocks, references)
    if not draft.cited and not any(problem.severity == "error" for problem in problems):
        message = _("No citation is found in {file}.", file=draft.main)
        remedy = _("If it has references, check its bibliography or its PDF.")
        problems.append(Problem("no_citations", message, remedy, draft.main, None, "warning"))
    return ParsedManuscript(
        main=draft.main,
        digests={path: hashlib.sha256(data).hexdigest() for path, data in sorted(draft.folder.used.items())},
        references=tuple(references),
        sentences=tuple(structure.sentences) if structure else (),
        problems=tuple(dict.fromkeys(problems)),
        title=draft.title,
        tables=tuple(structure.tables) if structure else (),
    )


def _nothing_read(name: str, faults: Sequence[Problem]) -> Refusal:
    message = _("No reference can be read in {file}.", file=name)
    if faults:
        message = _(
            "No reference can be read in {file}. Line {line}: {fault}",
            file=name,
            line=faults[0].line,
            fault=faults[0].message,
        )
    return Refusal("no_references", message, _("Give a bibliography, a manuscript, its folder or its zip."))
