"""The backup format: a ZIP file with a manifest, each table as JSON Lines, and each upload as it came."""

import hashlib
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db import models
from django.db.migrations.state import ProjectState
from pydantic import BaseModel, ValidationError

from corpus.errors import InvalidInput

FORMAT = 1
MANIFEST = "manifest.json"

Row = dict[str, Any]

_LEFT_OUT = {"sessions.session", "oauth2_provider.grant"}  # A backup must not be a way to log in.


class Table(BaseModel):
    rows: int = 0
    digest: int = 0  # the sum of its rows' hashes, since databases sort text differently

    def add(self, row: Row) -> None:
        canonical = json.dumps(json.loads(json.dumps(row), parse_float=_number), sort_keys=True)
        self.rows += 1
        self.digest = (self.digest + int.from_bytes(hashlib.sha256(canonical.encode()).digest())) % 2**52


class Manifest(BaseModel):
    format: int
    release: str
    created_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]

    def summary(self) -> str:
        named = {"corpus.game": "games", "corpus.edition": "editions", "rulings.ruling": "rulings"}
        named |= {"corpus.sourcefile": "uploads", "auth.user": "users"}
        return ", ".join(f"{name}: {self.tables.get(label, Table()).rows:,}" for label, name in named.items())


def tables_of(state: ProjectState) -> dict[str, type[models.Model]]:
    found = state.apps.get_models(include_auto_created=True)
    stored = {
        model._meta.label_lower: model for model in found if model._meta.managed and not model._meta.proxy
    }
    return {label: stored[label] for label in sorted(stored) if label not in _LEFT_OUT}


def member_of(label: str) -> str:
    return f"tables/{label}.jsonl"


def database_rows(model: type[models.Model]) -> Iterator[tuple[Row, dict[str, bytes]]]:
    """Each row as JSON can hold it, with its binary values apart, by the names that stand for them."""
    fields = model._meta.concrete_fields
    holds_files = any(isinstance(field, models.BinaryField) for field in fields)
    stored = model._base_manager.order_by("pk").values(*(field.attname for field in fields))
    for row in stored.iterator(chunk_size=1 if holds_files else 500):
        files = {}
        for name, value in row.items():
            if isinstance(value, bytes | memoryview):
                row[name] = f"files/{hashlib.sha256(value).hexdigest()}"
                files[row[name]] = bytes(value)
            elif isinstance(value, date):
                row[name] = value.isoformat()
            elif isinstance(value, UUID):
                row[name] = str(value)
        yield dict(row), files


def archive_rows(archive: zipfile.ZipFile, label: str) -> Iterator[Row]:
    with archive.open(member_of(label)) as lines:
        yield from map(json.loads, lines)


@contextmanager
def open_backup(path: Path) -> Iterator[tuple[zipfile.ZipFile, Manifest]]:
    """Only after reading all of it, and finding it as its manifest says."""
    if not path.is_file():
        raise InvalidInput(f"There is no file {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = _verified(archive)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, NotImplementedError) as error:
        cause = "its manifest cannot be read" if isinstance(error, ValidationError) else str(error).strip('"')
        raise InvalidInput(f"{path.name} is damaged, or is not a backup of Rulesite: {cause}.") from None
    with zipfile.ZipFile(path) as archive:
        yield archive, manifest


def _verified(archive: zipfile.ZipFile) -> Manifest:
    manifest = Manifest.model_validate_json(archive.read(MANIFEST))
    if manifest.format > FORMAT:
        raise InvalidInput(f"This backup is from Rulesite {manifest.release}. Upgrade to that release first.")
    if damaged := archive.testzip():
        raise ValueError(f"{damaged} fails its checksum")
    for label, expected in manifest.tables.items():
        found = Table()
        for row in archive_rows(archive, label):
            found.add(row)
        if found != expected:
            raise ValueError(f"the table {label} is not what was saved")
    return manifest


def _number(written: str) -> float:
    """PostgreSQL gives 1e3 back as 1000."""
    value = float(written)
    return int(value) if value.is_integer() else value
