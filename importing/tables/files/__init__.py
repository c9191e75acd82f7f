"""From a file's bytes to its tables."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from corpus.errors import InvalidInput
from importing.decoding import decode
from importing.limits import MAX_TEXT_BYTES, check_size
from importing.tables.files.delimited import read_delimited
from importing.tables.files.json_lists import looks_like_json, read_json
from importing.tables.files.workbooks import read_workbook
from importing.tables.table import MAX_JSON_BYTES, Table
from importing.tables.vocabulary import KNOWN, column_key

_JSON = (".json", ".jsonl", ".ndjson")
_FENCED = re.compile(r"\s*```\w*(\n.*\n)```\s*", re.DOTALL)


def is_table_in_text(name: str, data: bytes) -> bool:
    """Whether it is a list in JSON, or its first line names columns."""
    try:
        start = decode(name, data)[:2000] if len(data) <= MAX_TEXT_BYTES else ""
    except InvalidInput:
        return False
    if looks_like_json(start) and re.search(r"\[\s*\{|\}\s*\{", start):
        return True
    for line in start.strip().splitlines()[:1]:
        names = [column_key(cell) for cell in re.split(r"[\t,;|]", line) if cell.strip()]
        return len(known := KNOWN.intersection(names)) >= 2 and len(known) * 2 > len(names)
    return False


def read_tables(name: str, data: bytes, expected: Iterable[str] = ()) -> list[Table]:
    """Goes by the content, since files are often misnamed. `expected` names mark the header."""
    suffix = PurePath(name).suffix.lower()
    check_size(name, len(data), MAX_JSON_BYTES if suffix in _JSON else MAX_TEXT_BYTES)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(name, data, list(expected))
    if data.startswith(b"%PDF"):
        raise InvalidInput(f"{name} is a PDF, not a table. Give it a name that ends in .pdf.")
    text = decode(name, data)
    if text.lstrip()[:14].lower().startswith(("<!doctype", "<html", "<?xml")):
        raise InvalidInput(f"{name} is a web page or XML, not a table. Save the table itself as CSV or XLSX.")
    if fenced := _FENCED.fullmatch(text):  # pasted from a chat or a wiki
        text = fenced[1]
    if suffix in _JSON or looks_like_json(text):
        return read_json(name, text)
    return [read_delimited(name, text, list(expected))]
