"""Writing all of an edition's sections at once, in place, so that their ids and history survive."""

from collections.abc import Sequence

from django.db.models import TextField, Value
from django.db.models.functions import Cast, Concat

from corpus.actions.items import record_author
from corpus.actions.versions import keep_first_versions
from corpus.actors import Actor
from corpus.bulk import in_batches
from corpus.models import Edition, Lineage, Section
from corpus.models.base import Origin
from corpus.rows import COLUMNS, Row, check_rows

_BATCH = 500


def write_rows(
    edition: Edition, rows: Sequence[Row], *, by: Actor, reason: str, origin: Origin = Origin.EDITOR
) -> None:
    """Make the edition's sections these, keyed by lineage.

    Call it in a transaction. The caller checks the actor's role and announces the change.
    """
    check_rows(rows)
    fresh = [row for row in rows if row.lineage_id is None]
    lineages = Lineage.objects.bulk_create(Lineage(book_id=edition.book_id) for _ in fresh)
    for row, lineage in zip(fresh, lineages, strict=True):
        row.lineage_id = lineage.pk

    stored = {section.lineage_id: section for section in edition.sections.all()}
    wanted = {row.lineage_id: row for row in rows}
    gone = [section for lineage_id, section in stored.items() if lineage_id not in wanted]
    kept = [(section, wanted[lineage_id]) for lineage_id, section in stored.items() if lineage_id in wanted]
    edited = [(section, row) for section, row in kept if _differs(section, row)]
    keep_first_versions(Section, [section.pk for section, _ in edited])
    # Two sections may swap numbers, so each number is given up before any is taken.
    freed = gone + [section for section, row in edited if section.ref != row.ref]
    for batch in in_batches(Section.objects.all(), [section.pk for section in freed]):
        batch.update(ref=Concat(Value("\n"), Cast("pk", TextField()), output_field=TextField()))
    for section, row in edited:
        record_author(section, by, reason)
        for name in COLUMNS:
            setattr(section, name, getattr(row, name))
        section.version += 1
    changed = [section for section, _ in edited]
    _update(changed, [*COLUMNS, "version"])
    Section.history.bulk_history_create(
        changed, update=True, custom_historical_attrs={"history_origin": origin}
    )

    _place(edition, rows, stored)
    Section.objects.filter(pk__in=[section.pk for section in gone]).delete()
    edition.touch()


def _place(edition: Edition, rows: Sequence[Row], stored: dict[int, Section]) -> None:
    """Add the new sections, a level at a time, and move the stored ones whose parent or order changed."""
    depth: dict[str | None, int] = {None: -1}
    levels: list[list[tuple[int, Row]]] = []
    for order, row in enumerate(rows):
        depth[row.ref] = depth[row.parent] + 1
        if depth[row.ref] == len(levels):
            levels.append([])
        levels[depth[row.ref]].append((order, row))
    ids: dict[str | None, int | None] = {None: None}
    moved = []
    for level in levels:
        added = []
        for order, row in level:
            section = stored.get(row.lineage_id or 0)
            if section is None:
                values = vars(row) | {"parent": None}
                added.append(Section(edition=edition, order=order, **values))
                added[-1].parent_id = ids[row.parent]
                continue
            ids[row.ref] = section.pk
            if (section.parent_id, section.order) != (ids[row.parent], order):
                section.parent_id, section.order = ids[row.parent], order
                moved.append(section)
        ids |= {section.ref: section.pk for section in Section.objects.bulk_create(added, batch_size=1000)}
    _update(moved, ["parent", "order"])


def _update(sections: Sequence[Section], names: list[str]) -> None:
    """An upsert, which is several times quicker than `bulk_update` and so holds the write lock for less."""
    Section.objects.bulk_create(
        sections, update_conflicts=True, unique_fields=["id"], update_fields=names, batch_size=_BATCH
    )


def _differs(section: Section, row: Row) -> bool:
    return any(getattr(section, name) != getattr(row, name) for name in COLUMNS)
