"""Triggers that hold the ledger's rules against any client of the database.

They are dropped before migrations and installed after them: SQLite silently loses a table's triggers when a migration
remakes it, and both engines refuse some schema changes while triggers stand.
"""

from django.db import connection, transaction

from ledger.guards.triggers import PREFIX, Trigger, for_postgresql, for_sqlite
from registry_common.errors import Unavailable


def _on_sqlite() -> bool:
    return connection.vendor == "sqlite"


def _expected() -> list[Trigger]:
    return list(for_sqlite() if _on_sqlite() else for_postgresql())


def _names(query: str) -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return {name for (name,) in cursor.fetchall() if name.startswith(PREFIX)}


def _standing() -> set[str]:
    if _on_sqlite():
        return _names("SELECT name FROM sqlite_master WHERE type = 'trigger'")
    return _names("SELECT tgname FROM pg_trigger WHERE tgenabled = 'A' AND pg_table_is_visible(tgrelid)")


@transaction.atomic
def drop() -> None:
    if _on_sqlite():
        statements = [f"DROP TRIGGER {name}" for name in _standing()]
    else:
        functions = _names("SELECT proname FROM pg_proc WHERE pronamespace = current_schema()::regnamespace")
        statements = [f"DROP FUNCTION {name} CASCADE" for name in functions]
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


@transaction.atomic
def install() -> None:
    drop()
    with connection.cursor() as cursor:
        for trigger in _expected():
            for statement in trigger.statements:
                cursor.execute(statement)


def are_ours() -> bool:
    """Whether this connection could drop them. On SQLite, whoever can write the file can."""
    if _on_sqlite():
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_has_role(relowner, 'MEMBER') FROM pg_class WHERE oid = 'ledger_claim'::regclass")
        return bool(cursor.fetchone()[0])


def require() -> None:
    """Refuses to go on over a database that would not defend itself, such as one left by a failed migration."""
    if missing := sorted({trigger.name for trigger in _expected()} - _standing()):
        raise Unavailable(
            "guards_missing",
            f"The database lacks {len(missing)} of its guards, such as {missing[0]}.",
            "Find out why, then run `research-registry migrate` as the tables' owner to restore them.",
        )
