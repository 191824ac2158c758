"""Manuscripts as they were handed in. The ledger keeps their sentences, tables and hashes, never their files."""

from dataclasses import replace

from django.db import models

from ledger.manuscripts.parts import ParsedManuscript, Sentence, Table
from ledger.models.base import ProjectRow, json_field
from ledger.models.papers import CheckedReference
from ledger.text.figures import numbers_in
from retrieval.records import Problem

STORED_FORMAT = 2


class Manuscript(ProjectRow):
    name = models.CharField(max_length=255)
    latest = models.ForeignKey("ManuscriptVersion", models.PROTECT, null=True, related_name="+")
    # The last event that changed its text, its audit or a verdict on its references. A gate from before it is stale.
    changed_seq = models.PositiveBigIntegerField(default=0)
    handed_in_at = models.DateTimeField()
    archived = models.BooleanField(default=False)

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
    tables = json_field(list)
    problems = json_field(list)
    stored_format = models.PositiveSmallIntegerField(default=STORED_FORMAT)
    # Format 1 read some sentences differently. This gives their identities now, by their identities then.
    renamed_units = json_field()

    class Meta:
        constraints = [models.UniqueConstraint(name="version_once_in_a_manuscript", fields=["manuscript", "number"])]

    def __str__(self) -> str:
        return f"{self.main}, version {self.number}"

    @property
    def parsed_sentences(self) -> tuple[Sentence, ...]:
        sentences = tuple(map(Sentence.from_json, self.sentences))
        if self.stored_format == 1:  # which kept no numbers
            return tuple(replace(each, numbers=tuple(numbers_in(each.text, each.line))) for each in sentences)
        return sentences

    @property
    def parsed_tables(self) -> tuple[Table, ...]:
        return tuple(map(Table.from_json, self.tables))

    @property
    def audit(self) -> "AuditRecord | None":
        return self.audits.order_by("pk").last()

    def parsed(self) -> ParsedManuscript:
        return ParsedManuscript(
            main=self.main,
            digests=self.digests,
            references=tuple(citation.reference for citation in self.citations.order_by("pk")),
            sentences=self.parsed_sentences,
            problems=tuple(Problem(**problem) for problem in self.problems),
            title=self.title,
            tables=self.parsed_tables,
        )


class Citation(CheckedReference):
    """A cited entry of one version. Only those of a manuscript's latest version fall due."""

    project = models.ForeignKey("ledger.Project", models.PROTECT, related_name="citations")
    version = models.ForeignKey(ManuscriptVersion, models.PROTECT, related_name="citations")
    key = models.TextField()

    def __str__(self) -> str:
        return self.key


class AuditRecord(ProjectRow):
    """What an audit found of a version's citations and numbers. A new row is made only when that changes."""

    version = models.ForeignKey(ManuscriptVersion, models.PROTECT, related_name="audits")
    sha256 = models.CharField(max_length=64)
    citations = json_field(list)
    numbers = json_field(list)
    tracings = json_field(list)

    def __str__(self) -> str:
        return self.sha256[:12]
