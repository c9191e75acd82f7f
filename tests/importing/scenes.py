"""Importing, editing and undoing, as an editor does them."""

import io
import json
import zipfile

import openpyxl

from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.models import Import, Section
from corpus.progress import silent
from importing.files import import_files
from importing.options import Options, Upload
from importing.run import ImportRun
from importing.undo import undo_import
from rulings.actions.rulings import save_ruling
from rulings.models import Ruling

BOOK = """# Orchard Rules

## 1. Planting

1.1. Mix the seed tiles and stack them beside the field.

1.2. Each grower takes four seeds from the stack.

1.3. Whoever last ate an apple plants first.

## 2. Harvest

2.1. On your turn pick one ripe fruit from any tree.

2.2. The first grower with twelve baskets wins the season.
"""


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


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def ingest(name, content=None, by=OPERATOR, progress=silent, **options):
    """Imports one file, or a dictionary of several, and returns the report."""
    files = name if isinstance(name, dict) else {name: content}
    run = ImportRun(next(iter(files)), Options(**{"game": "skirmish"} | options), by=by, progress=progress)
    import_files(run, [Upload(name, as_bytes(name, content)) for name, content in files.items()])
    return run.report


def undo(record=None, **choices):
    return undo_import(record or Import.objects.filter(status="done").first(), by=OPERATOR, **choices)


def section(ref, edition=None):
    return Section.objects.filter(ref=ref, **{"edition__label": edition} if edition else {}).latest("edition")


def outline(edition=None):
    """Of the latest edition, by default: each section's text by its ref, in order."""
    chosen = (
        Section.objects.filter(**{"edition__label": edition} if edition else {}).latest("edition").edition
    )
    return {one.ref: one.text or one.title for one in chosen.sections.order_by("order")}


def change(item, reason="", **fields):
    item.refresh_from_db()
    cited = {name: fields.pop(name) for name in ("cards", "rules") if name in fields}
    for name, value in fields.items():
        setattr(item, name, value)
    return (save_ruling if isinstance(item, Ruling) else save_item)(item, by=OPERATOR, reason=reason, **cited)


def plan(changes, *outcomes):
    changes = getattr(changes, "changes", changes)
    chosen = [one for one in changes if one.outcome in outcomes or not outcomes]
    return [(one.outcome, one.item, one.field, one.before, one.after) for one in chosen]
