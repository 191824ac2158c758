"""Users, tokens and one-time sign-in links."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.utils import timezone

from ledger.models import Member, Project
from ledger.services.actors import OWNERS, Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.projects import project_create
from registry.instance.home import last_address
from registry.models import SignInLink, Token
from registry_common.errors import Conflict, Missing, Refusal

LOCAL_OWNER, DEFAULT_PROJECT = "owner", "default"
LINK_LASTS = timedelta(hours=24)


def secret_hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def public_url() -> str:
    """Where a browser reaches this instance."""
    return settings.PUBLIC_URL or last_address(settings.REGISTRY_HOME)


def username_for(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email)
        User._meta.get_field("username").run_validators(email)
    except ValidationError:
        raise Refusal("invalid_email", f"{email!r} is not an e-mail address that can name a user.") from None
    return email


def user_for(email: str = "") -> User:
    """The user with this address, made if need be and with no password. With no address, the local owner."""
    email = username_for(email) if email.strip() else ""
    defaults = {"email": email, "password": make_password(None)}
    return User.objects.get_or_create(username=email or LOCAL_OWNER, defaults=defaults)[0]


def default_project_ensure() -> None:
    if not Project.objects.filter(slug=DEFAULT_PROJECT).exists():
        try:
            project_create(DEFAULT_PROJECT, user_for())
        except Conflict:
            return  # another first command was quicker


def owner_of(slug: str) -> Member:
    """Whoever has the server's shell acts as a project's first owner."""
    owners = Member.objects.filter(project__slug=slug, role=Member.Role.OWNER).select_related("project", "user")
    if owner := owners.order_by("pk").first():
        return owner
    raise Missing(
        "project_not_found", f"There is no project {slug!r}.", "`research-registry project create` makes one."
    )


def token_create(actor: Actor, name: str = "") -> str:
    """A new token of the acting member. This is the only time that its secret is seen."""
    assert actor.member
    secret = f"rr_{secrets.token_urlsafe(32)}"
    with locked(actor.project):
        token = Token.objects.create(member=actor.member, name=name, sha256=secret_hash(secret), prefix=secret[:8])
        events_append(actor, Change("token.created", data={"token": token.pk, "name": name}))
    return secret


def token_revoke(actor: Actor, token: Token) -> None:
    if token.member != actor.member:
        actor.require_person("revoke another member's token", OWNERS)
    with locked(actor.project):
        standing = Token.objects.filter(pk=token.pk, member__project=actor.project, revoked_at=None)
        if standing.update(revoked_at=timezone.now()):
            events_append(actor, Change("token.revoked", data={"token": token.pk}))


def token_holder(secret: str) -> Member | None:
    standing = {"tokens__sha256": secret_hash(secret), "tokens__revoked_at": None, "user__is_active": True}
    return next(iter(Member.objects.select_related("project", "user").filter(**standing)), None)


def sign_in_link(user: User) -> str:
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.create(user=user, sha256=secret_hash(secret), expires_at=timezone.now() + LINK_LASTS)
    return f"{public_url()}/admin/enter/{secret}/"


@transaction.atomic
def sign_in_link_use(secret: str) -> User | None:
    links = SignInLink.objects.filter(sha256=secret_hash(secret), expires_at__gt=timezone.now(), user__is_active=True)
    link = links.select_related("user").first()
    return link.user if link and link.delete()[0] else None
