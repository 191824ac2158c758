"""Sending notifications by e-mail and webhook. Each recipient has a row, so one's failure repeats nobody's message."""

import html
import logging
from datetime import timedelta
from email.utils import parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from ledger.models import Notification
from registry.accounts.users import public_url
from registry.models import Delivery
from registry.notifications.webhooks import webhook_send
from registry_common.errors import Refusal
from registry_common.progress import Progress, unwatched
from retrieval.records import Json

log = logging.getLogger(__name__)

FIRST_PAUSE = timedelta(minutes=1)  # doubled after each failure, so that the attempts span about three days
MOST_ATTEMPTS = 13
SENTENCES_IN_A_MESSAGE = 50
HEADINGS = {"different_work": "Wrong identifier", "concern": "Expression of concern"}


def deliveries_are_due() -> bool:
    return Notification.objects.filter(posted=False).exists() or _due().exists()


def deliveries_send(progress: Progress = unwatched) -> None:
    for notification in Notification.objects.filter(posted=False).select_related("project"):
        _post(notification)
    failed: dict[tuple[int, int | None], str] = {}
    due = list(_due().select_related("notification__project", "member__user").order_by("attempts", "due_at")[:500])
    for done, delivery in enumerate(due):
        progress(done, len(due), "sending")
        # A recipient that has just timed out is not waited for again, message after message, while others queue.
        recipient = delivery.notification.project_id, delivery.member_id
        if error := failed.get(recipient) or _send(delivery):
            failed[recipient] = error
        _record(delivery, error)


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(due_at__lte=Now())


@transaction.atomic
def _post(notification: Notification) -> None:
    if not Notification.objects.filter(pk=notification.pk, posted=False).update(posted=True):
        return
    project = notification.project
    if settings.EMAIL_HOST:
        for member in project.members.filter(user__is_active=True).exclude(user__email=""):
            notification.deliveries.create(member=member, due_at=Now())
    if project.webhook_url:
        notification.deliveries.create(due_at=Now())


def _send(delivery: Delivery) -> str:
    """What went wrong, if anything did. Members read it, so it quotes neither an address nor a server's reply."""
    project = delivery.notification.project
    try:
        if delivery.member:
            _email(delivery, delivery.member.user.email).send()
        elif project.webhook_url:
            webhook_send(project, _payload(delivery))
        else:
            return "The webhook has been removed."
    except Refusal as refusal:
        return str(refusal)
    except (OSError, ValueError) as problem:
        return f"The message could not be handed over ({type(problem).__name__})."
    return ""


def _record(delivery: Delivery, error: str) -> None:
    row, attempts = Delivery.objects.filter(pk=delivery.pk), delivery.attempts + 1
    if not error:
        row.update(attempts=attempts, error="", due_at=None, sent_at=Now())
        return
    log.warning("Notification %s did not reach %s: %s", delivery.notification_id, delivery, error)
    again = Now() + FIRST_PAUSE * 2**delivery.attempts if attempts < MOST_ATTEMPTS else None
    row.update(attempts=attempts, error=error, due_at=again)


def _subject(notification: Notification) -> str:
    heading = HEADINGS.get(notification.kind, notification.kind.capitalize())
    return f"[{notification.project}] {heading}: {' '.join(notification.title.split())[:150]}"


def _text(notification: Notification) -> str:
    shown = notification.sentences[:SENTENCES_IN_A_MESSAGE]
    lines = [notification.title, "", notification.message, ""]
    lines.append("Sentences that lean on it:" if shown else "No sentence of a manuscript leans on it.")
    for sentence in shown:
        manuscript = "" if sentence["manuscript"] == sentence["file"] else f"{sentence['manuscript']}, "
        lines.append(f"  {manuscript}{sentence['file']}:{sentence['line']}  {sentence['text']}")
    if more := len(notification.sentences) - len(shown):
        lines.append(f"  and {more} more")
    if notification.claims:
        lines += ["", f"Claims that rest on it: {', '.join(notification.claims)}"]
    return "\n".join([*lines, "", f"{public_url()}/admin/", ""])


def _email(delivery: Delivery, address: str) -> EmailMessage:
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {"Message-ID": f"<{delivery.pk}@{domain}>", "Auto-Submitted": "auto-generated"}
    return EmailMessage(_subject(delivery.notification), _text(delivery.notification), to=[address], headers=headers)


def _payload(delivery: Delivery) -> Json:
    notification = delivery.notification
    return {
        "id": str(delivery.pk),
        "project": notification.project.slug,
        "at": notification.created_at.isoformat(timespec="seconds"),
        **{name: getattr(notification, name) for name in ("kind", "title", "message", "sentences", "claims")},
        # Chat services show this field, and would read <!channel> in a title as a command.
        "text": html.escape(f"{_subject(notification)}\n\n{_text(notification)}", quote=False),
    }
