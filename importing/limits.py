"""How large a file may be. Each check is made before the costly work, so a refusal is quick."""

import io
import zipfile

from corpus.errors import InvalidInput

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_TEXT_BYTES = 50 * MEGABYTE  # text, Markdown and HTML, which hold no pictures to speak of
MAX_UNPACKED_BYTES = 400 * MEGABYTE
MAX_UNPACKED_XML_BYTES = 150 * MEGABYTE
MAX_ZIP_MEMBERS = 10_000
MAX_LINES = 1_000_000
MAX_CHAPTERS = 2_000
MAX_JSON_DEPTH = 20
MAX_NESTING = 200  # elements inside elements


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size == 0:
        raise InvalidInput(f"{name} is empty.")
    if size > limit:
        raise InvalidInput(
            f"{name} is {size / MEGABYTE:,.0f} MB, and the limit is {limit // MEGABYTE} MB. "
            "Split it into parts."
        )


def check_zip(name: str, data: bytes) -> list[str]:
    """The names of the members of a ZIP, DOCX, XLSX or ODS file that is whole and small enough to unpack."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        raise InvalidInput(f"{name} is damaged or incomplete. Download or save it again.") from None
    if len(members) > MAX_ZIP_MEMBERS:
        raise InvalidInput(f"{name} holds {len(members):,} parts, and the limit is {MAX_ZIP_MEMBERS:,}.")
    if any(member.flag_bits & 1 for member in members):
        raise InvalidInput(f"{name} is encrypted. Save a copy without the password.")
    xml = [member for member in members if member.filename.endswith((".xml", ".rels"))]
    for group, limit in ((members, MAX_UNPACKED_BYTES), (xml, MAX_UNPACKED_XML_BYTES)):
        size = sum(member.file_size for member in group)
        if size > limit:
            raise InvalidInput(
                f"{name} unpacks to {size / MEGABYTE:,.0f} MB, and the limit is {limit // MEGABYTE} MB. "
                "Split it into parts."
            )
    return [member.filename for member in members]


def check_nesting(name: str, depth: int) -> None:
    if depth > MAX_NESTING:
        raise InvalidInput(f"{name} nests its content more than {MAX_NESTING} levels deep. Flatten it.")


def check_json_depth(name: str, value: object) -> None:
    level = [value]
    for _ in range(MAX_JSON_DEPTH + 1):
        nested = [one for one in level if isinstance(one, list | dict)]
        if not nested:
            return
        level = [part for one in nested for part in (one.values() if isinstance(one, dict) else one)]
    raise InvalidInput(f"{name} nests its content more than {MAX_JSON_DEPTH} levels deep. Flatten it.")
