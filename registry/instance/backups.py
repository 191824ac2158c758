"""An embedded instance's backup is a copy of its database. It can be restored to either engine."""

import os
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import Model

from ledger import guards
from ledger.models import Event, Project, StoredFile
from ledger.rules.chain import first_break
from registry_common.errors import Conflict, Refusal

DATABASE, BACKUP = "registry.sqlite3", "backup"


def backup_write(file: Path) -> None:
    """One consistent moment, even while the server writes. The file appears whole or not at all."""
    if connection.vendor != "sqlite":
        raise Refusal("use_pg_dump", "This instance is on PostgreSQL.", "Back it up with `pg_dump --format=custom`.")
    if file.exists():
        raise Conflict("file_exists", f"{file} exists, and a backup overwrites nothing.")
    if not file.parent.is_dir():
        raise Refusal("no_such_folder", f"There is no folder {file.parent}.")
    with TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder, DATABASE)
        _copy(Path(connection.settings_dict["NAME"]), draft)
        draft.chmod(0o600)
        draft.rename(file)


def backup_restore(file: Path) -> None:
    """Into an unused instance only. Either all of it arrives, with every chain verified, or nothing changes."""
    if not guards.are_ours():
        raise Refusal("owner_required", "A restore must run as the tables' owner, as `migrate` does.")
    _require_unused()
    with _opened(file) as copy:
        for project in Project.objects.using(BACKUP):
            _require_chain(project)
        if connection.vendor == "sqlite":
            _copy(copy, Path(connection.settings_dict["NAME"]), journal="WAL")
        else:
            _move()


def _require_unused() -> None:
    if Event.objects.all()[1:2].exists():  # the first made the project `default`
        hint = "Restore into a new REGISTRY_HOME, or a new database."
        raise Conflict("instance_in_use", "This instance already holds work, and a restore overwrites nothing.", hint)


def _require_chain(project: Project) -> None:
    if broken := first_break(event.as_json() for event in project.events.order_by("seq").iterator()):
        raise Refusal("chain_broken", f"In project {project}, {broken}.", "Nothing was restored.")


def _copy(source: Path, target: Path, journal: str = "DELETE") -> None:
    try:
        with (
            closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True, timeout=60)) as original,
            closing(sqlite3.connect(target, timeout=60)) as copy,
        ):
            original.execute("SELECT 1 FROM ledger_event LIMIT 1")
            original.backup(copy)
            copy.execute(f"PRAGMA journal_mode={journal}")
            [damage] = copy.execute("PRAGMA quick_check(1)").fetchone()
            if damage != "ok":
                raise sqlite3.DatabaseError("it is damaged")
    except sqlite3.Error as problem:
        raise Refusal("not_copied", f"{source} could not be copied as a registry's database: {problem}.") from None


@contextmanager
def _opened(file: Path) -> Iterator[Path]:
    """A copy of the backup, migrated to this release, and readable as the database BACKUP."""
    with TemporaryDirectory(dir=settings.REGISTRY_HOME) as folder:
        copy = Path(folder, DATABASE)
        _copy(file, copy)
        # In a process of its own, since the guards are installed on a process's default database.
        embedded = os.environ | {"REGISTRY_HOME": folder, "REGISTRY_DATABASE_URL": "", "REGISTRY_REDIS_URL": ""}
        done = subprocess.run([sys.executable, "-Pm", "registry", "migrate"], env=embedded, capture_output=True)
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise Refusal("not_migrated", f"{file} cannot be opened. {reason.removeprefix('research-registry: ')}")
        described = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": copy}}
        connections.settings[BACKUP] = connections.configure_settings(described)["default"]
        try:
            yield copy
        finally:
            connections[BACKUP].close()


@transaction.atomic
def _move() -> None:
    models = [
        model for model in apps.get_models(include_auto_created=True) if model._meta.managed and not model._meta.proxy
    ]
    guards.drop()  # which also locks the ledger's tables until the end
    _require_unused()
    with connection.cursor() as cursor:
        cursor.execute(f"TRUNCATE {', '.join(model._meta.db_table for model in models)}")
        for model in models:
            _move_rows(model)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    connection.check_constraints()
    guards.install()
    for project in Project.objects.all():
        _require_chain(project)


def _move_rows(model: type[Model]) -> None:
    """Past the ORM's saving, which would stamp each row with a new time of creation."""
    fields = model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    stored = model._base_manager.using(BACKUP).values_list(*(field.attname for field in fields))
    database = connections["default"]
    with database.cursor() as cursor, cursor.copy(f"COPY {model._meta.db_table} ({columns}) FROM STDIN") as copy:
        for row in stored.iterator(chunk_size=1 if model is StoredFile else 500):
            copy.write_row([field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)])
