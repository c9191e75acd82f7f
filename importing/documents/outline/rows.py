"""From a tree of nodes to the rows that are stored."""

from collections.abc import Sequence

from corpus.rows import CONTENT, Row
from importing.documents.outline.nodes import Node, walk


def rows_from(roots: Sequence[Node]) -> list[Row]:
    rows = []
    for node, parent in walk(roots):
        content = {name: getattr(node, name) for name in CONTENT if name != "imported"}
        row = Row(parent=parent.ref if parent else None, **content)
        row.imported = row.fingerprint
        rows.append(row)
    return rows
