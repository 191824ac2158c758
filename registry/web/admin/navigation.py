"""The navigation: the pages of every day, and the rest folded away."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

# By the name of its address, or of a table for that table's list.
GROUPS: list[tuple[Any, dict[str, Any]]] = [
    (
        "",
        {
            "index": _("Overview"),
            "ledger_manuscript": _("Manuscripts"),
            "queue": _("Review queue"),
            "ledger_paper": _("Papers"),
        },
    ),
    (
        _("Records"),
        {
            "ledger_claim": _("Claims"),
            "ledger_run": _("Runs"),
            "ledger_gate": _("Gates"),
            "ledger_waiver": _("Waivers"),
            "ledger_notification": _("Notifications"),
            "ledger_reviewround": _("Review rounds"),
            "ledger_reviewcomment": _("Reviewers' comments"),
            "ledger_reproplan": _("Reproduction plans"),
            "ledger_event": _("History"),
        },
    ),
    (
        _("Manage"),
        {
            "members": _("Members and tokens"),
            "settings": _("Settings"),
            "registry_job": _("Jobs"),
            "status": _("Sources and workers"),
        },
    ),
]


def navigation_groups(slug: str, url_name: str) -> list[dict[str, Any]]:
    groups = []
    for heading, pages in GROUPS:
        links = [
            {"heading": title, "address": _address(name, slug), "is_current": f"{url_name}_".startswith(f"{name}_")}
            for name, title in pages.items()
        ]
        groups.append({"heading": heading, "links": links, "is_current": any(link["is_current"] for link in links)})
    return groups


def _address(name: str, slug: str) -> str:
    if name in ("index", "status"):
        return reverse(f"admin:{name}")
    if "_" in name:
        return f"{reverse(f'admin:{name}_changelist')}?project={slug}"
    return reverse(f"admin:{name}", args=[slug])
