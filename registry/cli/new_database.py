"""Making the tables of a new database straight from the models, which spares a first command two seconds."""

from collections.abc import Iterable

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model


def create_tables(migrations: Iterable[tuple[str, str]]) -> None:
    """Records these migrations, each an app and a name, as applied. They have no data to carry over yet."""
    applied = MigrationRecorder.Migration
    models: list[type[Model]] = [applied, *apps.get_models()]
    with connection.schema_editor() as editor:  # one transaction, so a crash leaves the database empty
        for model in models:
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        applied.objects.bulk_create(applied(app=app, name=name) for app, name in sorted(migrations))
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
