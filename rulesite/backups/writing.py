"""Backing up a site while it runs."""

import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from corpus.errors import InvalidInput
from rulesite import __version__
from rulesite.backups.archive import (
    FORMAT,
    MANIFEST,
    Manifest,
    Table,
    database_rows,
    member_of,
    open_backup,
    tables_of,
)
from rulesite.schema import state_of


def write_backup(path: Path) -> Manifest:
    """The file appears only once it is whole and has been read back. Only its owner can read it."""
    if not path.parent.is_dir():
        raise InvalidInput(f"There is no folder {path.parent}.")
    handle, partial = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as file:
            with _snapshot(), zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                _write(archive)
            file.flush()
            os.fsync(file.fileno())
        with open_backup(Path(partial)) as (_, manifest):
            pass
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    return manifest


def keep_backup(occasion: str) -> Path:
    """Back up into the data folder, before something that would be hard to take back."""
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    path = folder / f"{timezone.now():%Y%m%d-%H%M%S-%f}-{occasion}.zip"
    write_backup(path)
    return path


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every table as of one moment. `atomic` would take SQLite's write lock and hold up the editors."""
    begin = (
        "BEGIN DEFERRED"
        if connection.vendor == "sqlite"
        else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    )
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write(archive: zipfile.ZipFile) -> None:
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    tables: dict[str, Table] = {}
    written: set[str] = set()
    for label, model in tables_of(state_of(loader, applied)).items():
        tables[label] = Table()
        with tempfile.SpooledTemporaryFile(max_size=2**23, dir=str(settings.DATA_DIR)) as lines:
            for row, files in database_rows(model):
                tables[label].add(row)
                lines.write(json.dumps(row).encode() + b"\n")
                for name in files.keys() - written:
                    archive.writestr(name, files[name])
                    written.add(name)
            lines.seek(0)
            with archive.open(member_of(label), "w", force_zip64=True) as member:
                member.writelines(lines)
    manifest = Manifest(
        format=FORMAT, release=__version__, created_at=timezone.now(), migrations=applied, tables=tables
    )
    archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
