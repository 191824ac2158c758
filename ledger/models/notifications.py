"""News about cited works, for a project's members."""

from django.db import models

from ledger.models.base import ProjectRow, json_field


class Notification(ProjectRow):
    kind = models.CharField(max_length=20)  # retraction, different_work, concern, correction or reinstatement
    title = models.TextField()  # of the work
    message = models.TextField()
    sentences = json_field(list)  # {"manuscript", "file", "line", "text"} of each that leans on the work
    claims = json_field(list)  # the ids of those that rest on it
    fingerprint = models.CharField(max_length=64)  # of the work and the notice, so that members hear of it once
    read_by = models.ManyToManyField("ledger.Member", blank=True, related_name="+")
    posted = models.BooleanField(default=False, db_index=True)  # its e-mails and its webhook have been queued

    class Meta:
        constraints = [models.UniqueConstraint(name="notification_once", fields=["project", "fingerprint"])]

    def __str__(self) -> str:
        return f"{self.kind}: {self.title}"
