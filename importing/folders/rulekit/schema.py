"""The shapes of rulekit's files."""

import datetime
import re
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from django.utils.text import slugify
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator
from pydantic.alias_generators import to_camel

from importing.tables.records import Place


def _day(value: object) -> object:
    if not isinstance(value, str) or not re.match(r"\d{4}-\d\d-\d\d($|[T ])", value):
        raise ValueError("must be a date written YYYY-MM-DD")
    return value[:10]


def _words(value: object) -> object:
    # A fraction stays an error: as a number, 2.10 has already become 2.1.
    return str(value) if type(value) is int else value.strip() if isinstance(value, str) else value


def address_of(slug: str) -> str:
    return slugify(slug.replace(".", "-"), allow_unicode=True)


Day = Annotated[datetime.date | None, BeforeValidator(_day)]
Id = Annotated[str, BeforeValidator(_words), Field(max_length=200)]
Name = Annotated[str, Field(max_length=300)]
Tag = Annotated[str, BeforeValidator(_words), Field(max_length=100)]


class Shape(BaseModel):
    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _blank_means_absent(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {name: given for name, given in value.items() if given is not None and given != ""}


class Entry(Shape):
    id: Id
    _place: Place = PrivateAttr()

    @property
    def place(self) -> Place:
        return self._place

    @property
    def where(self) -> str:
        return f"{self._place} ({self.id})"


class Game(Shape):
    slug: Id = ""
    name: Id
    description: str = ""


class Rulebook(Entry):
    name: Id
    slug: Id = ""
    version: Id = ""
    effective_date: Day = None
    is_active: bool = True


class Section(Entry):
    rule_book_id: Id = ""
    section_number: Id
    title: str = ""
    slug: str = ""
    description: str = ""
    display_order: float = 0


class Rule(Entry):
    rule_book_id: Id = ""
    section_id: Id = ""
    parent_id: Id = ""
    rule_number: Id
    slug: str = ""
    title: str = ""
    content: str = ""
    example: str = ""
    depth: int = 0
    display_order: float = 0
    rule_type: str = ""
    keywords: list[str] = []
    cross_references: list[Id] = []
    is_deprecated: bool = False
    deprecation_note: str = ""


class Term(Entry):
    term: Name
    slug: str = ""
    definition: str = ""
    short_definition: str = ""
    category: Tag = ""
    aliases: list[str] = []
    defining_rule_id: Id = ""
    defining_rule_number: Id = ""


class Card(Entry):
    name: Name
    type_line: Name = ""
    rarity: str = Field("", max_length=50)
    set_name: Id = ""
    png_uri: str = Field("", max_length=1000)
    tags: list[str] = []
    text: dict[str, str | None] = {}
    stats: dict[str, Any] = {}


class NamedCard(Shape):
    id: Id = ""
    name: Name = ""


class Erratum(Entry):
    card: NamedCard
    effective_date: Day = None
    original_text: str = ""
    errata_text: str = ""
    explanation: str = ""
    source_url: str = ""
    patch_note_slug: str = ""
    patch_note_title: str = ""


class Format(Shape):
    name: Id
    slug: Id = ""


class Ban(Entry):
    card: NamedCard
    format: Format = Format(name="All formats")
    entry_type: str = "banned"  # free text
    effective_date: Day = None
    reason: str = ""
    source_url: str = ""
    patch_note_slug: str = ""
    patch_note_title: str = ""


class PatchNote(Entry):
    slug: Id = ""
    title: Name
    version: Tag = ""
    effective_date: Day = None
    category: Tag = ""
    summary: str = ""
    body: str = ""
    source_url: str = ""
    affected_rule_ids: list[Id] = []
    affected_card_ids: list[Id] = []

    @property
    def address(self) -> str:
        return address_of(self.slug or self.id)


class Ruling(Entry):
    kind: Literal["card", "general", "policy"] | None = None
    question: str = ""
    answer: str
    cards: list[NamedCard] = []
    rule_numbers: list[Id] = []
    topic: Name = ""
    source_name: Name = ""
    source_url: str = ""
    is_official: bool = False
    effective_date: Day = None
    is_deprecated: bool = False
    deprecation_note: str = ""


class Setting(Shape):
    model_config = ConfigDict(alias_generator=to_camel)


class Word(Setting):
    use: Id
    instead_of: list[str] = []
    means: str = ""


class CardField(Setting):
    field: str
    describes: str = ""


class CardSettings(Setting):
    noun: str = Field("card", max_length=38)
    noun_plural: str = Field("", max_length=40)
    text_fields: list[CardField] = []
    stat_fields: list[CardField] = []


class TokenGroup(Setting):
    label: Id
    examples: list[str] = []


class Tokens(Setting):
    syntax: str = ""
    groups: list[TokenGroup] = []


class Scope(Setting):
    answer: list[str] = []
    refuse: list[str] = []


class Attribution(Setting):
    text: str = ""
    url: str = ""


class Profile(Setting):
    game: Game | None = None
    vocabulary: list[Word] = []
    cards: CardSettings = CardSettings()
    tokens: Tokens = Tokens()
    scope: Scope = Scope()
    extra_guidance: list[str] = []
    attribution: Annotated[
        Attribution, BeforeValidator(lambda given: {"text": given} if isinstance(given, str) else given)
    ] = Attribution()


@dataclass
class Corpus:
    game: Game = field(default_factory=lambda: Game(name="unread"))
    profile: Profile = field(default_factory=Profile)
    notice: str = ""
    rulebooks: list[Rulebook] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    errata: list[Erratum] = field(default_factory=list)
    banlist: list[Ban] = field(default_factory=list)
    patch_notes: list[PatchNote] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    # What could not be read has been reported, so a link to it is not reported again as dangling.
    unread_files: set[str] = field(default_factory=set)
    unread_values: set[tuple[str, str]] = field(default_factory=set)  # a file, and an id or number in it
