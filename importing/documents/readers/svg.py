"""Draws an SVG picture, with nothing in it that points outside it."""

import io
import re
import sys

from lxml import etree
from PIL import Image

from corpus.pictures import LONGEST_SIDE, Encoded, encode

LARGEST_ICON = 72  # pixels, as shown

_NAMESPACE = "http://www.w3.org/2000/svg"
_MOST_ELEMENTS = 20_000
_INSIDE = re.compile(r"#|data:image/(png|jpeg|gif|webp);")
# An HTML parser puts all names in small letters.
_NAMES = {
    name.lower(): name
    for name in re.findall(
        r"\w+",
        "viewBox preserveAspectRatio linearGradient radialGradient gradientUnits gradientTransform clipPath "
        "clipPathUnits patternUnits patternTransform markerWidth markerHeight markerUnits refX refY textPath",
    )
}
_FONT = "DejaVu Sans" if sys.platform == "linux" else "Arial"


def is_svg(data: bytes) -> bool:
    return data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"<svg" in data[:4096]


def drawn_svg(data: bytes) -> Encoded:
    """Raises ValueError if it cannot be drawn."""
    from resvg_py import svg_to_bytes

    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, recover=True))
    except etree.XMLSyntaxError:
        root = None
    if root is None or len(elements := list(root.iter("*"))) > _MOST_ELEMENTS:
        raise ValueError("Not a picture that can be drawn")
    etree.strip_elements(root, etree.Entity, "{*}filter", with_tail=False)  # a blur may take minutes
    for element in elements:
        _tidy(element)
    width, height = stated_size(root)
    scale = min(2 if height > LARGEST_ICON else LARGEST_ICON / height, LONGEST_SIDE / max(width, height))
    root.set("viewBox", root.get("viewBox") or f"0 0 {width} {height}")
    root.set("width", str(max(round(width * scale), 1)))
    root.set("height", str(max(round(height * scale), 1)))
    png = svg_to_bytes(
        etree.tostring(root, encoding="unicode"),
        dpi=96,
        background="white" if height > LARGEST_ICON else None,
        font_family=_FONT,
        serif_family=_FONT,
        sans_serif_family=_FONT,
    )
    with Image.open(io.BytesIO(png)) as image:
        return encode(image)


def stated_size(root: etree._Element) -> tuple[float, float]:
    """In pixels. A browser's is 300 by 150 where the picture states none."""
    frame = [
        float(n) for n in re.findall(r"\d{1,9}(?:\.\d+)?", root.get("viewBox") or root.get("viewbox") or "")
    ]
    width, height = frame[2:] if len(frame) == 4 and all(frame[2:]) else (300, 150)
    for side, own in (("height", height), ("width", width)):
        if (stated := re.fullmatch(r"(\d{1,6}(?:\.\d+)?)(px|pt|r?em)?", root.get(side, ""))) and float(
            stated[1]
        ):
            scale = float(stated[1]) * (16 if (stated[2] or "").endswith("em") else 1) / own
            return width * scale, height * scale
    return width, height


def _tidy(element: etree._Element) -> None:
    name = element.tag.rpartition("}")[2].rpartition(":")[2]
    if not element.tag.startswith("{"):
        element.tag = f"{{{_NAMESPACE}}}{_NAMES.get(name, name)}"
    for key, value in [(str(key), str(value)) for key, value in element.items()]:
        plain = key.rpartition("}")[2].rpartition(":")[2]
        if plain in ("href", "filter") or plain in _NAMES or (":" in key and key[0] != "{"):
            del element.attrib[key]
        if plain in _NAMES or (plain == "href" and _INSIDE.match(value)):
            element.set(_NAMES.get(plain, plain), value)
