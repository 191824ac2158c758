"""The buttons that the admin adds to the cards of the manuscript view."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from ledger.models import Claim, Manuscript
from ledger.services.actors import Actor
from ledger.services.drafts import ClaimDraft
from registry.reports.manuscript_view.cards import Card
from registry.web.admin.claims import claim_view
from registry.web.admin.drafts import drafts_on
from registry.web.admin.pages import address_of, frame
from registry.web.admin.tasks import may_settle, settled_together
from registry.web.admin.template_tags import claim_address
from retrieval.records import Json

MOST_CLAIMS_SHOWN = 25  # that block, with their evidence and keys. Each takes several queries, so the rest are links
LINK = '<p class="hint"><a href="{}">{}</a></p>'


class CardActions:
    """On the manuscript's page a button leads to the next doubt's card. The queue gives its own `here` and `after`."""

    def __init__(
        self,
        request: HttpRequest,
        actor: Actor,
        manuscript: Manuscript,
        blockers: Sequence[Json],
        here: str = "",
        after: str = "",
    ) -> None:
        self.actor, self.manuscript, self.blockers, self.here, self.after = actor, manuscript, blockers, here, after
        self.context = frame(request, actor) | {"manuscript": manuscript, "csrf_token": get_token(request)}
        self.claims_shown = [row["claim_id"] for row in blockers if row["claim_id"]][:MOST_CLAIMS_SHOWN]
        # Looked up once, since a paper has a thousand numbers.
        self.address = address_of(manuscript)
        self.pin_address = reverse("admin:ledger_manuscript_pin", args=[manuscript.pk])
        self.pin_text = _("Point it at its source")

    def __call__(self, card: Card, following: str) -> str:
        claim_id = card.row.get("claim_id")
        if claim_id and not (card.blockers and claim_id in self.claims_shown) and not card.settled:
            return format_html(LINK, claim_address(claim_id), _("Claim %(id)s") % {"id": claim_id})
        is_vouched_for = card.kind == "number" and card.state == "untraced"  # its table's card has the buttons
        if card.blockers or (card.settled and not is_vouched_for):
            addresses = {
                "here": self.here or f"{self.address}#{card.id}",
                "after": self.after or f"{self.address}#{following}",
            }
            return render_to_string("admin/parts/card_actions.html", self.context | addresses | self._view(card))
        if card.kind == "number" and card.state != "cited":
            return format_html(LINK, f"{self.pin_address}?number={card.row['number_id']}", self.pin_text)
        if card.kind == "citation" and card.row["sentence_index"] is not None:
            address = reverse("admin:sentence", args=[self.manuscript.latest_id, card.row["sentence_index"]])
            return format_html(LINK, address, _("Add a claim"))
        return ""

    def _view(self, card: Card) -> dict[str, Any]:
        blocker = card.blockers[0] if card.blockers else None
        view: dict[str, Any] = {
            "card": card,
            "blocker": blocker,
            "may_settle": blocker and may_settle(self.actor, blocker),
        }
        if claim_id := card.row.get("claim_id"):
            view |= claim_view(Claim.named(self.actor.project, claim_id))
        if blocker:
            view["together"] = settled_together(blocker, self.blockers)
        if blocker and blocker["code"] == "claim_needed":
            view["drafts"] = [draft for draft in self._drafts if draft.sentence == blocker["sentence"]]
        return view

    @cached_property
    def _drafts(self) -> list[ClaimDraft]:
        return drafts_on(self.manuscript, [row for row in self.blockers if row["code"] == "claim_needed"])
