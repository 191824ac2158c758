"""Guesses at the parts of a typed reference. They serve to find candidates; a verdict is judged on the whole string."""

import re

from retrieval.matching.identifiers import identifiers_of
from retrieval.records import Reference

LONGEST_GUESSED = 6_000
ADDRESS = re.compile(r"https?://[^\s<>]+")
IDENTIFIER = re.compile(r"https?://\S+|(?:doi:? ?)?\b10\.\d{4,9}/\S+|(?:\babs/|(?<=arxiv):? ?)\d{4}\.\d{4,5}\w*", re.I)
YEAR = r"(?:1[6-9]|20)\d\d"
ANY_YEAR = re.compile(rf"(?<![\w–/-])(?<!\d[.:])({YEAR})[a-z]?(?![\w–]|\.\d|-\d{{3}})")
BRACKETED_YEAR = re.compile(rf"[(（](?:[A-Z][a-z]{{2,8}}\.? )?({YEAR})[a-z]?(?:,[^()]{{1,25}})?[)）](?!:\d)")
ACCESSED = re.compile(r"(?:accessed|retrieved|visited|cited)\b.{0,25}?\d{4}|\[\d{4}-\d\d-\d\d\]", re.I)
YEAR_AFTER_AUTHORS = re.compile(
    rf"[ ,]*(?:\((?:{YEAR}[a-z]?(?:,[^()]{{1,25}})?|n\.d\.)\)[.,:]?|(?<=[., ]){YEAR}[a-z]?[.,:]) "
)
QUOTED_TITLE = re.compile(r"(?:^|(?<=[,.:)] ))(?:[“\"](.{8,400}?)[”\"]|‘(.{8,400}?)’(?=[,. ]))")
TYPE_MARK = re.compile(r"\[([JMCDRSPNZAG]|EB|DB|CP|DS)(?:/(?:OL|CD))?\]")  # of GB/T 7714
KINDS = {"J": "article", "M": "book", "C": "inproceedings", "D": "phdthesis", "R": "techreport", "EB": "online"}
KINDS |= {"S": "standard", "P": "patent", "CP": "software", "DS": "dataset", "DB": "online"}
TITLE_END = re.compile(
    r"(?<!\bvs)(?<!\b[A-Z])(?<!\be\.g)(?<!\bi\.e)\.(?: |$)|(?<=[?!]) (?=[A-Z])|, (?=[Ii]n:? [A-Z\d])"
)
ET_AL = re.compile(r"\bet\.? al\b\.?|\band others\b|…|\. ?\. ?\.|[,，] ?等")
PARTICLES = {"and", "et", "al", "others", "van", "von", "de", "der", "den", "del", "della", "di", "da", "dos", "du"}
PARTICLES |= {"la", "le", "ten", "ter", "bin", "el", "y", "eds", "ed", "editors", "editor"}
INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[ -]?){1,4}|(?:[^\W\d_]\.[ -]?){1,4}|[JS]r\.?")

_WORD, _INITIAL = r"[^\W\da-z_][\w'’-]+", r"[^\W\da-z_]\."
PERSON = re.compile(
    rf"(?:[a-z]{{2,3}} )*(?:{_WORD}(?: {_WORD})?, (?:{_INITIAL}|{_WORD}(?: {_INITIAL})?[.,] )"
    rf"|{_WORD}(?: {_WORD})? [A-Z]{{1,3}}[,. ]"
    rf"|(?:{_INITIAL}[ -]?)+(?:[a-z]{{2,3}} )*{_WORD}"
    rf"|{_WORD}(?: {_INITIAL}| [A-Z]| [a-z]{{2,3}}| {_WORD}){{1,3}}(?:,| and|\.) )"
)
NOT_A_NAME = re.compile(
    r"(?:In|URL|DOI|ISBN|Available|Retrieved|Accessed|Proceedings|Journal|Technical|CoRR|IEEE|ACM|Springer|Association"
    r"|Advances|PMLR|Curran|Elsevier|Transactions|International)\b|[^.]{0,40}\b(?:Press|University|Publishing)[.,]"
)


def guess_reference(raw: str, *, key: str, file: str, line: int | None) -> Reference:
    raw = " ".join(raw.split())
    text = raw[:LONGEST_GUESSED]
    words = ACCESSED.sub("", IDENTIFIER.sub("", text))
    found, address = identifiers_of(Reference(raw=text)), ADDRESS.search(text)
    names, title, rest = _parts(words)
    mark = TYPE_MARK.search(words)
    return Reference(
        key=key,
        kind=KINDS.get(mark[1], "") if mark else "",
        title=title.strip(" ,.;:"),
        authors=_authors(names),
        et_al=bool(ET_AL.search(names)),
        year=_year(words.replace(title, " ", 1) if title else words),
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
    text = text.strip()[:600]
    if re.match(r"[一-鿿]{2,4}[,，.．、]|[—–_-]{2,}[.,]", text):
        return True
    names, _, _ = _parts(text)
    if not names or NOT_A_NAME.match(text) or not _are_names(names):
        return False
    dated = YEAR_AFTER_AUTHORS.match(text, len(names))
    return bool(PERSON.match(text) or (dated and len(text) - dated.end() > 20))


def _year(text: str) -> int | None:
    found = YEAR_AFTER_AUTHORS.search(text)
    if found and _are_names(text[: found.start()]) and (year := re.search(YEAR, found[0])):
        return int(year[0])
    years = BRACKETED_YEAR.findall(text) or ANY_YEAR.findall(text)
    return int(years[-1]) if years else None


def _parts(text: str) -> tuple[str, str, str]:
    """The authors, the title and the rest."""
    if mark := TYPE_MARK.search(text):
        names, title = _cut_names(re.sub(r"[．。] ?|(?<=[一-鿿])\.(?! )", ". ", text[: mark.start()]))
        return names, title, text[mark.end() :]
    quoted, year = QUOTED_TITLE.search(text), YEAR_AFTER_AUTHORS.search(text)
    is_whole_title = quoted and (quoted[0][-2] in ",.?!" or text[quoted.end() : quoted.end() + 1] in ",.")
    if quoted and is_whole_title and _are_names(before := YEAR_AFTER_AUTHORS.sub(" ", text[: quoted.start()])):
        return before, quoted[1] or quoted[2], text[quoted.end() :]
    names, rest = _cut_names(text)
    if year and year.start() <= len(names) + 1:
        names, rest = text[: year.start()], text[year.end() :]
    title, after = [*TITLE_END.split(rest, maxsplit=1), ""][:2]
    return names, re.sub(rf",? \(?{YEAR}[a-z]?\)?$", "", title), after


def _are_names(text: str) -> bool:
    words = re.findall(r"[^\W\d_][\w'’-]*", text)
    return all(word in PARTICLES or not word.islower() for word in words) and not re.search(r"\d", text)


def _cut_names(text: str) -> tuple[str, str]:
    """Splits at the first stop, colon or comma after which the list of names cannot go on."""
    for found in re.finditer(r"[.:,] (?=(\S+ ?\S*))", text):
        before, after = text[: found.start()], text[found.end() :]
        last_name = re.split(r"[,;] (?:and |& )?| and | & ", before)[-1]
        if found[0] == ", ":
            ends = not _are_names(re.split(r"[,.(]", after, maxsplit=1)[0]) and "." in last_name
        elif found[0] == ". " and INITIALS.fullmatch(last_name.rpartition(" ")[2]):
            ends = _closes_name(before, last_name, after)
        else:
            ends = not re.search(r"\b(?:Jr|Sr|St)$", before) and not re.match(r"and |& |et al", after)
        if ends:
            return before, after
    return "", text


def _closes_name(before: str, last_name: str, after: str) -> bool:
    """Whether an initial with its stop ends the list, as in "Smith J. Title", or is inside a name, as in "J. Smith"."""
    if re.match(r"and |& |et al|\(?eds?\b|-?[^\W\d_]\.", after):
        return False
    if re.match(rf"\(?{YEAR}", after):
        return True
    if INITIALS.fullmatch(last_name):  # "Smith, J." and "A. Jones, J." differ in how the list begins
        return (before != last_name and " " not in before.partition(",")[0].rpartition("der ")[2].strip()) or bool(
            re.match(r"[^,.]+, [^\W\d_](?:\.|$)", before)
            and not re.match(r"[^\W\d_]\.", before)
            and before.count(",") % 2
        )
    family_first = re.match(r"[^,.]+ [A-Z]{1,3}(?:,|$)", before)
    surname_follows = re.match(r"[^\s.,:]+(?:,| and |\. )", after)
    return bool(family_first and ("," in before or not surname_follows))


def _authors(names: str) -> tuple[str, ...]:
    names = re.sub(r"\(?\b(?:[Ee]ds?|editors?)\b\.?\)?", "", ET_AL.sub(",", names))
    authors: list[str] = []
    for part in filter(None, (part.strip() for part in re.split(r"[,;，、&]|\band\b", names))):
        follows_family = authors and "," not in authors[-1]
        if follows_family and (
            INITIALS.fullmatch(part) or (len(authors) == 1 and re.fullmatch(r"[^\s一-鿿]+", authors[0]))
        ):
            authors[-1] += f", {part}"
        elif any(map(str.isalpha, part)):
            authors.append(part)
    return tuple(authors)


def _venue(rest: str) -> str:
    venue = re.sub(r"^[\s.,/]*(?:[Ii]n:? )?", "", rest)
    return re.split(r"[,;，(]| \d+[,:( ]|\. (?:\d|pp|vol|doi|URL)", venue, maxsplit=1)[0].strip(" .:")
