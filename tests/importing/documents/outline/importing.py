"""Imports a book without a database, and shows the result in forms that are easy to compare."""

from collections.abc import Iterable

from corpus.refs import RefEntry, RefIndex
from importing.documents.outline import build_outline
from importing.documents.outline.nodes import Node, Outline, walk
from importing.documents.readers import read_document
from tests.pdf_making import Drawing, draw_pdf


def outline_of(content: str | bytes, name: str = "rules.txt") -> Outline:
    return build_outline(read_document(name, content.encode() if isinstance(content, str) else content))


def drawn(*pages: Drawing) -> Outline:
    return outline_of(draw_pdf(*pages), "rules.pdf")


def sections(outline: Outline) -> dict[str, Node]:
    return {node.ref: node for node, _ in walk(outline.roots)}


def texts(outline: Outline) -> dict[str, str]:
    return {ref: node.text for ref, node in sections(outline).items()}


def shape(nodes: Iterable[Node]) -> str:
    """The refs, with each section's children in braces: "1 {1.1 1.2} 2"."""
    return " ".join(f"{n.ref} {{{shape(n.children)}}}" if n.children else n.ref for n in nodes)


def index_of(outline: Outline) -> RefIndex:
    return RefIndex(
        RefEntry(n.ref, n.label, n.title, parent and parent.ref) for n, parent in walk(outline.roots)
    )
