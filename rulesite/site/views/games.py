"""Picking a game, its front page, and the QR code for its box."""

import segno
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page

from assistant.lookups.games import describe_game, list_games
from assistant.lookups.news import latest_news
from assistant.lookups.rulings import rulings_in_force
from corpus.folding import name_key
from corpus.models import Game
from corpus.tree import tree_of
from rulesite.site import memory
from rulesite.site.chapters import Guide
from rulesite.site.game_pages import compressed_page
from rulesite.site.visits import Visit, parameter

EXAMPLES = 3
CANDIDATES = 60
CHAPTERS = 24


@gzip_page
@conditional_page
@cache_control(private=True, no_cache=True)
def home(request: HttpRequest) -> HttpResponse:
    games = list_games(request.user)
    last = Game.objects.readable_by(request.user).filter(slug=memory.last_game(request)).first()
    if last and all(game.slug != last.slug for game in games):
        games.insert(0, describe_game(last))  # unlisted, but this reader has its link
    wanted = parameter(request, "find")
    words = name_key(wanted).split()
    context = {
        "games": games,
        "last": last,
        "find": wanted,
        "found": [
            game for game in games if all(word in name_key(f"{game.name} {game.slug}") for word in words)
        ],
    }
    return render(request, "site/home.html", context)


def ask_any(request: HttpRequest) -> HttpResponse:
    """The front page's form names its game in the query, as a form without a script must."""
    slug, question = parameter(request, "game"), parameter(request, "q")
    if not Game.objects.readable_by(request.user).filter(slug=slug).exists():
        return redirect("site:home")
    if not question:
        return redirect("site:game", slug)
    return redirect(f"{reverse('site:ask', args=[slug])}?{urlencode({'q': question})}")


@compressed_page
def game(visit: Visit) -> HttpResponse:
    scope = visit.scope
    asked = rulings_in_force(scope).alias(size=Length("question")).filter(size__range=(15, 80))
    # One question is often ruled on for each of several cards.
    questions = asked.filter(question__endswith="?").values_list("question", flat=True)[:CANDIDATES]
    guide = Guide(scope.links, scope.rules)
    roots = tree_of(scope.editions[0]).roots if scope.editions else []
    chapters = [rule for rule in roots if rule.label] or roots
    return visit.render(
        "game",
        description=visit.game.description,
        tab="ask",
        examples=list({name_key(question): question for question in questions}.values())[:EXAMPLES],
        chapters=guide.contents(chapters[:CHAPTERS], 1),
        news=latest_news(scope, 5),
    )


@compressed_page
def qr_code(visit: Visit) -> HttpResponse:
    address = visit.absolute(reverse("site:game", args=[visit.game.slug]))
    picture = segno.make_qr(address, error="m").svg_inline(omitsize=True, dark="#000", light="#fff")
    return visit.render(
        "qr",
        title=_("QR code"),
        noindex=True,
        address=address,
        is_local=visit.request.get_host().startswith(("localhost", "127.", "[::1]"))
        and address.startswith("http:"),
        picture=mark_safe(picture),
    )
