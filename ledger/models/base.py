"""What the ledger's models have in common."""

import re
from dataclasses import fields, is_dataclass
from typing import Any, ClassVar, Self

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from registry_common.errors import Missing

ESCAPED_NUL = re.compile(r"(?<!\\)((?:\\\\)*)\\u0000")


class StorableJSON(DjangoJSONEncoder):
    """Takes dataclasses, and leaves out NUL characters, which PostgreSQL cannot store."""

    def default(self, o: Any) -> Any:
        if is_dataclass(o) and not isinstance(o, type):
            return {field.name: getattr(o, field.name) for field in fields(o)}  # asdict would copy all of it first
        return super().default(o)

    def encode(self, o: Any) -> str:
        text = super().encode(o)
        return ESCAPED_NUL.sub(r"\1", text) if "\\u0000" in text else text


def json_field(default: type[list[Any]] | type[dict[str, Any]] = dict) -> "models.JSONField[Any, Any]":
    return models.JSONField(default=default, blank=True, encoder=StorableJSON)


def in_order_of_creation() -> models.Index:
    """Without it, PostgreSQL may look for a project's first page among the rows of all projects."""
    return models.Index(name="%(class)s_in_order", fields=["project", "id"])


class ProjectRow(models.Model):
    """A row that belongs to one project."""

    project = models.ForeignKey("ledger.Project", models.PROTECT, related_name="%(class)ss")
    # A name rather than a key: the record must outlive the account.
    created_by = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class NumberedRow(ProjectRow):
    """A row that users name by a letter and its number, such as C12, so that one kind is never taken for another."""

    LETTER: ClassVar[str]

    class Meta:
        abstract = True

    @property
    def public_id(self) -> str:
        return self.id_for(self.pk)

    @classmethod
    def id_for(cls, number: int | None) -> str:
        return f"{cls.LETTER}{number}" if number else ""

    @classmethod
    def named(cls, project: models.Model, public_id: str) -> Self:
        match = re.fullmatch(rf"{cls.LETTER}([0-9]{{1,18}})", public_id.strip(), re.IGNORECASE)
        row = match and cls._default_manager.filter(project=project, pk=match[1]).first()
        if not row:
            kind = cls._meta.model_name
            raise Missing(
                f"{kind}_not_found", f"This project has no {kind} {public_id!r}.", f"Ids look like {cls.LETTER}12."
            )
        return row
