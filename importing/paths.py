"""From the paths and addresses on a command line to separate imports, so that one may fail alone."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from corpus.errors import Ambiguous, Choice, InvalidInput
from corpus.models import Game
from importing import folders
from importing.files import import_files, import_url
from importing.limits import MAX_FILE_BYTES, MEGABYTE, check_size
from importing.options import Options, Upload
from importing.run import ImportRun
from importing.sorting import holds_table, is_table, pictures_named, unpacked
from importing.suffixes import (
    TABLE_SUFFIXES,
    is_about_the_folder,
    is_archive,
    is_hidden,
    is_picture,
    suffix_of,
)

MAX_FOLDER_FILES = 20_000
MAX_FOLDER_BYTES = 2 * MAX_FILE_BYTES

_MAIN_BOOK = re.compile(r"\b(core|base|basic|main)\b|^(rules|rulebook|manual)$", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    name: str
    options: Options
    work: Callable[[ImportRun], None]


def tasks_for(paths: Sequence[str], options: Options) -> list[Task]:
    """Tables named together are one import, and follow the books: they may cite those and each other.

    A folder of tables or pictures that is named after a table follows that, which may hold its cards.
    """
    if options.sha256 and len(paths) > 1:
        raise InvalidInput("--sha256 checks a single file or address. Import them one at a time.")
    tasks: list[Task] = []
    later: list[Task] = []
    tables: list[Path] = []
    pictures = {typed: Path(typed).expanduser() for typed in paths if _is_picture_file(typed)}
    others = [typed for typed in paths if typed not in pictures]
    for typed in others:
        path = Path(typed).expanduser()
        if re.match(r"[a-z][a-z0-9+.-]+://", typed, re.IGNORECASE):
            name = PurePosixPath(urlsplit(typed).path).name or urlsplit(typed).hostname or "the address"
            tasks.append(Task(name, _with_game(options, name), partial(import_url, url=typed)))
        elif path.is_dir():
            queue = later if tables and _holds_no_book(path, options) else tasks
            queue += _folder_tasks(path.resolve(), options)
        elif is_archive(path.name) or _is_table(path, options):
            tables.append(path)
        else:
            work = partial(_import_document, path=path, pictures=list(pictures.values()))
            tasks.append(Task(path.name, _with_game(options, others[0]), work))
    if pictures and not tasks:  # With no book to illustrate, they are of cards.
        tables += pictures.values()
    return [*tasks, _files_task(tables, _with_game(options, paths[0])), *later] if tables else tasks


def _holds_no_book(folder: Path, options: Options) -> bool:
    from importing import folders

    if options.game and not folders.is_corpus_folder(folder):
        with suppress(InvalidInput):  # Its own import will say what is wrong.
            return all(_is_table(path, options) for path in _sort_out(_files_in(folder), options)[0])
    return False


def _is_picture_file(typed: str) -> bool:
    return is_picture(typed) and Path(typed).expanduser().is_file()


def _import_document(run: ImportRun, path: Path, pictures: Sequence[Path]) -> None:
    """With those of the pictures that it shows."""
    document = read_file(path)
    folder = path.resolve().parent
    given = {Path(os.path.relpath(picture.resolve(), folder)).as_posix(): picture for picture in pictures}
    shown = [read_file(given.pop(name), name) for name in pictures_named(list(given), [document])]
    run.note_skipped([picture.name for picture in given.values()])
    import_files(run, [document, *shown])


def read_file(path: Path, name: str = "") -> Upload:
    try:
        if not path.is_file():
            raise InvalidInput(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
        check_size(path.name, path.stat().st_size)
        return Upload(name or path.name, path.read_bytes())
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from None


def import_folder(run: ImportRun, folder: Path) -> None:
    """Its documents are one book, and its tables are imported together."""
    wanted, skipped = _sort_out(_files_in(folder), run.options)
    if not wanted and not any(is_picture(path.name) for path in skipped):
        raise InvalidInput(f"{folder} holds no rulebook and no table that can be imported.")
    if sum(path.stat().st_size for path in wanted) > MAX_FOLDER_BYTES:
        raise InvalidInput(f"{folder} holds more than {MAX_FOLDER_BYTES // MEGABYTE} MB. Import it in parts.")
    files = [read_file(path, path.relative_to(folder).as_posix()) for path in wanted]
    others = {path.relative_to(folder).as_posix(): path for path in skipped}
    files += [read_file(others.pop(name), name) for name in pictures_named(list(others), files)]
    run.gallery.add_paths([(name, others.pop(name)) for name in list(others) if is_picture(name)], folder)
    run.note_skipped([path.name for path in others.values()])
    import_files(run, files)


def _folder_tasks(folder: Path, options: Options) -> Iterator[Task]:
    if folders.is_corpus_folder(folder):
        yield Task(folder.name, options, partial(folders.import_folder, folder=folder))
    elif options.game:
        yield Task(folder.name, options, partial(import_folder, folder=folder))
    else:
        games = [path for path in _entries(folder) if path.is_dir() and _files_in(path)]
        if not games:
            raise InvalidInput(
                f"Without --game, {folder} must be laid out as <game>/<book>.pdf. "
                "To import it as one book, or one set of tables, give --game NAME."
            )
        for path in _sort_out([path for path in _entries(folder) if path.is_file()], options)[0]:
            yield Task(
                path.name, options, partial(_refuse, f"{path} is in no game's folder. Give --game for it.")
            )
        for game in games:
            if folders.is_corpus_folder(game):
                yield from _folder_tasks(game, options)
            else:
                yield from _game_tasks(game, options.but(game=game.name))


def _game_tasks(folder: Path, options: Options) -> Iterator[Task]:
    """Each document or folder of chapters is a book. The one most like the core rules goes first."""
    wanted, _ = _sort_out(_files_in(folder), options)
    tables = [path for path in wanted if _is_table(path, options)]
    sizes: dict[Path, int] = {}
    for path in wanted:
        if path not in tables:
            book = folder / path.relative_to(folder).parts[0]
            sizes[book] = sizes.get(book, 0) + path.stat().st_size
    for book in sorted(sizes, key=lambda book: (not _is_main(book, folder), -sizes[book])):
        named = options.but(book=book.name if book.is_dir() else book.stem)
        if book.is_dir():
            yield Task(book.name, named.but(kind="rules"), partial(import_folder, folder=book))
        else:
            yield _files_task([book], named)
    if tables:
        yield _files_task(tables, options)


def _is_table(path: Path, options: Options) -> bool:
    if options.kind is None and suffix_of(path.name) == ".json":  # It may be a rulebook.
        with suppress(InvalidInput):
            return holds_table(unpacked(read_file(path)), options)
    return is_table(path.name, options)


def _is_main(book: Path, folder: Path) -> bool:
    return book.stem.lower() == folder.name.lower() or bool(_MAIN_BOOK.search(book.stem.replace("_", " ")))


def _files_task(paths: Sequence[Path], options: Options) -> Task:
    name = paths[0].name + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")

    def work(run: ImportRun) -> None:
        lists = [path for path in paths if not is_picture(path.name)]
        run.gallery.add_paths((path.as_posix(), path) for path in paths if is_picture(path.name))
        run.gallery.folders = {path.name: path.parent for path in lists}
        import_files(run, [read_file(path) for path in lists])

    return Task(name, options, work)


def _with_game(options: Options, name: str) -> Options:
    """With no --game: the site's only game, or on a site with none, a new one named after the file."""
    if options.game:
        return options
    real = list(Game.objects.filter(is_demo=False, archived=False))
    if len(real) > 1:
        raise Ambiguous("Which game?", [Choice("game", game.slug, game.name) for game in real])
    return options.but(game=real[0].slug if real else Path(name).stem[:80])


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not is_hidden(path.name))
    except OSError as error:
        raise InvalidInput(f"{folder} cannot be read: {error.strerror}.") from None


def _files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    waiting = [folder]
    while waiting:
        for path in _entries(waiting.pop()):
            if path.is_file():
                found.append(path)
            elif path.is_dir() and not path.is_symlink():
                waiting.append(path)
        if len(found) > MAX_FOLDER_FILES:
            raise InvalidInput(
                f"{folder} holds more than {MAX_FOLDER_FILES:,} files. Name a folder inside it."
            )
    return sorted(found)


def _sort_out(paths: Sequence[Path], options: Options) -> tuple[list[Path], list[Path]]:
    """A folder's files that are to be imported, and the rest."""
    from importing.documents.readers import DOCUMENT_SUFFIXES

    documents = set(DOCUMENT_SUFFIXES) if options.kind in (None, "rules", "rulings") else set()
    suffixes = documents if options.kind == "rules" else documents | TABLE_SUFFIXES
    wanted = {
        path for path in paths if suffix_of(path.name) in suffixes and not is_about_the_folder(path.name)
    }
    return sorted(wanted), [path for path in paths if path not in wanted]


def _refuse(message: str, run: ImportRun) -> None:
    raise InvalidInput(message)
