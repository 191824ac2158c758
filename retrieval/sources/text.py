"""The sources' strings as plain text."""

import html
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
CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")


def plain(text: str | None) -> str:
    """Without markup, entities (which some publishers escape twice) or runs of white space."""
    text = text or ""
    if "&" in text:
        text = re.sub(r"&(?:amp;)?(#?\w+;)", lambda found: html.unescape(f"&{found[1]}"), text)
    if "<" in text:
        text = INLINE_TAG.sub("", BLOCK_TAG.sub(" ", UNPRINTED.sub("", text)))
    return " ".join(CONTROL.sub("", text).split())


def printed(text: str | None) -> str:
    """A title from arXiv, or from those who copy it, which may be written in TeX."""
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
    """A title's words with nothing left in them that any source reads as syntax."""
    return re.findall(r"[^\s!-&(-/:-@\[-`{-~\u2010-\u2018\u201a-\u2027\x00-\x1f]+", title.lower().replace("’", "'"))
