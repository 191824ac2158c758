"""What the chain names by its hash, because it is too long or too private to stand in an event."""

from django.db import models


class Attachment(models.Model):
    project = models.ForeignKey("ledger.Project", models.PROTECT, related_name="attachments", db_index=False)
    sha256 = models.CharField(max_length=64)
    content = models.TextField()  # canonical JSON; as in an event, a JSON column would respell its numbers

    class Meta:
        constraints = [models.UniqueConstraint(name="attachment_once_in_a_project", fields=["project", "sha256"])]

    def __str__(self) -> str:
        return self.sha256
