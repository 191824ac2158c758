"""A project's webhook: its address, the signature on what is sent to it, and how its last delivery went."""

import hmac
import json
import secrets
import uuid
from base64 import b64decode, b64encode
from urllib.parse import urlsplit

from django.utils import timezone

from ledger.models import Project
from ledger.services.actors import OWNERS, Actor
from ledger.services.events import Change, events_append, locked
from registry.models import Webhook
from registry.notifications.outgoing import check_address, post_json
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.records import Json

SECRET_PREFIX = "whsec_"


def webhook_of(project: Project) -> Webhook:
    secret = SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()
    return Webhook.objects.get_or_create(project=project, defaults={"secret": secret})[0]


def webhook_set(actor: Actor, url: str) -> None:
    """An empty address removes the webhook. Its path is often a secret, so the chain gets only the host."""
    actor.require_person("set the webhook", OWNERS)
    url = url.strip()
    if url == actor.project.webhook_url:
        return
    if url:
        check_address(url)
    with locked(actor.project):
        actor.project.webhook_url = url
        actor.project.save(update_fields=["webhook_url"])
        Webhook.objects.filter(project=actor.project).delete()  # the last receiver must not be able to sign
        events_append(actor, Change("webhook.changed", actor.project.slug, {"host": urlsplit(url).hostname or ""}))


def webhook_send(project: Project, payload: Json) -> None:
    """Raises a Refusal if the receiver did not take it."""
    webhook, body, now = webhook_of(project), json.dumps(payload).encode(), timezone.now()
    row = Webhook.objects.filter(pk=webhook.pk)
    try:
        post_json(project.webhook_url, body, signed_headers(webhook.secret, payload["id"], int(now.timestamp()), body))
    except Refusal as refusal:
        row.update(last_tried_at=now, last_error=str(refusal))
        raise
    row.update(last_tried_at=now, last_error="")


def webhook_send_test(actor: Actor) -> None:
    actor.require_person("test the webhook", OWNERS)
    if not actor.project.webhook_url:
        raise Refusal("no_webhook", _("This project has no webhook."), _("Save an address first."))
    text = f"[{actor.project}] This is a test of the project's webhook."
    sent = {"id": str(uuid.uuid4()), "project": actor.project.slug, "at": timezone.now().isoformat(timespec="seconds")}
    content = {"kind": "test", "title": "Test", "message": text, "sentences": [], "claims": [], "text": text}
    webhook_send(actor.project, sent | content)


def signed_headers(secret: str, message_id: str, timestamp: int, body: bytes) -> dict[str, str]:
    """As the Standard Webhooks specification has them, so that a receiver can use one of its libraries."""
    key = b64decode(secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
