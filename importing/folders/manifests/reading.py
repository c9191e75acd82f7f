"""From a game.toml and the files that it names to outlines and records."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from corpus.errors import InvalidInput
from importing.documents.outline.nodes import Outline
from importing.documents.readers import DOCUMENT_SUFFIXES, read_document
from importing.editions.reading import bundled, outline_of, read_book
from importing.folders.files import Folder, parse
from importing.folders.manifests.schema import MARKER, Manifest, TableEntry
from importing.folders.problems import Problems
from importing.options import Options, Upload
from importing.sorting import holds_table, pictures_named, unpacked
from importing.suffixes import is_picture, suffix_of
from importing.tables.faq import read_faq
from importing.tables.options import table_options
from importing.tables.reading import read_files
from importing.tables.records import Records


@dataclass
class Contents:
    manifest: Manifest
    books: dict[str, tuple[Upload, Outline]] = field(default_factory=dict)  # by file
    records: Records = field(default_factory=Records)
    faqs: list[tuple[Records, str]] = field(default_factory=list)  # parts of those, each with its book
    pictures: dict[str, Callable[[], bytes]] = field(default_factory=dict)  # for cards, by file


def read_contents(folder: Folder, problems: Problems) -> Contents:
    manifest = _manifest(folder, problems)
    if manifest is None:
        return Contents(Manifest(name="unread"))
    manifest.slug = manifest.slug or folder.name
    _check(manifest, problems)
    contents = Contents(manifest)
    named = {MARKER}
    for edition in (edition for book in manifest.books for edition in book.editions):
        try:
            source = _file(folder, edition.file, named)
            files = [source, *(_file(folder, name, named) for name in pictures_named(folder.names, [source]))]
            contents.books[edition.file] = bundled(source.name, files), outline_of(read_book(files))
        except InvalidInput as error:
            problems.error("", str(error))
    for table in manifest.tables:
        try:
            _read_table(contents, _file(folder, table.file, named), table)
        except InvalidInput as error:
            problems.error("", str(error))
    if contents.records.cards:
        free = [name for name in folder.names if is_picture(name) and name not in named]
        contents.pictures = {name: partial(folder.read, name) for name in free}
    folder.report_unknown(
        {*named, *contents.pictures}, problems, f"Name it in {MARKER}, or move it out of the folder."
    )
    return contents


def _manifest(folder: Folder, problems: Problems) -> Manifest | None:
    if (text := folder.text(MARKER, problems)) is None:
        return None
    try:
        return parse(Manifest, tomllib.loads(text), MARKER, problems)
    except tomllib.TOMLDecodeError as error:
        problems.error(MARKER, f"not valid TOML: {error}.")
    except RecursionError:
        problems.error(MARKER, "it is nested too deeply.")
    return None


def _check(manifest: Manifest, problems: Problems) -> None:
    def unique(what: str, within: str, values: list[str]) -> None:
        problems.check_unique(what, ((f"{MARKER}, {within} {n}", value) for n, value in enumerate(values, 1)))

    unique("slug", "book", [book.slug for book in manifest.books])
    for book in manifest.books:
        unique("label", f"{book.slug}, edition", [edition.name for edition in book.editions])
    unique("code", "symbol", [symbol.code for symbol in manifest.symbols])
    unique("word", "vocabulary", [word.use for word in manifest.vocabulary])
    unique("title", "patch note", [note.slug for note in manifest.patch_notes])
    for url in (manifest.attribution_url, *(note.url for note in manifest.patch_notes)):
        problems.check_link(MARKER, url)
    if not manifest.attribution:
        problems.note(MARKER, 'there is no "attribution" to tell readers whose rules these are.')


def _file(folder: Folder, given: str, named: set[str]) -> Upload:
    name = PurePosixPath(given.replace("\\", "/")).as_posix()
    if name not in folder.names:
        raise InvalidInput(f'{MARKER} names "{given}", and the folder has no such file.')
    named.add(name)
    return unpacked(Upload(name, folder.read(name)))


def _read_table(contents: Contents, file: Upload, table: TableEntry) -> None:
    flags = Options(mapping=table.map, **table.model_dump(exclude={"file", "map"}))
    options = table_options(flags)
    # Errata, like rulings, may be prose.
    is_table = holds_table(file, flags.but(kind=None) if table.kind == "errata" else flags)
    if suffix_of(file.name) in DOCUMENT_SUFFIXES and not is_table:
        records = read_faq(file.name, read_document(*file), options)
        contents.faqs.append((records, options.book))
    else:
        records = read_files([file], lambda _, read: read(options))
    contents.records.extend(records)
