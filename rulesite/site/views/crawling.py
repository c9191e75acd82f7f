"""What machines read: the Atom feed, the sitemaps and robots.txt."""

import datetime
import re
from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from assistant.lookups.news import latest_news
from assistant.lookups.rulings import rulings_in_force
from assistant.lookups.scope import Scope
from assistant.lookups.terms import terms_in_force
from corpus.dates import today
from corpus.errors import NotFound
from corpus.models import Game
from corpus.tree import standing, tree_of
from rulesite.site.game_pages import reference_page
from rulesite.site.paging import window_of
from rulesite.site.visits import Visit, absolute
from rulesite.site.wording import NEWS_KINDS

MAX_ADDRESSES = 5_000  # in one file. The protocol allows ten times as many.

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@reference_page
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
    addresses = []
    for game in Game.objects.listed_for(None):
        pages = -(-sum(size for size, _ in _parts(Scope(game, today()))) // MAX_ADDRESSES)
        first = absolute(request, reverse("site:sitemap", args=[game.slug]))
        addresses += [first, *(f"{first}?page={page}" for page in range(2, pages + 1))]
    return render(request, "site/sitemaps.xml", {"addresses": addresses}, content_type="application/xml")


@reference_page
def sitemap(visit: Visit) -> HttpResponse:
    if visit.game.visibility != Game.Visibility.PUBLIC:
        raise NotFound(_("Only a public game has a sitemap."))
    start, addresses = window_of(visit, MAX_ADDRESSES).offset, list[str]()
    for size, part in _parts(visit.scope):
        addresses += map(visit.absolute, part(slice(max(start, 0), max(start + MAX_ADDRESSES, 0))))
        start -= size
    return render(visit.request, "site/sitemap.xml", {"addresses": addresses}, content_type="application/xml")


def _parts(scope: Scope) -> list[tuple[int, Callable[[slice], Iterable[str]]]]:
    """How many addresses each kind of page has, and how to get a stretch of them."""
    links, rules = scope.links, [scope.links.home()]
    for edition in scope.editions:
        titled = (rule for rule in standing(tree_of(edition).rules) if rule.title or not rule.parent)
        rules += [links.edition(edition), *(links.section(edition, rule.ref) for rule in titled)]

    def part(
        rows: QuerySet[Any], key: str, link: Callable[[Any], str]
    ) -> tuple[int, Callable[[slice], Iterable[str]]]:
        return rows.count(), lambda stretch: map(
            link, rows.order_by("pk").values_list(key, flat=True)[stretch]
        )

    return [
        (len(rules), rules.__getitem__),
        part(terms_in_force(scope), "pk", links.term),
        part(scope.rules.known_cards(), "code", links.card),
        part(rulings_in_force(scope), "pk", links.ruling),
    ]


def _xml(text: str) -> str:
    return _NOT_XML.sub("", text)
