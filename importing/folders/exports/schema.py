"""The format. Each version only adds fields and files to the last. A field that has its default is
left out, so the defaults may never change.

Plain fields have the names of the models' fields. `LINKS` names those that hold other items' ids.
"""

import datetime
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal, NotRequired

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, field_validator
from typing_extensions import TypedDict

from corpus.pictures import Encoded
from importing.options import Kind, Options
from rulings.formatting import Phrase

MARKER = "rulesite.json"
FORMAT = "rulesite"
VERSION = 2

Id = Annotated[str, Field(pattern=r"^[\w-]{1,16}$")]
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Share = Annotated[float, Field(ge=-1, le=2)]  # of a page, whose edge a box may cross
Day = datetime.date | None
Status = Literal["legal", "banned", "restricted", "suspended", "not_legal"]
Boxes = list[Annotated[list[str], Field(min_length=2, max_length=2)]]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")

    LINKS: ClassVar[set[str]] = set()

    @classmethod
    def plain_fields(cls) -> list[str]:
        return [name for name in cls.model_fields if name not in {"id", "imported", *cls.LINKS}]

    def plain_values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.plain_fields()}


class Word(Shape):
    use: str
    instead_of: list[str] = []
    means: str = ""


class Symbol(Shape):
    code: str
    glyph: str = ""
    meaning: str = ""
    spellings: list[str] = []
    picture: Digest | Literal[""] = ""


class Stat(Shape):
    name: str
    label: str
    kind: Literal["number", "word", "flag", "text", "flavour"] = "word"
    order: int = 0
    hidden: bool = False


class Format(Shape):
    slug: str
    name: str
    statuses: dict[str, Status] = {}


class Source(Shape):
    """How a list is read."""

    key: str = Field(max_length=320)
    name: str = Field(max_length=300)
    kind: Kind
    choices: dict[Literal["kind", "mapping", "official", "format", "book", "date_order"], Any]

    @field_validator("choices")
    @classmethod
    def _are_options(cls, choices: dict[str, Any]) -> dict[str, Any]:
        return Options(**choices).choices()


class Game(Shape):
    LINKS = {"vocabulary", "symbols", "stats", "formats", "sources"}

    slug: str
    name: str
    description: str = ""
    visibility: Literal["public", "unlisted", "members"] = "public"
    archived: bool = False
    attribution: str = ""
    attribution_url: str = ""
    show_source_pages: bool = False
    piece_name: str = "card"
    piece_name_plural: str = "cards"
    scope: list[str] = []
    out_of_scope: list[str] = []
    guidance: list[str] = []
    profile: dict[str, Any] = {}
    vocabulary: list[Word] = []
    symbols: list[Symbol] = []
    stats: list[Stat] = []
    formats: list[Format] = []
    sources: list[Source] = []


class Rule(Shape):
    id: Id
    aliases: list[str] = []


class Edition(Shape):
    LINKS = {"file", "source"}

    slug: str
    label: str
    status: Literal["draft", "published"]
    effective_date: Day = None
    published_at: AwareDatetime | None = None
    source_name: str = ""
    source_parts: list[str] = []
    manuscript: str = ""
    file: str
    source: str = ""


class Book(Shape):
    LINKS = {"editions", "rules"}

    slug: str
    name: str
    kind: Literal["core", "expansion", "tournament"] = "core"
    language: str = ""  # Version 1 has none, so it is detected.
    priority: int = 0
    is_default: bool = False
    editions: list[Edition] = []
    rules: list[Rule] = []  # those with aliases, and those that no edition has any more


class Box(Shape):
    page: int = Field(ge=1)
    left: Share
    top: Share
    right: Share
    bottom: Share


class Figure(Shape):
    picture: Digest
    caption: str = ""
    description: str = ""
    page: int | None = None


class Section(Shape):
    LINKS = {"rule", "parent"}

    ref: str = Field(min_length=1)
    rule: Id
    parent: str = ""
    label: str = ""
    title: str = ""
    text: str = ""
    examples: list[str] = []
    page: int | None = None
    boxes: list[Box] = []
    figures: list[Figure] = []
    doubts: list[str] = []
    needs_proofreading: bool = False
    deprecated: bool = False
    deprecation_note: str = ""
    see_also: list[str] = []
    keywords: list[str] = []
    imported: str | None = Field(None, max_length=16)  # set if an editor has changed its wording


class Entry(Shape):
    id: Id
    key: str = ""  # by which a table's row finds it again
    # What its last import said, where that is not what it says now. None if no import made it.
    imported: dict[str, Any] | None = None


class Term(Entry):
    LINKS = {"book", "edition", "rule"}

    name: str
    definition: str = ""
    summary: str = ""
    category: str = ""
    aliases: list[str] = []
    page: int | None = None
    accepted: list[str] = []
    rule: str = ""
    book: str = ""
    edition: str = ""


class Printing(Shape):
    code: str
    set_name: str = ""
    number: str = ""
    rarity: str = ""
    image: str = ""
    released: Day = None


class Face(TypedDict):
    name: str
    type_line: str
    stats: dict[str, Any]


class Wording(TypedDict):
    until: Annotated[str, AfterValidator(lambda day: datetime.date.fromisoformat(day).isoformat())]
    text: NotRequired[str]
    type_line: NotRequired[str]
    extra_text: NotRequired[Boxes]
    stats: NotRequired[dict[str, Any]]
    faces: NotRequired[list[Face]]


class Card(Entry):
    LINKS = {"printings"}

    code: str
    name: str
    type_line: str = ""
    text: str = ""
    extra_text: Boxes = []
    stats: dict[str, Any] = {}
    faces: list[Face] = []
    wordings: list[Wording] = []
    picture: Digest | Literal[""] = ""
    picture_address: str = ""
    fetched_picture: Digest | Literal[""] = ""
    hides_picture: bool = False
    released: Day = None
    aliases: list[str] = []
    printings: list[Printing] = []


class PatchNote(Entry):
    LINKS = {"rules", "cards"}

    slug: str
    title: str
    release: str = ""
    date: Day = None
    category: str = ""
    summary: str = ""
    body: str = ""
    source_url: str = ""
    rules: list[str] = []
    cards: list[str] = []


class Legality(Entry):
    LINKS = {"format", "card", "patch_note"}

    format: str = Field(min_length=1)
    card: str = ""
    card_name: str = ""
    status: Status
    label: str = ""
    amount: str = ""
    announced_date: Day = None
    effective_date: Day = None
    reason: str = ""
    source_url: str = ""
    patch_note: str = ""


class Erratum(Entry):
    LINKS = {"rule", "card", "book", "patch_note"}

    rule: str = ""
    card: str = ""
    field: str = ""
    cited_as: str = ""
    cites_card: bool = False
    book: str = ""
    before: str = ""
    after: str = ""
    note: str = ""
    effective_date: Day = None
    revoked_date: Day = None
    source_name: str = ""
    source_url: str = ""
    patch_note: str = ""
    is_draft: bool = False
    prior_matches: int = 0
    kept_beside: str = ""


class Citation(Shape):
    LINKS = {"book", "rule", "card"}

    kind: Literal["rule", "card", "mention"]
    cited_as: str
    book: str = ""
    rule: str = ""
    card: str = ""
    link: str = ""
    checked_wording: str = ""
    accepted: list[str] = []
    pinned: bool = False


class Ruling(Entry):
    LINKS = {"superseded_by", "superseded_on", "citations"}

    number: str = ""
    topic: str = ""
    question: str = ""
    answer: str
    formatting: list[Phrase] = []
    dismissed: list[str] = []
    kind: Literal["card", "general", "policy"] = "general"
    authority: Literal["official", "community"] = "community"
    source_name: str = ""
    source_url: str = ""
    date: Day = None
    status: Literal["draft", "in_review", "published", "superseded", "withdrawn"]
    status_note: str = ""
    superseded_by: str = ""
    superseded_on: Day = None  # for other programs: an import works it out from `superseded_by`
    published_at: AwareDatetime | None = None
    citations: list[Citation] = []


class PreparedQuestion(Entry):
    LINKS = {"rule"}

    text: str = Field(min_length=1)
    written_by: Literal["model", "editor"] = "model"
    model_name: str = ""
    rule: Id
    other_rules: list[Id] = []  # One of these may have been deleted, so they are not checked as links.
    stretch: int | None = Field(None, ge=0)
    fingerprints: list[str] = []


@dataclass
class Export:
    game: Game
    books: list[Book] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    patch_notes: list[PatchNote] = field(default_factory=list)
    legality: list[Legality] = field(default_factory=list)
    errata: list[Erratum] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    questions: list[PreparedQuestion] = field(default_factory=list)
    sections: dict[str, list[Section]] = field(default_factory=dict)  # by the edition's `file`
    sources: dict[str, bytes] = field(default_factory=dict)  # by the edition's `source`
    pictures: dict[str, Encoded] = field(default_factory=dict)  # by file

    def picture_files(self) -> set[str]:
        figures = [
            one for sections in self.sections.values() for section in sections for one in section.figures
        ]
        shown: list[Figure | Symbol | Card] = [*figures, *self.game.symbols, *self.cards]
        digests = {one.picture for one in shown} | {card.fetched_picture for card in self.cards}
        return set(map(picture_file, digests - {""}))


def picture_file(digest: str) -> str:
    return f"pictures/{digest}.webp"


# Each file's name, with the attribute of `Export` that holds its items, and their shape.
LISTS: dict[str, tuple[str, type[Shape]]] = {
    "books.json": ("books", Book),
    "cards.json": ("cards", Card),
    "terms.json": ("terms", Term),
    "patch-notes.json": ("patch_notes", PatchNote),
    "legality.json": ("legality", Legality),
    "errata.json": ("errata", Erratum),
    "rulings.json": ("rulings", Ruling),
    "questions.json": ("questions", PreparedQuestion),
}
OPTIONAL_LISTS = {"questions.json"}
# For spreadsheets. An import reads the JSON instead.
RULINGS_CSV = "rulings.csv"
ERRATA_CSV = "errata.csv"
