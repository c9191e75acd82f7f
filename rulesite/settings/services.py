"""The database, the cache and the job queue: embedded, or one URL away."""

import ssl
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from rulesite.settings import environment as env
from rulesite.settings.storage import DATA_DIR

DATABASE_URL = env.text("DATABASE_URL")
REDIS_URL = env.text("REDIS_URL")


def _database() -> dict[str, Any]:
    if not DATABASE_URL:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "rulesite.sqlite3",
            "OPTIONS": {
                # A deferred transaction that later writes fails at once instead of waiting its turn.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
                "init_command": "PRAGMA synchronous=FULL",
            },
            "TEST": {"NAME": DATA_DIR / "test.sqlite3"},
        }
    if not DATABASE_URL.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://user:password@host/database.")
    try:
        database: dict[str, Any] = dict(dj_database_url.parse(DATABASE_URL, conn_health_checks=True))
    except ValueError:
        # The cause would print the password.
        raise ImproperlyConfigured("DATABASE_URL cannot be read. Percent-encode its password.") from None
    database["OPTIONS"] = {"connect_timeout": 5, **database.get("OPTIONS", {})}
    return database


DATABASES = {"default": _database()}

if REDIS_URL and not REDIS_URL.startswith(("redis://", "rediss://")):
    raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0.")

_TIMEOUTS = {"socket_connect_timeout": 1, "socket_timeout": 2}
CACHES = {
    "default": {"BACKEND": "rulesite.cache.TolerantRedisCache", "LOCATION": REDIS_URL, "OPTIONS": _TIMEOUTS}
    if REDIS_URL
    else {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 5000}}
}

CELERY_BROKER_URL = REDIS_URL or "memory://"
if REDIS_URL.startswith("rediss://"):  # Left to itself, Celery would accept any certificate.
    CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
CELERY_TASK_QUEUES: dict[str, Any] = {"quick": {}, "slow": {}}
CELERY_TASK_DEFAULT_QUEUE = "quick"
CELERY_WORKER_POOL = "threads"  # They share one copy of the models, and need no fork.
CELERY_WORKER_CONCURRENCY = 6
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_REJECT_ON_WORKER_LOST = True
CELERY_TASK_PUBLISH_RETRY = False  # An editor's save must not wait for Redis: the sweep resends.
# A message is only an id, and a job is claimed in the database. Any limit would stall a burst of edits.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "visibility_timeout": 6 * 3600,
    "socket_connect_timeout": 1,
    "max_retries": 0,
}
