"""What a font says about its letters: their weight, their slant and which characters they are."""

import ctypes
import re
import struct
import unicodedata
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from importing.documents.readers.pdf.geometry import Word
from importing.documents.readers.symbols import symbol

UNKNOWN = "\ufffd"
BULLET = "•"

_BOLD = re.compile(
    r"(?i:bold|black(?!letter|adder|moor)|heavy|demi(?!light)|-medi(?!um))|Bd|Blk|Hv|^CMB|^SFBX"
)
_ITALIC = re.compile(r"(?i:ital|obli|kursiv|slant)|Ita?(?![a-z])|^CM(BX)?TI|^SFTI")
_NAMELESS = re.compile(r"(CIDFont\+)?[A-Z]{0,2}[\d_]*|TT\w+|(?i:font)\W?\w*")
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18

_DINGBAT_FONT = re.compile(r"wingding|webding|dingbat|^symbol(mt|std)?$|opensymbol|starsymbol", re.IGNORECASE)
_ICON_FONT = re.compile(
    r"(?i:glyphs|symbols|awesome|wingding|webding|dingbat)|(Icon|(?<![A-Za-z])icon)s?(?![a-z])"
)
_MEDIUM = re.compile(r"Medium|-Md")
_BULLET_SHAPES = frozenset("•·∙●○◦▪▫■□◆◇❖⬥⬧►▶▸‣➢➣➤⁃❑❒◼◾\uf0b7\uf0a7")

# Zapf Dingbats' numbered discs, where the file claims that the font has the Macintosh alphabet.
_NUMBERED_DISCS = str.maketrans(bytes(range(0xB6, 0xC0)).decode("mac_roman"), "❶❷❸❹❺❻❼❽❾❿")

_CLEANED: dict[int, str | None] = {
    code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)
}
_CLEANED |= dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))
_CLEANED |= dict.fromkeys([*range(32), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], UNKNOWN)
_CLEANED |= dict.fromkeys(map(ord, "\u00ad\u2010\u2011"), "-")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "¸": "\u0327"}


class Font(NamedTuple):
    name: str
    bold: bool
    italic: bool


def describe(handle: Any) -> Font:
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(handle, buffer, len(buffer))
    name = re.sub(r"^[A-Z]{6}\+", "", buffer.value.decode("latin-1"))
    flags = max(raw.FPDFFont_GetFlags(handle), 0)
    bold = bool(_BOLD.search(name) or flags & _BOLD_FLAG)
    italic = bool(_ITALIC.search(name) or flags & _ITALIC_FLAG)
    if _NAMELESS.fullmatch(name):
        style = _embedded_style(handle)
        bold, italic = bold or bool(style & 1), italic or bool(style & 2)
    return Font(name, bold, italic)


def _embedded_style(handle: Any) -> int:
    """The `macStyle` bits of an embedded TrueType font, for printer drivers that name their fonts "F1"."""
    length = ctypes.c_size_t()
    if not raw.FPDFFont_GetIsEmbedded(handle) or not raw.FPDFFont_GetFontData(handle, None, 0, length):
        return 0
    buffer = (ctypes.c_uint8 * length.value)()
    raw.FPDFFont_GetFontData(handle, buffer, length.value, length)
    entry = bytes(buffer[:512]).find(b"head")
    if entry < 0:
        return 0
    try:
        return struct.unpack_from(">H", buffer, struct.unpack_from(">I", buffer, entry + 8)[0] + 44)[0]
    except struct.error:
        return 0


def spell(text: str, font: str) -> str:
    """A word's characters as a reader would type them."""
    if "ZapfDingbats" in font:
        text = text.translate(_NUMBERED_DISCS)
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_CLEANED)
    text = "".join(symbol(char, font) for char in text)
    # Older typesetters draw an accent and its letter as two characters.
    text = re.sub("([´¨ˆ˜¸])([aeiouncAEIOUNC])", lambda found: found[2] + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", text)


def is_bullet(text: str, font: str) -> bool:
    """Whether a line's first word is only a list mark. Numbered discs, suits and game symbols are not."""
    if len(text) != 1:
        return False
    if _DINGBAT_FONT.search(font):
        return text not in "♠♣♥♦✓✔✗✘★≤≥×±+-=<>([" and unicodedata.category(text) not in ("No", "Nd")
    return text in _BULLET_SHAPES or (text == "o" and "Courier" in font)


def is_icon_font(font: str) -> bool:
    return bool(_ICON_FONT.search(font))


def embolden_medium(words: list[Word]) -> None:
    """Where the text is set in a lighter weight, a medium one serves as its bold."""
    fonts = {font for font in {word.font for word in words} if _MEDIUM.search(font)}
    medium = [word for word in words if word.font in fonts]
    for word in medium if len(medium) < len(words) / 3 else ():
        word.bold = True
