"""Reads a PDF as printed lines in reading order."""

from importing.documents.readers.pdf.opening import render_page
from importing.documents.readers.pdf.reader import read_pdf

__all__ = ["read_pdf", "render_page"]
