"""A manuscript's text and tables, each citation and number marked by its state, with the evidence beside it.

The admin, `audit --format html` and the evidence report all show this view. It is drawn from an audit's JSON.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from django.utils.safestring import SafeString

from registry.reports.manuscript_view.cards import Card, Cards
from registry.reports.manuscript_view.changes import changes_between
from registry.reports.manuscript_view.paper import PaperWriter
from registry.reports.rendering import render, render_file, use_default_settings
from registry.reports.template_tags import reference_state
from retrieval.records import Json


def render_audit(result: Json) -> str:
    """An audit as one page that loads nothing, to be kept or sent on."""
    return render_file("audit", audit=result, view=render_view(result))


def render_view(
    audit: Json,
    *,
    report: Json | None = None,
    earlier: Json | None = None,
    actions: Callable[[Card, str], str] | None = None,
    prefix: str = "",
) -> SafeString:
    """Given a gate's `report`, the doubts are its blockers.

    `earlier` is the audit of the version before. `actions` draws a card's buttons, given the id of the card to show
    once one is pressed. `prefix` keeps the ids of several views on one page apart.
    """
    use_default_settings()
    cards = Cards(audit, prefix)
    if report:
        cards.add_gate(report["blockers"], settled_in(report))
    changes = changes_between(earlier, audit) if earlier else None
    paper = PaperWriter(audit, cards, changes).paper()
    doubts = _doubts_in_order(cards, paper)
    if actions:
        following = {card.id: after.id for card, after in pairwise([*doubts, *doubts[:1]])}
        for card in cards.all:
            card.actions = actions(card, following.get(card.id, card.id))
    return render(
        "manuscript/view",
        audit=audit,
        prefix=prefix,
        paper=paper,
        cards=cards.all,
        references=list(cards.references.values()),
        doubts=doubts,
        is_gate=bool(report),
        changes=changes,
        counts=counts_of(audit),
    )


def settled_in(report: Json) -> list[Json]:
    """What people have waived, judged or vouched for. A report in stored format 1 has only waivers."""
    return [*report["waived"], *report.get("decided", ())]


def counts_of(audit: Json) -> dict[str, Counter[str]]:
    return {
        "references": Counter(map(reference_state, audit["references"])),
        "citations": Counter(row["reading"] for row in audit["citations"]),
        "numbers": Counter(row["status"] for row in audit["numbers"]),
    }


def _doubts_in_order(cards: Cards, paper: str) -> list[Card]:
    """Errors come before warnings, and each kind in the order of the text."""
    marked = dict.fromkeys(re.findall(r'href="#([^"]+)"', paper))
    order = {card_id: number for number, card_id in enumerate(marked)}
    doubts = [card for card in cards.all if card.is_doubt]
    return sorted(doubts, key=lambda card: (card.mark != "error", order.get(card.id, -1)))
