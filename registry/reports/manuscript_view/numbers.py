"""The evidence for a number, as HTML. A paper can have thousands, and a template would take most of the page's time."""

from collections.abc import Sequence
from functools import cache
from html import escape

from django.utils.safestring import SafeString

from registry.reports.manuscript_view.cards import Card
from registry.reports.template_tags import badge, place
from registry.reports.translation import translated


def with_number_evidence(cards: Sequence[Card]) -> list[tuple[Card, str]]:
    """Each card with its HTML, which is empty for one that is not a number's."""
    badge_of = cache(badge)

    def evidence(card: Card) -> SafeString:
        number = card.row
        values = [
            f'<p class="value"><b>{escape(value["value"])}</b> <code>{escape(place(value))}</code> '
            f"<span>{escape(value['place'])}</span></p> "
            for value in number["evidence"]
        ]
        return SafeString(
            f'<h2>{badge_of(card.state)} <span class="where">{escape(place(number))}</span></h2> '
            f'<p class="figure">{escape(number["text"])}</p> {"".join(values)}'
            f"<p>{escape(translated(number['message']))}</p>"
        )

    return [(card, evidence(card) if card.kind == "number" else "") for card in cards]
