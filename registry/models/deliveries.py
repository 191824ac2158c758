"""Notifications on their way out."""

import uuid

from django.db import models

from ledger.models import Member, Notification, Project


class Webhook(models.Model):
    """What goes with a project's webhook address. It is made on first use, and deleted when the address changes."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    secret = models.CharField(max_length=100)
    last_tried_at = models.DateTimeField(null=True)
    last_error = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Webhook of {self.project}"


class Delivery(models.Model):
    """A notification on its way to one member's mailbox or, with no member, to the project's webhook."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # lets a receiver tell a repeat from a new message
    notification = models.ForeignKey(Notification, models.CASCADE, related_name="deliveries")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, db_index=True)  # empty once it is sent, or given up
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return str(self.member or "webhook")
