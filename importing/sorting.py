"""Telling a table from a document, whatever it is called and however it came."""

import gzip
import io
import json
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath
from urllib.parse import quote

from corpus.errors import InvalidInput
from importing.limits import MAX_FILE_BYTES, MEGABYTE
from importing.options import Options, Upload
from importing.suffixes import TABLE_SUFFIXES, is_picture, suffix_of, unzipped_name


def pictures_named(names: Iterable[str], documents: Iterable[Upload]) -> list[str]:
    """Those of the files beside Markdown or HTML documents that they may show."""
    pages = [data for name, data in documents if suffix_of(name) not in {".pdf", ".docx", *TABLE_SUFFIXES}]
    forms = {name: {PurePath(name).name, quote(PurePath(name).name)} for name in filter(is_picture, names)}
    return [name for name in forms if any(form.encode() in page for form in forms[name] for page in pages)]


def is_table(name: str, options: Options) -> bool:
    """As far as its name and the options say."""
    if options.kind == "rules":
        return suffix_of(name) in TABLE_SUFFIXES - {".json"}
    return suffix_of(name) in TABLE_SUFFIXES or options.kind not in (None, "rulings")


def holds_table(file: Upload, options: Options) -> bool:
    """`file` is unpacked."""
    from importing.documents.readers import DOCUMENT_SUFFIXES
    from importing.editions.json_books import is_json_book
    from importing.tables.files import is_table_in_text
    from importing.tables.files.name_lists import read_names

    suffix = suffix_of(file.name)
    if suffix in DOCUMENT_SUFFIXES - {".txt"} or is_picture(file.name):
        return False
    if is_table(file.name, options):
        return options.kind is not None or not is_json_book(*file)
    if options.format and options.kind is None and read_names(*file):
        return True
    # Spreadsheets save tab-separated tables as .txt, and an address may end in anything.
    return options.kind != "rules" and is_table_in_text(*file)


def unpacked(file: Upload) -> Upload:
    """A gzipped file is its content. A server may have unpacked one on the way, and left its name."""
    name = unzipped_name(file.name)
    if not file.data.startswith(b"\x1f\x8b"):
        return Upload(name, file.data)
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(file.data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InvalidInput(f"{file.name} is damaged or incomplete. Download or save it again.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InvalidInput(
            f"{file.name} unpacks to more than {MAX_FILE_BYTES // MEGABYTE} MB. Split it into parts."
        )
    return Upload(name, data)


def pasted(text: str, stem: str, options: Options, prose: str = ".txt") -> Upload:
    """Text that has no file's name gets the suffix of what it holds."""
    from importing.tables.preview import preview

    data = text.replace("\r\n", "\n").encode()
    lines = [line for line in text.splitlines() if line.strip()]
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(text), list | dict):
            return Upload(f"{stem}.json", data)
    if options.kind != "rules" and len(lines) > 1 and len(lines[0]) < 300:
        is_header = lines[0][0].isalpha() and lines[0][1:2] not in ".:"
        if is_header and all("\t" in line.strip() for line in lines[:2]):
            return Upload(f"{stem}.tsv", data)
        with suppress(InvalidInput):
            if any(len(table.mapping) > 1 for table in preview(f"{stem}.csv", data)):
                return Upload(f"{stem}.csv", data)
    return Upload(stem + prose, data)
