"""A book as a tree, before it is stored."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from corpus.pictures import Encoded
from corpus.printed import Box, Figure
from importing.documents.readers.lines import LeftOut


@dataclass(eq=False)
class Node:
    """One section. Its text is plain: paragraphs between blank lines, and tables as "| a | b |" rows."""

    ref: str  # unique in the book
    label: str = ""  # the number as printed: "Section IV", "(a)", "702.19b"; empty for a bare heading
    title: str = ""
    text: str = ""  # its own, without its label, title, examples or children
    examples: list[str] = field(default_factory=list)
    page: int | None = None
    boxes: list[Box] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    needs_proofreading: bool = False
    deprecated: bool = False  # kept for the record, never served as current
    deprecation_note: str = ""
    children: list["Node"] = field(default_factory=list)


@dataclass
class GlossaryEntry:
    name: str
    definition: str
    aliases: list[str] = field(default_factory=list)
    defining_ref: str = ""  # the rule that the entry points to, or the section that holds it
    page: int | None = None


@dataclass(frozen=True)
class DanglingReference:
    ref: str  # the section whose text refers
    target: str  # as written


@dataclass
class Outline:
    roots: list[Node]
    title: str = ""
    scheme: str = ""  # in words, for the report: "dotted numbers", "headings", "pages"
    glossary: list[GlossaryEntry] = field(default_factory=list)
    coverage: float = 1.0  # the share of the file's text that is in sections or terms
    left_out: list[LeftOut] = field(default_factory=list)
    dangling: list[DanglingReference] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    language: str = ""  # its code, if the text tells
    pictures: list[Encoded] = field(default_factory=list)  # those that its sections' figures name
    icons: dict[str, Encoded] = field(default_factory=dict)  # by the code that stands for each in the text
    pdfs: list[str] = field(default_factory=list)  # the files that have its pages, in their order
    holds: list[str] = field(default_factory=list)  # why it should stay a draft, such as a damaged page


def walk(nodes: Iterable[Node], parent: Node | None = None) -> Iterator[tuple[Node, Node | None]]:
    """Each node with its parent, in the book's order."""
    for node in nodes:
        yield node, parent
        yield from walk(node.children, node)
