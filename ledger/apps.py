from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class LedgerConfig(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        pre_migrate.connect(drop_guards, sender=self)
        post_migrate.connect(install_guards, sender=self)


# The guards are built from the models, which cannot be imported until the apps are loaded.


def drop_guards(plan: list[Any], **_: Any) -> None:
    from ledger import guards

    if plan:
        guards.drop()


def install_guards(**_: Any) -> None:
    from django.db import connection

    from ledger import guards

    if "ledger_claim" in connection.introspection.table_names():
        guards.install()
