"""Exporting a game to a folder."""

import json
import re
from pathlib import Path

from corpus.errors import Conflict, InvalidInput
from corpus.models import Game
from importing.folders.exports import schema
from importing.folders.exports.dumping import dump_game
from importing.folders.files import Folder
from importing.folders.problems import Problems
from importing.folders.writing import is_vacant, write_folder
from rulings.spreadsheets import errata_csv, rulings_csv

_ATTEMPTS = 3
_OURS = re.compile(r"books/[^/]+\.json|sources/[0-9a-f]{64}\.[^/]+")
_PICTURE = re.compile(r"pictures/[0-9a-f]{64}\.webp")


def export_game(game: Game, path: Path) -> schema.Export:
    """`path` is a new or empty folder, or an earlier export of this game."""
    earlier = [] if is_vacant(path) else _earlier_files(game, path)
    export, files = _snapshot(game)
    write_folder(path, files, remove=[name for name in earlier if name not in files])
    return export


def _earlier_files(game: Game, path: Path) -> list[str]:
    if not (path / schema.MARKER).is_file():
        raise InvalidInput(f"{path} is neither empty nor an earlier export. Name a new folder.")
    folder = Folder.at(path)
    header = folder.json_object(schema.MARKER, Problems()) or {}
    described = header.get("game")
    if header.get("format") != schema.FORMAT or not isinstance(described, dict):
        raise InvalidInput(f"{path} has a {schema.MARKER} that is not an export's. Name a new folder.")
    if described.get("slug") != game.slug:
        raise InvalidInput(
            f"{path} holds an export of {described.get('slug')}, not {game.slug}. Name a new folder."
        )
    listed = json.dumps(folder.json_object("books.json", Problems()))
    ours = [name for name in folder.names if _OURS.fullmatch(name) and json.dumps(name) in listed]
    return ours + list(filter(_PICTURE.fullmatch, folder.names))


def _snapshot(game: Game) -> tuple[schema.Export, dict[str, bytes]]:
    """Read again if the game changes meanwhile, so that editors need not wait for a lock."""
    for _ in range(_ATTEMPTS):
        game.refresh_from_db()
        try:
            export = dump_game(game)
        except KeyError:  # A row may link to one that was added after its kind was read.
            if _has_changed(game):
                continue
            raise
        tables = {
            schema.RULINGS_CSV: rulings_csv(game).encode(),
            schema.ERRATA_CSV: errata_csv(game).encode(),
        }
        if not _has_changed(game):
            return export, tables | _files(export)
    raise Conflict(
        f"{game.name} kept changing while it was read. Export it again when its imports have finished."
    )


def _has_changed(game: Game) -> bool:
    return not Game.objects.filter(pk=game.pk, stamp=game.stamp).exists()


def _files(export: schema.Export) -> dict[str, bytes]:
    lists = {
        name: getattr(export, attribute) for name, (attribute, _) in schema.LISTS.items()
    } | export.sections
    files = {name: _json({"items": [_fields(item) for item in items]}) for name, items in lists.items()}
    header = {"format": schema.FORMAT, "version": schema.VERSION, "game": _fields(export.game)}
    pictures = {name: picture.data for name, picture in export.pictures.items()}
    return export.sources | pictures | files | {schema.MARKER: _json(header)}


def _fields(entry: schema.Shape) -> object:
    return entry.model_dump(mode="json", exclude_defaults=True)


def _json(content: object) -> bytes:
    return (json.dumps(content, ensure_ascii=False, indent=2) + "\n").encode()
