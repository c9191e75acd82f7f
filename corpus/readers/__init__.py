"""Reads a rulebook's file, or a folder of its chapters, as lines."""

from corpus.readers.chapters import read_chapters
from corpus.readers.formats import DOCUMENT_SUFFIXES, read_document

__all__ = ["DOCUMENT_SUFFIXES", "read_chapters", "read_document"]
