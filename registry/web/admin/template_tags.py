"""How the admin draws codes, times and links. It also has all the filters and tags of reports."""

import re
from datetime import UTC, datetime
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from ledger.models import Claim, Paper, Run
from registry.reports import template_tags as report_tags
from registry.reports.labels import tone
from registry.reports.manuscript_view.cards import blocker_anchor
from registry.web.admin import labels
from registry.web.admin.navigation import navigation_groups
from registry.web.admin.pages import address_of

register = template.Library()
register.filters.update(report_tags.register.filters)
register.tags.update(report_tags.register.tags)
register.filter("label", labels.label)
register.filter("anchor", blocker_anchor)
register.filter("address", address_of)
who = report_tags.who

EDIT = re.compile(r"\[-(.*?)-\]|\{\+(.*?)\+\}", re.DOTALL)


@register.filter
def badge(code: str) -> SafeString:
    return format_html('<span class="badge {}">{}</span>', tone(code), labels.label(code))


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
def paper_address(paper_id: str) -> str:
    return address_of(Paper(pk=int(paper_id[1:])))


@register.filter
def claim_address(claim_id: str) -> str:
    return address_of(Claim(pk=int(claim_id[1:])))


@register.filter
def edits(difference: str) -> SafeString:
    """Draws an anchor's [-quoted-]{+source+} difference."""
    pieces = [*EDIT.split(difference), None, None]
    runs = zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
    return format_html_join("", "{}<del>{}</del><ins>{}</ins>", ([piece or "" for piece in run] for run in runs))


@register.simple_tag(takes_context=True)
def navigation(context: template.Context) -> list[dict[str, Any]]:
    return navigation_groups(context["project"].slug, context["request"].resolver_match.url_name or "")
