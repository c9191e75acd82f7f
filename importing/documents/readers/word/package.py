"""The parts of a DOCX file, in either of the two dialects that Word saves."""

import io
import posixpath
import re
import zipfile
from functools import cached_property
from typing import IO

from lxml import etree

from importing.documents.readers.pictures import MAX_PICTURE_BYTES, Unusable
from importing.documents.readers.word.styles import Element

# Strict Open XML has the same elements under other namespaces.
_STRICT = re.compile(rb"""(?<=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


class Package:
    def __init__(self, archive: zipfile.ZipFile, main: str) -> None:
        self._archive, self.main = archive, main
        self.members = dict.fromkeys(archive.namelist())

    def stream(self, member: str) -> IO[bytes]:
        with self._archive.open(member) as start:
            is_strict = _STRICT.search(start.read(8192))
        return (
            io.BytesIO(_STRICT.sub(_USUAL, self._archive.read(member)))
            if is_strict
            else self._archive.open(member)
        )

    def part(self, member: str) -> Element:
        if member not in self.members:
            return None
        with self.stream(member) as stream:
            return etree.parse(stream, etree.XMLParser(resolve_entities=False)).getroot()

    def picture(self, relationship: str) -> bytes:
        member = self._targets.get(relationship)
        if member is None or member not in self.members:
            raise Unusable("is only linked to, and not in the file")
        with self._archive.open(member) as stream:
            return stream.read(MAX_PICTURE_BYTES + 1)

    @cached_property
    def _targets(self) -> dict[str, str]:
        links = self.part(f"word/_rels/{posixpath.basename(self.main)}.rels")
        return {
            link.get("Id"): posixpath.normpath(posixpath.join("word", link.get("Target", ""))).lstrip("/")
            for link in (() if links is None else links)
            if link.get("TargetMode") != "External"
        }
