"""Opens a PDF, or says why it cannot be opened, and draws its pages."""

import io
import re
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from corpus.errors import InvalidInput, NotFound

MAX_PICTURE_SIDE = 5000  # pixels

_STREAM = re.compile(rb">>\s*stream\r?\n")
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_CHUNK = 16 * 1024
_MOST_UNPACKED = 500 * 1024 * 1024

# PDFium keeps global state, so no two threads may be inside it, even for different documents.
PDFIUM_LOCK = threading.RLock()


@contextmanager
def opened(name: str, data: bytes) -> Iterator[pdfium.PdfDocument]:
    """The caller holds `PDFIUM_LOCK` whenever it uses the document."""
    if not data.strip():
        raise InvalidInput(f"{name} is empty. Download or export it again.")
    if b"%PDF-" not in data[:1024]:
        raise InvalidInput(f"{name} is not a PDF, whatever its name says. Download or export it again.")
    # PDFium opens some files that were cut short, and shows what it has of them without a word.
    if data.rfind(b" obj") > max(data.rfind(b"startxref"), data.rfind(b"trailer")):
        raise damaged(name)
    with PDFIUM_LOCK:
        try:
            pdf = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InvalidInput(
                    f"{name} is encrypted. Save a copy without the password and import that."
                ) from None
            raise damaged(name) from None
    try:
        yield pdf
    finally:
        with PDFIUM_LOCK:
            pdf.close()


def damaged(name: str) -> InvalidInput:
    return InvalidInput(f"{name} is a damaged or incomplete PDF. Download or export it again.")


def has_corrupt_parts(data: bytes) -> bool:
    """Whether any compressed part fails to unpack. PDFium reads such a page as far as it can, in silence."""
    if b"/Encrypt" in data:
        return False
    allowance = _MOST_UNPACKED
    for start in _STREAM.finditer(data):
        entries = data[max(start.start() - 500, 0) : start.start()].rpartition(b" obj")[2]
        if not _DEFLATED.search(entries) or b"/Image" in entries:
            continue
        # Sound files can have wrong checksums, so the stream is unpacked without its wrapper.
        unpacker, end = zlib.decompressobj(-zlib.MAX_WBITS), data.find(b"endstream", start.end())
        try:
            for at in range(start.end() + 2, end, _CHUNK):
                allowance -= len(unpacker.decompress(data[at : min(at + _CHUNK, end)]))
                if allowance < 0:
                    return False
        except zlib.error:
            return True
    return False


def corrupt_pages(pdf: pdfium.PdfDocument) -> list[int]:
    """The pages that need a corrupt part of the file, found by saving each by itself."""
    found = []
    for index in range(len(pdf)):
        file = io.BytesIO()
        with PDFIUM_LOCK, closing(pdfium.PdfDocument.new()) as single, suppress(pdfium.PdfiumError):
            single.import_pages(pdf, [index])
            single.save(file)
        if not file.tell() or has_corrupt_parts(file.getvalue()):
            found.append(index + 1)
    return found


def render_page(data: bytes, page: int, width: int = 1200, *, lossy: bool = False) -> bytes:
    """A page, counted from 1, `width` pixels wide (less if a side would pass `MAX_PICTURE_SIDE`).

    It is a PNG, or with `lossy` a WebP picture, which for a page of artwork is a tenth of the size.
    """
    with opened("The source file", data) as pdf, PDFIUM_LOCK:
        if not 1 <= page <= len(pdf):
            raise NotFound(f"There is no page {page}: the PDF has pages 1 to {len(pdf)}.")
        try:
            with closing(pdf[page - 1]) as sheet:
                scale = min(max(width, 16) / sheet.get_width(), MAX_PICTURE_SIDE / max(sheet.get_size()))
                # The renderer rounds up, so an exact ratio could come out a pixel too wide.
                with closing(sheet.render(scale=scale * (1 - 1e-9))) as bitmap:
                    picture = bitmap.to_pil().convert("RGB")
        except pdfium.PdfiumError:
            raise NotFound(f"Page {page} of the PDF is damaged and cannot be shown.") from None
    file = io.BytesIO()
    if lossy:
        picture.save(file, "WEBP", quality=70, method=1)
    else:
        picture.save(file, "PNG", compress_level=3)
    return file.getvalue()


def joined(files: Sequence[tuple[str, bytes]]) -> bytes:
    """One PDF with the pages of them all."""
    whole = io.BytesIO()
    with PDFIUM_LOCK, closing(pdfium.PdfDocument.new()) as book:
        for name, data in files:
            with opened(name, data) as pdf:
                try:
                    book.import_pages(pdf)
                except pdfium.PdfiumError:
                    raise damaged(name) from None
        book.save(whole)
    return whole.getvalue()
