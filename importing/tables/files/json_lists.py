"""JSON and JSON Lines: a list of objects, wherever the file keeps it."""

import json
import re
from typing import Any

from corpus.errors import InvalidInput
from importing.limits import check_json_depth
from importing.tables.files.dated_lists import rows_of_list
from importing.tables.files.grids import is_filled, table_of
from importing.tables.records import Notice, Place
from importing.tables.table import Row, Table, check_shape
from importing.tables.vocabulary import NAMES, column_key

_BETWEEN = re.compile(r"[\s,\x1e]*")
_STRING = r'("[^"\\\n]*(?:\\.[^"\\\n]*)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + r"|,(?=\s*[\]}])")
_CONTENT = {
    *NAMES["rulings"]["answer"],
    *NAMES["errata"]["after"],
    *NAMES["cards"]["text"],
    "definition",
    "question",
}
_NAMING = {*NAMES["cards"]["name"], *NAMES["terms"]["name"]}
_LISTS = {"cards", "data", "items", "results", "records", "rows", "entries"}
_KINDS = {*NAMES, *_LISTS, "faq", "faqs", "glossary", "keywords", "bans", "banlist"}
_NOT_CONTENT = {"sets", "packs", "cycles", "factions", "types", "meta", "metadata", "decks", "sealedproduct"}


class Decimal(float):
    """A JSON number that remembers its spelling: rule 2.10 is not rule 2.1."""

    written: str

    def __new__(cls, written: str) -> "Decimal":
        number = super().__new__(cls, written)
        number.written = written
        return number


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"', text))


def read_json(name: str, text: str) -> list[Table]:
    notices = []
    try:
        values = _values(name, text)
    except json.JSONDecodeError as error:
        try:
            values = _values(name, _blank(_TRAILING_COMMA, _blank(_COMMENT, text)))
        except json.JSONDecodeError as worse:
            raise InvalidInput(
                f"{name}, line {worse.lineno}, column {worse.colno}: this is not valid JSON "
                f"({worse.msg.removesuffix(' at').lower()}). Mend it there, or export the file again."
            ) from None
        notices.append(
            Notice(Place(name, error.lineno, "line"), "skipped a stray comma or a comment near here.")
        )

    if len(values) > 1 and not all(_is_page(value) for _, value in values):
        tables = [_table(name, "", values, "line")]
    else:
        found = [pair for _, value in values for pair in _lists(value, "", 0)]
        aside = [label for label, _ in found if column_key(label) in _NOT_CONTENT]
        aside = aside if len(aside) < len(found) else []
        notices += [Notice(Place(name), f"its list “{label}” was left out.") for label in aside]
        tables = [_table_from(name, label, items) for label, items in found if label not in aside]
    if not tables:
        raise InvalidInput(f'{name} holds no list of objects, such as [{{"question": "…", "answer": "…"}}].')
    if isinstance(last := values[-1][1], dict) and last.get("has_more") is True:
        message = "is only one page of a longer list (it says has_more). Import the other pages too."
        notices.append(Notice(Place(name), message))
        tables[0].is_partial = True
    tables[0].notices += notices
    return tables


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Outside strings, and with spaces, so that lines and columns stay where they were."""
    return pattern.sub(lambda match: match[1] or re.sub(r".", " ", match[0]), text)


def _values(name: str, text: str) -> list[tuple[int, Any]]:
    """Each value at the top of the file, with its line."""
    decoder = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None, strict=False)
    values: list[tuple[int, Any]] = []
    line, counted, position = 1, 0, 0
    while (gap := _BETWEEN.match(text, position)) and gap.end() < len(text):
        line += text.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, position = decoder.raw_decode(text, counted)
        except json.JSONDecodeError:
            raise
        except (RecursionError, ValueError):
            raise InvalidInput(
                f"{name}, line {line}: the JSON nests too deeply or holds too long a number."
            ) from None
        check_json_depth(name, value)
        values.append((line, value))
        check_shape(name, len(values))
    return values


def _is_record(value: Any) -> bool:
    """One row, as against a wrapper around rows, which may have a name and a description too."""
    if not isinstance(value, dict):
        return False
    plain = {column_key(key) for key, part in value.items() if not isinstance(part, list | dict)}
    lists = {column_key(key) for key, part in value.items() if _is_objects(part)}
    if lists & _LISTS or (lists and not plain & (_CONTENT - {"description", "comment"})):
        return False
    wraps = any(isinstance(part, dict) and any(map(_is_objects, part.values())) for part in value.values())
    return bool(plain & (_CONTENT - {"description", "comment"} if wraps else _CONTENT | _NAMING))


def _is_page(value: Any) -> bool:
    """One of several responses of an API, saved one after the other."""
    if isinstance(value, dict):
        return any(column_key(key) in _LISTS and _is_objects(part) for key, part in value.items())
    return isinstance(value, list)


def _is_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _lists(value: Any, label: str, depth: int) -> list[tuple[str, list[Any]]]:
    if isinstance(value, list):
        if _is_objects(value):
            return [(label, value)]
        if value and all(isinstance(item, list) for item in value):
            return [(label, [part for item in value for part in item] if _is_objects(value[0]) else value)]
        return [(label, [])] if not value and not depth else []
    if not isinstance(value, dict) or not value:
        return []
    if _is_record(value) or rows_of_list(value):
        return [(label, [value])]
    objects = all(isinstance(part, dict) for part in value.values())
    records = sum(map(_is_record, value.values()))
    if objects and (records * 2 > len(value) or (len(value) > 1 and all(map(_is_flat, value.values())))):
        return [(label, [_keyed(key, item) for key, item in value.items()])]
    if all(isinstance(part, str) for part in value.values()):
        names = ("question", "answer") if any(key.endswith("?") for key in value) else ("name", "description")
        return [] if depth else [(label, [dict(zip(names, pair, strict=True)) for pair in value.items()])]
    found = [pair for key, part in value.items() for pair in _lists(part, key, depth + 1)]
    if any(map(_is_objects, value.values())):  # beside a list, a lone object describes the file
        found = [(key, items) for key, items in found if items != [value.get(key)]]
    if len(found) > 1 and all(_is_objects(items) and not _names_kind(key) for key, items in found):
        headed = [
            {"heading": key, **item} for key, items in found for item in items if isinstance(item, dict)
        ]
        return [(label, headed)]
    return found


def _is_flat(value: Any) -> bool:
    return isinstance(value, dict) and not any(
        isinstance(part, dict) or _is_objects(part) for part in value.values()
    )


def _names_kind(label: str) -> bool:
    return column_key(label) in _KINDS


def _keyed(key: str, item: dict[str, Any]) -> dict[str, Any]:
    """An object filed under its name or its id."""
    keys = set(map(column_key, item))
    if not keys & {*_NAMING, "question"}:
        return {"name": key, **item}
    return item if "id" in keys or key in item.values() else {"id": key, **item}


def _table_from(name: str, label: str, items: list[Any]) -> Table:
    check_shape(name, len(items))
    if items and all(isinstance(item, list) for item in items):
        return table_of(name, items, [], label)
    return _table(name, label, list(enumerate(items, 1)), "item")


def _table(name: str, label: str, items: list[tuple[int, Any]], unit: str) -> Table:
    table = Table(name, [], [], label, unit)
    columns: dict[str, str] = {}
    keys = {key for _, item in items if isinstance(item, dict) for key in item if not _is_objects(item[key])}
    grouped = not set(map(column_key, keys)) & _CONTENT - {"description", "rulings"}
    for number, item in items:
        if not isinstance(item, dict):
            table.notices.append(Notice(table.place(number), "left out, because it is not an object."))
            continue
        for part in (rows_of_list(item) or _ungrouped(item)) if grouped else [item]:
            cells = {
                columns.setdefault(key.strip().lower(), key.strip()): cell for key, cell in flattened(part)
            }
            if cells := {
                column: cell for column, cell in cells.items() if is_filled(cell) and cell not in ([], {})
            }:
                table.rows.append(Row(number, cells))
        check_shape(name, len(table.rows), len(columns))
    table.columns = list(columns.values())
    return table


def _ungrouped(item: dict[str, Any]) -> list[dict[str, Any]]:
    """{"card": "X", "rulings": [...]} gives a row for each ruling, and a set one for each card."""
    lists = [key for key, part in item.items() if _is_objects(part)]
    if len(lists) != 1:
        return [item]
    [key] = lists
    parts = [part for part in item[key] if isinstance(part, dict)]
    if column_key(key) == "cards":
        return [{"set": item.get("name"), **part} for part in parts]
    if column_key(key) in ("rulings", "questions", "faq", "faqs", "items", "entries") and len(item) <= 5:
        shared = {"card id" if column_key(n) == "id" else n: part for n, part in item.items() if n != key}
        if column_key(key) != "rulings":
            shared = {
                "heading" if column_key(n) == "name" else n: p for n, p in shared.items() if n != "card id"
            }
        return [{**shared, **part} for part in parts]
    return [item]


def flattened(item: dict[str, Any], prefix: str = "", depth: int = 0) -> list[tuple[str, Any]]:
    """{"card": {"name": …}} has the column "card.name"."""
    cells: list[tuple[str, Any]] = []
    for key, value in item.items():
        if isinstance(value, dict) and column_key(key) != "legalities" and depth < 2:
            cells += flattened(value, f"{prefix}{key}.", depth + 1)
        else:
            cells.append((prefix + key, value))
    return cells
