"""A ban list in JSON: an object with a name and a date, around the cards that it limits."""

import re
from typing import Any

from importing.tables.values import legality_status, line_of
from importing.tables.vocabulary import NAMES, column_key

_SHARED = {
    key for field in ("date", "announced", "format", "status", "url") for key in NAMES["legality"][field]
}
_OF_A_CARD = {*NAMES["cards"]["type"], *NAMES["cards"]["text"], *NAMES["cards"]["rarity"]}
_VERSION = re.compile(r"[\s(:–-]+(?:v|version )?\d[\d./-]*\)?$", re.IGNORECASE)


def rows_of_list(item: dict[str, Any]) -> list[dict[str, Any]]:
    """One for each card. None at all if it is something else, such as a set and its cards."""
    keys = {column_key(key): key for key in item}
    if keys.keys().isdisjoint([*NAMES["legality"]["date"], *NAMES["legality"]["format"]]):
        return []
    rows = [
        {"status": key, **row} for key, part in item.items() if legality_status(key) for row in _cards(part)
    ]
    rows += _cards(item.get(keys.get("cards", "")))
    columns = {column_key(key) for row in rows for key in row}
    is_named = not columns.isdisjoint({*NAMES["cards"]["name"]} - {"card"})
    if not rows or keys.keys() & {"answer", "question", "text"} or (is_named and columns & _OF_A_CARD):
        return []
    shared = {key: item[key] for name, key in keys.items() if name in _SHARED}
    name = _VERSION.sub("", line_of(item.get(keys.get("name", ""))))
    is_limiting = columns & {
        key for field in ("status", "active", "limit", "amount") for key in NAMES["legality"][field]
    }
    if not (is_limiting or "format" in keys or re.search(r"\b(ban|list\b)", name, re.IGNORECASE)):
        return []
    return [{**shared, "list name": name, **row} for row in rows]


def _cards(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict):
        return [{"card": key, **part} for key, part in value.items() if isinstance(part, dict)]
    parts = value if isinstance(value, list) else []
    return [part if isinstance(part, dict) else {"card": part} for part in parts]
