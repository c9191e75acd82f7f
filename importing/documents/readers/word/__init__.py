"""Reads a DOCX file."""

from importing.documents.readers.word.reader import read_docx

__all__ = ["read_docx"]
