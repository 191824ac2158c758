"""Places in a paper, as people name them."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from ledger.quotations.outline import USUAL, sections
from ledger.quotations.texts import Span, Text
from ledger.text.tokens import letters
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.formats.layout import SEAM

PAGE = r"[A-Za-z]?\d{1,7}|[ivxlc]{1,8}\b"
PARTS = re.compile(
    rf"(?:(?:pp?|pg|pages?)(?:\.\s*|\s+|(?=\d))|第\s*|^(?=\d+(?:\s*-+\s*\d+)?$))"
    rf"(?P<first>{PAGE})(?:\s*(?:-+|to)\s*(?P<last>{PAGE}))?(?:\s*页)?"
    r"|(?:§\s*|(?:section|sect?|appendix|app|chapter|ch)(?:\.\s*|\s+))"
    r"(?P<section>(?:\d{1,3}|[IVX]{1,4}|[A-Z])(?:\.\d{1,3})*)(?:[-.][A-Z])?\b"
    r"|(?P<kind>table|tab|figure|fig|algorithm|listing|box|theorem|lemma|proposition|corollary|definition|[图表])"
    r"\.?\s*(?P<label>[A-Z]?\.?\d{1,3}(?:\.\d{1,3})?|[IVX]{1,5}\b)(?:\(?[a-z]\b\)?)?"
    r"|(?:§\s*|section\s+)(?P<title>[^\W\d_][^,;]*)"
    r"|(?P<usual>[^\W\d_][^,;\d]*)",
    re.IGNORECASE,
)
SEPARATOR = re.compile(r"[\s,;()\[\].]*")
CAPTION_WORDS = {"tab": r"tab(?:le|\.)", "fig": r"fig(?:ure|\.)?"}
ABSTRACT_OPENS = re.compile(r"^(?:A ?(?i:b ?s ?t ?r ?a ?c ?t)|S(?i:ummary)$|摘\s*要)(?![a-z])", re.MULTILINE)
ABSTRACT_CLOSES = re.compile(r"^(?:K(?i:ey ?words)|Index Terms|CCS C|Contents$|关键词)", re.MULTILINE)
LONGEST_ABSTRACT = 4000  # characters
OPENING_PAGES = 3


@dataclass(frozen=True, slots=True)
class Part:
    kind: Literal["pages", "section", "caption", "abstract"]
    name: str = ""  # the first page, the section's number or title, or the caption's word
    number: str = ""  # the last page, or the caption's number


@dataclass(frozen=True, slots=True)
class Locator:
    """The place that all of its parts name, as in `p. 7, §3.2`."""

    parts: tuple[Part, ...]


def parse_locator(typed: str) -> Locator:
    plain = re.sub("[‐‑‒–—−]", "-", unicodedata.normalize("NFKC", typed)).strip()
    parts, at = [], _past_separator(plain, 0)
    while (found := PARTS.match(plain, at)) and (part := _part(found)):
        parts.append(part)
        at = _past_separator(plain, found.end())
    if not parts or at < len(plain):
        hint = _("Write it as `p. 7`, `pp. 7-8`, `§3.2`, `§Methods`, `Table 2` or `abstract`.")
        raise Refusal("bad_locator", _("The locator {typed} cannot be read.", typed=repr(typed[:100])), hint)
    return Locator(tuple(parts))


def _past_separator(typed: str, at: int) -> int:
    return found.end() if (found := SEPARATOR.match(typed, at)) else at


def _part(found: re.Match[str]) -> Part | None:
    if first := found["first"]:
        last = found["last"] or first
        if first.isdecimal() and last.isdecimal():
            first, last = str(int(first)), str(int(first[: max(0, len(first) - len(last))] + last))  # pp. 4971-72
            return Part("pages", first, last) if 0 < int(first) <= int(last) else None
        return Part("pages", first.lower(), last.lower())
    if found["kind"]:
        return Part("caption", found["kind"].lower(), found["label"])
    if found["section"]:
        return Part("section", found["section"].upper())
    title = letters(found["title"] or found["usual"])
    if title in ("abstract", "摘要"):
        return Part("abstract")
    return Part("section", title) if found["title"] or USUAL.fullmatch(title) else None


def spans_of(text: Text, locator: Locator, *, either_page: bool = True) -> list[Span]:
    """Each stretch that the locator may mean. Without `either_page`, the PDF's page goes before the printed one."""
    spans = [Span(0, len(text.string))]
    for part in locator.parts:
        named = _spans(text, part, either_page)
        spans = [Span(max(a.start, b.start), min(a.end, b.end)) for a in spans for b in named if a.overlaps(b)]
    return spans


def _spans(text: Text, part: Part, either_page: bool) -> list[Span]:
    if text.is_abstract:
        return [text.body] if part.kind == "abstract" else []
    if part.kind == "abstract":
        return [_abstract(text)]
    if part.kind == "section":
        return _section(text, part.name)
    if part.kind == "caption":
        pages = _caption_pages(text, part)
    else:
        pages = [*_counted(text, part)]
        pages += _printed(text, part) if either_page or not pages else ()
    return [span for page in dict.fromkeys(pages) for span in text.page_spans(page)]


def _counted(text: Text, part: Part) -> range:
    is_within = part.name.isdecimal() and part.number.isdecimal() and int(part.number) <= len(text.pages)
    return range(int(part.name), int(part.number) + 1) if is_within else range(0)


def _printed(text: Text, part: Part) -> range:
    labels = [label.lower() for label in text.labels]
    is_within = part.name in labels and part.number in labels
    return range(labels.index(part.name) + 1, labels.index(part.number) + 2) if is_within else range(0)


def _abstract(text: Text) -> Span:
    """From its heading to the next, or the first page if it has no heading."""
    opening = ABSTRACT_OPENS.search(text.string, 0, text.page_spans(min(OPENING_PAGES, len(text.pages)))[0].end)
    start = opening.start() if opening else 0
    limit = min(start + LONGEST_ABSTRACT, text.body.end) if opening else text.page_spans(1)[0].end
    ends = [found.start() for found in ABSTRACT_CLOSES.finditer(text.string, start + 1, limit)]
    # A structured abstract may itself open with the heading "Background".
    ends += [
        each.span.start
        for each in sections(text)
        if each.span.start > start + (0 if each.name else 30)
        and (each.name or letters(each.title) in ("introduction", "background"))
    ]
    return Span(start, min([*ends, limit]))


def _section(text: Text, name: str) -> list[Span]:
    """With the asides of its pages, since a float or a footnote may belong to any section on its page."""
    spans = [each.span for each in sections(text) if name in (each.name, letters(each.title))]
    pages = [page for span in spans for page in text.pages_of(span)]
    return spans + [text.page_spans(page)[1] for page in dict.fromkeys(pages)]


def _caption_pages(text: Text, part: Part) -> list[int]:
    word = CAPTION_WORDS.get(part.name[:3], part.name)
    caption = rf"(?i:{word}\s*{re.escape(part.number)})(?!\.?\d)(?:\s*[:.|：–—(]|\s+[^\sa-z]|\s*$)"
    starts = [found.start() for found in re.finditer(f"^{caption}", text.string.replace(SEAM, " "), re.MULTILINE)]
    # A sentence that ends "see Table 2." may put those words at the start of a line, but not after a blank one.
    apart = [start for start in starts if text.string[start - 2 : start] == "\n\n"]
    return [text.page_at(start) for start in apart or starts]


def locator_of(text: Text, span: Span) -> str:
    """In the PDF's own page numbers, which every PDF has."""
    if text.is_abstract:
        return "abstract"
    first, last = text.page_at(span.start), text.page_at(span.end - 1)
    return f"p. {first}" if first >= last else f"pp. {first}-{last}"
