"""Draws parts of a page with only some of its objects showing."""

import ctypes
from collections.abc import Iterable
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from importing.documents.readers.pdf.artwork import Artwork, flipped
from importing.documents.readers.pdf.geometry import Box

_WHITE, _CLEAR = (255, 255, 255, 255), (0, 0, 0, 0)


class Painter:
    """Works in the page's own frame. The page is left fit to draw only through the painter."""

    def __init__(self, page: pdfium.PdfPage, art: Artwork) -> None:
        self._page = page
        self.paper = flipped(page.get_bbox())
        self.rotation = page.get_rotation()
        self.everything = frozenset(art.drawings) | frozenset(art.lettering)
        self._showing = self.everything
        trim = page.get_trimbox(fallback_ok=False)
        self.trimmed = flipped(trim) if trim and flipped(trim).area >= 0.4 * self.paper.area else self.paper

    def paint(self, box: Box, scale: float, showing: Iterable[int], clear: bool = False) -> Image.Image:
        self._show(frozenset(showing))
        width, height = max(round(box.width * scale), 1), max(round(box.height * scale), 1)
        left, top = (self.paper.left - box.left) * scale, (self.paper.top - box.top) * scale
        across, down = round(self.paper.width * scale), round(self.paper.height * scale)
        unturn = -self.rotation // 90 % 4
        form = raw.FPDFBitmap_BGRA if clear else raw.FPDFBitmap_BGR
        with closing(pdfium.PdfBitmap.new_native(width, height, form)) as bitmap:
            bitmap.fill_rect(_CLEAR if clear else _WHITE, 0, 0, width, height)
            raw.FPDF_RenderPageBitmap(bitmap, self._page, round(left), round(top), across, down, unturn, 0)
            return bitmap.to_pil().copy()

    def proof(self, longest_side: float, showing: Iterable[int]) -> np.ndarray:
        """The whole page, as numbers that can be subtracted."""
        scale = longest_side / max(self.paper.width, self.paper.height, 1)
        return np.asarray(self.paint(self.paper, scale, showing)).astype(np.int16)

    def _show(self, showing: frozenset[int]) -> None:
        for drawn in showing ^ self._showing:
            raw.FPDFPageObj_SetIsActive(ctypes.cast(drawn, raw.FPDF_PAGEOBJECT), drawn in showing)
        self._showing = showing
