"""Pictures as the site keeps them: WebP, of a size for phones."""

import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

    from corpus.models import Game

LONGEST_SIDE = 1400  # pixels


@dataclass(frozen=True)
class Encoded:
    data: bytes
    width: int
    height: int

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def encode(image: "Image") -> Encoded:
    image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    out = io.BytesIO()
    image.save(out, "WEBP", quality=80)
    return Encoded(out.getvalue(), *image.size)


def keep_pictures(game: "Game", pictures: Iterable[Encoded]) -> None:
    known = set(game.pictures.values_list("digest", flat=True))
    for digest, picture in {picture.digest: picture for picture in pictures}.items():
        if digest not in known:
            game.pictures.create(digest=digest, data=picture.data, width=picture.width, height=picture.height)
