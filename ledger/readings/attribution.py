"""Which of a sentence's figures it takes from a cited work, as against the authors' own results and settings."""

import re
from dataclasses import dataclass

from ledger.manuscripts.parts import Sentence
from ledger.readings.clauses import Clause, clauses_of, is_list_item
from ledger.text.figures import Number

AUTHORS = re.compile(
    r"\b(?:[Ww]e\b(?! (?:\w+ly |also |now )?(?:note|know|recall|remark|refer|quote|cite|see|emphasi[sz]e|stress)\b)"
    r"|[Oo]urs?\b(?! (?:own )?(?:earlier|previous|prior|recent|past|knowledge)\b)"
    r"|(?:[Tt]he present|[Tt]he current|[Ii]n this) (?:paper|study|work|article|experiment)\b|[Tt]he proposed\b)"
    r"|[Ii]n this (?:evaluation|analysis|setting)\b|^As (?:shown|seen) in (?:Table|Fig)"
    r"|我们|本文|本研究"
)
# "Reads were mapped with TopHat [1]": the work is the instrument of something that the authors did.
PROCEDURE = re.compile(
    r"\b(?:was|were|is|are) (?:\w+ly |then |all |first )?(?!reported|observed|found|estimated to|associated|compared)"
    r"(?:[\w-]+ed|set|run|done|built|drawn|kept|split|fit)\b"
)
INSTRUMENT = re.compile(
    r"\b(?:using|with|via|from|following|according to|as (?:\w+ly )?(?:in|(?:describ|suggest|recommend|propos)ed)"
    r"|implemented in)\b(?:\s+[^\s\d]\S*){0,7}\s*\Z",
    re.IGNORECASE,
)
PROCEDURE_GOES_ON = re.compile(r"\b(?:using|with|for|at)\b")  # "It is evaluated on GLUE [1] with 3 seeds"
FOLLOWING = re.compile(r"\W*(?:following|as in|similar(?:ly)? to|in line with)\b", re.IGNORECASE)
# What stands before these is the authors' finding, which they hold against the work's.
AGREEMENT = re.compile(
    r"\b(?:(?:in)?consistent with|in (?:line|agreement|accordance|keeping) with|(?:dis)?agrees? with"
    r"|reflects?|confirms?|corroborates?|as (?:predicted|expected) (?:by|from))\b"
)
SETTING = re.compile(r"\b[a-z]+_\w+\s?=\s?\Z|\b[a-z]{2,}=\Z", re.IGNORECASE)  # max_depth=6, as a program has it
IN_A_FORMULA = re.compile(r"[-−+/^(]\s?[^\W\d]")
# After these the sentence turns to another subject.
TURN = re.compile(
    r"[;；](?![^(]*\))|\b(?:while|whilst|whereas|but|although|though|unlike|versus|vs\.|against"
    r"|compared (?:with|to)|in contrast|than|which|who|whose|because|since|given that)(?!\w)|" + AGREEMENT.pattern,
    re.IGNORECASE,
)
REPORTED_BY = re.compile(
    r"(?:\s+[\w-]+){0,4}?\s+(?:reported|obtained|achieved|found|measured|observed|published|given|reached|claimed)"
    r"\s+(?:\w+ly\s+)?(?:by|in|for)\b"
)
THAT_OF = re.compile(r"(?:\s+[\w-]+){0,3}?\s+(?:of|by|in|from)\b")
DESCRIBES = re.compile(r"\s*(?:\(|,\s+an?\s|that\s)")  # what follows a name and tells of it


@dataclass(frozen=True, slots=True)
class CitedFigure:
    number: Number
    keys: tuple[str, ...]  # any one of these works may be its source


def cited_figures(sentence: Sentence) -> list[CitedFigure]:
    """In order. The sentence's other numbers are the authors' own."""
    clauses = clauses_of(sentence)
    cited = []
    for number in sentence.numbers:
        around = [clause for clause in clauses if clause.start <= number.start < clause.end]
        keys = [
            key
            for clause in around
            if not _is_own(sentence, number, clause)
            for sharing in _with_list(sentence, clause, clauses)
            for key in sharing.keys
        ]
        if keys:
            cited.append(CitedFigure(number, tuple(dict.fromkeys(keys))))
    return cited


def _with_list(sentence: Sentence, clause: Clause, clauses: list[Clause]) -> list[Clause]:
    """What is said of the last item of a list, or before its first, is said of them all."""
    first = last = clauses.index(clause)
    while first > 0 and is_list_item(sentence, clauses[first - 1]):
        first -= 1
    while last + 1 < len(clauses) and is_list_item(sentence, clauses[last + 1]):
        last += 1
    return clauses[first : last + 1]


def _is_own(sentence: Sentence, number: Number, clause: Clause) -> bool:
    text = sentence.text
    if sentence.kind == "quotation":
        return False
    is_constant = number.text in ("0", "1", "2") and IN_A_FORMULA.match(text, number.end)
    if is_constant or SETTING.search(text, 0, number.start):
        return True
    if clause.mark is None:
        return bool(AUTHORS.search(text))
    mark = clause.mark.position
    if _is_reported(text, number, mark):
        return False
    if AGREEMENT.search(text, number.end, mark):
        return True
    turns = [turn.start() for turn in TURN.finditer(text)]
    start = max((turn for turn in turns if turn <= number.start), default=0)
    end = min((turn for turn in turns if turn > number.start), default=len(text))
    if _describes_the_work(text, number, mark):
        return False
    if _speaks_of_the_authors(text, start, end, number, mark):
        return True
    if start < mark <= end:
        return False
    # The citation stands in another part of the sentence, so this part has the subject of the one before it.
    follows_the_citation = mark <= start and not text[mark:start].strip(" ,()")
    return not follows_the_citation and bool(AUTHORS.search(text, 0, start))


def _is_reported(text: str, number: Number, mark: int) -> bool:
    """As in "we improve on the 88.1% of Smith [1]"."""
    if mark < number.end:
        return False
    is_definite = re.search(r"\bthe\s+\Z", text[: number.start])
    cue = REPORTED_BY.match(text, number.end, mark) or (is_definite and THAT_OF.match(text, number.end, mark))
    return bool(cue and len(text[cue.end() : mark].split()) <= 5)


def _describes_the_work(text: str, number: Number, mark: int) -> bool:
    """As in "we use ImageNet [1], a set of 1.2M images", up to the end of that aside."""
    aside = DESCRIBES.match(text, mark, number.start) if mark <= number.start else None
    if aside is None or "(" in aside[0]:  # brackets after a tool's name hold its settings as often as its facts
        return False
    return not re.search(r"[,;]\s", text[aside.end() : number.start]) and not AUTHORS.search(text, mark, number.start)


def _speaks_of_the_authors(text: str, start: int, end: int, number: Number, mark: int) -> bool:
    if AUTHORS.search(text, start, number.start):
        return True
    if later := AUTHORS.search(text, number.end, end):
        # "BERT [1] has 340M parameters, and we prune it" is the work's figure, and "with 3 seeds, we ..." is not.
        is_before_the_citation = number.end <= mark <= later.start()
        return not is_before_the_citation and not (start < mark <= number.start and "," in text[mark : later.start()])
    procedure = PROCEDURE.search(text, start, end)
    if procedure and procedure.end() <= mark:
        goes_on = mark <= number.start and PROCEDURE_GOES_ON.search(text, mark, number.start)
        return bool(goes_on or INSTRUMENT.search(text, procedure.end(), mark))
    return bool(procedure and FOLLOWING.match(text))
