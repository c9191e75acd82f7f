"""The parts of a section that only a corpus folder has."""

from collections.abc import Mapping
from typing import NamedTuple

from corpus.models import Edition
from importing.run import ImportRun
from importing.tables.storing.batch import save_changes


class Pointers(NamedTuple):
    see_also: list[str]
    keywords: list[str]


def store_pointers(run: ImportRun, edition: Edition, by_ref: Mapping[str, Pointers], *, is_new: bool) -> bool:
    """False if that changed nothing. The caller announces the change."""
    changed = []
    for section in edition.sections.all():
        if (pointers := by_ref.get(section.ref)) and pointers != (section.see_also, section.keywords):
            section.see_also, section.keywords = pointers
            changed.append(section)
    if changed:
        run.journal.changing([] if is_new else changed)
        save_changes(changed)
        edition.touch()
    return bool(changed)
