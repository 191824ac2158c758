"""A database that is made from the models is the one that the migrations make."""

import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing


def started(home, migrate):
    code = f"from registry.cli.startup import start_django; start_django(migrate={migrate})"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("REGISTRY_")}
    subprocess.run([sys.executable, "-c", code], env=environment | {"REGISTRY_HOME": str(home)}, check=True)
    with closing(sqlite3.connect(next(home.glob("*.sqlite3")))) as database:
        # A migration adds its columns at the end, so only the order of the words may differ.
        schema = database.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
        words = {name: sorted(re.findall(r"\w+", sql)) for name, sql in schema}
        return words, set(database.execute("SELECT app, name FROM django_migrations"))


def test_both_ways_give_the_same_tables_indexes_and_guards(tmp_path):
    assert started(tmp_path / "quick", migrate=False) == started(tmp_path / "migrated", migrate=True)
