"""What every process shares about the sources. Times are seconds since 1970; none of it belongs to a project."""

from datetime import date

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


class Dump(models.Model):
    """One load of a source's dump. See retrieval.dumps.table."""

    source = models.CharField(max_length=32)
    date = models.DateField()  # the latest in its records or its file's name
    records = models.PositiveIntegerField(default=0)
    ready = models.BooleanField(default=False)
    path = models.TextField()
    saved = models.FloatField()  # the file's time, when it was last read

    def __str__(self) -> str:
        return f"{self.source} dump {self.date if self.date > date.min else 'of unknown date'}"

    @classmethod
    def in_use(cls) -> list["Dump"]:
        return list({dump.source: dump for dump in cls.objects.filter(ready=True).order_by("source", "pk")}.values())


class DumpPart(models.Model):
    dump = models.ForeignKey(Dump, models.CASCADE, related_name="parts", db_index=False)
    number = models.PositiveIntegerField()
    body = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(name="part_once_in_a_dump", fields=["dump", "number"])]

    def __str__(self) -> str:
        return f"{self.dump_id} {self.number}"
