"""Checks the finished outline against the file."""

from collections import Counter
from collections.abc import Iterable, Iterator

from importing.documents.outline.nodes import Outline, walk
from importing.documents.readers.lines import Document, LeftOut


def _characters(texts: Iterable[str]) -> Counter[str]:
    """Letters and digits, which joining lines and resolving hyphens leave as they are."""
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(text)
    return Counter({character: count for character, count in counts.items() if character.isalnum()})


def _kept(outline: Outline, as_terms: Iterable[str]) -> Iterator[str]:
    for node, _ in walk(outline.roots):
        yield from (node.label, node.title, node.text, *node.examples)
    yield from as_terms


def account(outline: Outline, document: Document, rejected: list[LeftOut], elsewhere: Iterable[str]) -> None:
    """Sets the coverage and the list of what was left out. `elsewhere` is text kept outside the sections."""
    expected = _characters(line.text for line in document.lines) - _characters(item.text for item in rejected)
    lost = (expected - _characters(_kept(outline, elsewhere))).total()
    outline.left_out = sorted([*document.left_out, *rejected], key=lambda item: item.page or 0)
    total = expected.total() + _characters(item.text for item in outline.left_out).total()
    outline.coverage = (expected.total() - lost) / total if total else 1.0
    if lost:
        outline.warnings.append(
            f"{lost:,} letters and digits of the file are in no section. Compare the outline with the file."
        )
