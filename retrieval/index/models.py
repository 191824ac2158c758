from django.db import models


class IndexedRecord(models.Model):
    """A source's latest word on one version of a work. Rows are never deleted: a work is named for its oldest."""

    name = models.CharField(max_length=20, unique=True)
    body = models.TextField()  # the Record, as JSON
    title_terms = models.TextField()
    body_terms = models.TextField()
    # The span within which it appeared, since many records give only a year.
    first_day = models.CharField(max_length=10)
    last_day = models.CharField(max_length=10)

    def __str__(self) -> str:
        return self.name


class Link(models.Model):
    """Records that share a key may be of one work."""

    key = models.BigIntegerField()
    name = models.CharField(max_length=20)  # of the record

    class Meta:
        constraints = [models.UniqueConstraint(name="link_once", fields=["key", "name"])]

    def __str__(self) -> str:
        return f"{self.key} {self.name}"
