"""Users, tokens and one-time sign-in links."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from ledger.compiled_queries import compiled
from ledger.models import Member, Project
from ledger.services.actors import OWNERS, Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.projects import project_create
from registry.accounts.addresses import spellings, valid_address
from registry.instance.home import last_address
from registry.models import SignInLink, Token
from registry_common.errors import Conflict, Missing
from registry_common.messages import message as _

LOCAL_OWNER, DEFAULT_PROJECT = "owner", "default"
LINK_LASTS = timedelta(hours=24)


def secret_hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def public_url() -> str:
    """Where a browser reaches this instance."""
    return settings.PUBLIC_URL or last_address(settings.REGISTRY_HOME)


def user_named(typed: str) -> User | None:
    """By address. The local owner is named "owner", and also by the address that they have added."""
    names = spellings(typed)
    named = User.objects.filter(username__in=names).order_by("pk").first()
    return named or User.objects.filter(username=LOCAL_OWNER, email__in=names).exclude(email="").first()


def user_for(email: str = "") -> User:
    """The user with this address, made if need be and with no password. With no address, the local owner."""
    email = valid_address(email) if email.strip() else ""
    name, defaults = email or LOCAL_OWNER, {"email": email, "password": make_password(None)}
    return user_named(name) or User.objects.get_or_create(username=name, defaults=defaults)[0]


def local_owner_address_set(owner: User, typed: str) -> None:
    """Every other user's address is their name. An empty address removes it."""
    address = valid_address(typed) if typed.strip() else ""
    if address and user_named(address) not in (None, owner):
        raise Conflict("address_taken", _("{address} belongs to another account.", address=address))
    owner.email = address
    owner.save(update_fields=["email"])


def default_project_ensure() -> None:
    if not Project.objects.filter(slug=DEFAULT_PROJECT).exists():
        try:
            project_create(DEFAULT_PROJECT, user_for())
        except Conflict:
            return  # another first command was quicker


def command_actor(slug: str) -> Actor:
    """Whoever has the server's shell acts as the member who started the project. Once they have left, it is nobody."""
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        hint = "`research-registry project create` makes one."
        raise Missing("project_not_found", f"There is no project {slug!r}.", hint)
    founder = project.events.get(seq=1).as_json()["data"]["owner"]
    return Actor(project, "command", project.members.filter(user__username=founder).select_related("user").first())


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
        in_force = Token.objects.filter(pk=token.pk, member__project=actor.project, revoked_at=None)
        if in_force.update(revoked_at=timezone.now()):
            events_append(actor, Change("token.revoked", data={"token": token.pk}))


def token_holder(secret: str) -> Member | None:
    return next(iter(_token_holders(secret_hash(secret))), None)


@compiled
def _token_holders(sha256: str) -> QuerySet[Member]:
    in_force = {"tokens__sha256": sha256, "tokens__revoked_at": None, "user__is_active": True}
    return Member.objects.select_related("project", "user").filter(**in_force)


def sign_in_link(user: User) -> str:
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.create(user=user, sha256=secret_hash(secret), expires_at=timezone.now() + LINK_LASTS)
    return f"{public_url()}/admin/enter/{secret}/"


def sign_in_link_for(secret: str) -> SignInLink | None:
    links = SignInLink.objects.filter(sha256=secret_hash(secret), expires_at__gt=timezone.now(), user__is_active=True)
    return links.select_related("user").first()


def sign_in_link_use(link: SignInLink) -> bool:
    """Of two requests that bring the same link, only one deletes it."""
    deleted, _by_model = SignInLink.objects.filter(pk=link.pk).delete()
    return bool(deleted)
