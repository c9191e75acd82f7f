"""A card game's whole site, as its community publishes it, and then a release."""

import json
from collections import Counter

import pytest

from assistant.lookups.cards import Selection, get_card, list_briefly
from assistant.lookups.errata import list_errata
from assistant.lookups.list_versions import list_versions
from assistant.lookups.paging import EVERYTHING
from corpus.models import Game
from rulings.doubtful import rulings_to_review
from tests.making import command, scope

pytestmark = pytest.mark.slow


@pytest.fixture
def load(data, db):
    def load(path, *flags):
        command("ingest", data / path, "--game", "club", *flags)
        return Game.objects.get()

    return load


def test_arkham_and_its_next_release(load, data, tmp_path):
    earlier = tmp_path / "taboos.json"
    earlier.write_text(json.dumps(json.loads((data / "arkham/taboos.json").read_text())[:-1]))
    load("arkham/cards")
    load("arkham/rules-2022.html", "--book", "rules", "--effective", "2022-01-01")
    for path in ("arkham/faq", "arkham/errata.json", earlier):
        game = load(path)

    assert (game.cards.count(), game.errata.count(), game.formats.get().name) == (5412, 63, "Taboo List")
    assert len({card.label for card in game.cards.all()}) == 5412
    assert get_card(scope(game), "Shrivelling (3)").id == "02154"
    assert [entry.limits for entry in get_card(scope(game), "Runic Axe").legality] == [True]
    before = {one.ruling.pk for one in rulings_to_review(scope(game).rules)}

    load("arkham/cards-2026")
    load("arkham/taboos.json")
    game = load("arkham/rules-2024.html", "--book", "rules", "--effective", "2024-10-01")

    versions = list_versions(scope(game)).results
    assert (len(versions), str(versions[0].date)) == (10, "2026-02-19")
    assert "Runic Axe" in [change.after.card for change in versions[0].lifted]
    for version in json.loads((data / "arkham/taboos.json").read_text()):
        on_the_day = scope(game, as_of=version["date_start"])
        listed = list_briefly(on_the_day, Selection(where=["list:taboo"]), EVERYTHING).results
        assert {card.id for card in listed} == {
            game.cards.coded(card["code"]).get().code for card in version["cards"]
        }
    machete = get_card(scope(game), "12020")
    assert (machete.id, "exhaust Machete" in machete.text) == ("01020", True)
    assert "exhaust" not in get_card(scope(game, as_of="2026-01-01"), "Machete").text
    reviewed = [one for one in rulings_to_review(scope(game).rules) if one.ruling.pk not in before]
    assert sum(any(doubt.rule for doubt in one.doubts) for one in reviewed) == 4
    assert load("arkham/rules.json", "--book", "as-json").books.get(slug="as-json").editions.count() == 1


def test_two_faced_cards(load):
    game = load("mtg/scryfall-faces.jsonl.gz")

    card = get_card(scope(game), "Arlinn, the Moon's Fury")

    front, back = ({fact.label: fact.value for fact in face.facts} for face in card.faces)
    assert (front["Mana cost"], front["Loyalty"], "Mana cost" in back) == ("{2}{R}{G}", "4", False)
    assert game.cards.exclude(faces=[]).count() == 6


def test_errata_that_differ_only_in_the_spelling_of_symbols_are_absorbed(load):
    game = load("rulekit/riftbound")

    states = Counter(one.state for one in list_errata(scope(game), window=EVERYTHING).results)

    assert states == {"absorbed": 51, "conflict": 3}
