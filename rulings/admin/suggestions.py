"""The page on which editors accept or turn down the rules suggested for rulings that cite none."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib import messages
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Max, prefetch_related_objects
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from corpus.admin.pages import counted, ids_in, page, run_each, shorten
from corpus.admin.roles import acts_as, games_of, named_game
from corpus.dates import today
from corpus.models import Game, Role
from corpus.tree import Rule
from rulings.actions.reviewing import rules_for_review
from rulings.actions.suggestions import accept_rules, turn_down_rules
from rulings.admin.doubts import card_names, rule_name
from rulings.guessing import guesses
from rulings.in_force import RulesInForce
from rulings.models import Resemblance, Ruling
from rulings.review import WITH_CITATIONS, Checker
from rulings.suggesting import Suggestion, suggestions, uncited

PER_PAGE = 25

Choices = dict[tuple[int, int], list[int]]  # lineages, by the id and version of a ruling


@dataclass(frozen=True)
class Option:
    value: str  # "ruling:version:lineage"
    name: str
    book: str  # if the game has several
    opening: str
    text: str  # if the opening is not all of it


@dataclass(frozen=True)
class Offer:
    ruling: Ruling
    cards: str
    options: list[Option]


def suggestion_counts(games: list[Game]) -> dict[Game, tuple[int, int]]:
    """Of rulings with suggested rules, and of guesses. Worked out once for each state of a game."""
    found = Resemblance.objects.filter(ruling__game__in=games).values_list("ruling__game")
    last = dict(found.annotate(Max("found_at")))
    return {game: _counts(game, last[game.pk]) for game in games if game.pk in last}


def _counts(game: Game, found_at: datetime) -> tuple[int, int]:
    key = f"suggested:{game.pk}:{game.stamp}:{today()}:{found_at.timestamp()}"
    if (counts := cache.get(key)) is None:
        rules = rules_for_review(game)
        counts = len(suggestions(rules)), len(guesses(rules))
        cache.set(key, counts, 24 * 3600)
    return counts


def suggestions_view(request: HttpRequest) -> HttpResponse:
    if not acts_as(request, Role.EDITOR):
        raise PermissionDenied
    games = games_of(request, Role.EDITOR)
    game = named_game(request, request.GET.get("game"), Role.EDITOR)
    if request.method == "POST":
        _decide(request, games)
        return HttpResponseRedirect(request.get_full_path())
    rules = {one.pk: rules_for_review(one) for one in ([game] if game else games) if game or not one.archived}
    waiting = [found for one in rules.values() for found in suggestions(one)]
    shown = Paginator(waiting, PER_PAGE).get_page(request.GET.get("page"))
    prefetch_related_objects([one.ruling for one in shown], WITH_CITATIONS)
    return page(
        request,
        "suggestions",
        "Suggested rules",
        games=games if len(games) > 1 else [],
        game=game,
        shown=shown,
        offers=[_offer(one, rules[one.ruling.game_id]) for one in shown],
        unread=sum(_unread(one.game) for one in rules.values() if one.editions),
        here=request.get_full_path(),
    )


def _unread(game: Game) -> int:
    return uncited(game).filter(resemblance=None).count()


def _offer(suggestion: Suggestion, rules: RulesInForce) -> Offer:
    ruling = suggestion.ruling
    ruling.game = rules.game

    def option(rule: Rule) -> Option:
        text = "\n\n".join(filter(None, (rules.wording(part).text for part in [rule, *rule.parts])))
        opening = shorten(text, 220)
        return Option(
            f"{ruling.pk}:{ruling.version}:{rule.lineage_id}",
            rule_name(rule),
            rules.edition_of(rule).book.name if len(rules.editions) > 1 else "",
            opening,
            text if opening.endswith("…") else "",
        )

    return Offer(ruling, card_names(ruling), list(map(option, suggestion.rules)))


def _decide(request: HttpRequest, games: list[Game]) -> None:
    accepting = _choices([*request.POST.getlist("best"), *request.POST.getlist("other")])
    refusing = _choices(" ".join(request.POST.getlist("none")).split())
    refusing = {key: lineages for key, lineages in refusing.items() if key not in accepting}
    rules = {game.pk: rules_for_review(game) for game in games}
    accepted: list[Ruling] = []

    def accept(ruling: Ruling) -> None:
        accepted.append(accept_rules(ruling, accepting[ruling.pk, ruling.version], by=request.user))

    def turn_down(ruling: Ruling) -> None:
        turn_down_rules(ruling, refusing[ruling.pk, ruling.version], rules[ruling.game_id], by=request.user)

    to_accept, to_refuse = _as_shown(accepting, games), _as_shown(refusing, games)
    if not (to_accept or to_refuse):
        messages.warning(request, "Nothing was chosen. Tick at least one first.")
    run_each(request, to_accept, accept, "Added citations to", "ruling")
    run_each(request, to_refuse, turn_down, "Turned down the suggestions for", "ruling")
    _warn_of_review(request, accepted, rules)


def _choices(values: list[str]) -> Choices:
    chosen: Choices = {}
    for value in values:
        if len(ids := ids_in(value.split(":"))) == 3:
            chosen.setdefault((ids[0], ids[1]), []).append(ids[2])
    return chosen


def _as_shown(chosen: Choices, games: list[Game]) -> list[Ruling]:
    versions = dict(iter(chosen))
    rulings = list(
        Ruling.objects.filter(pk__in=versions, game__in=games).select_related("game").order_by("pk")
    )
    for ruling in rulings:
        ruling.version = versions[ruling.pk]
    return rulings


def _warn_of_review(request: HttpRequest, rulings: list[Ruling], rules: dict[int, RulesInForce]) -> None:
    prefetch_related_objects(rulings, WITH_CITATIONS)
    checkers = {pk: Checker(one) for pk, one in rules.items()}
    if doubted := sum(bool(one.is_public and checkers[one.game_id].doubts(one)) for one in rulings):
        are = counted(doubted, "ruling is", "rulings are")
        messages.warning(request, f"{are} older than the wording cited, and so in the review queue.")
