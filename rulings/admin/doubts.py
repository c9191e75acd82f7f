"""A changed wording, as an editor is shown it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import Http404, HttpRequest

from corpus.admin.pages import admin_url, ids_in
from corpus.matching.diff import Piece, word_diff
from corpus.models import Edition, Game, Section, Term
from corpus.tree import Rule
from rulings.actions.reviewing import ruling_as_shown, term_as_shown
from rulings.actions.suggestions import guess_as_shown
from rulings.glossary import TermToReview
from rulings.guessing import Change, Guess
from rulings.models import Citation, Ruling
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

    @property
    def cards(self) -> str:
        return card_names(self.ruling)


def doubted(ruling: Ruling, doubts: Sequence[Doubt]) -> Doubted:
    return Doubted(ruling, [_changed(doubt) for doubt in doubts], ruling_as_shown(ruling, doubts))


def guessed(guess: Guess) -> Doubted:
    return Doubted(
        guess.ruling, list(map(_guessed, guess.changes)), guess_as_shown(guess.ruling, guess.changes)
    )


def _guessed(change: Change) -> ChangedWording:
    what = "changed" if change.now else "this rule is gone"
    url = admin_url(Section(pk=change.rule.id)) if change.now else ""
    note = f"{change.edition.book.name}: {what}"
    return ChangedWording(rule_name(change.rule), note, url, word_diff(change.was, change.now))


def rule_name(rule: Rule) -> str:
    return f"{rule.ref} {rule.title}".strip() if rule.label else rule.title or rule.ref


def card_names(ruling: Ruling) -> str:
    """Of the first few that it is about."""
    cards = [one.card for one in ruling.citations.all() if one.card and one.kind == Citation.Kind.CARD]
    return ", ".join(card.label for card in cards[:3])


@dataclass(frozen=True)
class DoubtedTerm:
    term: Term
    changes: list[ChangedWording]
    shown: str


def doubted_term(found: TermToReview) -> DoubtedTerm:
    changes = [
        ChangedWording(one.rule.ref, "", admin_url(Section(pk=one.rule.id)), word_diff(one.was, one.now))
        for one in found.doubts
    ]
    return DoubtedTerm(found.term, changes, term_as_shown(found.term, found.doubts))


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
    unchecked = "not checked against the ruling as it now reads" if doubt.is_of_the_ruling else ""
    if cited.card:
        return ChangedWording(cited.card.name, unchecked, admin_url(cited.card), pieces)
    book = cited.book.name if cited.book else ""
    if rule is None:
        return ChangedWording(cited.cited_as, f"{book}: this rule is gone", "", pieces)
    note = book if rule.ref == cited.cited_as else f"{book}, cited as {cited.cited_as}"
    return ChangedWording(
        rule.ref, ": ".join(filter(None, [note, unchecked])), admin_url(Section(pk=rule.id)), pieces
    )
