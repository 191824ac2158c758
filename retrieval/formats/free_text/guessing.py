"""Guesses at the parts of a typed reference. They serve to find candidates; a verdict is judged on the whole string."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from retrieval.formats.free_text.appearance import IMPRINT, TYPE_MARK, YEAR, read_appearance
from retrieval.formats.free_text.authors import ET_AL, leading_authors
from retrieval.matching.identifiers import identifiers_of, identify
from retrieval.matching.names import PARTICLES
from retrieval.records import Reference

LONGEST_GUESSED = 6_000
ADDRESS = re.compile(r"https?://[^\s<>]+")
IDENTIFIER = re.compile(r"https?://\S+|(?:doi:? ?)?\b10\.\d{4,9}/\S+|(?:\babs/|(?<=arxiv):? ?)\d{4}\.\d{4,5}\w*", re.I)
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
ANY_YEAR = re.compile(rf"(?<![\w–/-])(?<!\d[.:])({YEAR})[a-z]?(?![\w–]|\.\d|-\d{{3}})")
BRACKETED_YEAR = re.compile(rf"[(（](?:[A-Z][a-z]{{2,8}}\.? )?({YEAR})[a-z]?(?:,[^()]{{1,25}})?[)）](?!:\d)")
ACCESSED = re.compile(r"(?:accessed|retrieved|visited|cited)\b.{0,25}?\d{4}(?:,? from)?|\[\d{4}-\d\d-\d\d\]", re.I)
YEAR_AFTER_AUTHORS = re.compile(
    rf"[ ,]{{0,4}}(?:\((?:{YEAR}[a-z]?(?:,[^()]{{1,25}})?|n\.d\.)\)[.,:]?|(?<=[., ])(?:{MONTH} )?{YEAR}[a-z]?[.,:]) "
)
QUOTED_TITLE = re.compile(r"[“\"](.{3,400}?)[”\"](?:(?<=[,.?!].)|(?=[,.]| in ))|‘(.{3,400}?)['’](?=[,.])")
TITLE_END = re.compile(
    r" (?=\(\w+\.? ed(?:n|ition|\.))"
    r"|(?<!\bvs)(?<!\bVol)(?<!\b[A-Z])(?<!\.[a-z])\.(?:,? |$)"
    r"|(?<=[?!]) (?=[A-Z\d]|in |arXiv)|(?<=\.[”’]) |, (?=[Ii]n:? [‘A-Z\d])"
)
COMMA_AFTER_TITLE = re.compile(r", (?=[A-Z\d]|in\b|arXiv|vol\b)")
WITHIN_NAMES = {"and", "et", "of", "for", "on", "the", "others", "collaboration", "team", "contributors", "developers"}
REPEATED_NAMES = re.compile(r"[—–_-]{2,}[.,:]? ")
# Physics and chemistry print no title: a journal's name and the place in it follow the names, or else "in" does.
JOURNAL_WORD = r"(?:[A-Z][\w&’-]{0,7}\.|[A-Z][\w&’-]*+)"
JOURNAL = rf"{JOURNAL_WORD}(?: (?:{JOURNAL_WORD}|&|a|and|for|in|of|on|the)){{0,8}}"
TITLE_IN_CAPITALS = r"(?:[^\s.]+ ){3,}[^\s.]+\. [A-Z]"  # a name that is abbreviated has its first stop sooner
UNTITLED = re.compile(rf"in [A-Z\d]|arXiv\b|(?!{TITLE_IN_CAPITALS}){JOURNAL},? \d+(?:,| \(|\.?$)")
NOT_A_NAME = re.compile(
    r"(?:In|URL|DOI|ISBN|Available|Retrieved|Accessed|Proceedings|Journal|Technical|CoRR|IEEE|ACM|Springer|Association"
    r"|Advances|PMLR|Curran|Elsevier|Transactions|International (?:Conf|Jo|Sym|Work)\w*)\b"
    r"|[^.]{0,40}\b(?:Press|University|Publishing)[.,]"
)


class Parts(NamedTuple):
    authors: tuple[str, ...]
    byline: str  # everything before the title
    title: str
    rest: str


def guess_reference(raw: str, *, key: str, file: str, line: int | None) -> Reference:
    raw = re.sub(r"^\. |(?<=\() | (?=[,)])|,? ?\(\)", "", " ".join(raw.split()))
    if identifier := identify(raw):  # a line with nothing else asserts nothing else
        return Reference.from_json({"key": key, "file": file, "line": line, **identifier})
    text = raw[:LONGEST_GUESSED]
    found, address = identifiers_of(Reference(raw=text)), ADDRESS.search(text)
    reference = Reference(
        key=key,
        doi=found.doi,
        arxiv=f"{found.arxiv}v{found.arxiv_version}" if found.arxiv_version else found.arxiv,
        pmid=found.pmid,
        isbn=found.isbn,
        url=address[0].rstrip(".,;。") if address else "",
        raw=raw,
        file=file,
        line=line,
    )
    return with_parts(reference, split_parts(wording_of(raw)))


def wording_of(raw: str) -> str:
    """Without identifiers and dates of access, whose digits and stops would be taken for other parts."""
    return ACCESSED.sub("", IDENTIFIER.sub("", raw[:LONGEST_GUESSED]))


def with_parts(reference: Reference, parts: Parts) -> Reference:
    appearance = read_appearance(parts.rest, has_address=bool(reference.url) and not (reference.doi or reference.arxiv))
    return replace(
        reference,
        title=re.sub(rf",? \(?{YEAR}[a-z]?\)$|, {YEAR}[a-z]?$", "", parts.title.strip(" ,.;:")),
        authors=parts.authors,
        et_al=bool(ET_AL.search(parts.byline)),
        year=_year(parts.byline, parts.rest) or _year("", parts.title),
        **appearance._asdict(),
    )


def with_repeated_names(references: Iterable[Reference]) -> Iterator[Reference]:
    """Some styles print a dash for the authors of the entry before."""
    before = Reference()
    for reference in references:
        repeats = REPEATED_NAMES.match(reference.raw)
        before = replace(reference, authors=before.authors, et_al=before.et_al) if repeats else reference
        yield before


def opens_with_names(text: str) -> bool:
    """Whether it begins as an entry does, and not as the middle of one."""
    text = text.strip()
    has_names = leading_authors(text).names and not NOT_A_NAME.match(text)
    return bool(REPEATED_NAMES.match(text) or has_names or opens_with_byline(text))


def opens_with_byline(text: str) -> bool:
    """Whether it begins with names, a year and a title, as the middle of an entry hardly can."""
    parts = split_parts(text.strip())
    goes_on = re.match(r"[^\W\d]\S* ", parts.title or parts.rest) and len(leading_authors(parts.title).names) < 3
    return bool(ANY_YEAR.search(parts.byline) and goes_on) and not NOT_A_NAME.match(text)


def split_parts(text: str) -> Parts:
    text = text[:LONGEST_GUESSED]
    parts = _split_at(text, *_byline(text))
    # "Wickham H. Tidy Data." reads as one name, until nothing is left to be both a title and a venue.
    short = re.match(r"\S+ [A-Z]{1,3}(?=\. )", text)
    if (
        short
        and len(parts.authors) == 1
        and not ANY_YEAR.search(parts.byline)
        and not read_appearance(parts.rest).venue
    ):
        other = _split_at(text, (short[0],), short.end())
        return other if " " in other.title and not IMPRINT.match(parts.rest) else parts
    return parts


def _split_at(text: str, authors: tuple[str, ...], end: int) -> Parts:
    byline, after = text[:end], text[end:].lstrip(" .,:;，．。")
    if mark := TYPE_MARK.search(after):
        return Parts(authors, byline, after[: mark.start()], after[mark.start() :])
    if quoted := QUOTED_TITLE.match(after):
        return Parts(authors, byline, quoted[1] or quoted[2], after[quoted.end() :])
    if authors and UNTITLED.match(after):
        return Parts(authors, byline, "", after)
    ends = [_title_end(after), COMMA_AFTER_TITLE.search(after) if text[end : end + 1] == "," else None]
    start, stop = min((found.span() for found in ends if found), default=(len(after), len(after)))
    return Parts(authors, byline, after[:start], after[stop:])


def _title_end(text: str) -> re.Match[str] | None:
    """A question is often followed by the rest of its title."""
    end = TITLE_END.search(text)
    if end and text[end.start() - 1] in "?!" and not NOT_A_NAME.match(text, end.end()):
        later = TITLE_END.search(text, end.end())
        if (
            later
            and text[later.end() :]
            and re.fullmatch(r"(?:[^\s\d.]+ ){3,}[^\s\d.]+", text[end.end() : later.start()])
        ):
            return later
    return end


def _byline(text: str) -> tuple[tuple[str, ...], int]:
    """The authors, and where they end, with the year if that comes next."""
    names, end = leading_authors(text)
    if dash := REPEATED_NAMES.match(text):
        year = YEAR_AFTER_AUTHORS.match(text, dash.end() - 1)
        return (), (year or dash).end()
    # A group or a name of one word breaks the list's pattern. It then runs on to the year or the quoted title.
    broken_off = not names or (text[end : end + 1] in ",;" and not re.match(r"\w\.", names[0]))
    goal = re.search(rf"{YEAR_AFTER_AUTHORS.pattern}|[.,] (?=[“\"])", text[end:]) if broken_off else None
    between = text[end : end + goal.start()] if goal else ""
    is_prose = not names and set(re.findall(r"(?<!\S)[a-z]+\b", between)) - PARTICLES - WITHIN_NAMES
    if goal and not is_prose and not re.search(r"\w{3}\. |\d|\b[a-z]{4,} [a-z]+", between):
        return names or tuple(filter(None, [ET_AL.sub("", between).partition(",")[0]])), end + goal.end()
    if not names and (group := re.match(r"(?:[A-Z][\w&-]*+ ?){1,4}\. ", text)):
        names, end = (group[0][:-2],), group.end() - 2
    year = YEAR_AFTER_AUTHORS.match(text, end + (text[end : end + 1] in (".", ":")))
    return names, year.end() if year else end


def _year(byline: str, rest: str) -> int | None:
    years = ANY_YEAR.findall(byline) or BRACKETED_YEAR.findall(rest) or ANY_YEAR.findall(rest)
    return int(years[-1]) if years else None
