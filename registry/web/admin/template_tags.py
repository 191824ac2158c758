"""How the admin draws codes, times, counts and differences."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString

from ledger.models import Claim, Run
from registry.web.admin import labels
from registry.web.admin.pages import address_of

register = template.Library()
register.filter("label", labels.label)
register.filter("tone", labels.tone)
register.filter("address", address_of)

WORD = re.compile(r"(\w+)")
EDIT = re.compile(r"\[-(.*?)-\]|\{\+(.*?)\+\}", re.DOTALL)
WEB_ADDRESS = re.compile(r"(https?://\S*[^\s.,;])")
TONES = ("good", "plain", "doubtful", "bad")


@register.filter
def badge(code: str) -> SafeString:
    return format_html('<span class="badge {}">{}</span>', labels.tone(code), labels.label(code))


@register.filter
def run_badge(run: Run) -> SafeString:
    return badge("failed" if run.exit_code else run.status)


@register.filter
def moment(when: datetime | None) -> str:
    """In UTC, until the page's script turns it into the reader's own time."""
    if not when:
        return ""
    utc = when.astimezone(UTC)
    return format_html('<time datetime="{}">{} UTC</time>', utc.isoformat(), f"{utc:%Y-%m-%d %H:%M}")


@register.filter
def who(actor_name: str) -> str:
    """A person is named plainly. An agent keeps its "(token)" or "(command)"."""
    return actor_name.removesuffix(" (browser)")


@register.filter
def claim_address(claim_id: str) -> str:
    return address_of(Claim(pk=int(claim_id[1:])))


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
def edits(difference: str) -> SafeString:
    """Draws an anchor's [-quoted-]{+source+} difference."""
    pieces = [*EDIT.split(difference), None, None]
    runs = zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    return format_html_join("", "{}<del>{}</del><ins>{}</ins>", ([piece or "" for piece in run] for run in runs))


@register.inclusion_tag("admin/parts/bar.html")
def bar(heading: str, counts: Mapping[str, int]) -> dict[str, Any]:
    total, start, parts = sum(counts.values()), 0.0, []
    for code in sorted(counts, key=lambda code: (TONES.index(labels.tone(code)), code)):
        if counts[code]:
            width = 100 * counts[code] / total
            parts.append({"code": code, "count": counts[code], "x": f"{start:.2f}", "width": f"{width:.2f}"})
            start += width
    return {"heading": heading, "total": total, "parts": parts}


@register.simple_tag(takes_context=True)
def place(context: template.Context, name: str, heading: str) -> SafeString:
    """A link of the navigation, to one of the project's pages or, given a table's name, to its list."""
    slug, shown = context["project"].slug, context["request"].resolver_match.url_name or ""
    is_list = "_" in name
    address = (
        f"{reverse(f'admin:{name}_changelist')}?project={slug}" if is_list else reverse(f"admin:{name}", args=[slug])
    )
    current = "page" if f"{shown}_".startswith(f"{name}_") else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, current, heading)


@register.filter
def linked(text: str) -> SafeString:
    """Web addresses become links to a new tab. An author typed the text, so no other kind of address does."""
    link = '<a href="{0}" target="_blank" rel="noreferrer">{0}</a>'
    pieces = enumerate(WEB_ADDRESS.split(text))
    return SafeString("".join(format_html(link if n % 2 else "{}", piece) for n, piece in pieces))
