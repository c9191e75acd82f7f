"""What an import is given."""

from datetime import date
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

Kind = Literal["rules", "rulings", "errata", "cards", "terms", "legality"]


class Upload(NamedTuple):
    name: str  # the file's, with its folders below the one that was named, as in "rulings/01001.json"
    data: bytes


class Options(BaseModel):
    """The flags of `ingest`. An empty one was not given."""

    model_config = ConfigDict(frozen=True)

    game: str = ""
    book: str = ""
    book_kind: Literal["core", "expansion", "tournament"] | None = None
    edition: str = ""
    effective: date | None = None
    kind: Kind | None = None
    sha256: str = ""
    draft: bool = False
    dry_run: bool = False
    overwrite: bool = False  # The file wins over editors' changes.
    mapping: dict[str, str] = {}  # field -> column
    official: bool = False
    format: str = ""
    date_order: Literal["dmy", "mdy"] | None = None
