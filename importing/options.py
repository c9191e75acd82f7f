"""What an import is given."""

from datetime import date
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

Kind = Literal["rules", "rulings", "errata", "cards", "terms", "legality", "questions"]

KIND_NAMES: dict[Kind, str] = {
    "rules": "a rulebook",
    "rulings": "rulings or an FAQ",
    "errata": "errata",
    "cards": "cards or pieces",
    "terms": "glossary terms",
    "legality": "bans and restrictions",
    "questions": "prepared questions",
}
# A source remembers these, so that its next file needs none of them.
REMEMBERED = ("kind", "mapping", "official", "format", "book", "date_order")
NEW_SOURCE = "new"
PASTED = "Pasted"  # how the name of pasted text begins


class Upload(NamedTuple):
    name: str  # the file's, with its folders below the one that was named, as in "rulings/01001.json"
    data: bytes


class Options(BaseModel):
    """The flags of `ingest`. An empty one was not given."""

    model_config = ConfigDict(frozen=True)

    game: str = ""
    visibility: Literal["public", "unlisted", "members"] | None = None  # of a new game
    book: str = ""
    book_kind: Literal["core", "expansion", "tournament"] | None = None
    language: str = ""
    edition: str = ""
    effective: date | None = None
    kind: Kind | None = None
    sha256: str = ""
    draft: bool = False
    publish: bool = False  # even what would be kept as a draft
    dry_run: bool = False
    overwrite: bool = False  # The file wins over editors' changes.
    mapping: dict[str, str] = {}  # field -> column
    official: bool | None = None
    format: str = ""
    date_order: Literal["dmy", "mdy"] | None = None
    source: str = ""  # the key of the source that the file continues, or NEW_SOURCE
    whole_list: bool | None = None  # Whether a ban list lifts what it omits. None goes by what it restates.
    watch: bool = False
    plan: str = ""  # Save nothing unless the plan is still the one with this id.
    read_again: bool = False  # even if an edition came from these very bytes
    for_review: bool = False  # A book or a new FAQ arrives as a draft, and anything else waits as a plan.
    after: list[int] = []  # earlier imports, whose draft editions count as published for its rule numbers

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def choices(self) -> dict[str, Any]:
        return {name: value for name in REMEMBERED if (value := getattr(self, name)) not in (None, "", {})}


def described(choices: dict[str, Any]) -> str:
    """A source's choices, for people."""
    said = {
        "kind": lambda kind: f"as {kind}",
        "mapping": lambda mapping: ", ".join(
            f"{name} from “{one}”" if one else f"{name} left unread" for name, one in sorted(mapping.items())
        ),
        "official": lambda official: "official" if official else "not official",
        "format": lambda name: f"for the format {name}",
        "book": lambda name: f"for the book {name}",
        "date_order": lambda order: "day first" if order == "dmy" else "month first",
    }
    return "; ".join(say(choices[name]) for name, say in said.items() if name in choices)
