"""Reads a rulebook's file, or a folder of its chapters, as lines."""

from importing.documents.readers.chapters import read_chapters
from importing.documents.readers.formats import DOCUMENT_SUFFIXES, read_document
from importing.documents.readers.pictures import PICTURE_SUFFIXES

__all__ = ["DOCUMENT_SUFFIXES", "PICTURE_SUFFIXES", "read_chapters", "read_document"]
