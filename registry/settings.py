"""Settings, all from the environment. docs/settings.md lists them."""

import os
import re
import zlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from platformdirs import user_cache_path

from registry.instance.home import data_folder, stored_secret
from registry_common.errors import Refusal

env = os.environ.get


def checked(name: str, form: str, expected: str) -> str:
    """The message leaves the value out, since it may hold a password."""
    value = env(name, "").strip()
    if value and not re.fullmatch(form, value):
        raise Refusal("invalid_setting", f"{name} must be {expected}.")
    return value


PACKAGE = Path(__file__).resolve().parent
REGISTRY_HOME = data_folder()
SECRET_KEY = env("REGISTRY_SECRET_KEY") or stored_secret(REGISTRY_HOME)

# Storage and work

DATABASES: dict[str, Any]
if database_url := checked("REGISTRY_DATABASE_URL", r"postgres(ql)?://.+", "postgres://USER:PASSWORD@HOST:PORT/NAME"):
    try:
        DATABASES = {"default": dj_database_url.parse(database_url, conn_max_age=600, conn_health_checks=True)}
    except ValueError:
        hint = "Percent-encode its password, or give that in PGPASSWORD."
        raise Refusal("invalid_setting", "REGISTRY_DATABASE_URL cannot be read.", hint) from None
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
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
REDIS_URL = checked("REGISTRY_REDIS_URL", r"rediss?://.+", "redis://HOST:PORT/NUMBER")

# Sources

SOURCES_URL = checked("REGISTRY_SOURCES_URL", r"https?://\S+", "an http or https address").rstrip("/")
# The live services' limits are not ours to scale.
SOURCES_SPEED = float((SOURCES_URL and checked("REGISTRY_SOURCES_SPEED", r"(?=.*[1-9])\d*\.?\d+", "above 0")) or 1)
LIMIT = r"[a-z.]+\.(?:(?:at_once|batch)=[1-9]\d{0,3}|gap=\d*\.?\d+)"
LIMITS = checked("REGISTRY_SOURCE_LIMITS", rf"{LIMIT}(?: +{LIMIT})*", "such as `dblp.batch=25 crossref.gap=0.1`")
SOURCE_LIMITS = {name: float(value) for name, _, value in (limit.partition("=") for limit in LIMITS.split())}
CONTACT_EMAIL = env("REGISTRY_CONTACT_EMAIL", "")
OPENALEX_API_KEY = env("OPENALEX_API_KEY", "")
SEMANTIC_SCHOLAR_API_KEY = env("SEMANTIC_SCHOLAR_API_KEY", "")
EXA_API_KEY = env("EXA_API_KEY", "")
EXA = {name.removeprefix("REGISTRY_EXA_"): env(name, "") for name in os.environ if name.startswith("REGISTRY_EXA_")}
SEARCH_SECONDS = float(env("REGISTRY_SEARCH_SECONDS") or 7)  # after which a search answers with what it has

# The models that read citations

MODELS = Path(env("REGISTRY_MODELS") or user_cache_path("research-registry", appauthor=False) / "models").expanduser()
MODELS_FETCH = checked("REGISTRY_MODELS_FETCH", "0|1", "0 or 1") != "0"

# Telling members

EMAIL_HOST = env("REGISTRY_EMAIL_HOST", "")  # no mail is sent without it
EMAIL_HOST_USER = env("REGISTRY_EMAIL_USER", "")
EMAIL_HOST_PASSWORD = env("REGISTRY_EMAIL_PASSWORD", "")
EMAIL_SECURITY = checked("REGISTRY_EMAIL_SECURITY", "starttls|tls|none", "starttls, tls or none") or "starttls"
USUAL_PORT = {"starttls": 587, "tls": 465, "none": 25}[EMAIL_SECURITY]
EMAIL_PORT = int(checked("REGISTRY_EMAIL_PORT", r"[0-9]{1,5}", "a port's number") or USUAL_PORT)
EMAIL_USE_SSL, EMAIL_USE_TLS = EMAIL_SECURITY == "tls", EMAIL_SECURITY == "starttls"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env("REGISTRY_EMAIL_FROM") or "research-registry@localhost"
PRIVATE_WEBHOOKS = checked("REGISTRY_PRIVATE_WEBHOOKS", "0|1", "0 or 1") == "1"

# Serving

PUBLIC_URL = checked("REGISTRY_PUBLIC_URL", r"https?://[^/\s]+/?", "https://HOST, with no path").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env("REGISTRY_ALLOWED_HOSTS", "").replace(",", " ").split()]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    # We speak plain HTTP, so an https address means that a proxy stands in front.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Other hosts under this name may speak plain HTTP, and a preload is hard to undo. Neither is ours to claim.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
if not PUBLIC_URL:
    # Browsers share cookies between a host's ports, so the demo and other local instances each need their own.
    SESSION_COOKIE_NAME = f"session-{zlib.crc32(os.fsencode(DATABASES['default']['NAME'])):08x}"
CSRF_FAILURE_VIEW = "registry.web.admin.signin.stale_form"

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
            "libraries": {"registry_admin": "registry.web.admin.template_tags"},
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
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
    "retrieval.index",
    "ledger",
    "registry",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
USE_TZ = True
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [PACKAGE / "locale"]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # When it traces, httpcore quotes a header that it cannot send, and that may be a mistyped key.
    "loggers": {"django.request": {"level": "ERROR"}, "httpcore": {"level": "WARNING"}},
}
