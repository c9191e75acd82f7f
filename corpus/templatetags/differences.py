"""A word diff as HTML."""

from collections.abc import Iterator, Sequence

from django import template
from django.utils.html import format_html, format_html_join

from corpus.matching.diff import Piece

register = template.Library()

CONTEXT = 200  # characters on either side of a change
_TAGS = {"same": "span", "removed": "del", "added": "ins"}


@register.filter
def render_diff(pieces: Sequence[Piece]) -> str:
    """A long stretch with no change is folded, and opens with a click."""
    return format_html_join("", "{}", ((_render(piece, fold=len(pieces) > 1),) for piece in _joined(pieces)))


def _joined(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A rewritten phrase reads as one change, even if it kept a "the" or a comma."""
    removed = added = ""
    for at, piece in enumerate(pieces):
        between = 0 < at < len(pieces) - 1 and len(piece.text.strip()) <= 4 and "\n" not in piece.text
        if piece.op == "same" and not (between and removed and added):
            yield from (
                change for change in (Piece("removed", removed), Piece("added", added)) if change.text
            )
            yield piece
            removed = added = ""
        else:
            removed += piece.text * (piece.op != "added")
            added += piece.text * (piece.op != "removed")
    yield from (change for change in (Piece("removed", removed), Piece("added", added)) if change.text)


def _render(piece: Piece, *, fold: bool) -> str:
    text = piece.text
    start, end = text.find(" ", CONTEXT), text.rfind(" ", 0, max(0, len(text) - CONTEXT))
    if not fold or piece.op != "same" or start < 0 or end - start < CONTEXT:
        return format_html("<{0}>{1}</{0}>", _TAGS[piece.op], text)
    return format_html(
        '{} <button type="button" class="rs-unfold">{} unchanged words</button><span hidden>{}</span>{}',
        text[:start],
        len(text[start:end].split()),
        text[start + 1 : end],
        text[end:],
    )
