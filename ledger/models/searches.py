"""Searches that a project has saved, and what its web searches cost."""

import uuid

from django.db import models

from ledger.models.base import ProjectRow, json_field


class Search(ProjectRow):
    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    tool = models.CharField(max_length=30)
    result = json_field()
    citations = json_field(list)  # for each of its papers, the record to cite

    class Meta:
        verbose_name_plural = "searches"

    def __str__(self) -> str:
        return str(self.uid)


class ExaSpend(models.Model):
    project = models.ForeignKey("ledger.Project", models.PROTECT, related_name="+")
    day = models.DateField()
    dollars = models.DecimalField(max_digits=12, decimal_places=6, default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="exa_spend_once_a_day", fields=["project", "day"])]

    def __str__(self) -> str:
        return f"{self.day}: ${self.dollars}"
