"""Published lists, exactly as their communities pass them around."""

from collections import Counter
from datetime import date

import pytest

from corpus.models import Game, Printing
from rulings.in_force import RulesInForce
from rulings.models import Citation
from tests.importing.tables.reading_back import card_text, cards_of, changes, counts, rules_of, standing
from tests.making import command


@pytest.fixture
def load(data, ingest):
    def load(*patterns, **options):
        return ingest(
            {path.name: path.read_bytes() for p in patterns for path in sorted(data.glob(p))}, **options
        )

    return load


@pytest.mark.slow
def test_netrunner(load, game):
    report = load("netrunner/cards.json", "netrunner/rulings/*")

    # Of the 816 different texts, three repeat another but for letter case, a link or an invisible space.
    assert counts(report) == {"cards": "1,988 added", "rulings": "813 added"}
    assert report.warnings == [
        "cards.json: columns hidden from readers, until an editor shows them under Stats: layout."
    ]
    listed = Citation.objects.filter(kind="card", link="")
    assert (listed.exclude(card=None).count(), listed.filter(ruling__question="").count()) == (886, 168)
    assert Citation.objects.filter(kind="card").exclude(link="").count() == 372
    shared = game.rulings.get(
        citations__card__code="cookbook", citations__kind="card", pk__in=_on(game, "hivemind")
    )
    assert (cards_of(shared), shared.authority) == (["cookbook", "hivemind", "tranquilizer"], "official")
    first = game.rulings.order_by("pk").first()
    assert first.answer.endswith("whether or not to pay the 1[credit].")
    assert (first.source_name, first.authority) == ("ANCUR UFAQ 22 [Michael Boggs]", "community")
    texts = [*game.cards.values_list("text", flat=True), *(r.question + r.answer for r in game.rulings.all())]
    assert not [text for text in texts if "</" in text or "](/" in text]
    assert changes(load("netrunner/rulings/*")) == changes(load("netrunner/cards.json")) == 0


def _on(game, code):
    return game.rulings.about(game.cards.get(code=code))


@pytest.mark.slow
def test_gundam(load, game):
    report = load("gundam/*.json")

    assert counts(report) == {
        "cards": "1,075 added",
        "printings": "1,816 added",
        "errata": "2 added",
        "rulings": "425 added",
    }
    assert Counter(game.rulings.values_list("kind", flat=True)) == {"card": 308, "general": 117}
    q119 = game.rulings.get(number="Q119")
    assert q119.question == "Does this Unit also gain <Repair: 1> from the first effect?"
    assert (cards_of(q119), q119.date) == (["GD01-001"], date(2025, 7, 11))
    assert game.cards.filter(name="Gundam").count() > 1
    assert card_text(game, "GD04-067_p1").count("from any player's trash") == 1
    assert "from your trash" in card_text(game, "GD04-067", "2026-04-09")
    token = game.cards.get(code="T-013")
    assert RulesInForce(game, date(2026, 1, 1)).card(token).stats["trait"] == "(Zeon)"
    assert changes(load("gundam/*.json")) == 0


@pytest.mark.slow
def test_flesh_and_blood(load, game):
    report = load("fab/*", format="Classic Constructed")

    assert counts(report) == {"cards": "3,878 added", "terms": "73 added", "legality entries": "47 added"}
    bonds = {card.code: card.stats["pitch"] for card in game.cards.filter(name="Bonds of Ancestry")}

    def bonds_on(day):
        return {bonds[code]: status for _, code, status in standing(game, day) if code in bonds}

    assert bonds_on("2024-09-08") == {2: "banned", 3: "banned"}
    assert bonds_on("2024-09-09") == {1: "banned", 2: "banned", 3: "banned"}
    assert bonds_on("2025-05-20") == {1: "legal", 2: "banned", 3: "banned"}
    assert changes(load("fab/*", format="Classic Constructed")) == 0


def test_flesh_and_blood_keywords_from_a_spreadsheet_and_bans_without_the_cards(load, game):
    assert counts(load("fab/keyword.ods")) == {"terms": "43 added"}
    load("fab/keyword.csv")
    load("fab/banned-cc.csv", format="Classic Constructed")

    assert (game.terms.count(), game.legality.count()) == (73, 47)
    assert ("Classic Constructed", "Bonds of Ancestry (pitch 2)", "banned") in standing(game)


@pytest.mark.slow
def test_scryfall(load, game):
    load("mtg/scryfall-cards.json")

    assert (game.cards.count(), Printing.objects.count()) == (285, 397)
    ugin = game.cards.get(name="Ugin, the Spirit Dragon")
    assert (ugin.stats["mana_cost"], ugin.printings.first().code) == ("{8}", "M21-1")
    assert ugin.legality.get(format__slug="brawl").status == "banned"
    assert ugin.legality.get(format__slug="modern").status == "legal"
    assert changes(load("mtg/scryfall-cards.json")) == 0


def test_scryfall_export_with_a_trailing_comma(load, game):
    report = load("mtg/scryfall-cards-broken.json")

    assert game.cards.count() == 49
    assert report.warnings[1:] == [
        "scryfall-cards-broken.json, line 51: skipped a stray comma or a comment near here."
    ]


@pytest.mark.slow
def test_riftbound_faq(data, load):
    command("ingest", data / "rulekit/riftbound", "--game", "riftbound")
    report = load("riftbound/faq.csv", game="riftbound")

    assert (counts(report), report.warnings) == ({"rulings": "97 added"}, [])
    rulings = Game.objects.get(slug="riftbound").rulings.filter(source_name__startswith="Riftbound FAQ")
    assert {ruling.authority for ruling in rulings} == {"community"}
    assert rules_of(rulings.order_by("pk").first()) == ["350.1", "419.4.a", "419.4.a.1", "425.1.b"]
    assert changes(load("riftbound/faq.csv", game="riftbound")) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "errata"), [("riftbound", 54), ("demo", 2)])
def test_errata_import_whether_or_not_they_fit_and_none_applies_twice(load, game, folder, errata):
    load(f"rulekit/{folder}/cards.json", f"rulekit/{folder}/errata.json")

    assert game.errata.exclude(card=None).count() == errata
    for erratum in game.errata.all():
        assert card_text(game, erratum.card.code).count(erratum.after) <= 1
