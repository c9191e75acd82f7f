"""Infers a book's numbering from its lines, and builds its tree of sections."""

from importing.documents.outline.builder import build_outline

__all__ = ["build_outline"]
