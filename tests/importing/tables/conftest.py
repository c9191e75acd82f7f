from functools import partial

import pytest

from tests.importing import scenes
from tests.making import publish


@pytest.fixture
def ingest(game):
    return partial(scenes.ingest, game=game.slug)


@pytest.fixture
def rules(book):
    steps = {f"2.{n}": f"Step number {n} of the turn." for n in (1, 2, 3, 10, 20)}
    publish(
        book,
        "2025",
        {"1": "Setup", "1.1": "Draw five cards.", "2": "The turn", **steps} | {"3": "End", "3.10": "Score."},
    )
    return book


@pytest.fixture
def cards(ingest):
    ingest(
        "cards.csv",
        "id,name,color,text\n"
        "A-1,Ember,Red,Deal 3 damage.\n"
        "A-2,Frost,Blue,Freeze a unit.\n"
        'A-3,"Mira, the Bold",Red,Ready a unit.\n'
        "A-4,Strike,Red,Deal 2 damage.\n"
        "A-5,Strike,Blue,Deal 1 damage.\n",
    )
