"""From a book's file, or the files of its chapters, to its rows."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from corpus.errors import Conflict
from corpus.models import Edition
from corpus.progress import Progress, silent
from corpus.rows import COLUMNS, Row
from importing.documents.outline.nodes import Outline, walk
from importing.options import Upload
from importing.suffixes import is_picture

if TYPE_CHECKING:
    from importing.documents.readers.lines import Document


def read_book(files: Sequence[Upload], progress: Progress = silent, language: str = "") -> "Document":
    # The readers take a quarter of a second to load, which no other command should pay.
    from importing.documents.readers import read_chapters
    from importing.editions.json_books import read_json_book

    chapters = [file for file in files if not is_picture(file.name)] or files
    if len(chapters) == 1 and chapters[0].name.lower().endswith(".json"):
        return read_json_book(*chapters[0])
    pictures = [file for file in files if file not in chapters]
    return read_chapters(chapters, progress, language=language, pictures=pictures)


def outline_of(document: "Document") -> Outline:
    from importing.documents.outline import build_outline

    return build_outline(document)


def rows_from(outline: Outline) -> list[Row]:
    rows = []
    for node, parent in walk(outline.roots):
        content = {name: getattr(node, name) for name in COLUMNS if hasattr(node, name)}
        rows.append(Row(parent=parent.ref if parent else None, **content))
        rows[-1].imported = rows[-1].fingerprint
    return rows


def bundled(name: str, files: Sequence[Upload]) -> Upload:
    """Chapters and their pictures are kept as one ZIP file, whose bytes depend on theirs alone."""
    if len(files) == 1:
        return files[0]
    if len(chapters := [file for file in files if not is_picture(file.name)]) == 1:
        name = PurePath(chapters[0].name).stem
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in sorted(files):
            member = zipfile.ZipInfo(file.name)
            member.create_system = 0
            archive.writestr(member, file.data)
    return Upload(f"{PurePath(name).name or 'chapters'}.zip", buffer.getvalue())


def stored_files(edition: Edition) -> list[Upload]:
    if edition.source is None:
        raise Conflict(f"{edition} came from no file, or its file was not kept.", code="no_file")
    file = Upload(edition.source_name, bytes(edition.source.data))
    if not file.name.endswith(".zip") or not zipfile.is_zipfile(io.BytesIO(file.data)):
        return [file]
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        # An export may hold any ZIP file, and only one that is not compressed is sure to be small.
        members = [one for one in archive.infolist() if one.compress_type == zipfile.ZIP_STORED]
        return [Upload(member.filename, archive.read(member)) for member in members] or [file]
