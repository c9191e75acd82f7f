"""What a web page's <img> or <svg> is: an icon in a sentence, a figure, or an ornament."""

import re

from lxml.etree import tostring
from lxml.html import HtmlElement

from corpus.pictures import Encoded
from importing.documents.readers.lines import Document, Illustration
from importing.documents.readers.pictures import Oversize, Unusable, add_icon, is_ornament, note_unusable
from importing.documents.readers.runs import tidy
from importing.documents.readers.surroundings import Surroundings
from importing.documents.readers.svg import LARGEST_ICON, stated_size

_LONGEST_ICON_NAME = 30
_WRAPPERS = ("a", "span", "b", "strong", "i", "em", "picture")


def read_image(
    image: HtmlElement, name: str, around: Surroundings, document: Document, preceding: str
) -> str | Illustration | None:
    """The figure, or else the text that stands for the image. None if it leaves a hole in a sentence."""
    address, is_drawn = image.get("src", "").strip(), image.tag == "svg"
    words = tidy(image.get("alt") or image.get("aria-label") or image.findtext("title") or "")
    if image.get("role") in ("presentation", "none") or image.get("aria-hidden") == "true":
        return ""
    before, after = _neighbours(image)
    in_sentence = bool(before or after) or image.getparent().tag == "td"
    symbol = (words if words[0] in "[{" else f"[{words}]") if 0 < len(words) <= _LONGEST_ICON_NAME else ""
    try:
        picture = (
            around.inline(tostring(image, with_tail=False)) if is_drawn else around.picture(name, address)
        )
    except Unusable as problem:
        is_replaced = in_sentence and symbol
        if not is_replaced or isinstance(problem, Oversize):
            file = "" if address.startswith("data:") else address
            note_unusable(document, words or file, before or after or preceding, problem)
        if is_replaced:
            return symbol
        return None if before and after else ""
    width, height = stated_size(image) if is_drawn else _shown_size(image, picture)
    if is_drawn and height <= LARGEST_ICON and not (before and after):
        return ""  # sites put such marks beside their links and headings
    if in_sentence and (height <= LARGEST_ICON or (before and after and height <= 4 * LARGEST_ICON)):
        return symbol or (add_icon(document, picture) if min(width, height) > 3 else "")
    if is_ornament(width, height):
        return ""
    labels = " · ".join(tidy(label.text_content()) for label in image.iter("text"))
    holder = next(image.iterancestors("figure"), None)
    caption = "" if holder is None else " ".join(part.text_content() for part in holder.iter("figcaption"))
    return Illustration(picture, tidy(caption or image.get("title", "")), words or labels)


def _neighbours(image: HtmlElement) -> tuple[str, str]:
    """The words on either side of it, in its own line."""
    while image.getparent().tag in _WRAPPERS and not image.getparent().text_content().strip():
        image = image.getparent()
    previous = image.getprevious()
    before = image.getparent().text if previous is None else previous.tail
    if previous is not None and previous.tag in (*_WRAPPERS, "img") and not (before or "").strip():
        before = previous.text_content() or image.getparent().text
    return (before or "").strip(), (image.tail or "").strip()


def _shown_size(image: HtmlElement, picture: Encoded) -> tuple[float, float]:
    for side, own in (("height", picture.height), ("width", picture.width)):
        styled = re.search(rf"(?<![\w-]){side}\s*:\s*(\d{{1,5}}(?:\.\d+)?)(px|r?em)", image.get("style", ""))
        if stated := styled or re.fullmatch(r"(\d{1,5})(px)?", image.get(side, "")):
            scale = float(stated[1]) * (16 if (stated[2] or "").endswith("em") else 1) / own
            return picture.width * scale, picture.height * scale
    return picture.width, picture.height
