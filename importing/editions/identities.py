"""Which rule each section of a file is."""

from collections.abc import Container, Sequence
from datetime import date

from corpus.matching import Item, match_sections
from corpus.matching.lineages import follow_lineages
from corpus.models import Book, Edition, Lineage
from corpus.models.base import new_stamp
from corpus.rows import Row
from importing.plan import Plan, Sections
from importing.sections import rows_for, sections_from


def identify(
    rows: Sequence[Row],
    known: Sequence[Sections],
    others: Sequence[Edition],
    start: date,
    *,
    by_number: Container[str] = (),
) -> Sections:
    """Match the rows to each of `known` in turn, and what is left to the book's `others` editions.

    Within one edition a number does identify its rule, so for the uids `by_number` it settles what the
    wording could not.
    """
    uids: dict[str, str] = {}
    for sections in filter(None, known):
        by_ref = {values["ref"]: uid for uid, values in sections.items()}
        matched = match_sections(_items(rows_for(sections, {})), _items(rows))
        for pairs in (matched, {row.ref: row.ref for row in rows if by_ref.get(row.ref) in by_number}):
            taken = set(uids.values())
            found = {ref: by_ref[was] for ref, was in pairs.items() if was in by_ref and ref not in uids}
            uids |= {ref: uid for ref, uid in found.items() if uid not in taken}
    if others and len(uids) < len(rows):
        ids = dict(Lineage.objects.filter(book=others[0].book_id).values_list("uid", "pk"))
        by_id = {pk: uid for uid, pk in ids.items()}
        for row in rows:
            row.lineage_id = ids.get(uids[row.ref], -1) if row.ref in uids else None
        follow_lineages(rows, others, start)
        uids = {row.ref: by_id[row.lineage_id] for row in rows if row.lineage_id in by_id} | uids
    return sections_from(rows, [uids.get(row.ref) or new_stamp() for row in rows])


def plan_lineages(plan: Plan, book: Book, uids: Sequence[str]) -> dict[str, Lineage]:
    """All the book's, with those of `uids` that it is to gain."""
    lineages = {lineage.uid: lineage for lineage in book.lineages.all()} if book.pk else {}
    for uid in uids:
        if uid not in lineages:
            lineages[uid] = plan.add(Lineage(book=book, uid=uid), shown=False, history=False)
    return lineages


def _items(rows: Sequence[Row]) -> list[Item]:
    return [Item(row.ref, row.title, row.printed, row.parent) for row in rows]
