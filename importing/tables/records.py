"""What a table, an FAQ or a corpus folder says, before it is matched against the database."""

import datetime
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

from corpus.errors import Remedy
from rulings.formatting import Phrase

Kind = Literal["cards", "terms", "errata", "legality", "rulings", "questions"]
KINDS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True, slots=True)
class Place:
    """Where a record was read. Rows count as a spreadsheet shows them, so the header is usually row 1."""

    file: str
    number: int = 0
    unit: str = "row"  # or "item", "line", "question"
    sheet: str = ""

    def __str__(self) -> str:
        parts = [
            self.file,
            self.sheet and f"sheet {self.sheet}",
            self.number and f"{self.unit} {self.number}",
        ]
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True, slots=True)
class Notice:
    """Something the importer should know that did not stop the import."""

    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


@dataclass(frozen=True, slots=True)
class CardRef:
    """A card as a file names it: by the source's id or a printing's code, by name, or both."""

    name: str = ""
    key: str = ""
    stats: tuple[tuple[str, str], ...] = ()  # what tells namesakes apart: (("pitch", "1"),)

    def __str__(self) -> str:
        return f"{self.name} ({self.key})" if self.name and self.key else self.name or self.key


@dataclass(frozen=True, slots=True)
class RuleRef:
    text: str  # as written; in a ruling it may list several: "350.1, 419.4"
    book: str = ""  # a slug or title; empty for whichever book has the number
    from_number: bool = False  # a spreadsheet held it as a number, so 2.1 may have been typed as 2.10
    maybe_number: bool = False  # it is text, in a column that a spreadsheet may once have held as numbers


@dataclass(frozen=True, slots=True)
class PrintingRecord:
    code: str = ""
    set_name: str = ""
    rarity: str = ""
    image_url: str = ""
    number: str = ""  # within its set


@dataclass
class CardRecord:
    place: Place
    name: str
    key: str = ""  # the source's id
    # The source tells cards from printings, so another key is another card however alike they are.
    distinct: bool = False
    type_line: str = ""
    text: str = ""  # the rules text, of every face
    texts: dict[str, str] = field(default_factory=dict)  # further text boxes by name: {"flavor_text": ...}
    stats: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)  # other names, such as those of its faces
    printings: list[PrintingRecord] = field(default_factory=list)
    faces: list[dict[str, Any]] = field(default_factory=list)  # as `Card.faces`
    original: str = ""  # the id of the card that it reprints; it then holds only what differs
    date: datetime.date | None = None  # of its wording, if the row gives one


@dataclass
class TermRecord:
    place: Place
    name: str
    definition: str = ""
    key: str = ""
    short_definition: str = ""
    category: str = ""
    aliases: list[str] = field(default_factory=list)
    rule: RuleRef | None = None


@dataclass
class ErratumRecord:
    place: Place
    before: str
    after: str
    card: CardRef | None = None
    rule: RuleRef | None = None
    key: str = ""
    card_field: str = ""  # as the file calls it; empty for the rules text
    date: datetime.date | None = None
    revoked: datetime.date | None = None
    note: str = ""
    source_name: str = ""
    source_url: str = ""
    patch_note: str = ""  # a slug
    is_draft: bool = False
    unplaced: str = ""  # where it says to look, if that is no card or rule: "Page 26, 2nd column"
    has_own_date: bool = False  # Its row gives it, and not the options.
    cells: dict[str, str] = field(default_factory=dict)  # by column, if the site exported it


@dataclass
class LegalityRecord:
    place: Place
    card: CardRef
    format: str  # its name
    status: str  # "banned", "restricted", "suspended", "not_legal", or "legal", which lifts any of those
    key: str = ""
    format_slug: str = ""
    date: datetime.date | None = None
    announced: datetime.date | None = None
    reason: str = ""
    source_url: str = ""
    patch_note: str = ""
    label: str = ""  # the format's own word for the status
    amount: str = ""
    snapshot: bool = False  # It is a card list's: it says how things stand, not since when.
    is_guessed: bool = False  # Its word is not one that is known, so its status is the likeliest.
    is_rewording: bool = False  # Its reason is a change to the card, so another reason is another entry.
    is_partial: bool = False  # Its file shows only a part of the list.
    is_of_one_status: bool = False  # Its list has no column for statuses, and so is silent on the others.


@dataclass
class RulingRecord:
    place: Place
    answer: str
    question: str = ""
    key: str = ""
    number: str = ""  # the publisher's: "Q119"
    kind: str = ""  # "card", "general" or "policy"; empty to go by whether it names a card
    topic: str = ""
    headings: list[str] = field(default_factory=list)  # above it, nearest first: one may name its card
    cards: list[CardRef] = field(default_factory=list)
    rules: list[RuleRef] = field(default_factory=list)
    official: bool = False
    source_name: str = ""
    source_url: str = ""
    date: datetime.date | None = None
    status: str = ""  # a ruling's status; empty for published, or draft in a draft import
    status_note: str = ""  # why it was withdrawn or superseded
    says_authority: bool = False  # Its row says whether it is official.
    formatting: list[Phrase] = field(default_factory=list)
    whole: "RulingRecord | None" = None  # its entry, uncut and as plain text, if that is not the same
    is_part: bool = False  # Its entry holds other rulings too.
    has_own_date: bool = False  # Its row gives it, and not the options.
    cells: dict[str, str] = field(default_factory=dict)  # by column, if the site exported it


@dataclass
class QuestionRecord:
    place: Place
    question: str
    rules: list[RuleRef]


Record = CardRecord | TermRecord | ErratumRecord | LegalityRecord | RulingRecord | QuestionRecord


@dataclass
class FileList:
    """The list that a file is the latest copy of, and what its source is to remember."""

    key: str
    name: str
    kind: Kind
    columns: list[str] = field(default_factory=list)
    choices: dict[str, Any] = field(default_factory=dict)
    marks: dict[str, list[list[str]]] = field(default_factory=dict)
    is_continued: bool = False  # An earlier file was of this list.
    is_exported: bool = False


@dataclass
class Records:
    cards: list[CardRecord] = field(default_factory=list)
    terms: list[TermRecord] = field(default_factory=list)
    errata: list[ErratumRecord] = field(default_factory=list)
    legality: list[LegalityRecord] = field(default_factory=list)
    rulings: list[RulingRecord] = field(default_factory=list)
    questions: list[QuestionRecord] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    remedies: list[Remedy] = field(default_factory=list)  # for what was assumed or left unread
    columns: list[str] = field(default_factory=list)
    rows: int = 0  # of its tables
    date_order: str = ""  # if its dates show it
    lists: dict[str, FileList] = field(default_factory=dict)  # by file
    # By file and sheet, the fields that had no column. An update leaves those as they are.
    absent: dict[tuple[str, str], set[str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(len(getattr(self, kind)) for kind in KINDS)

    def extend(self, other: "Records") -> None:
        for name in (*KINDS, "notices", "remedies", "columns"):
            getattr(self, name).extend(getattr(other, name))
        self.absent |= other.absent
        self.lists |= other.lists
        self.rows += other.rows
        self.date_order = self.date_order or other.date_order

    def by_file(self) -> dict[str, "Records"]:
        files: dict[str, Records] = {}
        for kind in KINDS:
            for record in getattr(self, kind):
                if record.place.file not in files:
                    files[record.place.file] = Records()
                getattr(files[record.place.file], kind).append(record)
        return files
