import io
import json

import openpyxl
import pytest

from corpus.actors import OPERATOR
from importing.files import import_files
from importing.options import Options, Upload
from importing.run import ImportRun
from tests.making import publish


def as_bytes(name, content):
    """Text as it is, a workbook from its rows or its sheets of rows, and anything else as JSON."""
    if isinstance(content, bytes | str):
        return content.encode() if isinstance(content, str) else content
    if not name.endswith(".xlsx"):
        return json.dumps(content).encode()
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in (content if isinstance(content, dict) else {"Sheet1": content}).items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(out := io.BytesIO())
    return out.getvalue()


@pytest.fixture
def ingest(game):
    """Imports one file, or a dictionary of several, and returns the report."""

    def ingest(name, content=None, by=OPERATOR, **options):
        files = name if isinstance(name, dict) else {name: content}
        run = ImportRun(next(iter(files)), Options(**{"game": game.slug} | options), by=by)
        import_files(run, [Upload(name, as_bytes(name, content)) for name, content in files.items()])
        return run.report

    return ingest


@pytest.fixture
def rules(book):
    steps = {f"2.{n}": f"Step number {n} of the turn." for n in (1, 2, 3, 10, 20)}
    publish(
        book,
        "2025",
        {"1": "Setup", "1.1": "Draw five cards.", "2": "The turn", **steps} | {"3": "End", "3.10": "Score."},
    )
    return book


@pytest.fixture
def cards(ingest):
    ingest(
        "cards.csv",
        "id,name,color,text\n"
        "A-1,Ember,Red,Deal 3 damage.\n"
        "A-2,Frost,Blue,Freeze a unit.\n"
        'A-3,"Mira, the Bold",Red,Ready a unit.\n'
        "A-4,Strike,Red,Deal 2 damage.\n"
        "A-5,Strike,Blue,Deal 1 damage.\n",
    )
