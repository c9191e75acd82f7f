from types import SimpleNamespace

import pytest

from corpus.jobs import drain
from tests.fake_claude import claude  # noqa: F401
from tests.making import add_book, add_ruling, publish

CORE = {
    "100": ("Setting up", ""),
    "100.1": ("The deck", "A deck contains exactly 40 cards."),
    "100.2": ("Life", "Each player begins the game with 25 life. Life may not go above 50."),
    "300": ("Combat", ""),
    "300.1": ("Attacking", "The active player chooses any number of untapped units to attack."),
    "300.2": ("Blocking", "The defending player may assign each untapped unit to block one attacker."),
    "300.2.a": "A unit with Guard must block before any other unit may block.",
    "300.2.b": "A tapped unit cannot block.",
    "800": ("Markers", 'A marker is at least 1.5" wide, and lasts 4.9 seconds. Pay [1] to move it.'),
}


@pytest.fixture
def skirmish(game, book):
    """A core book, tournament rules that share its 100.1, and a ruling on blocking."""
    publish(book, "2025", CORE)
    events = add_book(game, "events", name="Tournament Rules", kind="tournament")
    publish(events, "2025", {"100.1": ("Decklists", "Submit a decklist before the first round.")})
    ruling = add_ruling(
        book, "300.2", question="Can two units block one attacker?", answer="Yes, any number of units can."
    )
    drain()
    return SimpleNamespace(game=game, book=book, events=events, ruling=ruling)
