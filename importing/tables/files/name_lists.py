"""A ban list as plain text: a name on each line, perhaps under headings such as "Banned:"."""

import re

from corpus.errors import InvalidInput
from importing.decoding import decode
from importing.limits import MAX_TEXT_BYTES
from importing.suffixes import suffix_of
from importing.tables.files import is_table_in_text
from importing.tables.table import Row, Table, check_shape
from importing.tables.values import legality_status
from importing.tables.vocabulary import NAMES, column_key

_BULLET = re.compile(r"^(?:[-*•–]|\d{1,4}[.)])\s+")
_LONGEST_NAME = 150


def read_names(name: str, data: bytes) -> Table | None:
    """None if it is anything else, such as prose or a table."""
    if suffix_of(name) != ".txt" or len(data) > MAX_TEXT_BYTES or is_table_in_text(name, data):
        return None
    try:
        text = decode(name, data)
    except InvalidInput:
        return None
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if re.search(r"\w", line)]
    sentences = sum(line.endswith(".") for _, line in lines)
    if 2 * sentences >= len(lines) or any(len(line) > _LONGEST_NAME or "\t" in line for _, line in lines):
        return None
    check_shape(name, len(lines))
    rows: list[Row] = []
    status = ""
    for number, line in lines:
        heading = re.sub(r"^[#*\s]+|(?: cards| list)?[:*\s]*$", "", line, flags=re.IGNORECASE)
        if legality_status(heading) and not _BULLET.match(line):
            status = heading
        elif line.startswith("#") or line.endswith(":"):
            continue
        elif rows or column_key(line) not in NAMES["legality"]["card"]:
            rows.append(Row(number, {"card": _BULLET.sub("", line)} | ({"status": status} if status else {})))
    return Table(name, ["card", "status"] if status else ["card"], rows, unit="line")
