"""A project's policy, members and tokens."""

import io
import zipfile
from typing import Any, get_args

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from ledger.models import Member, Project
from ledger.rules.policy import STAGES
from ledger.services.actors import OWNERS, Actor
from ledger.services.projects import POLICY_FIELDS, policy_change
from registry.accounts import members, users
from registry.models import Token
from registry.notifications.webhooks import webhook_set
from registry.operations.academic import Source
from registry.web.admin.access import actor_in
from registry.web.admin.jobs import call
from registry.web.admin.pages import done, page, posted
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


def _own(actor: Actor, name: str) -> str:
    return reverse(f"admin:{name}", args=[actor.project.slug])


def settings_page(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    policy = {name: getattr(actor.project, name) for name in POLICY_FIELDS}
    form = PolicyForm(request.POST or None, initial=policy)
    if form.is_valid():
        policy_change(actor, **form.cleaned_data)
        return done(request, _("The policy is saved."), request.path)
    return page(request, actor, "settings", form=form, stages=STAGES)


@require_POST
def webhook(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    webhook_set(actor, posted(request, "url"))
    return done(request, _("The webhook is saved."), _own(actor, "settings"))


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


def members_page(request: HttpRequest, slug: str) -> HttpResponse:
    return _members_page(request, actor_in(request, slug))


def _members_page(request: HttpRequest, actor: Actor, **shown_once: Any) -> HttpResponse:
    """A new secret goes straight into this reply, so that no cookie or session ever holds it."""
    tokens = Token.objects.filter(member__project=actor.project, revoked_at=None).select_related("member__user")
    context = {
        "members": actor.project.members.select_related("user").order_by("user__username"),
        "invitations": members.invitations_standing().filter(sender__project=actor.project).order_by("pk"),
        "tokens": (tokens if actor.may(OWNERS) else tokens.filter(member=actor.member)).order_by("-pk"),
        "roles": Member.Role.values,
        "address": users.public_url(),
    }
    return page(request, actor, "members", **context, **shown_once)


def invite(request: HttpRequest, slug: str) -> HttpResponse:
    if request.method != "POST":
        return members_page(request, slug)
    actor, email = actor_in(request, slug), posted(request, "email")
    link = members.invitation_create(actor, email, posted(request, "role"))
    return _members_page(request, actor, new_link=link, invited=email)


@require_POST
def uninvite(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    actor = actor_in(request, slug)
    invitation = get_object_or_404(members.invitations_standing(), pk=pk, sender__project=actor.project)
    members.invitation_withdraw(actor, invitation)
    return done(request, _("The invitation is withdrawn."), _own(actor, "members"))


@require_POST
def role(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    actor = actor_in(request, slug)
    members.member_role_change(actor, get_object_or_404(actor.project.members, pk=pk), posted(request, "role"))
    return done(request, _("The role is changed."), _own(actor, "members"))


@require_POST
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    actor = actor_in(request, slug)
    member = get_object_or_404(actor.project.members, pk=pk)
    members.member_remove(actor, member)
    then = "admin:index" if member == actor.member else _own(actor, "members")
    return done(request, _("%(member)s is removed, with their tokens.") % {"member": member}, then)


def token_create(request: HttpRequest, slug: str) -> HttpResponse:
    if request.method != "POST":
        return members_page(request, slug)
    actor = actor_in(request, slug)
    name = forms.CharField(max_length=100, required=False).clean(request.POST.get("name"))
    return _members_page(request, actor, new_token=users.token_create(actor, name))


@require_POST
def token_revoke(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    actor = actor_in(request, slug)
    users.token_revoke(actor, get_object_or_404(Token, pk=pk, member__project=actor.project))
    return done(request, _("The token is revoked."), _own(actor, "members"))
