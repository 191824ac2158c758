"""What every process shares about the sources. Times are seconds since 1970; none of it belongs to a project."""

from django.db import models


class SourceState(models.Model):
    """Its row is also the lock on the source's queue."""

    name = models.CharField(max_length=32, primary_key=True)
    cooldown_until = models.FloatField(default=0)
    reason = models.CharField(max_length=200, default="")
    status = models.CharField(max_length=32, default="")  # of the failure that began the cooldown
    strikes = models.IntegerField(default=0)  # refusals since the last answer
    announced_gap = models.FloatField(default=0)  # what the source's own headers ask for
    budget_left = models.IntegerField(null=True)
    budget_until = models.FloatField(default=0)

    def __str__(self) -> str:
        return self.name


class Turn(models.Model):
    """A place in a source's queue. It lapses unless its process renews it, so a crash blocks nobody for long."""

    source = models.CharField(max_length=32)
    rank = models.FloatField()
    taken = models.BooleanField(default=False)
    until = models.FloatField()

    def __str__(self) -> str:
        return f"{self.source} {self.pk}"


class CachedAnswer(models.Model):
    key = models.CharField(max_length=64, primary_key=True)
    body = models.TextField()
    expires = models.FloatField(db_index=True)

    def __str__(self) -> str:
        return self.key
