"""What a DOCX file's styles make of a paragraph or a run."""

import re
from dataclasses import dataclass, replace
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
Element = Any  # lxml's element class is private


def setting(element: Element | None, path: str, default: str = "") -> str:
    """The `w:val` of a descendant."""
    found = None if element is None else element.find("/".join(W + step for step in path.split("/")))
    return default if found is None else found.get(f"{W}val", default)


def integer(text: str | None, default: int = 0) -> int:
    return int(text) if text and re.fullmatch("[0-9]{1,9}", text) else default


@dataclass(frozen=True, slots=True)
class Format:
    bold: bool = False
    italic: bool = False
    hidden: bool = False
    struck: bool = False
    size: float = 10.0
    font: str = ""
    script: str = ""  # "superscript" or "subscript"
    heading: int = 0
    list_id: str = ""
    list_level: int | None = None


_SWITCHES = {
    f"{W}b": "bold",
    f"{W}i": "italic",
    f"{W}vanish": "hidden",
    f"{W}strike": "struck",
    f"{W}dstrike": "struck",
}


def _changes(properties: Element | None) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for child in () if properties is None else properties:
        value = child.get(f"{W}val")
        if child.tag in _SWITCHES:
            changes[_SWITCHES[child.tag]] = value not in ("0", "false", "off")
        elif child.tag == f"{W}sz":
            changes["size"] = integer(value, 20) / 2
        elif child.tag == f"{W}vertAlign":
            changes["script"] = value
        elif child.tag == f"{W}rFonts" and (font := child.get(f"{W}ascii")):
            changes["font"] = font
        elif child.tag == f"{W}outlineLvl":
            changes["heading"] = (integer(value) + 1) % 10  # level 9 is body text
        elif child.tag == f"{W}numPr":
            if list_id := setting(child, "numId"):
                changes["list_id"] = list_id
            if level := setting(child, "ilvl"):
                changes["list_level"] = integer(level)
    return changes


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(f"{W}style")
        self._elements = {style.get(f"{W}styleId"): style for style in styles}
        self._resolved: dict[str, dict[str, Any]] = {}
        defaults = None if root is None else root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr")
        self._base = Format(**_changes(defaults))
        usual = (s for s in styles if s.get(f"{W}default") == "1" and s.get(f"{W}type") == "paragraph")
        self._usual = next((style.get(f"{W}styleId") for style in usual), "")

    def name(self, style_id: str) -> str:
        return setting(self._elements.get(style_id), "name", style_id).lower()

    def of_paragraph(self, properties: Element | None) -> Format:
        style = self._style(setting(properties, "pStyle", self._usual))
        return replace(self._base, **style | _changes(properties))

    def of_run(self, properties: Element | None, paragraph: Format) -> Format:
        if properties is None:
            return paragraph
        changes = self._style(setting(properties, "rStyle")) | _changes(properties)
        return replace(paragraph, **changes) if changes else paragraph

    def _style(self, style_id: str) -> dict[str, Any]:
        if style_id not in self._resolved:
            changes: dict[str, Any] = {}
            seen = set()
            current = style_id
            while current in self._elements and current not in seen:
                seen.add(current)
                style = self._elements[current]
                changes = _changes(style.find(f"{W}pPr")) | _changes(style.find(f"{W}rPr")) | changes
                current = setting(style, "basedOn")
            if level := re.fullmatch(r"heading ?([1-9])", self.name(style_id)):
                changes["heading"] = int(level[1])
            self._resolved[style_id] = changes
        return self._resolved[style_id]
