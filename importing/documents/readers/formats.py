"""Chooses a file's reader by what the file holds, and by its name only where that leaves a doubt."""

import re
from pathlib import PurePath

from corpus.errors import InvalidInput
from corpus.progress import Progress, silent
from importing.documents.readers.lines import Document
from importing.documents.readers.pictures import unusable_warnings
from importing.documents.readers.sizes import check_text
from importing.documents.readers.surroundings import Surroundings
from importing.limits import MAX_TEXT_BYTES, check_size

_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_MARKDOWN_SUFFIXES = (".md", ".markdown")
DOCUMENT_SUFFIXES = frozenset({".pdf", ".docx", ".txt", ".text", *_MARKDOWN_SUFFIXES, *_HTML_SUFFIXES})

_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Office file. Save it as DOCX, without a password.",
    b"{\\rtf": "is an RTF file. Save it as DOCX or PDF.",
    b"\x89PNG": "is a picture. Save it as a PDF to have its text recognised.",
    b"\xff\xd8\xff": "is a picture. Save it as a PDF to have its text recognised.",
}
_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.I | re.S
)
_FRAGMENT = re.compile(r"\s*<(?:h[1-6]|p|div|[ou]l|table|section|article|main)[\s>]", re.I)
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*)?/?>", re.I)
_MARKDOWN = re.compile(r"^#{1,6} +\w", re.M)


def read_document(name: str, data: bytes) -> Document:
    return read_among(Surroundings(), name, data, silent, "")


def read_among(around: Surroundings, name: str, data: bytes, progress: Progress, language: str) -> Document:
    check_size(name, len(data))
    document = _read(around, name, data, progress, language)
    if not document.lines:
        raise InvalidInput(f"{name} holds no text. Check that it is the right file.")
    document.language = language
    document.warnings += unusable_warnings(document)
    return document


def _read(around: Surroundings, name: str, data: bytes, progress: Progress, language: str) -> Document:
    """Each reader's libraries are slow to load, so only the one that is needed is imported."""
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"PK\x03\x04"):
        from importing.documents.readers.word import read_docx

        return read_docx(name, data, progress)
    if re.search(rb"(?:^|[\r\n]|\xbf)\s*%PDF-", data[:1024]):
        from importing.documents.readers.pdf import read_pdf

        return read_pdf(name, data, progress, language)
    for signature, problem in _UNSUPPORTED.items():
        if data.startswith(signature):
            raise InvalidInput(f"{name} {problem}")
    if suffix in (".pdf", ".docx"):
        # Most often the error page of a failed download, which must not be published as the rules.
        raise InvalidInput(
            f"{name} is damaged, or is not a {suffix[1:].upper()} file. Download or save it again. "
            "If it is text or a web page, end its name with .txt or .html."
        )
    return _read_text(around, name, data, progress)


def _read_text(around: Surroundings, name: str, data: bytes, progress: Progress) -> Document:
    from importing.decoding import decode
    from importing.documents.readers.html import read_html
    from importing.documents.readers.markdown import read_markdown
    from importing.documents.readers.text import read_text

    suffix = PurePath(name).suffix.lower()
    check_size(name, len(data), MAX_TEXT_BYTES)
    text = decode(name, data)
    check_text(name, text)
    progress("Reading the text", 0, 0)
    if _PAGE.match(text) or (suffix in _HTML_SUFFIXES and _TAG.search(text)):
        return read_html(name, text, around)
    if suffix in _MARKDOWN_SUFFIXES or _MARKDOWN.search(text):
        return read_markdown(name, text, around)
    return read_html(name, text, around) if _FRAGMENT.match(text) else read_text(text)
