"""Every setting comes from the environment. docs/deployment.md lists them."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from ingest import limits
from kb import environment

PACKAGE = Path(__file__).resolve().parent
# A wheel holds the templates and static files inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

HOME = environment.home()
SECRET_KEY = environment.text("CRASHKB_SECRET_KEY") or environment.generated_secret_key(HOME)
DEBUG = environment.flag("CRASHKB_DEBUG", False)

# The site's address, and who may use it

SITE_URL = environment.address("CRASHKB_SITE_URL", "http", "https").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.words("CRASHKB_ALLOWED_HOSTS")]
if SITE_URL:
    ALLOWED_HOSTS.append(urlsplit(SITE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
PRIVATE = environment.flag("CRASHKB_PRIVATE", False)

# The database, the search server and the task queue

DATABASES: dict[str, Any]
if DATABASE_URL := environment.address("DATABASE_URL", "postgres", "postgresql"):
    DATABASES = {"default": dj_database_url.parse(DATABASE_URL, conn_health_checks=True)}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 10, "timeout": 10}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "crashkb.sqlite3",
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 120,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA cache_size=-32000",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

ELASTICSEARCH_URL = environment.address("ELASTICSEARCH_URL", "http", "https")
ELASTICSEARCH_API_KEY = environment.text("ELASTICSEARCH_API_KEY")
ELASTICSEARCH_CA_FILE = environment.text("ELASTICSEARCH_CA_FILE")
ELASTICSEARCH_INDEX = environment.text("ELASTICSEARCH_INDEX", "crashkb")

CELERY_BROKER_URL = environment.address("CELERY_BROKER_URL", "redis", "rediss")

GITHUB_TOKEN = environment.text("GITHUB_TOKEN")

# Repro files. They are served only by a view, which checks access and sends them as attachments.
MEDIA_ROOT = Path(environment.text("CRASHKB_FILES") or HOME / "files")

# Percent-encoding can triple a form's text, and JSON escapes can make it six times as long.
DATA_UPLOAD_MAX_MEMORY_SIZE = 6 * limits.TEXT_BYTES + limits.MB

# Django

INSTALLED_APPS = [
    "kb",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.humanize",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "kb.urls"
AUTH_USER_MODEL = "kb.User"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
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
STATICFILES_DIRS = [ASSETS / "static"]
# Served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "kb": {"level": "INFO"}},
}
