"""Making a new site's database, and bringing an older one up to date."""

import sys

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from corpus.errors import RulesiteError
from rulesite.schema import make_database_private, schema_lock, schema_transaction, unknown_migrations


def set_up_site() -> None:
    make_database_private()
    if not _needs_migrating():
        return
    with schema_lock():
        if not _needs_migrating():  # Another process has just done it.
            return
        if "corpus_game" in connection.introspection.table_names():
            from rulesite.backups.writing import keep_backup

            print(f"Upgrading the database. Its backup is {keep_backup('before-upgrade')}", file=sys.stderr)
        with schema_transaction():
            # These go first: each of their many steps rebuilds every model that there is by then.
            executor = MigrationExecutor(connection)
            executor.migrate(executor.loader.graph.leaf_nodes("oauth2_provider"))
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    if later := unknown_migrations(executor.loader, list(executor.loader.applied_migrations)):
        where = "at DATABASE_URL" if settings.DATABASE_URL else f"in {settings.DATA_DIR}"
        raise RulesiteError(
            f"The database {where} is from a later release of Rulesite, or another program's ({later[0]}). "
            "Upgrade Rulesite, or restore a backup from before the upgrade."
        )
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
