"""A changed wording, as an editor is shown it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import Http404, HttpRequest

from corpus.admin.pages import admin_url, ids_in
from corpus.matching.diff import Piece, word_diff
from corpus.models import Edition, Game, Section
from rulings.actions.reviewing import ruling_as_shown
from rulings.models import Ruling
from rulings.review import Doubt


@dataclass(frozen=True)
class ChangedWording:
    name: str
    note: str
    url: str
    pieces: list[Piece]


@dataclass(frozen=True)
class Doubted:
    ruling: Ruling
    changes: list[ChangedWording]
    shown: str


def doubted(ruling: Ruling, doubts: Sequence[Doubt]) -> Doubted:
    return Doubted(ruling, [_changed(doubt) for doubt in doubts], ruling_as_shown(ruling, doubts))


def chosen_edition(request: HttpRequest, games: Sequence[Game]) -> Edition | None:
    """The one in the address, to review against in place of today's rules."""
    if not request.GET.get("edition"):
        return None
    editions = Edition.objects.filter(book__game__in=games).select_related("book__game")
    if edition := editions.filter(pk__in=ids_in([request.GET["edition"]])).first():
        return edition
    raise Http404


def _changed(doubt: Doubt) -> ChangedWording:
    cited, rule = doubt.citation, doubt.rule
    pieces = word_diff(cited.checked_wording, doubt.now)
    if cited.card:
        return ChangedWording(cited.card.name, "", admin_url(cited.card), pieces)
    book = cited.book.name if cited.book else ""
    if rule is None:
        return ChangedWording(cited.cited_as, f"{book}: this rule is gone", "", pieces)
    note = book if rule.ref == cited.cited_as else f"{book}, cited as {cited.cited_as}"
    return ChangedWording(rule.ref, note, admin_url(Section(pk=rule.id)), pieces)
