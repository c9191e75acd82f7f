"""Opens the pictures that a document holds, within limits, and names its icons."""

import hashlib
import io
from collections.abc import Iterator
from textwrap import shorten
from typing import NamedTuple

from PIL import Image, ImageOps

from corpus.pictures import LONGEST_SIDE, Encoded, encode
from importing.documents.readers.lines import Document, without_icons
from importing.documents.readers.svg import drawn_svg, is_svg

MAX_PICTURE_BYTES = 25 * 1024 * 1024
MAX_PICTURE_PIXELS = 40_000_000
MAX_FIGURES = 2_000
MAX_FIGURES_BYTES = 100 * 1024 * 1024  # of a whole book, as stored
ICON_SIDE = 96  # pixels
PICTURE_SUFFIXES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".tif", ".tiff"})

_MOST_NAMED = 50
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")


class Unusable(Exception):
    """Says why a picture cannot be shown, in words that follow its name."""


class Oversize(Unusable):
    """It is over a limit."""


class Crop(NamedTuple):
    """The share of a picture that is cut off at each edge."""

    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0


WHOLE = Crop()


class Album:
    """The pictures of one book, each of which is opened once."""

    def __init__(self) -> None:
        self._opened: dict[tuple[bytes, Crop], Encoded] = {}
        self._bytes = 0

    def open(self, data: bytes, crop: Crop = WHOLE) -> Encoded:
        key = hashlib.sha256(data).digest(), crop
        if key not in self._opened:
            if is_full(len(self._opened), self._bytes):
                raise Oversize("is over the limit on a book's pictures")
            self._opened[key] = _opened(data, crop)
            self._bytes += len(self._opened[key].data)
        return self._opened[key]


def is_full(count: int, size: int) -> bool:
    return count >= MAX_FIGURES or size >= MAX_FIGURES_BYTES


def _opened(data: bytes, crop: Crop) -> Encoded:
    if len(data) > MAX_PICTURE_BYTES:
        raise Oversize(f"is over {MAX_PICTURE_BYTES // 1024**2} MB")
    too_large = Oversize(f"has over {MAX_PICTURE_PIXELS // 1_000_000} million pixels")
    try:
        if is_svg(data):
            drawn = drawn_svg(data)
            return drawn if crop == WHOLE else _opened(drawn.data, crop)
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PICTURE_PIXELS:
                raise too_large
            shown = image if crop == WHOLE else _cropped(image, crop)
            shown.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            return encode(ImageOps.exif_transpose(shown))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise Unusable("is damaged, or is not a PNG, JPEG, GIF, WebP, SVG, BMP or TIFF picture") from None


def _cropped(image: Image.Image, crop: Crop) -> Image.Image:
    left, right = round(crop.left * image.width), round((1 - crop.right) * image.width)
    top, bottom = round(crop.top * image.height), round((1 - crop.bottom) * image.height)
    if left >= right or top >= bottom:
        raise Unusable("is cropped to nothing")
    return image.crop((left, top, right, bottom))


def is_ornament(width: float, height: float) -> bool:
    """Whether a picture that is shown at this size, in pixels, is only a spacer, a bullet or a border."""
    return min(width, height) < 24 or max(width, height) > 14 * min(width, height)


def note_unusable(document: Document, name: str, near: str, problem: Unusable) -> None:
    """One with no name is known by `near`: the text of its paragraph, or else of the one before."""
    words = shorten(without_icons(near[:500]), 50, placeholder="…")
    known_as = f"“{name[:80]}”" if name else f"near “{words}”" if words else "at the start"
    document.unusable_pictures.setdefault(str(problem), []).append(known_as)


def unusable_warnings(document: Document) -> Iterator[str]:
    """One for each cause, so that many missing pictures do not hide one that is too large."""
    for problem, pictures in document.unusable_pictures.items():
        names = list(dict.fromkeys(pictures))
        listed = ", ".join(names[:_MOST_NAMED])
        if more := len(names[_MOST_NAMED:]):
            listed += f", and {more:,} more"
        if len(names) > 1:
            yield f"Each of these pictures {problem}, and was left out: {listed}."
        elif listed.startswith("“"):
            yield f"The picture {listed} {problem}, and was left out."
        else:
            yield f"A picture {problem}, and was left out: {listed}."


def icon_code(identity: bytes) -> str:
    return f"[icon-{hashlib.sha256(identity).hexdigest()[:6]}]"


def add_icon(document: Document, picture: Encoded) -> str:
    """Returns the code that stands for it."""
    code = icon_code(picture.data)
    if code not in document.icons:
        with Image.open(io.BytesIO(picture.data)) as image:
            image.thumbnail((4 * ICON_SIDE, ICON_SIDE))
            document.icons[code] = encode(image)
    return code
