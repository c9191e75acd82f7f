"""Every test here runs on the embedded index, and with TEST_DATABASE_URL on PostgreSQL's."""

import pytest

from assistant.lookups.search import search
from corpus.jobs import drain
from tests.making import publish, scope

RULES = {
    "1": ("Turns", ""),
    "1.1": "At the start of your turn, draw two cards.",
    "1.2": "You may recruit one soldier by paying its cost in grain.",
    "2": ("Battles", ""),
    "2.1": ("Ambush", "A soldier hidden in a forest strikes before the attacker does."),
    "2.2": ("Retreat", "A defeated army withdraws to a neighbouring province."),
    "3": ("Team", "A captain with 6 penalties is disqualified."),
    "4": ("Clock", "The sandglass runs for twenty-four seconds. A time-out stops it."),
    "5": ("Café", "Naïve players may rest here."),
}


@pytest.fixture
def rules():
    return dict(RULES)


@pytest.fixture
def edition(book, rules):
    published = publish(book, "2025", rules)
    assert drain() == []
    return published


@pytest.fixture
def find(game):
    """The hits for a query, once the queue has been worked through unless `stale` is set."""

    def hits(query, k=6, kinds=None, prefer_books=None, stale=False, **options):
        if not stale:
            assert drain() == []
        return search(scope(game, **options), query, k, kinds, prefer_books).results

    return hits
