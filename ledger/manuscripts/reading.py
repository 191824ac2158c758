"""The one way in for every manuscript and bibliography, whoever hands it in."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from ledger.manuscripts.archives import Archive
from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.mains import MANUSCRIPT_READERS, choose_main, make_draft
from ledger.manuscripts.parts import ParsedManuscript, Submission
from registry_common.errors import Refusal, TooLarge
from retrieval.formats.bibliography import BIBLIOGRAPHY_SUFFIXES, Bibliography, suffix_of
from retrieval.formats.entries import Entry, check_references
from retrieval.records import Problem

INCLUDED_SUFFIXES = (".sty", ".cls", ".tikz", ".pgf", ".pdf_tex", ".def", ".inc", ".tab")
# What a client sends of a folder. A PDF or a zip is read only when it is itself the thing to check.
SUFFIXES = frozenset({*MANUSCRIPT_READERS, *BIBLIOGRAPHY_SUFFIXES, *INCLUDED_SUFFIXES} - {".pdf"})


def read_submission(submission: Submission) -> ParsedManuscript:
    draft = _draft(submission)
    bibliography = _open_bibliography(draft)
    works = {typed: bibliography.works(typed) for typed in draft.cited if typed != "*"}
    check_references(len(bibliography.entries if "*" in draft.cited else works))
    references, faults = bibliography.read_all() if "*" in draft.cited else bibliography.read(chain(*works.values()))
    if draft.bibliographies == [draft.main] and not references:
        raise _nothing_read(draft.main, faults)
    sentences = (
        replace(sentence, keys=tuple(dict.fromkeys(work for key in sentence.keys for work in works.get(key, ()))))
        if sentence.keys
        else sentence
        for sentence in draft.sentences
    )
    doubts = _doubts(draft, bibliography, {reference.key for reference in references})
    problems = [*draft.problems, *_key_problems(draft, bibliography, works), *doubts, *faults]
    if not draft.cited:
        remedy = "If it has references, check its bibliography or its PDF."
        problems.append(
            Problem("no_citations", f"No citation is found in {draft.main}.", remedy, draft.main, None, "warning")
        )
    return ParsedManuscript(
        main=draft.main,
        digests={path: hashlib.sha256(data).hexdigest() for path, data in sorted(draft.folder.used.items())},
        references=tuple(references),
        sentences=tuple(sentences),
        problems=tuple(dict.fromkeys(problems)),
        title=draft.title,
    )


def narrow(submission: Submission) -> Submission:
    """The same submission, unpacked, with its main file named and only the files that reading it uses."""
    draft = _draft(submission)
    for path in set(draft.bibliographies) - draft.folder.written.keys():
        draft.folder.data(path)
    return Submission(draft.folder.used, draft.main)


def _draft(submission: Submission) -> ManuscriptBuilder:
    files, main = _unpacked(submission)
    return make_draft(files, main) if main else choose_main(files)


def _unpacked(submission: Submission) -> tuple[Mapping[str, bytes], str]:
    files, main = submission.files, submission.main
    if suffix_of(main) == ".zip" and main in files:
        return Archive(main, files[main]), ""
    if main not in files and len(files) == 1 and suffix_of(name := next(iter(files))) == ".zip":
        return Archive(name, files[name]), main
    return files, main


def _open_bibliography(draft: ManuscriptBuilder) -> Bibliography:
    bibliography = Bibliography()
    bibliography.add(draft.entries)
    for path in draft.bibliographies:
        try:
            if written := draft.folder.written.get(path):
                bibliography.add_bibtex(*written)
            elif suffix_of(path) == ".pdf":
                bibliography.add(_pdf_entries(path, draft.folder.data(path)))
            else:
                bibliography.add_file(path, draft.folder.data(path))
        except Refusal as refusal:
            if path == draft.main or isinstance(refusal, TooLarge):
                raise
            draft.problems.append(Problem("unreadable_bibliography", refusal.message, refusal.hint, path))
    return bibliography


def _pdf_entries(name: str, data: bytes) -> list[Entry]:
    from retrieval.extraction import extract_text  # kept off the start-up of every other check
    from retrieval.formats.free_text.printed import printed_entries

    if entries := printed_entries(name, extract_text(data).pages):
        return entries
    raise Refusal("no_references", f"No reference section is found in {name}.", "Paste the list into a .txt file.")


def _nothing_read(name: str, faults: list[Problem]) -> Refusal:
    cause = f" Line {faults[0].line}: {faults[0].message}" if faults else ""
    hint = "Give a bibliography, a manuscript, its folder or its zip."
    return Refusal("no_references", f"No reference can be read in {name}.{cause}", hint)


def _key_problems(
    draft: ManuscriptBuilder, bibliography: Bibliography, works: Mapping[str, tuple[str, ...]]
) -> list[Problem]:
    problems = []
    for typed, key in ((typed, key) for typed, keys in works.items() for key in keys):
        file, line = draft.cited[typed]
        if key not in bibliography.entries:
            message = f"“{key}” is cited, and the bibliography has no such entry."
            problems.append(Problem("undefined_key", message, "Add the entry or correct the key.", file, line))
        elif key != typed and key.casefold() == typed.casefold():
            message = f"“{typed}” is cited, and the entry's key is “{key}”. Only BibTeX overlooks the difference."
            problems.append(Problem("key_case", message, f"Cite it as “{key}”.", file, line, "warning"))
    return problems


def _doubts(draft: ManuscriptBuilder, bibliography: Bibliography, wanted: set[str]) -> list[Problem]:
    return [
        Problem(
            "possible_citation",
            f"{command} is given the key “{key}”, and is not known to cite. The entry is not checked.",
            "If it does cite, cite the key in the usual way as well.",
            *place,
            severity="warning",
        )
        for key, (command, place) in draft.doubtful.items()
        if key in bibliography.entries and key not in wanted
    ]
