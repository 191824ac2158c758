"""A project's members, invitations and tokens."""

from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ledger.models import Member
from ledger.services.actors import OWNERS, Actor
from registry.accounts import members, users
from registry.models import Token
from registry.web.admin.access import actor_in
from registry.web.admin.pages import done, page, posted

NEW_SECRETS = ("new_link", "new_token")
SECRET_COOKIE_SECONDS = 60
THIS_MACHINE = ("127.0.0.1", "::1", "localhost")


def _members_address(actor: Actor) -> str:
    return reverse("admin:members", args=[actor.project.slug])


def members_page(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    tokens = Token.objects.filter(member__project=actor.project, revoked_at=None).select_related("member__user")
    if not actor.may(OWNERS):
        tokens = tokens.filter(member=actor.member)
    secrets = {
        name: request.get_signed_cookie(name, default="", salt=actor.name, max_age=SECRET_COOKIE_SECONDS)
        for name in NEW_SECRETS
        if name in request.COOKIES
    }
    context = {
        "members": actor.project.members.select_related("user").order_by("user__username"),
        "invitations": members.open_invitations().filter(sender__project=actor.project).order_by("pk"),
        "tokens": tokens.order_by("-pk"),
        "roles": Member.Role.values,
        "address": users.public_url(),
        "address_is_local": urlsplit(users.public_url()).hostname in THIS_MACHINE,
    }
    reply = page(request, actor, "members", **context, **secrets)
    for name in secrets:
        reply.delete_cookie(name, path=_members_address(actor))
    return reply


def _show_once(request: HttpRequest, actor: Actor, name: str, secret: str) -> HttpResponse:
    """Redirects, so that a reload makes no second secret. A cookie carries it over, since a session is stored."""
    reply = redirect(_members_address(actor))
    reply.set_signed_cookie(
        name,
        secret,
        salt=actor.name,
        max_age=SECRET_COOKIE_SECONDS,
        path=_members_address(actor),
        secure=request.is_secure(),
        httponly=True,
        samesite="Strict",
    )
    return reply


@require_POST
def invite(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    link = members.invitation_create(actor, posted(request, "email"), posted(request, "role"))
    return _show_once(request, actor, "new_link", link)


@require_POST
def uninvite(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    actor = actor_in(request, slug)
    invitation = get_object_or_404(members.open_invitations(), pk=pk, sender__project=actor.project)
    members.invitation_withdraw(actor, invitation)
    return done(request, _("The invitation is withdrawn."), _members_address(actor))


@require_POST
def change_role(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    actor, role = actor_in(request, slug), posted(request, "role")
    member = get_object_or_404(actor.project.members, pk=pk)
    withdrawn = members.member_role_change(actor, member, role)
    if member.role == role:
        messages.info(request, _("%(member)s has that role already.") % {"member": member})
        return redirect(_members_address(actor))
    _say_withdrawn(request, withdrawn)
    return done(request, _("The role is changed."), _members_address(actor))


@require_POST
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    actor = actor_in(request, slug)
    member = get_object_or_404(actor.project.members, pk=pk)
    _say_withdrawn(request, members.member_remove(actor, member))
    then = "admin:index" if member == actor.member else _members_address(actor)
    return done(request, _("%(member)s is removed, with their tokens.") % {"member": member}, then)


def _say_withdrawn(request: HttpRequest, addresses: list[str]) -> None:
    if addresses:
        said = _("The invitations that they sent are withdrawn: %(addresses)s. An owner can send new ones.")
        messages.warning(request, said % {"addresses": ", ".join(addresses)})


@require_POST
def token_create(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    name = forms.CharField(max_length=100, required=False).clean(request.POST.get("name"))
    return _show_once(request, actor, "new_token", users.token_create(actor, name))


@require_POST
def token_revoke(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    actor = actor_in(request, slug)
    users.token_revoke(actor, get_object_or_404(Token, pk=pk, member__project=actor.project))
    return done(request, _("The token is revoked."), _members_address(actor))
