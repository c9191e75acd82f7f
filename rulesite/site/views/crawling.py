"""What machines read: the Atom feed, the sitemaps and robots.txt."""

import datetime
import re
from collections.abc import Iterator
from itertools import islice

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant.lookups.games import list_games
from assistant.lookups.news import latest_news
from assistant.lookups.rulings import rulings_in_force
from assistant.lookups.scope import Scope
from assistant.lookups.terms import terms_in_force
from corpus.errors import NotFound
from corpus.models import Game
from corpus.tree import standing, tree_of
from rulesite.site.game_pages import compressed_page
from rulesite.site.visits import Visit, absolute
from rulesite.site.wording import NEWS_KINDS

MAX_ADDRESSES = 50_000  # the sitemap protocol's limit

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@compressed_page
def feed(visit: Visit) -> HttpResponse:
    home = visit.absolute(reverse("site:game", args=[visit.game.slug]))
    atom = Atom1Feed(
        title=_xml(_("%(game)s: what changed") % {"game": visit.game.name}),
        link=visit.absolute(visit.url("changes")),
        description="",
        language=get_language(),
        author_name=_xml(visit.game.name),
        feed_url=visit.absolute(visit.url("feed")),
        feed_copyright=_xml(visit.game.attribution),
    )
    for news in latest_news(visit.scope, 50):
        day = min(news.date, visit.scope.day)
        atom.add_item(
            title=_xml(f"{NEWS_KINDS[news.kind]}: {news.title}"),
            link=visit.absolute(news.url),
            description=escape(_xml(news.summary)),  # A feed reader takes a summary for HTML.
            unique_id=f"{home}#{news.kind}-{news.key}",
            updateddate=datetime.datetime.combine(day, datetime.time(), timezone.get_current_timezone()),
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


def robots(request: HttpRequest) -> HttpResponse:
    sitemap = absolute(request, reverse("site:sitemaps"))
    return render(request, "site/robots.txt", {"sitemap": sitemap}, content_type="text/plain; charset=utf-8")


def sitemaps(request: HttpRequest) -> HttpResponse:
    """Of the public games, whoever is asking."""
    addresses = [absolute(request, reverse("site:sitemap", args=[game.slug])) for game in list_games()]
    return render(request, "site/sitemaps.xml", {"addresses": addresses}, content_type="application/xml")


@compressed_page
def sitemap(visit: Visit) -> HttpResponse:
    if visit.game.visibility != Game.Visibility.PUBLIC:
        raise NotFound(_("Only a public game has a sitemap."))
    addresses = map(visit.absolute, islice(_addresses(visit.scope), MAX_ADDRESSES))
    return render(visit.request, "site/sitemap.xml", {"addresses": addresses}, content_type="application/xml")


def _addresses(scope: Scope) -> Iterator[str]:
    links = scope.links
    yield links.home()
    for edition in scope.editions:
        yield links.edition(edition)
        for rule in standing(tree_of(edition).rules):
            if rule.title or not rule.parent:
                yield links.section(edition, rule.ref)
    yield from map(links.ruling, rulings_in_force(scope).values_list("pk", flat=True))
    yield from map(links.term, terms_in_force(scope).values_list("pk", flat=True))
    yield from map(links.card, scope.game.cards.values_list("code", flat=True))


def _xml(text: str) -> str:
    return _NOT_XML.sub("", text)
