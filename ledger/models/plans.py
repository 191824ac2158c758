"""Plans to reproduce a paper's results."""

from django.db import models

from ledger.models.base import ProjectRow, json_field
from ledger.models.papers import Paper


class ReproPlan(ProjectRow):
    """Never changed: planning the same paper again adds a row."""

    paper = models.ForeignKey(Paper, models.PROTECT, null=True, related_name="plans")  # none for the team's own work
    brief = json_field()  # what the planner has stated so far
    report = json_field()

    def __str__(self) -> str:
        return str(self.report["title"])
