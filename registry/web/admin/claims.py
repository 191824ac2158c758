"""A claim beside its evidence, and what a person can do about it."""

import json
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from ledger.models import Claim, Document, Retirement
from ledger.services.units import standing_units
from registry.web.admin.access import actor_in, own_row
from registry.web.admin.jobs import call, perform
from registry.web.admin.labels import label
from registry.web.admin.pages import address_of, done, onward, page, posted, refusal_text
from registry_common.errors import Refusal

MOST_EVENTS = 100
AWAITS_A_JUDGE = ("needs_judgement", "needs_auditor")
# Reasons for which a person who has read the page knows better than the text that is held.
READING_SETTLES = ("no_text", "no_quote", "quote_not_found", "figure_not_in_quote", "judged_unsupported")


def claim_view(claim: Claim) -> dict[str, Any]:
    retirement = Retirement.objects.filter(claim=claim).first()
    successor = claim.successors.first()
    can_reconsider = claim.reason == "judged_unsupported" and (claim.run or claim.anchor.get("found"))
    return {
        "claim": claim,
        "document": Document.objects.defer("pages", "labels").filter(pk=claim.document_id or 0).first(),
        "measured": claim.run.metrics.get(claim.metric) if claim.run else None,
        "can_support": claim.reason in AWAITS_A_JUDGE or claim.basis in ("agent", "unjudged") or can_reconsider,
        "can_read": claim.paper and claim.locator and claim.reason in READING_SETTLES,
        "retirement": retirement,
        "successor": successor,
        "is_live": claim.is_live,
        "is_open": claim.is_open,
    }


def coverage_view(claim: Claim) -> dict[str, Any]:
    """Whether its sentence stands in a manuscript, without which it counts for nothing."""
    return {"covers_a_sentence": claim.covers in standing_units(claim.project)}


def claim_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, claim = own_row(request, Claim.objects.select_related("paper", "run", "supersedes"), pk)
    events = actor.project.events.filter(subject=claim.public_id).order_by("-seq")[:MOST_EVENTS]
    history = [(event, json.loads(event.data)) for event in events]
    return page(request, actor, "claim", history=history, **claim_view(claim), **coverage_view(claim))


def _told(claim: Claim) -> str:
    """With a link back, for whoever pressed the wrong key."""
    found = (label(claim.status), label(claim.basis or claim.reason))
    return format_html('<a href="{}">{}</a> · {} · {}', address_of(claim), claim.public_id, *found)


@require_POST
def judge(request: HttpRequest, pk: int) -> HttpResponse:
    actor, claim = own_row(request, Claim.objects, pk)
    outcome, note = posted(request, "outcome"), posted(request, "reason")
    call(actor, "claim_judge", claim_id=claim.public_id, outcome=outcome, note=note)
    claim.refresh_from_db()
    return done(request, _told(claim), address_of(claim))


@require_POST
def retire(request: HttpRequest, pk: int) -> HttpResponse:
    actor, claim = own_row(request, Claim.objects, pk)
    call(actor, "claim_retire", claim_id=claim.public_id, reason=posted(request, "reason"))
    return done(request, _("%(claim)s is retired.") % {"claim": claim.public_id}, address_of(claim))


@require_POST
def carry_over(request: HttpRequest, pk: int) -> HttpResponse:
    actor, claim = own_row(request, Claim.objects, pk)
    carried = call(actor, "claim_carry_over", claim_id=claim.public_id, manuscript=posted(request, "manuscript"))
    successor = Claim.named(actor.project, carried["claim_id"])
    return done(request, _told(successor), address_of(successor))


@require_POST
def check(request: HttpRequest, pk: int) -> HttpResponse:
    actor, claim = own_row(request, Claim.objects, pk)
    return perform(request, actor, "claim_check", then=onward(request, address_of(claim)), claim_id=claim.public_id)


def _text(heading: Any, hint: Any = "", *, rows: int = 0, required: bool = False) -> forms.CharField:
    widget = forms.Textarea({"rows": rows}) if rows else forms.TextInput
    return forms.CharField(label=heading, help_text=hint, required=required, widget=widget)


class ClaimForm(forms.Form):
    """The arguments of `claim_add`, which checks them."""

    statement = _text(gettext_lazy("Statement"), gettext_lazy("It can never be changed."), rows=3, required=True)
    sentence = _text(
        gettext_lazy("Sentence"), gettext_lazy("The manuscript's sentence, if that is not the statement."), rows=2
    )
    paper_id = _text(gettext_lazy("Paper"), gettext_lazy("Its id, such as P12."))
    locator = _text(gettext_lazy("Place"), gettext_lazy("Such as p. 7, §3.2, Table 2 or abstract."))
    quote = _text(gettext_lazy("Quotation"), gettext_lazy("The paper's own words at that place."), rows=3)
    run_id = _text(gettext_lazy("Run"), gettext_lazy("Its id, from the run's page."))
    metric = _text(gettext_lazy("Metric"))
    value = _text(gettext_lazy("Figure"), gettext_lazy("As the statement gives it, such as 0.924."))
    supersedes = forms.CharField(required=False, widget=forms.HiddenInput)


def add(request: HttpRequest, slug: str) -> HttpResponse:
    actor, initial = actor_in(request, slug), request.GET.dict()
    if earlier := initial.get("supersedes"):
        initial = Claim.named(actor.project, earlier).assertion() | {"sentence": "", "supersedes": earlier}
    form = ClaimForm(request.POST or None, initial=initial)
    if form.is_valid():
        try:
            added = call(actor, "claim_add", **{name: value for name, value in form.cleaned_data.items() if value})
        except Refusal as refusal:
            form.add_error(None, refusal_text(refusal))
        else:
            claim = Claim.named(actor.project, added["claim_id"])
            messages.success(request, _("%(claim)s is added.") % {"claim": claim.public_id})
            return perform(request, actor, "claim_check", then=address_of(claim), claim_id=claim.public_id)
    return page(request, actor, "claim_add", form=form)
