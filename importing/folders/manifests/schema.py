"""game.toml: a game's description, and the ordinary books and tables that hold its content."""

import datetime
from pathlib import PurePath
from typing import Literal

from django.utils.text import slugify
from pydantic import BaseModel, ConfigDict, Field

from importing.tables.records import Kind

MARKER = "game.toml"


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


class EditionEntry(Shape):
    file: str
    label: str = Field("", max_length=200)
    effective: datetime.date | None = None
    draft: bool = False

    @property
    def name(self) -> str:
        return self.label or PurePath(self.file).stem


class BookEntry(Shape):
    slug: str = Field(pattern=r"^[\w-]+$", max_length=80)
    name: str = Field("", max_length=200)
    kind: Literal["core", "expansion", "tournament"] = "core"
    priority: int = Field(0, ge=-1000, le=1000)
    editions: list[EditionEntry] = Field(min_length=1)
    aliases: dict[str, list[str]] = {}


class TableEntry(Shape):
    file: str
    kind: Kind | None = None
    map: dict[str, str] = {}
    official: bool | None = None
    format: str = ""
    book: str = ""
    effective: datetime.date | None = None
    date_order: Literal["dmy", "mdy"] | None = None


class PatchNoteEntry(Shape):
    title: str = Field(min_length=1, max_length=190)
    release: str = Field("", max_length=100)
    date: datetime.date | None = None
    category: str = Field("", max_length=100)
    summary: str = ""
    body: str = ""
    url: str = ""
    book: str = ""
    rules: list[str] = []
    cards: list[str] = []

    @property
    def slug(self) -> str:
        return slugify(self.title.replace(".", " "), allow_unicode=True) or "note"


class SymbolEntry(Shape):
    code: str = Field(min_length=1, max_length=60)
    meaning: str = Field(min_length=1, max_length=200)
    glyph: str = Field("", max_length=10)


class WordEntry(Shape):
    use: str = Field(min_length=1, max_length=200)
    instead_of: list[str] = []
    means: str = ""


class Manifest(Shape):
    name: str = Field(min_length=1, max_length=200)
    slug: str = ""
    description: str = ""
    attribution: str = ""
    attribution_url: str = ""
    piece_name: str = Field("card", max_length=40)
    piece_name_plural: str = Field("cards", max_length=40)
    scope: list[str] = []
    out_of_scope: list[str] = []
    guidance: list[str] = []
    books: list[BookEntry] = []
    tables: list[TableEntry] = []
    patch_notes: list[PatchNoteEntry] = []
    symbols: list[SymbolEntry] = []
    vocabulary: list[WordEntry] = []
