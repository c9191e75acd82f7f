"""From an exported folder to a checked `Export`."""

import hashlib
import io
import re
from typing import TypeVar

from corpus.errors import InvalidInput
from corpus.pictures import LONGEST_SIDE, Encoded
from importing.folders.exports import schema
from importing.folders.exports.checks import check_export
from importing.folders.files import Folder, parse
from importing.folders.problems import Problems

S = TypeVar("S", bound=schema.Shape)


def read_export(folder: Folder, problems: Problems) -> schema.Export:
    export = schema.Export(schema.Game(slug="unread", name="unread", attribution="unread"))
    header = folder.json_object(schema.MARKER, problems)
    if header is None or not _is_readable(header.get("format"), header.get("version"), problems):
        return export
    game = parse(schema.Game, header.get("game", {}), schema.MARKER, problems)
    reader = _Reader(folder, problems)
    export.game = game or export.game
    if game is None:
        reader.incomplete.add(schema.MARKER)
    for name, (attribute, shape) in schema.LISTS.items():
        if name in folder.names or name not in schema.OPTIONAL_LISTS:
            setattr(export, attribute, reader.items(name, shape))
    for edition in (edition for book in export.books for edition in book.editions):
        export.sections[edition.file] = reader.items(edition.file, schema.Section)
        if edition.source and (data := reader.source(edition.source)):
            export.sources[edition.source] = data
    for name in sorted(export.picture_files()):
        if picture := reader.picture(name):
            export.pictures[name] = picture
    if "books.json" not in reader.incomplete:
        known = {schema.MARKER, schema.RULINGS_CSV, schema.ERRATA_CSV, *schema.LISTS, *reader.opened}
        folder.report_unknown(known, problems, "Import it by itself if it belongs to the game.")
    check_export(export, reader.incomplete, problems)
    return export


def _is_readable(format: object, version: object, problems: Problems) -> bool:
    if format != schema.FORMAT or type(version) is not int or version < 1:
        problems.error(schema.MARKER, f'it must have "format": "{schema.FORMAT}" and a "version".')
    elif version > schema.VERSION:
        problems.error(
            schema.MARKER,
            f"it is version {version} of the format, and this release reads up to {schema.VERSION}. "
            "Upgrade Rulesite.",
        )
    else:
        return True
    return False


class _Reader:
    def __init__(self, folder: Folder, problems: Problems) -> None:
        self.folder, self.problems = folder, problems
        self.opened: set[str] = set()
        self.incomplete: set[str] = set()

    def items(self, name: str, shape: type[S]) -> list[S]:
        self.opened.add(name)
        content = self.folder.json_object(name, self.problems)
        if content is None or not isinstance(content.get("items"), list):
            if content is not None:
                self.problems.error(name, '"items" must be a list, [ … ].')
            self.incomplete.add(name)
            return []
        parsed = [
            parse(shape, item, f"{name}, item {number}", self.problems)
            for number, item in enumerate(content["items"], 1)
        ]
        if None in parsed:
            self.incomplete.add(name)
        return [item for item in parsed if item is not None]

    def source(self, name: str) -> bytes | None:
        self.opened.add(name)
        if name not in self.folder.names:
            self.problems.warn(name, "this source file is missing, so its edition is imported without it.")
            return None
        try:
            data = self.folder.read(name)
        except InvalidInput as error:
            self.problems.error("", str(error))
            return None
        if (digest := re.search("[0-9a-f]{64}", name)) and digest[0] != hashlib.sha256(data).hexdigest():
            self.problems.warn(name, "this source file has changed since it was exported.")
        return data

    def picture(self, name: str) -> Encoded | None:
        from PIL import Image

        self.opened.add(name)
        if name not in self.folder.names:
            self.problems.warn(name, "this picture is missing, so it will not be shown.")
            return None
        try:
            data = self.folder.read(name)
            with Image.open(io.BytesIO(data), formats=["WEBP"]) as image:
                picture = Encoded(data, *image.size)
        except (InvalidInput, OSError, Image.DecompressionBombError):
            picture = Encoded(b"", 0, 0)
        if name != schema.picture_file(picture.digest) or max(picture.width, picture.height) > LONGEST_SIDE:
            self.problems.error(name, "this picture is not the one that was exported. Restore or delete it.")
            return None
        return picture
