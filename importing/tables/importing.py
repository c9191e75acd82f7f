"""Importing tables: read them all, then store them together or not at all."""

from collections.abc import Sequence
from pathlib import PurePath

from importing.documents.readers import DOCUMENT_SUFFIXES, read_document
from importing.options import Upload
from importing.run import ImportRun
from importing.tables.faq import read_faq
from importing.tables.options import table_options
from importing.tables.reading import read_files
from importing.tables.storing import store


def import_tables(run: ImportRun, files: Sequence[Upload]) -> None:
    """With a kind given, the files may also be documents that hold tables."""
    options = table_options(run.options)
    documents = [
        file for file in files if PurePath(file.name).suffix.lower() in {*DOCUMENT_SUFFIXES} - {".txt"}
    ]
    names = {file.name for file in documents}
    records = read_files([file for file in files if file.name not in names], options, run.progress)
    for name, data in documents:
        records.extend(read_faq(name, read_document(name, data, run.progress), options))
    store(run, records)
