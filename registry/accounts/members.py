"""Who belongs to a project: invitations, roles and removal."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ledger.models import Member, Project
from ledger.services.actors import OWNERS, Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.projects import project_create
from registry.accounts.addresses import spellings, valid_address
from registry.accounts.users import public_url, secret_hash, user_named
from registry.models import Invitation
from registry_common.errors import Conflict, Forbidden, Missing, Refusal
from registry_common.messages import message as _

INVITATION_LASTS = timedelta(days=7)


def project_start(actor: Actor, slug: str) -> Project:
    """Its first member is an owner and can invite anyone to the instance, so it takes an owner to start one."""
    actor.require_person("start another project", OWNERS)
    assert actor.member
    return project_create(slug, actor.member.user, actor.via)


def open_invitations() -> QuerySet[Invitation]:
    unexpired = Invitation.objects.filter(expires_at__gt=timezone.now(), sender__role=Member.Role.OWNER)
    return unexpired.select_related("sender__project", "sender__user")


def invitation_create(actor: Actor, email: str, role: str) -> str:
    """The link, which is seen only now. It replaces any earlier one for that address."""
    actor.require_person("invite a member", OWNERS)
    assert actor.member
    email, secret = valid_address(email), secrets.token_urlsafe(32)
    _require_known(role)
    with locked(actor.project):
        if actor.project.members.filter(user=user_named(email)).exists():
            raise Conflict("already_member", _("{address} is already a member.", address=email))
        Invitation.objects.filter(sender__project=actor.project, email__in=spellings(email)).delete()
        expires_at = timezone.now() + INVITATION_LASTS
        actor.member.invitations.create(email=email, role=role, sha256=secret_hash(secret), expires_at=expires_at)
        events_append(actor, Change("member.invited", data={"member": email, "role": role}))
    return f"{public_url()}/admin/join/{secret}/"


def invitation_withdraw(actor: Actor, invitation: Invitation) -> None:
    actor.require_person("withdraw an invitation", OWNERS)
    with locked(actor.project):
        if Invitation.objects.filter(pk=invitation.pk, sender__project=actor.project).delete()[0]:
            events_append(actor, Change("member.uninvited", data={"member": invitation.email}))


def invitation_for(secret: str) -> Invitation:
    if invitation := open_invitations().filter(sha256=secret_hash(secret)).first():
        return invitation
    raise Missing(
        "invitation_ended", _("This invitation was used, was withdrawn or has expired."), _("Ask for another.")
    )


@transaction.atomic
def invitation_accept(secret: str, user: User) -> Member:
    """`user` has signed in or is new. The link never opens an account that exists, since its sender holds it too."""
    with locked(invitation_for(secret).sender.project):
        invitation = invitation_for(secret)
        if user.username != invitation.email and user != user_named(invitation.email):
            problem = _("This invitation is for {address}.", address=invitation.email)
            raise Forbidden("not_invited", problem, _("Sign in as that user."))
        user.save()
        project = invitation.sender.project
        member, _is_new = Member.objects.get_or_create(project=project, user=user, defaults={"role": invitation.role})
        invitation.delete()
        joined = {"member": user.username, "role": member.role, "invited_by": str(invitation.sender)}
        events_append(Actor.of(member, "browser"), Change("member.joined", data=joined))
    return member


def member_role_change(actor: Actor, member: Member, role: str) -> list[str]:
    """Returns the addresses whose invitations ended with the sender's role."""
    actor.require_person("change a member's role", OWNERS)
    _require_known(role)
    with locked(actor.project):
        if not actor.project.members.filter(pk=member.pk).exclude(role=role).update(role=role):
            return []
        _require_an_owner(actor.project)
        events_append(actor, Change("member.changed", data={"member": str(member), "role": role}))
        return _withdraw_invitations_of(actor, member)


def member_remove(actor: Actor, member: Member) -> list[str]:
    """Their tokens go with them, and what they recorded stays. Returns the addresses whose invitations ended."""
    actor.require_person("remove a member", OWNERS)
    with locked(actor.project):
        withdrawn = _withdraw_invitations_of(actor, member)
        if actor.project.members.filter(pk=member.pk).delete()[0]:
            _require_an_owner(actor.project)
            events_append(actor, Change("member.removed", data={"member": str(member)}))
    return withdrawn


def _withdraw_invitations_of(actor: Actor, sender: Member) -> list[str]:
    """A sender has seen the links, and could use one to regain the role that they have lost."""
    invitations = list(sender.invitations.filter(expires_at__gt=timezone.now()).order_by("pk"))
    for invitation in invitations:
        invitation_withdraw(actor, invitation)
    return [invitation.email for invitation in invitations]


def _require_known(role: str) -> None:
    if role not in Member.Role.values:
        raise Refusal("unknown_role", _("A role is owner, auditor or author."))


def _require_an_owner(project: Project) -> None:
    if not project.members.filter(role=Member.Role.OWNER).exists():
        raise Conflict("last_owner", _("A project needs an owner."), _("Make another member an owner first."))
