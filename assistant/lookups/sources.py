"""The pages of an edition's source PDF, where the game's owner lets readers see them."""

from django.core.cache import cache

from assistant.lookups.scope import Scope
from corpus.errors import InvalidInput, NotFound
from corpus.models import Edition, SourceFile
from importing.editions.reading import stored_files

_WIDTH = 1400  # pixels


def shown_pages(scope: Scope, edition: Edition) -> int:
    """How many pages readers may see: none unless the owner allows it and the source is a PDF."""
    return count_pages(edition) if scope.game.show_source_pages and edition.is_public else 0


def count_pages(edition: Edition) -> int:
    """0 unless its source is a PDF."""
    if not edition.source_id:
        return 0
    return (
        cache.get_or_set(
            f"source-pages:{edition.source_id}:{len(edition.source_parts)}", lambda: _count(edition), None
        )
        or 0
    )


def require_page(scope: Scope, edition: Edition, page: int) -> None:
    pages = shown_pages(scope, edition)
    if not pages:
        raise NotFound(f"The printed pages of {edition} are not shown on this site.")
    if not 1 <= page <= pages:
        raise NotFound(f"There is no page {page}: {edition} has pages 1 to {pages}.")


def picture_of_page(edition: Edition, page: int) -> bytes:
    """As a PNG. The caller has checked `require_page`."""
    from importing.documents.readers.pdf import render_page

    return render_page(source_data(edition), page, _WIDTH)


def _count(edition: Edition) -> int:
    # Imported here so that a site that shows no pages never loads PDFium.
    from importing.documents.readers.pdf.opening import PDFIUM_LOCK, opened

    try:
        with opened(edition.source_name, source_data(edition)) as pdf, PDFIUM_LOCK:
            return len(pdf)
    except InvalidInput:
        return 0


def source_data(edition: Edition) -> bytes:
    """A book of several PDFs is given as one."""
    if not edition.source_parts:
        return bytes(SourceFile.objects.get(pk=edition.source_id).data)
    from importing.documents.readers.pdf.opening import joined

    files = {name.replace("\\", "/"): data for name, data in stored_files(edition)}
    return joined([(name, files.get(name, b"")) for name in edition.source_parts])
