"""Settings, all from the environment. docs/settings.md lists them."""

import os
from pathlib import Path
from typing import Any

import dj_database_url

from registry.home import data_folder, stored_secret

env = os.environ.get
PACKAGE = Path(__file__).resolve().parent
REGISTRY_HOME = data_folder()
SECRET_KEY = env("REGISTRY_SECRET_KEY") or stored_secret(REGISTRY_HOME)

# Storage and work

DATABASES: dict[str, Any]
if database_url := env("REGISTRY_DATABASE_URL"):
    DATABASES = {"default": dj_database_url.parse(database_url, conn_max_age=600, conn_health_checks=True)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": REGISTRY_HOME / "registry.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that goes on to write fails at once if another has written; this one waits.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = env("REGISTRY_REDIS_URL", "")

# Sources

SOURCES_URL = env("REGISTRY_SOURCES_URL", "").rstrip("/")
# The live services' limits are not ours to scale.
SOURCES_SPEED = float(env("REGISTRY_SOURCES_SPEED") or 1) if SOURCES_URL else 1.0
CONTACT_EMAIL = env("REGISTRY_CONTACT_EMAIL", "")
OPENALEX_API_KEY = env("OPENALEX_API_KEY", "")
SEMANTIC_SCHOLAR_API_KEY = env("SEMANTIC_SCHOLAR_API_KEY", "")
EXA_API_KEY = env("EXA_API_KEY", "")

# Django

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "retrieval",
]
USE_TZ = True
TIME_ZONE = "UTC"
