"""From a file's bytes to its text."""

import io

import chardet
from chardet import EncodingEra

from corpus.errors import InvalidInput


def decode(name: str, data: bytes) -> str:
    """The text, with "\\n" ending every line."""
    eras = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO  # Pages still declare the parts of ISO 8859.
    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True, encoding_era=eras)["encoding"]
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read() if encoding else "\0"
    except UnicodeDecodeError:
        raise InvalidInput(f"{name} is damaged or mixes encodings. Save it again as UTF-8.") from None
    if "\0" in text:
        raise InvalidInput(f"{name} is not text: it holds binary data. Check that it is the right file.")
    if not text.strip():
        raise InvalidInput(f"{name} is empty.")
    return text
