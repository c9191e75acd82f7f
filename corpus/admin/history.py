"""An item's versions: who changed what, when and why."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib import admin
from django.utils.text import capfirst

from corpus.admin.merging import Difference
from corpus.matching.diff import word_diff
from corpus.models import Item

Describer = Callable[[list[Any]], list[dict[str, str]]]


@dataclass(frozen=True)
class Version:
    item: Item
    history_id: int
    when: datetime
    who: str
    why: str
    differences: list[Difference]  # from the version before it
    is_first: bool
    is_current: bool


def versions_of(item: Any, describe: Describer) -> list[Version]:
    """The newest first. `describe` gives each stored version's values by label."""
    stored = list(item.history.select_related("history_user").order_by("history_date", "history_id"))
    described = describe(stored)
    versions = [
        Version(
            item,
            past.history_id,
            past.history_date,
            str(past.history_user or ""),
            past.history_change_reason or "",
            [
                Difference(label, word_diff(before.get(label, ""), value))
                for label, value in values.items()
                if value != before.get(label, "") and (before or value != "no")
            ],
            is_first=past is stored[0],
            is_current=past is stored[-1],
        )
        for past, values, before in zip(stored, described, [{}, *described], strict=False)
    ]
    return versions[::-1]


def describe_fields(stored: list[Any]) -> list[dict[str, str]]:
    described: list[dict[str, str]] = [{} for _ in stored]
    for field in stored[0].tracked_fields if stored else ():
        if field.primary_key or field.name == "game" or not (field.editable or field.name == "status"):
            continue
        values = [getattr(past, field.attname) for past in stored]
        names = _names(field, values)
        for labels, value in zip(described, values, strict=True):
            labels[capfirst(field.verbose_name)] = _as_text(names.get(value, value) if names else value)
    for labels, past in zip(described, stored, strict=True):
        figures = getattr(past, "figures", [])
        said = [f"Picture {one['picture'][:6]} {one['caption']} {one['description']}" for one in figures]
        labels |= {"Figures": "\n".join(said)} if hasattr(past, "figures") else {}
        if hasattr(past, "hides_picture"):
            picture = past.picture_address or (past.picture and f"Picture {past.picture[:6]}")
            labels["Picture"] = f"{picture} {'(hidden)' * past.hides_picture}".strip()
    return described


def _names(field: Any, values: list[Any]) -> dict[Any, str]:
    if not field.is_relation:
        return dict(field.flatchoices)
    rows = field.related_model._default_manager.filter(pk__in=set(values) - {None})
    registered: Any = admin.site.is_registered(rows.model) and admin.site.get_model_admin(rows.model)
    found = registered.labels(rows) if registered else {row.pk: str(row) for row in rows}
    return {value: found.get(value, "(deleted)") for value in values if value}


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return _as_text(list(value.items()))
    if isinstance(value, list):
        return "\n".join(
            ": ".join(map(str, one)) if isinstance(one, list | tuple) else str(one) for one in value
        )
    return "" if value is None else str(value)
