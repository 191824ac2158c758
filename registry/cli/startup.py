"""Starting Django for a command that works on the database itself."""

import os
from functools import cache
from pathlib import Path

from registry_common.errors import Refusal, Unavailable


def load_django() -> None:
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "registry.settings"  # the user's shell may name their own project's
    django.setup()


@cache
def start_django(*, migrate: bool = False) -> None:
    """Leaves the database created, migrated and guarded, with its `default` project. Migrates only if it must."""
    load_django()
    from django.db import DatabaseError

    from ledger import guards
    from registry.accounts.users import default_project_ensure
    from registry.instance.disks import full_disk

    try:
        if migrate or _is_behind():
            _migrate(always=migrate)
        guards.require()
        default_project_ensure()
    except DatabaseError as problem:
        if disk_full := full_disk(problem):
            raise disk_full from None
        message = f"The database cannot be used: {' '.join(str(problem).split())}"
        raise Unavailable("database_unavailable", message, "`research-registry doctor` shows the settings.") from None


def _is_behind() -> bool:
    """Compares file names with the applied migrations, which is far quicker than loading the migrations."""
    from django.apps import apps
    from django.db import connection

    if "django_migrations" not in connection.introspection.table_names():
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        applied = set(cursor.fetchall())
    shipped = _shipped_migrations()
    if newer := sorted(name for name in applied - shipped if name[0] in apps.app_configs):
        raise Refusal(
            "database_too_new", f"A later release has migrated this database ({'.'.join(newer[0])}).", "Upgrade."
        )
    if shipped - applied:
        return True
    return not _is_set_up()


def _shipped_migrations() -> set[tuple[str, str]]:
    from django.apps import apps

    return {
        (app.label, file.stem) for app in apps.get_app_configs() for file in Path(app.path).glob("migrations/0*.py")
    }


def _is_set_up() -> bool:
    """The first project is made after the guards, so a database without one was left part-way through its set-up."""
    from ledger.models import Project

    return Project.objects.exists()


def _migrate(always: bool) -> None:
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from filelock import FileLock

    from registry.accounts.users import default_project_ensure
    from registry.cli.new_database import create_tables

    with FileLock(settings.REGISTRY_HOME / "migrate.lock"):  # two first commands may start together
        if not always and connection.vendor == "sqlite" and not connection.introspection.table_names():
            create_tables(_shipped_migrations())
            default_project_ensure()
        elif always or _is_behind():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
            default_project_ensure()
