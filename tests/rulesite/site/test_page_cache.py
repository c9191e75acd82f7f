"""The cache of public pages, in two server processes' worth of caches over one database."""

import asyncio
from datetime import timedelta

import httpx2
import pytest
from django.core.signals import request_started
from django.test import Client
from django.utils import timezone

from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.dates import today
from rulesite.asgi import django_application
from rulesite.serving.page_cache import PageCache
from rulings.actions.rulings import withdraw_ruling
from tests.making import add_book, add_game, add_member, add_ruling, publish
from tests.picturing import doubt
from tests.rulesite.test_who_sees_what import GAME, SECRET, TABLE, furnish

pytestmark = pytest.mark.django_db(transaction=True)

RULE = "/games/skirmish/rules/rules/2026/1"


class Server:
    def __init__(self):
        self.cache, self.rendered = PageCache(django_application), 0

    def get(self, url, **headers):
        def count(**_):
            self.rendered += 1

        async def get():
            transport = httpx2.ASGITransport(self.cache)
            async with httpx2.AsyncClient(transport=transport, base_url="http://testserver") as client:
                return await client.get(
                    url, headers={name.replace("_", "-"): one for name, one in headers.items()}
                )

        request_started.connect(count)
        try:
            return asyncio.run(get())
        finally:
            request_started.disconnect(count)


@pytest.fixture
def servers(book):
    publish(book, "2026", {"1": "Draw a card."})
    yield (made := [Server(), Server()])
    for server in made:
        server.cache.close().result()


def cookie_of(user):
    (client := Client()).force_login(user)
    return f"sessionid={client.cookies['sessionid'].value}"


def test_a_page_is_made_once_and_says_how_it_may_be_kept(servers):
    first, second = (servers[0].get(RULE) for _ in range(2))

    assert (servers[0].rendered, first.content, first.headers) == (1, second.content, second.headers)
    assert {*first.headers["Cache-Control"].split(", ")} == {"public", "no-cache"}
    assert "Cookie" in first.headers["Vary"]
    assert not {"set-cookie", "rulesite-page-state"} & {*first.headers}
    assert [one.get(RULE, If_None_Match=first.headers["ETag"]).status_code for one in servers] == [304, 304]
    assert "<html" not in servers[0].get(RULE, HX_Request="true").text


def test_every_process_sees_a_change_at_the_very_next_request(servers, book, game, monkeypatch):
    def shown(words):
        return [words in server.get(RULE).text for server in servers for _ in range(2)]

    assert not any(shown("At dawn."))
    ruling = add_ruling(book, cites="1", answer="At dawn.")
    add_ruling(book, cites="1", answer="At dusk.", date=today() + timedelta(1))
    assert all(shown("At dawn."))
    withdraw_ruling(ruling, by=OPERATOR, reason="Wrong.")
    assert not any([*shown("At dawn."), *shown("At dusk."), *shown("misread")])
    doubt(book.editions.get(), "1")
    assert all(shown("misread"))
    tomorrow = timezone.now() + timedelta(1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert all(shown("At dusk."))
    game.refresh_from_db()
    game.visibility = "members"
    save_item(game, by=OPERATOR)
    assert [server.get(RULE).status_code for server in servers] == [404, 404]


@pytest.mark.parametrize("visibility", ["public", "members"])
def test_nothing_of_a_members_view_reaches_anyone_else(servers, book, game, visibility):
    add_ruling(book, cites="1", answer="A secret so far.", date=today() + timedelta(5))
    game.refresh_from_db()
    game.visibility = visibility
    save_item(game, by=OPERATOR)
    url, member = f"{RULE}?as_of={today() + timedelta(9)}", cookie_of(add_member(game, "editor"))

    pages = [servers[0].get(url, **headers) for headers in ({}, {"Cookie": member}) * 2]

    assert ["A secret so far." in page.text for page in pages] == [False, True] * 2
    assert "private" in pages[1].headers["Cache-Control"]


def test_a_readers_choice_of_books_stays_their_own(servers, game):
    publish(add_book(game, "tides", kind="expansion"), "2026", {"1": "Sail."})

    pages = [servers[0].get("/games/skirmish/", **headers) for headers in ({"Cookie": "books=%2C"}, {})]

    assert ['value="tides" checked' in page.text for page in pages] == [False, True]
    assert servers[0].rendered == 2


@pytest.mark.parametrize("url", ["/", "/games/skirmish/", "/games/skirmish/search?q=draw"])
def test_a_page_that_is_made_each_time_is_not_sent_again_unchanged(servers, url):
    etag = servers[0].get(url).headers["ETag"]

    assert servers[1].get(url, If_None_Match=etag).status_code == 304


@pytest.mark.parametrize("kept_while_public", [False, True])
def test_no_page_of_the_privacy_table_is_left_in_the_cache_for_outsiders(
    servers, settings, kept_while_public
):
    settings.RATE_LIMIT = False
    club = add_game("club", visibility="public" if kept_while_public else "members")
    blanks, member = furnish(club, SECRET), cookie_of(add_member(club, "contributor"))
    urls = [row.what.format(**blanks) for row in TABLE if row.how == "GET" and row.what.startswith(GAME)]
    seen = [servers[0].get(url, **({} if kept_while_public else {"Cookie": member})) for url in urls]
    assert sum(SECRET in page.text for page in seen) > 20
    club.refresh_from_db()
    club.visibility = "members"
    if kept_while_public:
        save_item(club, by=OPERATOR)

    for url, earlier in zip(urls, seen, strict=True):
        page = servers[0].get(url, If_None_Match=earlier.headers.get("ETag", ""))
        assert (page.status_code, SECRET in page.text.lower()) == (404, False), url
