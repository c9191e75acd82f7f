"""A publisher's FAQ or errata, issued as a document.

`entries` finds its questions, situations, named entries and instructions by their `markers`, `reading` makes
records of them, and `placing` finds the rule or card and the words that each is about.
"""

from importing.documents.readers.lines import Document
from importing.run import ImportRun
from importing.tables.faq.classifying import classify
from importing.tables.faq.placing import place_entries
from importing.tables.faq.reading import read_faq
from importing.tables.options import table_options
from importing.tables.storing import store

__all__ = ["classify", "place_entries", "read_faq"]


def import_faq(run: ImportRun, name: str, document: Document) -> None:
    records = read_faq(name, document, table_options(run.options))
    if game := run.existing_game():
        place_entries(records, game, run.options.book)
    store(run, records)


def looks_like_faq(document: Document, name: str = "") -> bool:
    return classify(name, document) == "faq"
