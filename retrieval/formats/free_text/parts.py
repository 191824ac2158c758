"""Cuts a typed reference into its byline, its title and the rest."""

import re
from functools import lru_cache
from typing import NamedTuple

from retrieval.formats.free_text.appearance import IMPRINT, IN_BRACKETS, MONTH, TYPE_MARK, YEAR, read_appearance
from retrieval.formats.free_text.authors import leading_authors, split_names
from retrieval.matching.names import PARTICLES

LONGEST_GUESSED = 6_000
IDENTIFIER = re.compile(
    r"https?://\S+|(?:doi:? ?)?\b10\.\d{4,9}/\S+"
    r"|(?:\babs/|(?<=arxiv):? ?)(?:\d{4}\.\d{4,5}|[a-z-]+/\d{7})\w*(?: ?\[[\w.-]+\])?|\bPM(?:C?ID:? ?|C)\w+",
    re.I,
)
ANY_YEAR = re.compile(rf"(?<![\w–/-])(?<!\d[.:])({YEAR})[a-z]?(?![\w–]|\.\d|-\d{{3}})")
BRACKETED_YEAR = re.compile(rf"[(（](?:[A-Z][a-z]{{2,8}}\.? )?({YEAR})[a-z]?(?:,[^()]{{1,25}})?[)）](?!:\d)")
CLOSING_YEAR = re.compile(rf",? \(?{YEAR}[a-z]?\)$|, {YEAR}[a-z]?$")  # of an entry that ends with its title
SIGNAL = re.compile(r"^(?:See|Cf\.)(?:,? (?:also|e\.g\.|for (?:example|instance)))?,? ")
STRAY_SPACE = re.compile(r" (?=[,;:]|\.(?!\w| \.))")
# A PDF may lose a narrow space where the typeface changes, as in "Science215, 691" and "Lee Tet al.2003".
LOST_SPACE = re.compile(
    r"(?<=[a-z]{2}[a-z.])(?=\d+(?:[,:] ?|\(\d+\)[,:] ?)\w?\d)|(?<= al\.)(?=\d)|(?<=[A-Z])(?=et al\b)"
)
ACCESSED = re.compile(r"(?:accessed|retrieved|visited|cited)\b.{0,25}?\d{4}(?:,? from)?|\[\d{4}-\d\d-\d\d\]", re.I)
YEAR_AFTER_AUTHORS = re.compile(
    rf"[ ,]{{0,4}}(?:\((?:{YEAR}[a-z]?(?:,[^()]{{1,25}})?|n\.d\.|in press)\)[.,:;]?"
    rf"|(?<=[., ])(?:{MONTH} )?{YEAR}[a-z]?[.,:]?) "
)
BYLINE_END = re.compile(rf"{YEAR_AFTER_AUTHORS.pattern}|[.,] (?=[“\"])")
GROUP_OR_DASH = re.compile(
    r"([A-Z][\w&’-]*+(?:,? (?:[A-Z(][\w&’()-]*+|of|for|on|and|the|&)){0,9}|[—–_-]{2,}|[⸺⸻])(?:\.|(?<!\w),) "
)
COLLABORATION = re.compile(r"((?:[\w-]+,? ){1,5}[Cc]ollaborations?), ")
QUOTED_TITLE = re.compile(
    r"[“\"](.{3,400}?)[”\"](?:(?<=[,.?!].)|(?=[,.]| in )|(?<=[^“\"]{30}.)(?= [A-Z]))|‘(.{3,400}?)['’](?=[,.])"
)
JOURNAL_WORD = r"(?:[A-Z][\w&’-]{0,7}\.|[A-Z][\w&’-]*+)"
JOURNAL = rf"{JOURNAL_WORD}(?: (?:{JOURNAL_WORD}|&|a|and|for|in|of|on|the)){{0,8}}"
TITLE_END = re.compile(
    r", (?=pp?\. ?\d)"
    rf"| (?=\(\w+\.? ed(?:n|ition|\.)|{IN_BRACKETS})"  # before an edition or an imprint
    # A stop that a plain word in lower case follows is an abbreviation's, as in "E. coli" and "Candida spp. in milk".
    r"|(?<!\bvs)(?<!\bVol)(?<!\bSt)(?<!\.[a-zA-Z])\."
    r"(?:,? (?!(?!in [A-Z\d]|npj|pp?\.|doi|vol|url)[a-z]+[ .,])|$|(?=[A-Z][a-z]{2}))"
    r"|(?<=[?!]) (?=[A-Z\d]|in |arXiv)|(?<=\.[”’]) |, (?=[Ii]n:? [‘A-Z\d])"
)
COMMA_AFTER_TITLE = {  # by the mark that ends the byline
    ",": re.compile(r", (?=[A-Z\d]|in\b|arXiv|vol\b)"),
    ":": re.compile(rf", (?={JOURNAL}, \d+, \w?\d)"),
}
WITHIN_NAMES = {"and", "et", "of", "for", "on", "the", "others", "collaboration", "team", "contributors", "developers"}
REPEATED_NAME = re.compile(r"[—–_-]{2,}|[⸺⸻]")  # stands for an author of the entry before
# Physics and chemistry print no title: a journal's name and the place in it follow the names, or else "in" does.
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

    @property
    def year(self) -> int | None:
        years = (
            ANY_YEAR.findall(self.byline)
            or BRACKETED_YEAR.findall(self.rest)
            or ANY_YEAR.findall(self.rest)
            or ANY_YEAR.findall(self.title)
        )
        return int(years[-1]) if years else None


@lru_cache(maxsize=1024)  # an entry is read again beside each candidate
def wording_of(raw: str) -> str:
    """Without identifiers and dates of access, whose digits and stops would be taken for other parts."""
    text = IDENTIFIER.sub("", STRAY_SPACE.sub("", SIGNAL.sub("", raw[:LONGEST_GUESSED])))
    return ACCESSED.sub("", LOST_SPACE.sub(" ", text))


@lru_cache(maxsize=1024)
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
    commas = (comma.search(after) for mark, comma in COMMA_AFTER_TITLE.items() if mark in text[end - 2 : end + 1])
    ends = [_title_end(after), *commas]
    start, stop = min((found.span() for found in ends if found), default=(len(after), len(after)))
    return Parts(authors, byline, after[:start], after[stop:])


def _title_end(text: str) -> re.Match[str] | None:
    """A question is often followed by the rest of its title."""
    end = TITLE_END.search(text)
    if end and text[end.start() - 1] in "?!" and not NOT_A_NAME.match(text, end.end()):
        later = TITLE_END.search(text, end.end())
        if (
            later
            and re.match(rf"(?!{MONTH})[^\W\d]", text[later.end() :])
            and re.fullmatch(r"(?:[^\s\d.]+ ){3,}[^\s\d.]+", text[end.end() : later.start()])
        ):
            return later
    return end


def _byline(text: str) -> tuple[tuple[str, ...], int]:
    """The authors, and where they end, with the year if that comes next."""
    names, end = leading_authors(text)
    # A group, a dash or a name of one word breaks the list's pattern. It then runs on to the year or the quoted title.
    broken_off = not names or (text.startswith((",", ";", " &", " and "), end) and not re.match(r"\w\.", names[0]))
    goal = BYLINE_END.search(text, end) if broken_off else None
    if goal and is_only_names(text[end : goal.start()]):
        goes_on = any(map(str.isalpha, text[end : goal.start()])) or not names
        return split_names(text[: goal.start()]) if goes_on else names, goal.end()
    if not names and (group := COLLABORATION.match(text) or GROUP_OR_DASH.match(text)):
        names, end = (group[1],), group.end(1)
    year = YEAR_AFTER_AUTHORS.match(text, end + text.startswith((".", ":"), end))
    return names, year.end() if year else end


def is_only_names(text: str, odd_words: int = 0) -> bool:
    """A long list is allowed an odd word in lower case for every few names."""
    lower_case = set(re.findall(r"(?<!\S)[a-z]{2,}\b", text)) - PARTICLES - WITHIN_NAMES
    return len(lower_case) <= odd_words + text.count(",") // 4 and not re.search(r"\w{4}\. |\d\d|: ", text)
