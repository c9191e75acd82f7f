"""Reads a DOCX file."""

from corpus.readers.word.reader import read_docx

__all__ = ["read_docx"]
