"""Pictures as the site keeps them: WebP, of a size for phones."""

import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpus.errors import InvalidInput

if TYPE_CHECKING:
    from PIL.Image import Image

    from corpus.models import Game

LONGEST_SIDE = 1400  # pixels
CARD_SIDE = 800  # A game may have 30,000 of these.
SMALL_SIDE = 280  # of a card in a list
MAX_UPLOAD_BYTES = 10 * 2**20
MAX_UPLOAD_PIXELS = 40_000_000
# In `Card.imported`: the SHA-256 of the file that an import brought, and the digest of its picture.
IMPORTED_FILE = "picture_file"


@dataclass(frozen=True)
class Encoded:
    data: bytes
    width: int
    height: int

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def encode(image: "Image", side: int = LONGEST_SIDE) -> Encoded:
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((side, side))
    out = io.BytesIO()
    image.save(out, "WEBP", quality=80, method=2)  # the default takes twice as long to save little
    return Encoded(out.getvalue(), *image.size)


def read_upload(name: str, data: bytes, side: int = LONGEST_SIDE) -> Encoded:
    """Its size is checked before it is unpacked, and nothing of the file is kept but its pixels."""
    from PIL import Image, ImageOps

    if len(data) > MAX_UPLOAD_BYTES:
        raise InvalidInput(f"{name} is over {MAX_UPLOAD_BYTES // 2**20} MB. Save a smaller copy.")
    too_large = InvalidInput(
        f"{name} has over {MAX_UPLOAD_PIXELS // 10**6} million pixels. Save a smaller copy."
    )
    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP", "GIF"]) as image:
            if image.width * image.height > MAX_UPLOAD_PIXELS:
                raise too_large
            return encode(ImageOps.exif_transpose(image), side)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise InvalidInput(f"{name} is damaged, or is not a PNG, JPEG, WebP or GIF picture.") from None


def keep_pictures(game: "Game", pictures: Iterable[Encoded]) -> None:
    given = {picture.digest: picture for picture in pictures}
    asked = game.pictures.filter(digest__in=given) if len(given) < 500 else game.pictures.all()
    known = set(asked.values_list("digest", flat=True))
    rows = (
        game.pictures.model(game=game, digest=digest, data=one.data, width=one.width, height=one.height)
        for digest, one in given.items()
        if digest not in known
    )
    game.pictures.bulk_create(rows, batch_size=20)


def is_address(source: str) -> bool:
    """As against the name of a file."""
    return source.lower().startswith(("http://", "https://"))
