"""Manuscripts as they were handed in. The ledger keeps their sentences and hashes, never their files."""

from django.db import models

from ledger.models.base import ProjectRow, json_field
from ledger.models.papers import CheckedReference


class Manuscript(ProjectRow):
    name = models.CharField(max_length=255)
    latest = models.ForeignKey("ManuscriptVersion", models.PROTECT, null=True, related_name="+")
    # The last event that changed its text or a verdict on its references. A gate from before it is stale.
    changed_seq = models.PositiveBigIntegerField(default=0)
    handed_in_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="manuscript_once_in_a_project", fields=["project", "name"])]

    def __str__(self) -> str:
        return self.name


class ManuscriptVersion(ProjectRow):
    manuscript = models.ForeignKey(Manuscript, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    main = models.TextField()
    title = models.TextField(blank=True)
    digests = json_field()
    sentences = json_field(list)
    problems = json_field(list)

    class Meta:
        constraints = [models.UniqueConstraint(name="version_once_in_a_manuscript", fields=["manuscript", "number"])]

    def __str__(self) -> str:
        return f"{self.main}, version {self.number}"


class Citation(CheckedReference):
    """A cited entry of one version. Only those of a manuscript's latest version fall due."""

    project = models.ForeignKey("ledger.Project", models.PROTECT, related_name="citations")
    version = models.ForeignKey(ManuscriptVersion, models.PROTECT, related_name="citations")
    key = models.TextField()

    def __str__(self) -> str:
        return self.key
