"""What a tagged PDF says of a page: which text is a heading or mere furniture, and what pictures show."""

import ctypes
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from importing.documents.readers.pdf.artwork import Artwork
from importing.documents.readers.pdf.geometry import Box, Word

HEADING = "heading"
FURNITURE = "furniture"  # a tagged page leaves its running heads and ornaments out of its structure

_HEADING_TAG = re.compile(r"H\d?|Title")
_MOST_ELEMENTS = 20_000  # on one page


@dataclass
class Tags:
    """By the numbers with which the page marks its content."""

    headings: set[int] = field(default_factory=set)
    descriptions: dict[int, str] = field(default_factory=dict)

    def give_roles(self, words: list[Word]) -> None:
        marks = _marks({word.objects[0] for word in words})
        is_thorough = 2 * sum(marks[word.objects[0]] >= 0 for word in words) > len(words)
        for word in words if is_thorough else ():
            mark = marks[word.objects[0]]
            word.role = FURNITURE if mark < 0 else HEADING if mark in self.headings else ""

    def described(self, art: Artwork) -> list[tuple[Box, str]]:
        marks = _marks(art.drawings) if self.descriptions else {}
        return [(art.drawings[at], self.descriptions[n]) for at, n in marks.items() if n in self.descriptions]


def read_tags(page: pdfium.PdfPage) -> Tags | None:
    tree = raw.FPDF_StructTree_GetForPage(page.raw)
    if not tree:
        return None
    tags = Tags()
    roots = range(raw.FPDF_StructTree_CountChildren(tree))
    waiting = [(raw.FPDF_StructTree_GetChildAtIndex(tree, index), False, "") for index in roots]
    for _ in range(_MOST_ELEMENTS):
        if not waiting:
            break
        element, in_heading, description = waiting.pop()
        if not element:
            continue
        tag = text_of(raw.FPDF_StructElement_GetType, element)
        in_heading |= bool(_HEADING_TAG.fullmatch(tag))
        if tag == "Figure":
            description = " ".join(text_of(raw.FPDF_StructElement_GetAltText, element).split())
        for index in range(raw.FPDF_StructElement_CountChildren(element)):
            if child := raw.FPDF_StructElement_GetChildAtIndex(element, index):
                waiting.append((child, in_heading, description))
            elif in_heading:
                tags.headings.add(raw.FPDF_StructElement_GetChildMarkedContentID(element, index))
            elif (
                description and (mark := raw.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0
            ):
                tags.descriptions[mark] = description
    raw.FPDF_StructTree_Close(tree)
    return tags if roots else None


def _marks(addresses: Iterable[int]) -> dict[int, int]:
    return {at: raw.FPDFPageObj_GetMarkedContentID(ctypes.cast(at, raw.FPDF_PAGEOBJECT)) for at in addresses}


def text_of(getter: Callable[..., int], *arguments: Any) -> str:
    """Calls one of PDFium's functions that fill a buffer with UTF-16."""
    length = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    getter(*arguments, buffer, length)
    return bytes(buffer).decode("utf-16-le", "replace").replace("\0", "")
