"""How reports and the admin draw codes, messages, counts and differences."""

import re
from collections.abc import Mapping
from typing import Any

from django import template
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from registry.reports import labels
from registry.reports.rendering import render
from registry.reports.translation import translated
from retrieval.records import Json

register = template.Library()
register.filter("label", labels.label)
register.filter("tone", labels.tone)
register.filter("translated", translated)

WORD = re.compile(r"(\w+)")
WEB_ADDRESS = re.compile(r"(https?://\S*[^\s.,;])")
SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
TOOL_NAME = re.compile(r"`[a-z]+_[a-z_]+`")
TONES = ("good", "plain", "doubtful", "bad")
COMPARED = (
    "title",
    "authors",
    "year",
    "venue",
    "volume",
    "pages",
    "doi",
    "arxiv",
    "pmid",
    "pmcid",
    "isbn",
    "url",
    "note",
)


@register.filter
def badge(code: str) -> SafeString:
    return format_html('<span class="badge {}">{}</span>', labels.tone(code), labels.label(code))


@register.filter
def reference_state(row: Json) -> str:
    """A retracted work exists as it is cited, so its verdict alone would read as good news."""
    return "retracted" if row["retracted_by"] else str(row["verdict"])


@register.filter
def reference_message(row: Json) -> str:
    if row["retracted_by"]:
        sources = ", ".join(row["retracted_by"])
        return _("It is retracted or withdrawn, according to %(sources)s.") % {"sources": sources}
    return translated(row["message"])


@register.filter
def reference_remedy(row: Json) -> str:
    if row["retracted_by"]:
        return _("Remove the citation, unless the retraction is its point.")
    return advice(row["remedy"])


@register.filter
def advice(remedy: str) -> str:
    """A remedy or a hint, translated, and without the sentences that tell an agent which tool to call."""
    return translated(" ".join(part for part in SENTENCE_END.split(remedy) if not TOOL_NAME.search(part)))


@register.filter
def place(row: Json) -> str:
    return f"{row['file']}:{row['line']}" if row.get("line") else str(row["file"])


@register.filter
def who(actor_name: str) -> str:
    """A person is named plainly. An agent keeps its "(token)" or "(command)"."""
    return actor_name.removesuffix(" (browser)")


@register.filter
def marked_against(text: str, other: str) -> SafeString:
    """Marks the words that the other side lacks. Order is ignored, since names come as "Given Family" and reversed."""
    known, pieces = set(WORD.findall(other.casefold())), WORD.split(text)
    marked = (
        format_html("<mark>{}</mark>", piece) if n % 2 and piece.casefold() not in known else conditional_escape(piece)
        for n, piece in enumerate(pieces)
    )
    return SafeString("".join(marked))


@register.filter
def linked(text: str) -> SafeString:
    """Web addresses become links to a new tab. An author typed the text, so no other kind of address does."""
    link = '<a href="{0}" target="_blank" rel="noreferrer">{0}</a>'
    pieces = enumerate(WEB_ADDRESS.split(text))
    return SafeString("".join(format_html(link if n % 2 else "{}", piece) for n, piece in pieces))


@register.simple_tag
def bar(heading: str, counts: Mapping[str, int]) -> SafeString:
    total, start, parts = sum(counts.values()), 0.0, []
    for code in sorted(counts, key=lambda code: (TONES.index(labels.tone(code)), code)):
        if counts[code]:
            width = 100 * counts[code] / total
            parts.append({"code": code, "count": counts[code], "x": f"{start:.2f}", "width": f"{width:.2f}"})
            start += width
    return render("parts/bar", heading=heading, total=total, parts=parts)


@register.simple_tag
def comparison(row: Json) -> SafeString:
    """An entry beside the record that it was judged against. `row` is one of a check's `references`."""
    record = row["record"] or {}
    on_record = record | {"year": record.get("years", [])[:1], "venue": record.get("venues", [])[:1]}
    compared = {pair["name"]: pair for pair in (*row["agreed"], *row["fields"])}
    fields = []
    for name in COMPARED:
        stated = {"name": name, "cited": _text(row["cited"].get(name)), "record": _text(on_record.get(name))}
        pair = compared.get(name, stated)
        if pair["cited"] or (pair["record"] and name not in ("url", "volume", "pages")):
            fields.append(pair | {"differs": pair in row["fields"]})
    is_only_guessed = row["cited"]["raw"] and not record  # from an entry that was typed as running text
    return render("parts/comparison", row=row, fields=[] if is_only_guessed else fields)


def _text(value: Any) -> str:
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value or "")
