"""What an import wrote, kept so that it can be undone."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from django.apps import apps
from django.core import serializers
from django.db.models import Model, QuerySet

from corpus.folding import fingerprint
from corpus.models import Edition, Item
from corpus.rows import rows_of

_BATCH = 500


class Journal:
    """Any model's rows can be entered. Undoing takes the steps in reverse."""

    def __init__(self) -> None:
        self.steps: list[dict[str, Any]] = []
        self.replaced_sources: set[str] = set()

    def created(self, rows: Iterable[Model]) -> None:
        """Call after saving them."""
        for label, ids in _by_model(rows).items():
            self.steps.append({"step": "created", "model": label, "ids": ids})

    def changing(self, rows: Iterable[Model]) -> None:
        """Call before saving or deleting them: it reads what the database holds, not what they do."""
        for label, ids in _by_model(rows).items():
            before = [
                row for batch in in_batches(label, ids) for row in serializers.serialize("python", batch)
            ]
            self.steps.append({"step": "changed", "model": label, "ids": ids, "before": before})

    def rewriting(self, edition: Edition) -> None:
        """Call before `write_rows` on an edition that has sections."""
        self.replaced_sources.update(filter(None, [edition.source_id]))
        rows = [asdict(row) for row in rows_of(edition)]
        self.steps.append({"step": "rewritten", "model": "corpus.edition", "ids": [edition.pk], "rows": rows})

    def close(self) -> dict[str, Any]:
        """To store. The versions tell later whether anyone has changed an item since."""
        versions: dict[str, dict[str, str]] = {}
        for step in self.steps:
            if issubclass(apps.get_model(step["model"]), Item):
                for batch in in_batches(step["model"], step["ids"]):
                    found = {str(item.pk): version_of(item) for item in batch}
                    versions.setdefault(step["model"], {}).update(found)
        return {"steps": self.steps, "versions": versions}


def version_of(item: Item) -> str:
    """An edition counts as changed by its sections alone: publishing it is no work to lose."""
    if isinstance(item, Edition):
        return fingerprint(
            *(f"{row.ref} {row.parent} {row.lineage_id} {row.fingerprint}" for row in rows_of(item))
        )
    return str(item.version)


def in_batches(label: str, ids: list[Any]) -> Iterator[QuerySet[Any]]:
    manager = apps.get_model(label)._default_manager
    for start in range(0, len(ids), _BATCH):
        yield manager.filter(pk__in=ids[start : start + _BATCH])


def _by_model(rows: Iterable[Model]) -> dict[str, list[Any]]:
    ids: dict[str, list[Any]] = {}
    for row in rows:
        ids.setdefault(row._meta.label_lower, []).append(row.pk)
    return ids
