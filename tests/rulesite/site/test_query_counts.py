import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.making import add_game
from tests.rulesite.site.scenes import furnish

PAGES = [
    "",
    "rules/",
    "rules/rules/new/",
    "rules/rules/new/1",
    "rules/rules/old/1",
    "cards/",
    "rulings/",
    "errata/",
    "terms/",
    "bans/",
    "changes/",
    "changes/rules/",
    "patch-notes/",
    "search?q=ships",
    "suggestions?q=ships",
    "ask?q=1",
    "feed.atom",
    "sitemap.xml",
]


def queries(client, url):
    client.get(url)  # The first reader of an edition loads it.
    with CaptureQueriesContext(connection) as made:
        assert client.get(url).status_code == 200
    return len(made)


@pytest.mark.slow
def test_bigger_pages_take_no_more_queries(db, client):
    furnish("small", size=1)
    furnish("big", size=4)

    small, big = (
        {page: queries(client, f"/games/{game}/{page}") for page in PAGES} for game in ("small", "big")
    )

    assert big == small


def test_picker_takes_no_more_queries_for_more_games(game, client):
    few = queries(client, "/")
    for number in range(5):
        add_game(f"game-{number}")

    assert queries(client, "/") == few
