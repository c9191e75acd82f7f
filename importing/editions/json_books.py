"""A rulebook as JSON: objects with titles and texts, inside each other."""

import json
from collections.abc import Iterator
from typing import Any

from corpus.errors import InvalidInput
from importing.decoding import decode
from importing.documents.readers.lines import Document, Line
from importing.limits import MAX_TEXT_BYTES, check_json_depth, check_size
from importing.tables.parsing.markup import plain_text
from importing.tables.values import line_of, text_of
from importing.tables.vocabulary import column_key

_NUMBERS = ("number", "ref", "no", "num")
_TITLES = ("title", "heading", "name")
_TEXTS = ("text", "body", "content", "description", "example", "examples", "note")
_BELOW = ("rules", "sections", "subsections", "subrules", "chapters", "children")
_OF_NO_USE = ("id", "key", "slug", "anchor", "order", "level", "version", "url")
_USUAL = {*_NUMBERS, *_TITLES, *_TEXTS, *_BELOW, *_OF_NO_USE, "table"}
_MOSTLY = 0.8  # of its objects have nothing but what a section has

Node = dict[str, Any]


def is_json_book(name: str, data: bytes) -> bool:
    """A flat list may as well hold cards or terms, so this takes sections inside sections, or a wrapper."""
    if not name.lower().endswith(".json") or len(data) > MAX_TEXT_BYTES:
        return False
    try:
        nodes = [node for node, _ in _walk(_parsed(name, data), 0)]
    except InvalidInput:
        return False
    plain = sum(node.keys() <= _USUAL for node in nodes)
    return any(map(_children, nodes)) and any(map(_texts, nodes)) and plain >= _MOSTLY * len(nodes)


def read_json_book(name: str, data: bytes) -> Document:
    roots, document = _parsed(name, data), Document([])
    if len(roots) == 1 and _children(roots[0]) and not _first(roots[0], _NUMBERS):
        document.title = _first(roots[0], _TITLES)
        document.lines += _paragraphs(roots[0], "")
        roots = _children(roots[0])
    for node, depth in _walk(roots, 1):
        number, title = _first(node, _NUMBERS), _first(node, _TITLES)
        if title:
            document.lines.append(Line(f"{number} {title}".strip(), heading=depth, starts_block=True))
        document.lines += _paragraphs(node, "" if title else number)
    if not document.lines:
        raise InvalidInput(f'{name} holds no objects with a "title" or a "text".', code="no_text")
    return document


def _parsed(name: str, data: bytes) -> list[Node]:
    check_size(name, len(data), MAX_TEXT_BYTES)
    try:
        value = json.loads(decode(name, data), parse_float=str, strict=False)  # Rule 2.10 is not rule 2.1.
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"{name} is not valid JSON ({error}).") from None
    check_json_depth(name, value)
    return _nodes(value if isinstance(value, list) else [value])


def _nodes(items: list[Any]) -> list[Node]:
    objects = ({"text": item} if isinstance(item, str) else item for item in items)
    return [{column_key(key): part for key, part in one.items()} for one in objects if isinstance(one, dict)]


def _children(node: Node) -> list[Node]:
    lists = (part for key in _BELOW if isinstance(part := node.get(key), list))
    return [
        child for items in lists if any(isinstance(item, dict) for item in items) for child in _nodes(items)
    ]


def _walk(nodes: list[Node], depth: int) -> Iterator[tuple[Node, int]]:
    for node in nodes:
        yield node, depth
        yield from _walk(_children(node), depth + 1)


def _first(node: Node, keys: tuple[str, ...]) -> str:
    return next((plain_text(line_of(node[key])) for key in keys if node.get(key)), "")


def _texts(node: Node) -> list[str]:
    """Its prose, under whatever name."""
    skipped = {*_NUMBERS, *_TITLES, *_OF_NO_USE, "table", *(_BELOW if _children(node) else ())}
    return [
        text
        for key, part in node.items()
        if key not in skipped and (text := text_of(part)) and (key in _TEXTS or " " in text)
    ]


def _paragraphs(node: Node, number: str) -> list[Line]:
    texts = [line.strip() for text in _texts(node) for line in plain_text(text).splitlines() if line.strip()]
    texts[:1] = [f"{number} {''.join(texts[:1])}".strip()] if number or texts else []
    rows = [_cells(row) for row in node["table"]] if isinstance(node.get("table"), list) else []
    table = [Line(f"| {' | '.join(cells)} |", table=True, starts_block=not n) for n, cells in enumerate(rows)]
    return [*(Line(text, starts_block=True) for text in texts), *table]


def _cells(row: Any) -> list[str]:
    if isinstance(row, dict) and "text" not in row:
        return [cell for part in row.values() for cell in _cells(part)]
    if isinstance(row, list):
        return [cell for part in row for cell in _cells(part)]
    return [plain_text(line_of(row["text"] if isinstance(row, dict) else row)).replace("|", r"\|")]
