"""Guesses at the parts of a typed reference. They serve to find candidates; a verdict is judged on the whole string."""

import re
from typing import NamedTuple

from retrieval.formats.typed.authors import ET_AL, leading_authors
from retrieval.matching.identifiers import identifiers_of, identify
from retrieval.matching.names import PARTICLES
from retrieval.records import Reference

LONGEST_GUESSED = 6_000
ADDRESS = re.compile(r"https?://[^\s<>]+")
IDENTIFIER = re.compile(r"https?://\S+|(?:doi:? ?)?\b10\.\d{4,9}/\S+|(?:\babs/|(?<=arxiv):? ?)\d{4}\.\d{4,5}\w*", re.I)
YEAR = r"(?:1[6-9]|20)\d\d"
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
ANY_YEAR = re.compile(rf"(?<![\w–/-])(?<!\d[.:])({YEAR})[a-z]?(?![\w–]|\.\d|-\d{{3}})")
BRACKETED_YEAR = re.compile(rf"[(（](?:[A-Z][a-z]{{2,8}}\.? )?({YEAR})[a-z]?(?:,[^()]{{1,25}})?[)）](?!:\d)")
ACCESSED = re.compile(r"(?:accessed|retrieved|visited|cited)\b.{0,25}?\d{4}|\[\d{4}-\d\d-\d\d\]", re.I)
YEAR_AFTER_AUTHORS = re.compile(
    rf"[ ,]*(?:\((?:{YEAR}[a-z]?(?:,[^()]{{1,25}})?|n\.d\.)\)[.,:]?|(?<=[., ])(?:{MONTH} )?{YEAR}[a-z]?[.,:]) "
)
QUOTED_TITLE = re.compile(r"[“\"](.{3,400}?)[”\"](?:(?<=[,.?!].)|(?=[,.]| in ))|‘(.{3,400}?)['’](?=[,.])")
TYPE_MARK = re.compile(r"\[([JMCDRSPNZAG]|EB|DB|CP|DS)(?:/(?:OL|CD))?\]")  # of GB/T 7714
KINDS = {"J": "article", "M": "book", "C": "inproceedings", "D": "phdthesis", "R": "techreport", "EB": "online"}
KINDS |= {"S": "standard", "P": "patent", "CP": "software", "DS": "dataset", "DB": "online"}
TITLE_END = re.compile(
    r"(?<!\bvs)(?<!\b[A-Z])(?<!\.[a-z])\.(?:,? |$)|(?<=[?!]) (?=[A-Z\d]|in |arXiv)|(?<=\.[”’]) |, (?=[Ii]n:? [‘A-Z\d])"
)
COMMA_AFTER_TITLE = re.compile(r", (?=[A-Z\d]|in\b|arXiv|vol\b)")
WITHIN_NAMES = {"and", "et", "of", "for", "on", "the", "others", "collaboration", "team", "contributors", "developers"}
NOT_A_NAME = re.compile(
    r"(?:In|URL|DOI|ISBN|Available|Retrieved|Accessed|Proceedings|Journal|Technical|CoRR|IEEE|ACM|Springer|Association"
    r"|Advances|PMLR|Curran|Elsevier|Transactions|International)\b|[^.]{0,40}\b(?:Press|University|Publishing)[.,]"
)


class Parts(NamedTuple):
    authors: tuple[str, ...]
    byline: str  # everything before the title
    title: str
    rest: str


def guess_reference(raw: str, *, key: str, file: str, line: int | None) -> Reference:
    raw = re.sub(r"^\. |(?<=\() | (?=[,)])", "", " ".join(raw.split()))
    if identifier := identify(raw):  # a line with nothing else asserts nothing else
        return Reference.from_json({"key": key, "file": file, "line": line, **identifier})
    text = raw[:LONGEST_GUESSED]
    words = ACCESSED.sub("", IDENTIFIER.sub("", text))
    found, address = identifiers_of(Reference(raw=text)), ADDRESS.search(text)
    authors, byline, title, rest = split_parts(words)
    mark = TYPE_MARK.search(words)
    return Reference(
        key=key,
        kind=KINDS.get(mark[1], "") if mark else "",
        title=re.sub(rf",? \(?{YEAR}[a-z]?\)$|, {YEAR}[a-z]?$", "", title.strip(" ,.;:")),
        authors=authors,
        et_al=bool(ET_AL.search(byline)),
        year=_year(byline, rest) or _year("", title),
        venue=_venue(rest),
        doi=found.doi,
        arxiv=f"{found.arxiv}v{found.arxiv_version}" if found.arxiv_version else found.arxiv,
        pmid=found.pmid,
        isbn=found.isbn,
        url=address[0].rstrip(".,;。") if address else "",
        raw=raw,
        file=file,
        line=line,
    )


def opens_with_names(text: str) -> bool:
    """Whether it begins as an entry does, and not as the middle of one."""
    text = text.strip()
    repeats_names = re.match(r"[—–_-]{2,}[.,]", text)
    return bool(
        repeats_names or opens_with_byline(text) or (leading_authors(text).names and not NOT_A_NAME.match(text))
    )


def opens_with_byline(text: str) -> bool:
    """Whether it begins with names, a year and a title, as the middle of an entry hardly can."""
    parts = split_parts(text.strip())
    has_title = re.match(r"[^\W\d]\S* ", parts.title) and len(leading_authors(parts.title).names) < 3
    return bool(ANY_YEAR.search(parts.byline) and has_title) and not NOT_A_NAME.match(text)


def split_parts(text: str) -> Parts:
    authors, end = _byline(text)
    byline, after = text[:end], text[end:].lstrip(" .,:;，．。")
    if mark := TYPE_MARK.search(after):
        return Parts(authors, byline, after[: mark.start()], after[mark.end() :])
    if quoted := QUOTED_TITLE.match(after):
        return Parts(authors, byline, quoted[1] or quoted[2], after[quoted.end() :])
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
    # A group or a name of one word breaks the list's pattern. It then runs on to the year or the quoted title.
    broken_off = not names or (text[end : end + 1] in ",;" and not re.match(r"\w\.", names[0]))
    goal = re.search(rf"{YEAR_AFTER_AUTHORS.pattern}|[.,] (?=[“\"])", text[end:]) if broken_off else None
    between = text[end : end + goal.start()] if goal else ""
    is_prose = not names and set(re.findall(r"(?<!\S)[a-z]+\b", between)) - PARTICLES - WITHIN_NAMES
    if goal and not is_prose and not re.search(r"\w{3}\. |\d|\b[a-z]{4,} [a-z]+", between):
        return names or tuple(filter(None, [ET_AL.sub("", between).partition(",")[0]])), end + goal.end()
    if not names and (group := re.match(r"(?:[A-Z][\w&-]* ?){1,4}\. ", text)):
        names, end = (group[0][:-2],), group.end() - 2
    year = YEAR_AFTER_AUTHORS.match(text, end + (text[end : end + 1] in (".", ":")))
    return names, year.end() if year else end


def _year(byline: str, rest: str) -> int | None:
    years = ANY_YEAR.findall(byline) or BRACKETED_YEAR.findall(rest) or ANY_YEAR.findall(rest)
    return int(years[-1]) if years else None


def _venue(rest: str) -> str:
    venue = re.sub(r"^[\s.,/]*(?:[Ii]n:? )?", "", rest)
    return re.split(r"[,;，(]| \d+[,:( ]|\. (?:\d|pp|vol|doi|URL)", venue, maxsplit=1)[0].strip(" .:")
