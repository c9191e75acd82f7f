"""The review queue: rulings beside the change to what they cite, misfit errata, terms and guesses."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Model, prefetch_related_objects
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from corpus.admin.editions import standings
from corpus.admin.pages import admin_url, chosen_rows, page, pressed, run_each, with_query
from corpus.admin.roles import acts_as, games_of, named_game
from corpus.dates import today
from corpus.matching.diff import Piece, word_diff
from corpus.models import Edition, Game, Role, Section, Term
from rulings.actions.reviewing import (
    confirm_as_shown,
    confirm_term_as_shown,
    erratum_as_shown,
    keep_as_shown,
    rules_for_review,
)
from rulings.actions.suggestions import dismiss_guess
from rulings.admin.doubts import Doubted, chosen_edition, doubted, doubted_term, guessed
from rulings.doubtful import doubtful_rulings, rulings_to_review
from rulings.glossary import TermToReview, terms_to_review
from rulings.guessing import Guess, Guesser, guesses
from rulings.models import Erratum, Ruling
from rulings.review import WITH_CITATIONS, ErratumToReview, RulingToReview, errata_to_review

PER_PAGE = 50
_DECISIONS = ("confirm", "withdraw", "supersede", "keep", "revoke", "confirm_term", "dismiss")
_MODELS: dict[str, type[Model]] = {"keep": Erratum, "revoke": Erratum, "confirm_term": Term}


@dataclass(frozen=True)
class Misfit:
    erratum: Erratum
    name: str
    url: str
    pieces: list[Piece]  # from its "before" to its "after"
    text: str
    shown: str


def review_count(game: Game, edition: Edition | None = None) -> int:
    return sum(review_counts(game, edition))


def review_counts(game: Game, edition: Edition | None = None) -> tuple[int, int, int]:
    """Of rulings, errata and terms. Worked out once for each state of the game: every menu shows them."""
    key = f"to-review:{game.pk}:{game.stamp}:{today()}:{edition.stamp if edition else ''}"
    if (counts := cache.get(key)) is None:
        rules = rules_for_review(game, edition)
        counts = len(doubtful_rulings(rules)), len(errata_to_review(rules)), len(terms_to_review(rules))
        cache.set(key, counts, 24 * 3600)
    return counts


def review_url(game: Game | None = None, edition: Edition | None = None) -> str:
    return with_query(reverse("admin:review"), game=game and game.pk, edition=edition and edition.pk)


def review_view(request: HttpRequest) -> HttpResponse:
    if not acts_as(request, Role.EDITOR):
        raise PermissionDenied
    games = games_of(request, Role.EDITOR)
    edition = chosen_edition(request, games)
    game = edition.book.game if edition else named_game(request, request.GET.get("game"), Role.EDITOR)
    if request.method == "POST":
        return _decide(request, games, edition)
    listed = [game] if game else [one for one in games if not one.archived]
    waiting: list[RulingToReview | ErratumToReview | TermToReview | Guess] = []
    for one in listed:
        if edition or review_count(one):
            rules = rules_for_review(one, edition)
            for found in rulings_to_review(rules):
                found.ruling.game = one
                waiting.append(found)
            for misfit in errata_to_review(rules):
                misfit.erratum.game = one
                waiting.append(misfit)
            waiting += terms_to_review(rules)
    for one in listed:
        for guess in guesses(rules_for_review(one, edition)):
            guess.ruling.game = one
            waiting.append(guess)
    shown = Paginator(waiting, PER_PAGE).get_page(request.GET.get("page"))
    coming = standings(Edition.objects.filter(book__game__in=listed))
    prefetch_related_objects([one.ruling for one in shown if isinstance(one, RulingToReview)], "created_by")
    prefetch_related_objects([one.ruling for one in shown if isinstance(one, Guess)], WITH_CITATIONS)
    rulings: list[Doubted] = [
        doubted(one.ruling, one.doubts) for one in shown if isinstance(one, RulingToReview)
    ]
    return page(
        request,
        "review",
        "Review queue",
        games=games if len(games) > 1 else [],
        game=game,
        edition=edition,
        today_url=review_url(game),
        coming=[
            (one, standing, review_url(edition=one))
            for one, standing in coming.items()
            if standing in ("upcoming", "draft")
        ],
        shown=shown,
        rulings=rulings,
        errata=[_misfit(one) for one in shown if isinstance(one, ErratumToReview)],
        terms=[doubted_term(one) for one in shown if isinstance(one, TermToReview)],
        guesses=[guessed(one) for one in shown if isinstance(one, Guess)],
        here=request.get_full_path(),
    )


def _misfit(found: ErratumToReview) -> Misfit:
    erratum, rule = found.erratum, found.rule
    name = rule.ref if rule else str(erratum.card or erratum.cited_as or erratum.lineage)
    url = admin_url(Section(pk=rule.id)) if rule else admin_url(erratum.card) if erratum.card else ""
    pieces = word_diff(erratum.before, erratum.after)
    return Misfit(erratum, name, url, pieces, found.text, erratum_as_shown(erratum, found.text))


def _decide(request: HttpRequest, games: list[Game], edition: Edition | None) -> HttpResponse:
    here, by = request.get_full_path(), request.user
    decision = pressed(request, _DECISIONS)
    model = _MODELS.get(decision, Ruling)
    shown = chosen_rows(request, decision, model.__name__.lower())
    rows = model._default_manager.filter(pk__in=shown, game__in=[edition.book.game] if edition else games)
    items: list[Any] = list(rows.select_related("game").order_by("pk"))
    if not decision or not items:
        messages.warning(request, "Nothing was chosen. Tick at least one first.")
    elif decision == "confirm":

        def confirm(ruling: Ruling) -> None:
            confirm_as_shown(ruling, shown[ruling.pk], by=by, edition=edition)

        run_each(request, items, confirm, "Confirmed", "ruling")
    elif decision == "keep":

        def keep(erratum: Erratum) -> None:
            keep_as_shown(erratum, shown[erratum.pk], by=by, edition=edition)

        run_each(request, items, keep, "Kept", "erratum", "errata")
    elif decision == "confirm_term":

        def confirm_term(term: Term) -> None:
            confirm_term_as_shown(term, shown[term.pk], by=by, edition=edition)

        run_each(request, items, confirm_term, "Confirmed", "term")
    elif decision == "dismiss":
        guessers = {game: Guesser(rules_for_review(game, edition)) for game in {item.game for item in items}}

        def dismiss(ruling: Ruling) -> None:
            dismiss_guess(ruling, shown[ruling.pk], guessers[ruling.game], by=by)

        run_each(request, items, dismiss, "Dismissed", "guess", "guesses")
    else:
        ids = [item.pk for item in items]
        return HttpResponseRedirect(
            admin_url(model, decision, id=ids, edition=edition and edition.pk, next=here)
        )
    return HttpResponseRedirect(here)
