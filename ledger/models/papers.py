"""Works that a project holds, their pinned texts, and notes on them."""

import unicodedata
from typing import TypeVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.models.base import NumberedRow, ProjectRow, in_order_of_creation, json_field
from retrieval.findings import Finding, Verdict
from retrieval.records import Json, Reference

Row = TypeVar("Row", bound=models.Model)
LONGEST_SEARCH_TEXT = 600  # characters, so that PostgreSQL can index it


def search_text_of(key: str, reference: Json, finding: Json) -> str:
    """What the admin's search looks in, folded as its queries are."""
    work = finding.get("record") or reference
    words = [key, work.get("doi", ""), work.get("arxiv", ""), work.get("title", ""), *work.get("authors", ())]
    return unicodedata.normalize("NFKC", " ".join(filter(None, words))).casefold()[:LONGEST_SEARCH_TEXT]


class NotRemoved(models.Manager[Row]):
    """A removed row stays for the events and ended claims that name it, and is otherwise as if it were gone."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(removed_by="")


class CheckedReference(models.Model):
    """A reference, and the latest thing that the sources have said about it."""

    reference_json = json_field()
    finding_json = json_field()
    # The next three repeat the finding, for filters and counts.
    verdict = models.CharField(max_length=12, choices=[(verdict.value, verdict.value) for verdict in Verdict])
    retracted = models.BooleanField(default=False)
    title = models.TextField(blank=True)
    checked_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        abstract = True

    @property
    def reference(self) -> Reference:
        return Reference.from_json(self.reference_json)

    @property
    def finding(self) -> Finding:
        return Finding.from_json(self.finding_json)


class Paper(NumberedRow, CheckedReference):
    LETTER = "P"

    class Level(models.TextChoices):
        METADATA_ONLY = "metadata_only", _("Incomplete metadata")
        RECORD = "record", _("Record")
        ABSTRACT = "abstract", _("Abstract")
        FULL_TEXT = "full_text", _("Full text")

    key = models.CharField(max_length=200, blank=True)
    evidence_level = models.CharField(max_length=13, choices=Level)
    # "retracted" or "different_work", once a second, uncached answer has agreed.
    contradiction = models.CharField(max_length=14, blank=True)
    search_text = models.TextField(blank=True)
    removed_by = models.TextField(blank=True)

    objects = NotRemoved["Paper"]()

    class Meta:
        indexes = [
            in_order_of_creation(),
            *(
                models.Index(
                    name=f"paper_by_{column}", fields=["project", column, "id"], condition=models.Q(removed_by="")
                )
                for column in ("verdict", "evidence_level", "retracted")
            ),
            models.Index(
                name="paper_search", fields=["project", "id", "search_text"], condition=models.Q(removed_by="")
            ),
        ]

    def __str__(self) -> str:
        return f"{self.public_id} {self.title}"


class PaperName(models.Model):
    """An identifier or a title under which a paper may be looked for. A shared name does not make two works one."""

    project = models.ForeignKey("ledger.Project", models.PROTECT, related_name="+", db_index=False)
    paper = models.ForeignKey(Paper, models.PROTECT, related_name="names")
    name = models.CharField(max_length=300)

    class Meta:
        constraints = [models.UniqueConstraint(name="paper_name_once", fields=["project", "name", "paper"])]

    def __str__(self) -> str:
        return self.name


class Document(NumberedRow):
    """A text of a paper, pinned by the SHA-256 of the PDF, or of the abstract's UTF-8."""

    LETTER = "D"

    class Kind(models.TextChoices):
        ABSTRACT = "abstract", _("Abstract")
        ARXIV = "arxiv", _("Fetched from arXiv")
        OPEN = "open", _("Fetched from an open archive")
        UPLOAD = "upload", _("Uploaded")

    paper = models.ForeignKey(Paper, models.PROTECT, related_name="documents")
    kind = models.CharField(max_length=8, choices=Kind)
    sha256 = models.CharField(max_length=64)
    file = models.FileField(max_length=200, blank=True)
    pages = json_field(list)
    labels = json_field(list)
    manifest = json_field()
    # Why it may not be the paper. While this is set, and no person has confirmed it, it verifies nothing.
    doubt = models.TextField(blank=True)
    confirmed_by = models.TextField(blank=True)
    rejected_by = models.TextField(blank=True)  # a person found that it is not the paper, so nothing reads it
    removed_by = models.TextField(blank=True)  # who erased its file and its text, and when

    objects = NotRemoved["Document"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(name="document_once_for_a_paper", fields=["paper", "sha256", "removed_by"])
        ]

    def __str__(self) -> str:
        return f"{self.public_id} {self.sha256[:12]}"

    @property
    def trusted(self) -> bool:
        return not self.rejected_by and (not self.doubt or bool(self.confirmed_by))


class Note(ProjectRow):
    """A reading note. A later note on the same paper takes its place."""

    paper = models.ForeignKey(Paper, models.PROTECT, related_name="notes")
    answers = json_field(list)

    def __str__(self) -> str:
        return f"Note on {Paper.id_for(self.paper_id)}"


class StoredFile(models.Model):
    """The bytes behind the default storage. Kept in the database, they need no shared disk and no second backup."""

    name = models.CharField(max_length=200, unique=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
