"""Importing files that have been read into memory, whether from a disk, an upload or an address."""

import hashlib
import io
import zipfile
from collections.abc import Sequence
from pathlib import PurePath

from corpus.errors import InvalidInput
from corpus.fetch import fetch
from importing.editions import keep_edition, store_edition
from importing.limits import check_size
from importing.options import Options, Upload
from importing.run import ImportRun

TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".ndjson"}


def is_table(name: str, options: Options) -> bool:
    suffix = PurePath(name).suffix.lower()
    return suffix in TABLE_SUFFIXES or options.kind not in (None, "rules", "rulings")


def import_files(run: ImportRun, files: Sequence[Upload]) -> None:
    """The documents among them are one book, or one FAQ. The tables are imported together."""
    run.existing_game()
    for file in files:
        check_size(file.name, len(file.data))
    _verify(files, run.options.sha256)
    tables: list[Upload] = []
    documents: list[Upload] = []
    for file in files:
        (tables if _holds_table(file, run.options) else documents).append(file)
    if tables and run.options.kind == "rules":
        raise InvalidInput(
            f"{tables[0].name} is a table, and rules come from PDF, DOCX, Markdown, HTML or text."
        )
    if tables and documents:
        with run.writing():  # If one part is refused, neither is kept.
            import_documents(run, documents)
            import_tables(run, tables)
    elif tables:
        import_tables(run, tables)
    else:
        import_documents(run, documents)


def download(run: ImportRun, url: str) -> Upload:
    run.existing_game()
    run.progress("Downloading", 0, 0)
    fetched = fetch(url, sha256=run.options.sha256)
    return Upload(fetched.name, fetched.data)


def import_url(run: ImportRun, url: str) -> None:
    import_files(run, [download(run, url)])


def import_documents(run: ImportRun, files: Sequence[Upload], options: Options | None = None) -> None:
    """One file, or the chapters of one book. `options` stand in for the run's own."""
    # The readers take a quarter of a second to load, which no other command should pay.
    from importing.documents.outline import build_outline
    from importing.documents.readers import read_chapters, read_document
    from importing.tables.faq import import_faq, looks_like_faq

    options = options or run.options
    if options.kind == "rulings":
        documents = [(file.name, read_document(file.name, file.data, run.progress)) for file in files]
        with run.writing():
            for name, document in documents:
                import_faq(run, name, document)
        return
    source = files[0] if len(files) == 1 else _bundle(run.report.source, files)
    if keep_edition(run, source, options):
        return
    document = read_document(*source, run.progress) if len(files) == 1 else read_chapters(files, run.progress)
    if options.kind is None and looks_like_faq(document, source.name):
        import_faq(run, source.name, document)
        run.report.warnings.append(
            f"{source.name} was read as an FAQ. If it is a rulebook, give --kind rules."
        )
        return
    run.progress("Finding the sections", 0, 0)
    store_edition(run, build_outline(document), source, options)


def import_tables(run: ImportRun, files: Sequence[Upload]) -> None:
    from importing.tables import importing

    importing.import_tables(run, files)


def _holds_table(file: Upload, options: Options) -> bool:
    """Spreadsheets save tab-separated tables as .txt."""
    from importing.tables.files import is_table_in_text

    return is_table(file.name, options) or (options.kind != "rules" and is_table_in_text(*file))


def _verify(files: Sequence[Upload], sha256: str) -> None:
    if sha256 and len(files) > 1:
        raise InvalidInput("--sha256 checks a single file, and this is several.")
    if sha256 and (found := hashlib.sha256(files[0].data).hexdigest()) != sha256.strip().lower():
        raise InvalidInput(f"{files[0].name} has the SHA-256 {found}, not {sha256}. Nothing was imported.")


def _bundle(name: str, files: Sequence[Upload]) -> Upload:
    """Chapters are kept as one ZIP file, whose bytes depend on theirs alone."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in sorted(files):
            member = zipfile.ZipInfo(file.name)
            member.create_system = 0
            archive.writestr(member, file.data)
    return Upload(f"{PurePath(name).name or 'chapters'}.zip", buffer.getvalue())
