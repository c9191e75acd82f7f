"""A publisher's FAQ or errata, issued as a document.

`entries` finds its questions, situations, named entries and instructions by their `markers`, `reading` makes
records of them, and `placing` finds the rule or card and the words that each is about.
"""

from importing.tables.faq.classifying import classify
from importing.tables.faq.placing import place_entries
from importing.tables.faq.reading import read_faq

__all__ = ["classify", "place_entries", "read_faq"]
