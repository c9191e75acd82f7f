"""A ZIP file, as the folder that it holds."""

import io
import lzma
import zipfile
import zlib
from pathlib import PurePosixPath

from corpus.errors import InvalidInput
from importing.limits import check_zip
from importing.options import Upload
from importing.suffixes import TABLE_SUFFIXES, is_about_the_folder, is_hidden, is_picture, suffix_of


def files_in(archive: Upload) -> tuple[list[Upload], list[str]]:
    """Its tables, documents and pictures, and the names of the rest. Nothing is written to a disk."""
    from importing.documents.readers import DOCUMENT_SUFFIXES

    files, skipped = [], []
    check_zip(*archive)
    try:
        with zipfile.ZipFile(io.BytesIO(archive.data)) as opened:
            for member in opened.infolist():
                path = PurePosixPath(member.filename.replace("\\", "/"))
                if member.is_dir() or any(map(is_hidden, path.parts)):
                    continue
                is_read = suffix_of(path.name) in {*TABLE_SUFFIXES, *DOCUMENT_SUFFIXES}
                if is_picture(path.name) or (is_read and not is_about_the_folder(path.name)):
                    with opened.open(member) as file:  # With a size, nothing unpacks to more than it says.
                        files.append(Upload(path.as_posix(), file.read(member.file_size + 1)))
                else:
                    skipped.append(path.name)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError, EOFError, OSError):
        raise InvalidInput(f"{archive.name} is damaged or incomplete. Download or save it again.") from None
    if marker := next((one.name for one in files if PurePosixPath(one.name).name == "rulesite.json"), None):
        raise InvalidInput(f"{archive.name} holds an export ({marker}). Unpack it, and import the folder.")
    if not files:
        raise InvalidInput(f"{archive.name} holds no rulebook, table or picture that can be imported.")
    return sorted(files), skipped
