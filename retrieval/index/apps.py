from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class IndexConfig(AppConfig):
    name = "retrieval.index"

    def ready(self) -> None:
        post_migrate.connect(install_full_text, sender=self)


def install_full_text(**_: Any) -> None:
    """After every migration, since SQLite drops a table's triggers whenever Django remakes the table."""
    from retrieval.index import fulltext  # it needs the models, which cannot be imported until the apps are loaded

    fulltext.install()
