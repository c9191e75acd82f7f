"""Restoring a backup: the tables as they were then, the rows, then the migrations since. All or nothing."""

import zipfile
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from corpus.errors import Conflict, InvalidInput, RulesiteError
from rulesite.backups.archive import Manifest, Table, archive_rows, database_rows, open_backup, tables_of
from rulesite.backups.writing import keep_backup
from rulesite.schema import (
    make_database_private,
    schema_lock,
    schema_transaction,
    state_of,
    unknown_migrations,
)


def restore_backup(path: Path, *, replace: bool = False) -> tuple[Manifest, Path | None]:
    """Returns the backup's manifest, and where the site that it replaced was saved."""
    with open_backup(path) as (archive, manifest):
        if unknown_migrations(MigrationLoader(None), manifest.migrations):
            raise InvalidInput(
                f"{path.name} is from Rulesite {manifest.release}. Upgrade to that release first."
            )
        make_database_private()
        with schema_lock():
            occupied = _occupants()
            if occupied and not replace:
                raise Conflict(
                    f"This site is in use ({occupied}), and restoring would replace all of it. Restore into "
                    "a new data folder or database, or give --replace, which backs this site up first."
                )
            kept = keep_backup("before-restore") if occupied else None
            with schema_transaction():
                _drop_tables()
                _load(archive, manifest)
                call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    return manifest, kept


def _occupants() -> str:
    present, counts = connection.introspection.table_names(), {}
    with connection.cursor() as cursor:
        for name, table in (("games", "corpus_game"), ("users", "auth_user")):
            if table in present:
                cursor.execute(f"SELECT COUNT(*) FROM {table}")
                counts[name] = cursor.fetchone()[0]
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items() if count)


def _drop_tables() -> None:
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    cascade = "" if connection.vendor == "sqlite" else " CASCADE"
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            if table.startswith(ours):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")


def _load(archive: zipfile.ZipFile, manifest: Manifest) -> None:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    then = [step for step in everything if (step[0].app_label, step[0].name) in manifest.migrations]
    executor.migrate([], plan=then)
    connection.check_constraints()  # PostgreSQL then defers those that a migration made immediate.
    tables = tables_of(state_of(executor.loader, manifest.migrations))
    for label in manifest.tables:
        _insert(archive, label, tables[label])
    connection.check_constraints()  # PostgreSQL alters no table while checks on it are pending.
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    for label, expected in manifest.tables.items():
        found = Table()
        for row, _ in database_rows(tables[label]):
            found.add(row)
        if found != expected:
            raise RulesiteError(f"The table {label} did not come back as it was saved. Nothing was changed.")


def _insert(archive: zipfile.ZipFile, label: str, model: type[models.Model]) -> None:
    fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
    files = {name for name, field in fields.items() if isinstance(field, models.BinaryField)}
    for field in fields.values():
        field.auto_now = field.auto_now_add = False  # These are copies of the models, made for this run.

    def value_of(name: str, saved: Any) -> Any:
        if name in files and saved is not None:
            return archive.read(saved)
        return fields[name].to_python(saved) if isinstance(fields[name], models.DateField) else saved

    rows = archive_rows(archive, label)
    while batch := list(islice(rows, 1 if files else 500)):
        model._base_manager.bulk_create(
            model(**{name: value_of(name, row[name]) for name in row}) for row in batch
        )
