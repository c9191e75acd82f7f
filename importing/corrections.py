"""Importing over an edition that exists, without losing what editors have done to it."""

from collections.abc import Sequence

from corpus.errors import Conflict
from corpus.matching.lineages import matched
from corpus.models import Edition
from corpus.rows import Row, rows_of
from corpus.tree import tree_of


def merge_into(edition: Edition, rows: Sequence[Row], *, overwrite: bool) -> list[str]:
    """Give `rows` the edition's lineages and its editors' wordings. Returns what to tell the importer."""
    stored = {row.lineage_id: row for row in rows_of(edition)}
    lineages = matched(rows, tree_of(edition))
    # Within one edition a number does identify its rule, so it settles what the wording could not.
    taken = set(lineages.values())
    by_number = {row.ref: row.lineage_id for row in stored.values() if row.lineage_id not in taken}
    notes = []
    for row in rows:
        row.lineage_id = lineages.get(row.ref) or by_number.get(row.ref)
        was = stored.pop(row.lineage_id, None)
        if was is None:
            continue
        if was.fingerprint == row.fingerprint:
            row.needs_proofreading &= was.needs_proofreading
        elif was.fingerprint != was.imported and overwrite:
            notes.append(f"{row.ref}: the file's wording replaced an editor's, which its history keeps.")
        elif was.fingerprint != was.imported:
            notes.append(f"{row.ref}: an editor's wording was kept. Use --overwrite to take the file's.")
            row.title, row.text, row.examples = was.title, was.text, was.examples
            row.needs_proofreading = was.needs_proofreading
        if was.deprecated and not overwrite:
            row.deprecated, row.deprecation_note = True, row.deprecation_note or was.deprecation_note
    lost = [row.ref for row in stored.values() if row.fingerprint != row.imported]
    if lost and not overwrite:
        raise Conflict(
            f"Editors wrote or changed {', '.join(lost[:10])} in {edition}, and the file has no such "
            "section. Use --overwrite to drop them, or import the file under a new --edition label."
        )
    return notes
