"""A project's settings: its policy and webhook, and its evidence as a zip."""

import io
import json
import zipfile
from typing import get_args

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from ledger.models import Project
from ledger.rules.policy import STAGES
from ledger.services.actors import OWNERS
from ledger.services.policy import POLICY_FIELDS
from registry.accounts import members
from registry.notifications.webhooks import webhook_of, webhook_send_test, webhook_set
from registry.operations.academic import Source
from registry.web.admin.access import actor_in
from registry.web.admin.jobs import call
from registry.web.admin.pages import done, page, posted
from retrieval.records import Json
from retrieval.services import label

SEARCHED = [(name, gettext_lazy("The local index") if name == "local" else label(name)) for name in get_args(Source)]


class PolicyForm(forms.Form):
    support_judges = forms.ChoiceField(
        label=gettext_lazy("Who judges whether a passage supports a claim"), choices=Project.Judges
    )
    require_anchors = forms.BooleanField(
        label=gettext_lazy("A claim on a paper needs a place and a quotation"), required=False
    )
    block_on_unverified = forms.BooleanField(
        label=gettext_lazy("Unverified claims block the gate"),
        help_text=gettext_lazy("Contradicted claims always do."),
        required=False,
    )
    network = forms.BooleanField(label=gettext_lazy("Ask the scholarly sources"), required=False)
    sources = forms.MultipleChoiceField(
        label=gettext_lazy("Sources for searches"), choices=SEARCHED, widget=forms.CheckboxSelectMultiple
    )
    max_hits = Project._meta.get_field("max_hits").formfield(label=gettext_lazy("Most hits in a search"))
    exa_daily_budget = Project._meta.get_field("exa_daily_budget").formfield(
        label=gettext_lazy("Daily budget for web searches, in US dollars")
    )


def _opened_with(request: HttpRequest) -> Json | None:
    policy = forms.JSONField(required=False).clean(request.POST.get("opened_with"))
    return policy if isinstance(policy, dict) and policy.keys() == set(POLICY_FIELDS) else None


def settings_page(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    current = {name: getattr(actor.project, name) for name in POLICY_FIELDS}
    opened_with = _opened_with(request) or current
    form = PolicyForm(request.POST or None, initial=opened_with)
    if form.is_valid():
        # Only what this owner edited is sent, so a page left open cannot undo what another has changed since.
        edited = {name: form.cleaned_data[name] for name in form.changed_data}
        call(actor, "policy_change", policy=edited, opened_with={name: opened_with[name] for name in edited})
        return done(request, _("The policy is saved."), request.path)
    shown = json.dumps(opened_with, default=str)
    hook = webhook_of(actor.project) if actor.project.webhook_url and actor.may(OWNERS) else None
    return page(request, actor, "settings", form=form, opened_with=shown, stages=STAGES, webhook=hook)


@require_POST
def webhook(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    webhook_set(actor, posted(request, "url"))
    return done(request, _("The webhook is saved."), reverse("admin:settings", args=[slug]))


@require_POST
def webhook_test(request: HttpRequest, slug: str) -> HttpResponse:
    webhook_send_test(actor_in(request, slug))
    return done(request, _("The webhook took the test message."), reverse("admin:settings", args=[slug]))


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    project = members.project_start(actor_in(request, slug), posted(request, "slug"))
    return done(request, _("The project is started."), f"{reverse('admin:index')}?project={project.slug}")


def evidence(request: HttpRequest, slug: str) -> HttpResponse:
    files, content = call(actor_in(request, slug), "evidence_export")["files"], io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(f"{slug}-evidence/{path}", text)
    named = {"Content-Disposition": f'attachment; filename="{slug}-evidence.zip"'}
    return HttpResponse(content.getvalue(), content_type="application/zip", headers=named)
