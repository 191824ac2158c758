"""Settings, all from the environment. docs/settings.md lists them."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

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
STORAGES = {
    "default": {"BACKEND": "ledger.storage.DatabaseStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
REDIS_URL = env("REGISTRY_REDIS_URL", "")

# Sources

SOURCES_URL = env("REGISTRY_SOURCES_URL", "").rstrip("/")
# The live services' limits are not ours to scale.
SOURCES_SPEED = float(env("REGISTRY_SOURCES_SPEED") or 1) if SOURCES_URL else 1.0
CONTACT_EMAIL = env("REGISTRY_CONTACT_EMAIL", "")
OPENALEX_API_KEY = env("OPENALEX_API_KEY", "")
SEMANTIC_SCHOLAR_API_KEY = env("SEMANTIC_SCHOLAR_API_KEY", "")
EXA_API_KEY = env("EXA_API_KEY", "")

# Telling members

EMAIL_HOST = env("REGISTRY_EMAIL_HOST", "")  # no mail is sent without it
EMAIL_PORT = int(env("REGISTRY_EMAIL_PORT") or 587)
EMAIL_HOST_USER = env("REGISTRY_EMAIL_USER", "")
EMAIL_HOST_PASSWORD = env("REGISTRY_EMAIL_PASSWORD", "")
EMAIL_SECURITY = env("REGISTRY_EMAIL_SECURITY") or "starttls"
EMAIL_USE_SSL, EMAIL_USE_TLS = EMAIL_SECURITY == "tls", EMAIL_SECURITY not in ("tls", "none")
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env("REGISTRY_EMAIL_FROM") or "research-registry@localhost"
PRIVATE_WEBHOOKS = env("REGISTRY_PRIVATE_WEBHOOKS") == "1"

# Serving

PUBLIC_URL = env("REGISTRY_PUBLIC_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, env("REGISTRY_ALLOWED_HOSTS", "").split(","))]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    # We speak plain HTTP, so an https address means that a proxy stands in front.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

ROOT_URLCONF = "registry.web.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = 200 * 2**20  # the largest bibliography in base64, with its manuscript
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

# Ninja's pages are found by path: installing it as an app would add half a second to every command.
NINJA = Path(str(getattr(find_spec("ninja"), "origin", ""))).parent
# The wheel carries the templates inside the package, and a checkout has them beside it.
OUR_TEMPLATES = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [OUR_TEMPLATES, NINJA / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [NINJA / "static"]
WHITENOISE_USE_FINDERS = True  # straight from the installed packages, with no collectstatic step

# Django

INSTALLED_APPS = [
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "retrieval",
    *["retrieval.index"] * (PACKAGE.parent / "retrieval/index/__init__.py").exists(),
    "ledger",
    "registry",
]
USE_TZ = True
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}},
}
