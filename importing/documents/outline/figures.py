"""Gives each figure to the sections that it illustrates."""

from collections import defaultdict
from collections.abc import Iterator

from corpus.pictures import Encoded
from corpus.printed import Figure
from importing.documents.outline.drafts import Draft
from importing.documents.outline.nodes import Node
from importing.documents.readers.lines import FIGURE_NAME, Document, Illustration

_LONGEST_TEXT = 500  # characters of a caption or a description


def place_figures(
    nodes: dict[Draft, Node], document: Document, listing_pages: set[int | None]
) -> list[Encoded]:
    """A figure goes to the section that it is printed in, and to those that name it."""
    homes = {id(figure): node for draft, node in nodes.items() for figure in _figures(draft)}
    citing: dict[tuple[str, str], list[Node]] = defaultdict(list)
    figures = [figure for line in document.lines for figure in line.figures]
    named: dict[tuple[str, str], list[Illustration]] = defaultdict(list)
    for figure in figures:
        for name in _names(figure.caption):
            named[name].append(figure)
    for node in nodes.values() if named else ():
        for name in _names(" ".join((node.text, *node.examples))):
            citing[name].append(node)
    pictures = {}
    for figure in figures:
        owners = [
            n for name in _names(figure.caption) for n in citing[name] if _nearest(named[name], n) is figure
        ]
        if id(figure) in homes:
            owners.append(homes[id(figure)])
        elif not owners and (figure.page is None or figure.page not in listing_pages):
            owners = [node for node in nodes.values() if (node.page or 0) >= (figure.page or 0)][:1]
        for node in owners:
            if (shown := _stored(figure)) not in node.figures:
                node.figures.append(shown)
                pictures[shown["picture"]] = figure.picture
    return list(pictures.values())


def _figures(draft: Draft) -> Iterator[Illustration]:
    return (figure for line in draft.lines for figure in line.figures)


def _names(text: str) -> list[tuple[str, str]]:
    """ "Illus. C" is "Illustration C"."""
    return list(
        dict.fromkeys((name["word"][:3].lower(), name["number"]) for name in FIGURE_NAME.finditer(text))
    )


def _nearest(namesakes: list[Illustration], node: Node) -> Illustration | None:
    """Each chapter may have a "Figure 1" of its own."""
    if len(namesakes) > 1 and node.page is None:
        return None
    return min(namesakes, key=lambda figure: abs((figure.page or 0) - (node.page or 0)))


def _stored(figure: Illustration) -> Figure:
    return {
        "picture": figure.picture.digest,
        "caption": figure.caption[:_LONGEST_TEXT],
        "description": figure.description[:_LONGEST_TEXT],
        "page": figure.page,
    }
