from corpus.models.books import Book, Edition, Lineage, Section, SourceFile
from corpus.models.cards import Card, PatchNote, Printing, Stat
from corpus.models.games import ChangeEvent, Game, ImportedItem, Item, Role, Symbol, VocabularyEntry
from corpus.models.imports import Deletion, Import, ImportUpload, Source
from corpus.models.jobs import Job, Schedule
from corpus.models.legality import Format, Legality
from corpus.models.members import ApiToken, Invitation, Membership
from corpus.models.pictures import Picture, PictureAddress
from corpus.models.receipts import Receipt
from corpus.models.terms import Term

__all__ = [
    "ApiToken",
    "Book",
    "Card",
    "ChangeEvent",
    "Deletion",
    "Edition",
    "Format",
    "Game",
    "Import",
    "ImportUpload",
    "ImportedItem",
    "Invitation",
    "Item",
    "Job",
    "Legality",
    "Lineage",
    "Membership",
    "PatchNote",
    "Picture",
    "PictureAddress",
    "Printing",
    "Receipt",
    "Role",
    "Schedule",
    "Section",
    "Source",
    "SourceFile",
    "Stat",
    "Symbol",
    "Term",
    "VocabularyEntry",
]
