"""The guards as each engine's triggers, with the ways round a plain trigger closed."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Model

from ledger.guards.rules import KEPT, Guard, every_guard

PREFIX = "guard_"


class Trigger(NamedTuple):
    name: str
    statements: tuple[str, ...]


def _name(model: type[Model], name: str) -> str:
    return f"{PREFIX}{model._meta.model_name}_{name}"


def _unique_keys(model: type[Model]) -> Iterator[list[str]]:
    columns = {field.name: str(field.column) for field in model._meta.concrete_fields}
    yield from ([columns[field.name]] for field in model._meta.concrete_fields if field.unique)
    yield from ([columns[name] for name in unique.fields] for unique in model._meta.total_unique_constraints)


def _no_replacing(model: type[Model]) -> Guard:
    """SQLite's INSERT OR REPLACE removes the row that it clashes with, and fires no DELETE trigger."""
    table = model._meta.db_table
    clashes = (" AND ".join(f"{column} = NEW.{column}" for column in key) for key in _unique_keys(model))
    clash = " OR ".join(f"EXISTS (SELECT 1 FROM {table} WHERE {condition})" for condition in clashes)
    return Guard(model, "not_replaced", "INSERT", clash, f"rows of {table} are never replaced")


def for_sqlite() -> Iterator[Trigger]:
    for model, name, event, refused_when, message in (*every_guard(), *map(_no_replacing, KEPT)):
        name = _name(model, name)
        create = (
            f"CREATE TRIGGER {name} BEFORE {event} ON {model._meta.db_table} WHEN {refused_when} "
            f"BEGIN SELECT RAISE(ABORT, '{message}'); END"
        )
        yield Trigger(name, (create,))


def for_postgresql() -> Iterator[Trigger]:
    for guard in every_guard():
        yield _postgresql(guard.model, guard.name, guard.event, guard.refused_when, guard.message)
    for model in KEPT:
        yield _postgresql(model, "not_truncated", "TRUNCATE", "TRUE", f"{model._meta.db_table} is never emptied")


def _postgresql(model: type[Model], name: str, event: str, refused_when: str, message: str) -> Trigger:
    name, table = _name(model, name), model._meta.db_table
    statements = (
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"IF ({refused_when}) THEN RAISE EXCEPTION '{message}' USING ERRCODE = '23514'; END IF; RETURN NEW; END $$",
        # A temporary table is searched first unless the path says otherwise, and could pose as one of ours.
        f"DO $$ BEGIN EXECUTE 'ALTER FUNCTION {name}() SET search_path = ' "
        "|| quote_ident(current_schema()) || ', pg_temp'; END $$",
        f"CREATE TRIGGER {name} BEFORE {event} ON {table} "
        f"FOR EACH {'STATEMENT' if event == 'TRUNCATE' else 'ROW'} EXECUTE FUNCTION {name}()",
        # Otherwise session_replication_role = replica would switch it off.
        f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}",
    )
    return Trigger(name, statements)
