"""The sources' strings as plain text."""

import html.entities
import re
from collections.abc import Iterable

from retrieval.matching.identifiers import clean_doi, split_arxiv

TAGS = r"i|b|u|em|strong|su[bp]|scp|sc|tt|span|font|italic|bold|inline-formula|tex-math|math|a|ovl|roman"
INLINE_TAG = re.compile(rf"</?(?:(?:jats:)?(?:{TAGS})|(?:mml|jats):[\w-]+)(?:\s+[\w:-]+=[^<>]*)?\s*/?>", re.I)
BLOCK_TAG = re.compile(r"</?(?:jats:)?(?:p|br|sec|title|h\d|div|list-item)(?:\s+[\w:-]+=[^<>]*)?\s*/?>", re.I)
# MathML may carry the same formula a second time, as TeX.
UNPRINTED = re.compile(
    r"<((?:mml:)?annotation)\b[^<]*</\1>|^\s*<((?:jats:)?title)>\s*(?:abstract|summary)\W?</\2>", re.I
)
# The markup of the 1990s: "H [CSC]i[/CSC]".
BRACKET_TAG = re.compile(r"\[([A-Z]{1,8})\](.{0,200}?)\[/\1\]")
# Any other element that is closed again, and IEEE's old way of writing symbols: "H/sub /spl infin//".
PAIRED_TAG = re.compile(r"<([a-z][\w:-]*)(?:\s[^<>]{0,200})?>([^<>]{0,500})</\1>|<!\[CDATA\[|\]\]>")
IEEE_SYMBOL, IEEE_SCRIPT = re.compile(r"/spl (\w+)/"), re.compile(r"/su[bp] ([^/]{1,30})/")
IEEE_NAMES = {"lscr": "ℓ", "infin": "∞", "Hscr": "H", "Lscr": "L"}
# Some publishers wrap each formula in a whole LaTeX document.
TEX_DOCUMENT = re.compile(r"\\documentclass.{0,3000}?\\begin\{document\}\s*(?:\\landscape)?|\\end\{document\}", re.S)
# MathML gives an isotope's element first, and then what is printed before it.
PRESCRIPTS = re.compile(
    r"<(?:mml:)?mmultiscripts>(.{0,400}?)<(?:mml:)?mprescripts ?/>(.{0,400}?)</(?:mml:)?mmultiscripts>", re.S
)
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_LETTERS = r"[^\s!-&(-/:-@\[-`{-~\u2010-\u2018\u201a-\u2027\x00-\x1f]+"
SEARCH_WORD = re.compile(rf"{_LETTERS}(?:(?:(?<=\d)[.,](?=\d)|(?<=[a-z])\.(?=[a-z])){_LETTERS})*")


def plain(text: str | None) -> str:
    """Without markup, entities (which some publishers escape twice) or runs of white space."""
    text = text or ""
    if "&" in text:
        text = re.sub(r"&(?:amp;)?(#?\w+;)", lambda found: html.unescape(f"&{found[1]}"), text)
    if "\\documentclass" in text:
        text = TEX_DOCUMENT.sub("", text)
    while BRACKET_TAG.search(text):
        text = BRACKET_TAG.sub(r"\2", text)
    if "<" in text:
        text = PRESCRIPTS.sub(r"\2\1", text)
        text = INLINE_TAG.sub("", BLOCK_TAG.sub(" ", UNPRINTED.sub("", text)))
        text = PAIRED_TAG.sub(lambda found: found[2] or "", text)
    if "/s" in text:
        text = IEEE_SCRIPT.sub(r"\1", IEEE_SYMBOL.sub(_ieee_symbol, text))
    return " ".join(CONTROL.sub("", text).split())


def _ieee_symbol(found: re.Match[str]) -> str:
    return IEEE_NAMES.get(found[1]) or html.entities.html5.get(f"{found[1]};", found[1])


def without_footnote(title: str) -> str:
    """A superscript at the end of a title is mostly a footnote's mark."""
    return re.sub(r"(?:\s*<sup>[^<>]{1,4}</sup>)+\s*$|\\(?:thanks|footnote)\{.*", "", title)


def printed(text: str | None) -> str:
    """A title, which may be written in TeX."""
    text = plain(text)
    if "\\" not in text and text.count("$") < 2:
        return text
    from retrieval.formats.tex import to_text  # seldom needed, and slow to import

    return to_text(text) or text


def distinct(texts: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(plain, texts))))


def years(values: Iterable[object]) -> tuple[int, ...]:
    """The years in numbers and in dates written in any way."""
    found = (re.search(r"(?<![0-9])[12][0-9]{3}(?![0-9])", str(value)) for value in values)
    return tuple(dict.fromkeys(int(year[0]) for year in found if year))


def person(given: str | None, family: str | None) -> str:
    return ", ".join(filter(None, [plain(family), plain(given)]))


def doi_and_arxiv(text: str | None) -> tuple[str, str]:
    """arXiv's own DOI is only another way of writing its id."""
    doi = clean_doi(text or "")
    arxiv = split_arxiv(doi)[0]
    return "" if arxiv else doi, arxiv


def search_words(title: str) -> list[str]:
    """A title's words, with nothing left in them that a source reads as syntax.

    Search engines keep "PM2.5", "U.S" and "100,000" whole, and would not find their pieces.
    """
    return SEARCH_WORD.findall(title.lower().replace("’", "'"))
