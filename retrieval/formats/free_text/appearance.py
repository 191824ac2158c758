"""Where a typed reference says that its work appeared: what follows the title."""

import re
from typing import NamedTuple

TYPE_MARK = re.compile(r"\[([JMCDRSPNZAG]|EB|DB|CP|DS)(?:/(?:OL|CD))?\]")  # of GB/T 7714
MARKED_KINDS = {"J": "article", "M": "book", "C": "inproceedings", "D": "phdthesis", "R": "techreport", "N": "online"}
MARKED_KINDS |= {"S": "standard", "P": "patent", "CP": "software", "DS": "dataset", "DB": "online", "EB": "online"}
PUBLISHER = (
    r"(?:[A-Z][\w&.’'-]* ){0,4}?(?:Press|Publish\w*|Publications?|Verlag|Books|Inc|Ltd|Associates|Sons)\b"
    r"|(?:Springer|Wiley|Elsevier|Addison|Prentice|Pearson|McGraw|O[’']Reilly|Routledge|Morgan|Chapman|Dover|Penguin"
    r"|Norton|Blackwell|Palgrave|Kluwer|Birkhäuser|North-Holland|World Scientific|Manning|Apress|Packt|Erlbaum"
    r"|PMLR|Association for|IEEE Computer Society)\b|(?:IEEE|ACM|SIAM|Sage|SAGE|CRC)(?=[,.;)]|$)|\w+\.(?:org|net)\b"
)
IMPRINT = re.compile(rf"{PUBLISHER}|(?:[A-Z][\w.]*,? ){{0,3}}[A-Z][\w.]*: [A-Z]|出版社")
EDITORS = re.compile(
    r"^(?:[^()\d]{1,300}?[ ,]\(?(?:[Ee]ds?\.?|[Ee]ditors?|Hrsg\.)\)?[,.:]+ "
    r"|[^()\d]{1,300}?\([Ee]ds?\.?\) )"
)
YEAR = r"(?:1[6-9]|20)\d\d"
MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]{0,4}(?:ary|ber)|ch|il|e|y|ust|t)?\b\.?"
IN_BRACKETS = (
    rf"\((?=[^()]*(?:{PUBLISHER}|: [A-Z]|[a-zA-Z.], {YEAR}\)))[^()]+\)(?:[.,]?$|, (?:pp?\. ?)?\d|\. )"  # an imprint
)
VENUE_END = re.compile(
    rf"[.,]? {MONTH}(?= ?\d)| {YEAR} {MONTH}|"
    r"[,;，(\[]|(?<!\bthe)(?<!\bof)(?<!\bProc\.) \d+(?=[,:.;–]| ?\(| [a-zA-Z]?\d|$| no\.)"
    r"|\.? (?:pp?\.? ?\d|pages \d|[Vv]ol(?:ume|\.)? ?\d|doi|DOI|URL|ISBN)"
    r"|\.? (?:Published|Available|Retrieved|Epub|[Ee]dited by)"
    rf"|(?<!\bProc)\. (?:\d|{PUBLISHER})"
)
NO_VENUE = re.compile(r"Available|Retrieved|Accessed|Online|URL|ISBN|Version|\W*\d*\W*$", re.I)
PAGE = r"[A-Za-z]{0,2}\d+"
PLACES = (  # of an article in its journal
    re.compile(rf"[Vv]ol(?:ume|\.)? ?(?P<volume>\d+).{{0,25}}?\b(?:pp?\.?|pages) ?(?P<page>{PAGE})"),
    re.compile(
        rf"(?<![\w.–-])(?!{YEAR}\b)(?P<volume>\d+)(?:,? ?\([^()]{{1,12}}\)|, no\. \d+(?: \([^()]*\))?)?"
        rf"(?:: ?|,? (?!{YEAR}\b(?![–-]| \({YEAR})))(?:pp?\. ?)?(?P<page>{PAGE})"
    ),
    re.compile(rf"(?P<volume>)\b(?:pp\.?|pages) ?(?P<page>{PAGE})"),
)
KINDS = (
    ("phdthesis", re.compile(r"\b(?:thesis|dissertation|diss\.)", re.I)),
    (
        "techreport",
        re.compile(r"\b(?:tech(?:nical|\.)? rep|(?:working|white|discussion) paper|report no|RFC \d)", re.I),
    ),
    ("patent", re.compile(r"\bPatent (?:No|App|\d)|\bU\.?S\.? Patent")),
    ("software", re.compile(r"\bR package\b|\[(?:Computer software|Software|Data ?set)\]", re.I)),
)
MEETING = re.compile(r"\b(?:proc|conf|sympos|workshop|meeting|congress|advances in)|(?-i:[A-Z]{3}|[a-z][A-Z]{2})", re.I)
PERIODICAL = re.compile(r"\b(?:journal|transactions|letters|review|arxiv|corr|\w+rxiv)\b", re.I)


class Appearance(NamedTuple):
    kind: str  # empty for what is likely a paper
    venue: str
    volume: str
    pages: str  # the first


def read_appearance(rest: str, *, has_address: bool = False) -> Appearance:
    mark = TYPE_MARK.search(rest)
    text = from_venue(rest)
    venue = text[: end.start() if (end := VENUE_END.search(text)) else None].strip(" .:‘’“”'")
    venue = "" if NO_VENUE.match(venue) else venue
    place = next((found for pattern in PLACES if (found := pattern.search(text, len(venue)))), None)
    if mark:
        kind = MARKED_KINDS.get(mark[1], "")
    elif place and place["volume"]:
        kind = "" if MEETING.search(venue) else "article"
    else:
        kind = _kind(rest, venue, is_paged=bool(place), has_address=has_address)
    is_whole_work = kind in ("book", "phdthesis", "techreport")
    return Appearance(kind, "" if is_whole_work else venue, *(place.group("volume", "page") if place else ("", "")))


def from_venue(rest: str) -> str:
    """The text from the first word of the venue on."""
    text = re.sub(
        r"^[\s.,/”’\"]*(?:\[(?:Internet|[Oo]nline|[Ii]n [A-Z]\w+)\][.,]? )?", "", TYPE_MARK.sub("", rest, count=1)
    )
    within = re.match(r"[Ii]n:? |(?:[Pp]aper )?[Pp]resented at (?:the )?", text)
    return EDITORS.sub("", text[within.end() :]) if within else text


def _kind(rest: str, venue: str, *, is_paged: bool, has_address: bool) -> str:
    """No index need hold a book, a thesis or a page, and one that is taken for a paper would be called invented."""
    if kind := next((kind for kind, sign in KINDS if sign.search(rest)), ""):
        return kind
    if re.match(rf"\s*{IN_BRACKETS}", rest):
        return "book"
    is_within = re.match(r"[\s.,”’\"]*[Ii]n:? ", rest)
    is_imprint = IMPRINT.match(venue) and not (is_within or re.search(r"Association for|\d|Conf|Proc", venue))
    if PERIODICAL.search(venue) or (MEETING.search(venue) and not is_imprint):
        return "online" if has_address and not is_paged and re.search(r"\bblog\b", venue, re.I) else ""
    if is_within:
        return "incollection" if IMPRINT.search(rest) and not MEETING.search(rest) else ""
    if not is_paged and (is_imprint or re.search(rf"{PUBLISHER}|\bISBN\b|\b(?:edition|edn|ed\.)", rest)):
        return "book"
    return "online" if has_address and not is_paged else ""
