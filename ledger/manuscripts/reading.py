"""The one way in for every manuscript and bibliography, whoever hands it in."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from ledger.manuscripts.archives import Archive
from ledger.manuscripts.draft import Draft
from ledger.manuscripts.mains import MANUSCRIPT_READERS, choose_main, make_draft
from ledger.manuscripts.parts import Reading, Submission
from retrieval.formats.bibliography import BIBLIOGRAPHY_SUFFIXES, Bibliography, suffix_of
from retrieval.records import Problem
from retrieval.refusals import Refusal, TooLarge

INCLUDED_SUFFIXES = (".sty", ".cls", ".tikz", ".pgf", ".pdf_tex", ".def", ".inc", ".tab")
# What a client sends of a folder. A PDF or a zip is read only when it is itself the thing to check.
SUFFIXES = frozenset({*MANUSCRIPT_READERS, *BIBLIOGRAPHY_SUFFIXES, *INCLUDED_SUFFIXES} - {".pdf"})


def read_submission(submission: Submission) -> Reading:
    draft = _draft(submission)
    bibliography = _open_bibliography(draft)
    keys = {typed: bibliography.find(typed) for typed in draft.cited if typed != "*"}
    everything = "*" in draft.cited
    wanted = [*filter(None, keys.values()), *(bibliography.entries if everything else ())]
    references, faults = bibliography.read(wanted, whole=everything)
    if draft.bibliographies == [draft.main] and not references:
        raise _nothing_read(draft.main, faults)
    sentences = (
        replace(sentence, keys=tuple(dict.fromkeys(keys.get(key) or key for key in sentence.keys)))
        if sentence.keys
        else sentence
        for sentence in draft.sentences
    )
    problems = [*draft.problems, *_key_problems(draft, keys), *_doubts(draft, bibliography, set(wanted)), *faults]
    return Reading(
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
    for path in draft.bibliographies:
        draft.folder.data(path)
    return Submission(draft.folder.used, draft.main)


def _draft(submission: Submission) -> Draft:
    files, main = _unpacked(submission)
    return make_draft(files, main) if main else choose_main(files)


def _unpacked(submission: Submission) -> tuple[Mapping[str, bytes], str]:
    files, main = submission.files, submission.main
    if suffix_of(main) == ".zip" and main in files:
        return Archive(main, files[main]), ""
    if main not in files and len(files) == 1 and suffix_of(name := next(iter(files))) == ".zip":
        return Archive(name, files[name]), main
    return files, main


def _open_bibliography(draft: Draft) -> Bibliography:
    bibliography = Bibliography()
    bibliography.add(draft.entries)
    for path in draft.bibliographies:
        try:
            bibliography.add_file(path, draft.folder.data(path))
        except Refusal as refusal:
            if path == draft.main or isinstance(refusal, TooLarge):
                raise
            draft.problems.append(Problem("unreadable_bibliography", refusal.message, refusal.hint, path))
    return bibliography


def _nothing_read(name: str, faults: list[Problem]) -> Refusal:
    cause = f" Line {faults[0].line}: {faults[0].message}" if faults else ""
    hint = "Give a bibliography, a manuscript, its folder or its zip."
    return Refusal("no_references", f"No reference can be read in {name}.{cause}", hint)


def _key_problems(draft: Draft, keys: Mapping[str, str | None]) -> list[Problem]:
    problems = []
    for typed, key in keys.items():
        file, line = draft.cited[typed]
        if key is None:
            message = f"“{typed}” is cited, and the bibliography has no such entry."
            problems.append(Problem("undefined_key", message, "Add the entry or correct the key.", file, line))
        elif key != typed:
            message = f"“{typed}” is cited, and the entry's key is “{key}”. Only BibTeX overlooks the difference."
            problems.append(Problem("key_case", message, f"Cite it as “{key}”.", file, line, "warning"))
    return problems


def _doubts(draft: Draft, bibliography: Bibliography, wanted: set[str]) -> list[Problem]:
    return [
        Problem(
            "possible_citation",
            f"{command} is given the key “{key}”, and is not defined in these files. The entry is not checked.",
            rf"If it cites, add its definition or \nocite{{{key}}}.",
            *place,
            severity="warning",
        )
        for key, (command, place) in draft.doubtful.items()
        if key in bibliography.entries and key not in wanted
    ]
