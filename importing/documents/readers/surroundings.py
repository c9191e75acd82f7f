"""Finds the picture that a web page or a Markdown file names. Nothing is fetched, and no path is opened."""

import base64
import binascii
import posixpath
from collections.abc import Sequence
from urllib.parse import unquote, unquote_to_bytes

from corpus.pictures import Encoded
from importing.documents.readers.pictures import Album, Unusable


class Surroundings:
    """The picture files that were given with a book."""

    def __init__(self, pictures: Sequence[tuple[str, bytes]] = ()) -> None:
        self._files = {_path(name): data for name, data in pictures}
        self._by_name: dict[str, list[bytes]] = {}
        for path, data in self._files.items():
            self._by_name.setdefault(posixpath.basename(path), []).append(data)
        self._album = Album()

    def picture(self, chapter: str, address: str) -> Encoded:
        return self._album.open(
            _embedded(address) if address.startswith("data:") else self._file(chapter, address)
        )

    def inline(self, svg: bytes) -> Encoded:
        return self._album.open(svg)

    def _file(self, chapter: str, address: str) -> bytes:
        named = unquote(address.partition("#")[0].partition("?")[0])
        path = _path(posixpath.join(posixpath.dirname(_path(chapter)), named))
        if path in self._files:
            return self._files[path]
        # An upload from a browser loses its folders.
        if len(namesakes := self._by_name.get(posixpath.basename(path), [])) == 1:
            return namesakes[0]
        raise Unusable("is not among the files that were given")


def _path(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).casefold()


def _embedded(address: str) -> bytes:
    kind, _, content = address.partition(",")
    try:
        return (
            base64.b64decode(unquote_to_bytes(content))
            if kind.endswith(";base64")
            else unquote_to_bytes(content)
        )
    except binascii.Error:
        raise Unusable("is damaged") from None
