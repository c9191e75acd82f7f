"""Changing the database's tables all at once or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from filelock import FileLock

Migration = tuple[str, str]  # its app and its name

_LOCK_ID = 0x52554C45


@contextmanager
def schema_lock() -> Iterator[None]:
    """One process at a time sets up, upgrades or restores a site."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "schema.lock", mode=0o600):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK_ID])
    try:
        yield
    finally:
        connection.close()  # This frees the lock, in whatever state the session is.


@contextmanager
def schema_transaction() -> Iterator[None]:
    """Migrations may run inside it. A crash leaves the database as it was."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA journal_mode=WAL")
    # SQLite alters a table by copying it, for which foreign keys must be off before the transaction starts.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield
        connection.check_constraints()


def state_of(loader: MigrationLoader, applied: list[Migration]) -> ProjectState:
    """The models as they were when these were the latest migrations."""
    return loader.project_state(applied) if applied else ProjectState()


def unknown_migrations(loader: MigrationLoader, applied: list[Migration]) -> list[str]:
    """Those that come from a later release."""
    return [f"{app}.{name}" for app, name in applied if (app, name) not in loader.graph.nodes]


def make_database_private() -> None:
    """SQLite would make the file readable by all, and gives its journals the same mode."""
    path = Path(connection.settings_dict["NAME"])
    if connection.vendor == "sqlite" and not path.exists():
        path.touch(mode=0o600)
