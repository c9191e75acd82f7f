"""CSV and its relatives, with any separator."""

import csv
import io
import re
from contextlib import suppress
from itertools import islice

from corpus.errors import InvalidInput
from importing.tables.files.grids import find_header, is_filled, table_of
from importing.tables.table import MAX_CELL_LENGTH, Table, check_shape

_SEPARATORS = {",": "a comma", "\t": "a tab", ";": "a semicolon", "|": "a bar"}


def read_delimited(name: str, text: str, expected: list[str]) -> Table:
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _fit(text[:200_000], separator, expected))
    grid = _rows(name, text, separator)
    start, _ = find_header(grid, expected)
    for number, cells in enumerate(grid[start:], start + 1):
        if any(map(is_filled, cells[len(grid[start]) :])) and not cells[0].startswith(("# ", "//")):
            raise InvalidInput(
                f"{name}, row {number} has {len(cells)} cells, but the header has {len(grid[start])}. "
                f"Put double quotes around text that contains {_SEPARATORS.get(separator, separator)}."
            )
    return table_of(name, grid, expected)


def _fit(sample: str, separator: str, expected: list[str]) -> tuple[int, float, int]:
    """The right separator reveals known column names, and gives every row as many cells as the header."""
    grid: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        grid.extend(islice(filter(None, reader), 100))
    if not grid:
        return 0, 0, 0
    start, known = find_header(grid, expected)
    width = len(grid[start])
    even = sum(len(cells) == width for cells in grid[start:]) / len(grid) if width > 1 else 0
    return known, even, width


def _rows(name: str, text: str, separator: str) -> list[list[str]]:
    grid: list[list[str]] = []
    try:
        _read(name, text, separator, grid)
    except csv.Error as error:
        place = f"{name}, row {len(grid) + 1}"
        # Typed by hand: a space after a closing quote, or quotation marks that are simply part of the text.
        ends = re.escape(f"{separator}\n")
        padded = re.sub(rf'(?<=[^"{ends}])" +(?=[{ends}]|$)', '"', text)
        for mended, quoting in ((padded, True), (text, False)):
            with suppress(csv.Error):
                _read(name, mended, separator, grid := [], quoting)
                if quoting or _is_unquoted(grid):
                    return grid
        problem = f"has more than {MAX_CELL_LENGTH:,} characters, or " if "limit" in str(error) else ""
        raise InvalidInput(
            f'{place}: a cell {problem}opens with a quotation mark (") that is not closed at its end. '
            'Close it, and double any quotation marks inside it ("").'
        ) from None
    return grid


def _read(name: str, text: str, separator: str, grid: list[list[str]], quoting: bool = True) -> None:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
    )
    filled = 0
    for cells in reader:
        if any(cells):
            filled += 1
            check_shape(name, filled - 1)
            grid.append(cells)
        else:
            grid.append([])


def _is_unquoted(grid: list[list[str]]) -> bool:
    even = len({len(cells) for cells in grid if len(cells) > 1}) == 1
    return even and not any(cell.count('"') % 2 for cells in grid for cell in cells if cell.startswith('"'))
