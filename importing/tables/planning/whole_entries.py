"""Entries that an earlier version of Rulesite imported whole and as plain text.

Readers may have linked to those rulings and editors worked on them, so they stay until the entry changes.
"""

from collections.abc import Sequence
from dataclasses import replace

from corpus.errors import Remedy
from corpus.folding import fold
from importing.tables.marks import wording_of
from importing.tables.planning.batch import Target
from importing.tables.records import RulingRecord
from rulings.models import Ruling

READ_IN_FULL = {"in_full": True}  # for the `imported` of all other rulings


def is_whole(ruling: Ruling) -> bool:
    return "answer" in ruling.imported and READ_IN_FULL.keys().isdisjoint(ruling.imported)


def with_entries_kept_whole(target: Target, stored: Sequence[Ruling]) -> list[RulingRecord]:
    """The rulings to import, with each such entry in the place of its parts."""
    if target.plan.options.overwrite:
        return target.records.rulings
    wordings = {_as_imported(one) for one in stored if is_whole(one)}
    records: list[RulingRecord] = []
    kept: dict[int, RulingRecord] = {}
    for record in target.records.rulings:
        if record.whole is None:
            records.append(record)
        elif id(record.whole) not in kept:
            whole = replace(record.whole, cards=record.cards, headings=record.headings)
            # Its list remembers it even if an editor has deleted it.
            is_remembered = record.is_part and wording_of(whole).exact in target.last_said(
                record.place, "rulings"
            )
            if is_remembered or (fold(whole.question), fold(whole.answer)) in wordings:
                kept[id(record.whole)] = whole
            records.append(kept.get(id(record.whole), record))
    if kept:
        target.notice(
            next(iter(kept.values())).place,
            f"is as it was first imported: whole, and with no links or emphasis ({len(kept):,} such in all).",
        )
        target.plan.remedies.append(Remedy("Read them afresh, over editors' changes", {"overwrite": True}))
    return records


def supersede_entries(target: Target, stored: Sequence[Ruling], seen: Sequence[Ruling]) -> None:
    """Those that were read afresh, but whose every part another entry has too, lead to their first part."""
    standing = {_as_imported(one): one for one in seen if one.status == Ruling.Status.PUBLISHED}
    firsts = {
        (fold(record.whole.question), fold(record.whole.answer)): part
        for record in reversed(target.records.rulings)
        if record.whole and (part := standing.get((fold(record.question), fold(record.answer))))
    }
    taken = {one.uid for one in seen}
    for entry in stored if target.plan.options.overwrite and not target.plan.options.draft else ():
        if is_whole(entry) and entry.uid not in taken and (first := firsts.get(_as_imported(entry))):
            target.plan.put(entry, {"imported": entry.imported | READ_IN_FULL})
            if entry.status == Ruling.Status.PUBLISHED:
                target.plan.put(entry, {"status": Ruling.Status.SUPERSEDED.value})
                target.plan.put(entry, {"superseded_by_id": first}, shown=False)


def _as_imported(ruling: Ruling) -> tuple[str, str]:
    return fold(ruling.imported.get("question", "")), fold(ruling.imported.get("answer", ""))
