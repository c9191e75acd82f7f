"""The pictures in a DOCX file's paragraphs."""

import re
from collections.abc import Iterator

from importing.documents.readers.lines import Document, Illustration
from importing.documents.readers.pictures import Album, Crop, Unusable, add_icon, is_ornament, note_unusable
from importing.documents.readers.runs import tidy
from importing.documents.readers.word.package import Package
from importing.documents.readers.word.styles import Element, W, integer

_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_EMUS = 12_700  # to a point
_TALLEST_ICON = 2.5  # ems


class Drawings:
    def __init__(self, package: Package, document: Document) -> None:
        self._package, self._document, self._album = package, document, Album()

    def read(self, drawing: Element, size: float, in_sentence: bool) -> Iterator[str | Illustration]:
        """Its figures, and the codes of its icons. `size` is that of the text around it."""
        properties, anchor = drawing.find(".//{*}docPr"), drawing.find(".//{*}anchor")
        words = "" if properties is None else tidy(properties.get("descr") or properties.get("title") or "")
        is_background = anchor is not None and anchor.get("behindDoc") in ("1", "true")
        is_background &= drawing.find(".//{*}wrapNone") is not None
        if is_background or drawing.find(".//{*}decorative") is not None:
            return
        if next(drawing.iter("{*}wgp", "{*}wpc", "{*}chart", "{*}relIds"), None) is not None:
            note_unusable(
                self._document, words, self._near(drawing), Unusable("is drawn with Word's own shapes")
            )
        for source, crop in self._sources(drawing):
            try:
                picture = self._album.open(self._package.picture(source), crop)
            except Unusable as problem:
                note_unusable(self._document, words, self._near(drawing), problem)
                continue
            width, height = _points(drawing) or (picture.width * 0.75, picture.height * 0.75)
            if in_sentence and anchor is None and 0 < height <= _TALLEST_ICON * size:
                yield add_icon(self._document, picture)
            elif not is_ornament(width / 0.75, height / 0.75):
                yield Illustration(picture, description=words)

    def _near(self, drawing: Element) -> str:
        paragraph, lines = next(drawing.iterancestors(f"{W}p"), drawing), self._document.lines
        own = tidy("".join(text.text or "" for text in paragraph.iter(f"{W}t")))
        return own or (lines[-1].text if lines else "")

    @staticmethod
    def _sources(drawing: Element) -> list[tuple[str, Crop]]:
        """Not those in its text boxes, which are read with their paragraphs."""
        inner = set(drawing.iterfind(f".//{W}txbxContent//{{*}}blip"))
        # A file may repeat a picture in the older markup, for older programs.
        images = [image for image in drawing.iter("{*}blip") if image not in inner]
        images = images or list(drawing.iter("{*}imagedata"))
        sources = ((image.get(f"{_R}embed") or image.get(f"{_R}id", ""), _crop(image)) for image in images)
        return list(dict.fromkeys(sources))


def _crop(image: Element) -> Crop:
    """The file keeps the whole picture, with what its author has cut off."""
    if (kept := image.find("../{*}srcRect")) is not None:
        return Crop(*(_share(kept.get(edge[0], ""), 100_000) for edge in Crop._fields))
    return Crop(*(_share(image.get(f"crop{edge}", ""), 1) for edge in Crop._fields))


def _share(stated: str, whole: int) -> float:
    """`whole` is the bare number that stands for all. One below zero adds a margin, and cuts nothing."""
    found = re.fullmatch(r"\+?(\d{1,12}(?:\.\d*)?|\.\d+)([%f]?)", stated.strip())
    return float(found[1]) / {"%": 100, "f": 65_536, "": whole}[found[2]] if found else 0


def _points(drawing: Element) -> tuple[float, float] | None:
    if (extent := drawing.find(".//{*}extent")) is not None:
        return integer(extent.get("cx")) / _EMUS, integer(extent.get("cy")) / _EMUS
    shape = drawing.find(".//{*}shape")
    style = "" if shape is None else shape.get("style", "")
    stated = dict(re.findall(r"\b(width|height):(\d{1,5}(?:\.\d+)?)pt", style))
    return (float(stated["width"]), float(stated["height"])) if len(stated) == 2 else None
