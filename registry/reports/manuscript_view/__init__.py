"""A manuscript's text and tables, each citation and number marked by its state, with the evidence beside it.

The admin, `audit --format html` and the evidence report all show this view. It is drawn from an audit's JSON.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import pairwise

from django.utils.safestring import SafeString

from ledger.manuscripts.parts import Sentence
from registry.reports.manuscript_view.cards import Card, Cards
from registry.reports.manuscript_view.changes import changes_between
from registry.reports.manuscript_view.numbers import with_number_evidence
from registry.reports.manuscript_view.paper import PaperWriter
from registry.reports.rendering import render, render_file, use_default_settings
from registry.reports.template_tags import reference_state
from retrieval.records import Json

# Draws a card's buttons, given the id of the card that is to be shown once one is pressed.
Actions = Callable[[Card, str], str]


def render_audit(result: Json) -> str:
    """An audit as one page that loads nothing, to be kept or sent on."""
    return render_file("audit", audit=result, view=render_view(result))


def render_view(
    audit: Json,
    *,
    report: Json | None = None,
    claims: Sequence[Json] = (),
    earlier: Json | None = None,
    actions: Actions | None = None,
    prefix: str = "",
) -> SafeString:
    """Given a gate's `report`, the doubts are its blockers. `earlier` is the audit of the version before.

    `prefix` keeps the ids of several views on one page apart.
    """
    use_default_settings()
    audit = _completed(audit)
    cards = Cards(audit, prefix)
    cards.add_claims(claims)
    if report:
        cards.add_gate(report["blockers"], settled_in(report))
    changes = changes_between(_completed(earlier), audit) if earlier else None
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
        cards=with_number_evidence(cards.all),
        warnings=[card for card in cards.problems if not card.is_doubt],
        references=list(cards.references.values()),
        doubts=doubts,
        report=report,
        changes=changes,
        counts=_counts(audit, report or {}),
    )


def render_excerpt(audit: Json, blocker: Json, actions: Actions) -> SafeString:
    """The paragraph or the table that a blocker is about, with that blocker's card open."""
    audit = _completed(audit)
    cards = Cards(audit)
    cards.add_gate([blocker], ())
    [chosen] = [card for card in cards.all if card.blockers]
    if blocker["table"] is None:
        paragraph = audit["sentences"][blocker["sentence_index"]]["paragraph"]
    else:
        paragraph = audit["tables"][blocker["table"]]["paragraph"]
    paper = PaperWriter(audit, cards, None).paper(paragraph)
    marked = _marked_ids(paper)
    shown = [card for card in cards.all if card.id in marked or card.kind == "reference" or card is chosen]
    for card in shown:
        card.actions = actions(card, chosen.id)
    return render("manuscript/excerpt", paper=paper, cards=with_number_evidence(shown), chosen=chosen)


def settled_in(report: Json) -> list[Json]:
    """What people have waived, judged or vouched for. A report in stored format 1 has only waivers."""
    return [*report["waived"], *report.get("decided", ())]


def _completed(audit: Json) -> Json:
    """An audit need not have its structure, and a sentence in stored format 1 has only some of today's fields."""
    defaults = asdict(Sentence("", "", 0))
    sentences = [defaults | sentence for sentence in audit.get("sentences", ())]
    return audit | {"sentences": sentences, "tables": audit.get("tables", [])}


def _counts(audit: Json, report: Json) -> dict[str, Counter[str]]:
    return {
        "references": Counter(map(reference_state, audit["references"])),
        "citations": Counter(row["reading"] for row in audit["citations"]),
        "numbers": Counter(report.get("numbers") or (row["status"] for row in audit["numbers"])),
        "claims": Counter(report.get("claims")),
    }


def _marked_ids(paper: str) -> dict[str, int]:
    """The cards that the text has marks for, numbered by their first."""
    marked = dict.fromkeys(re.findall(r'href="#([^"]+)"', paper))
    return {card_id: number for number, card_id in enumerate(marked)}


def _doubts_in_order(cards: Cards, paper: str) -> list[Card]:
    """Errors come before warnings, and each kind in the order of the text."""
    order = _marked_ids(paper)
    doubts = [card for card in cards.all if card.is_doubt]
    return sorted(doubts, key=lambda card: (card.mark != "error", order.get(card.id, len(order))))
