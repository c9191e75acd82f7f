"""What a file's name says of its format."""

import re
from pathlib import PurePath

TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".jsonl", ".ndjson"}

_GZIP = re.compile(r"\.gz(ip)?$", re.IGNORECASE)
_ABOUT_THE_FOLDER = re.compile(
    r"(licen[cs]e|notice|readme|copying|copyright|authors|changelog)([-_.].*)?", re.IGNORECASE
)


def unzipped_name(name: str) -> str:
    return _GZIP.sub("", name) or name


def suffix_of(name: str) -> str:
    """Of its content, if it is gzipped."""
    return PurePath(unzipped_name(name)).suffix.lower()


def is_picture(name: str) -> bool:
    from importing.documents.readers import PICTURE_SUFFIXES

    return suffix_of(name) in PICTURE_SUFFIXES


def is_about_the_folder(name: str) -> bool:
    return bool(_ABOUT_THE_FOLDER.fullmatch(name))


def is_hidden(name: str) -> bool:
    """Of a file or a folder that a system or an office program leaves behind."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def is_archive(name: str) -> bool:
    return suffix_of(name) == ".zip"
