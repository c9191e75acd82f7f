import pytest

from assistant.lookups.legality import list_legality
from corpus.errors import InvalidInput
from tests.importing.tables.reading_back import card_text, cards_of, counts, standing
from tests.making import scope


def printings(game):
    return [
        (card.name, [printing.code for printing in card.printings.all()])
        for card in game.cards.order_by("pk")
    ]


def test_printings_collapse_and_namesakes_stay_apart(ingest, game):
    ingest(
        "cards.csv",
        "Code,Name,Set,Rarity,Artist,Cost,Text\n"
        "A-1,Ember,Alpha,Common,Ash,1,Deal 3 damage.\n"
        "B-7,Ember,Beta,Rare,Birch,1,Deal 3 damage. (Damage stays until the end of the turn.)\n"
        "A-2,Strike,Alpha,Common,Ash,1,Hit a unit.\n"
        "A-3,Strike,Alpha,Common,Ash,2,Hit a unit.\n"
        "A-4,Strike,Alpha,Common,Ash,2,Hit a player.\n",
    )

    assert printings(game) == [("Ember", ["A-1", "B-7"]), *(("Strike", [f"A-{n}"]) for n in (2, 3, 4))]
    assert game.cards.get(name="Ember").stats == {"cost": 1}


@pytest.mark.parametrize("dropped", ["A-1", "B-7"])
def test_a_printing_that_the_list_has_lost_is_listed_and_kept(ingest, game, dropped):
    rows = ["A-1,Ember,Alpha,Burn.", "B-7,Ember,Beta,Burn.", "A-2,Frost,Alpha,Chill.", "A-3,Gust,Alpha,Blow."]
    ingest("cards.csv", "\n".join(["code,name,set,text", *rows]))
    ingest("promos.csv", "code,name,set,text\nP-1,Ember,Promo,Burn.", source="new")
    shorter = "\n".join(["code,name,set,text", *(row for row in rows if dropped not in row)])

    for _ in range(2):
        changes = ingest("cards.csv", shorter).changes
        assert [(one.outcome, one.item) for one in changes] == [("gone", f"Ember ({dropped})")]
    assert printings(game)[0] == ("Ember", ["A-1", "B-7", "P-1"])


def test_a_source_that_numbers_both_cards_and_printings_is_believed(ingest, game):
    rows = [("R-1", "R-1"), ("R-1", "R-1_p1"), ("R-2", "R-2")]
    ingest(
        "cards.json",
        [
            {"card_number": n, "product_id": p, "rarity": "C", "name": "Coin", "effect": "Pay."}
            for n, p in rows
        ],
    )

    assert printings(game) == [("Coin", ["R-1", "R-1_p1"]), ("Coin", ["R-2"])]


@pytest.mark.parametrize("reprinted_text", ["Deal 3 damage.", "Deal 2 damage."])
def test_every_printing_shows_the_erratum_and_the_rulings(ingest, game, reprinted_text):
    ingest("alpha.csv", "code,name,set,text\nA-1,Ember,Alpha,Deal 3 damage.\n")
    ingest("errata.csv", "card,before,after,date\nA-1,3 damage,2 damage,2026-02-01\n")
    ingest("faq.csv", "card,answer\nA-1,It can hit your own units.\n")

    ingest("beta.csv", f"code,name,set,text\nB-9,Ember,Beta,{reprinted_text}\n")

    assert printings(game) == [("Ember", ["A-1", "B-9"])]
    for code in ("A-1", "B-9"):
        assert card_text(game, code) == "Deal 2 damage."
        assert game.rulings.about(game.cards.coded(code).get()).get().answer == "It can hit your own units."


def test_a_new_card_with_an_old_name_is_added_and_pointed_out(ingest, game):
    ingest("alpha.csv", "code,name,text\nA-1,Ember,Deal 3 damage.\n")
    report = ingest("beta.csv", "code,name,text\nB-9,Ember,Draw a card.\n")

    assert game.cards.count() == 2
    assert "row 2: “Ember” differs from the card of that name with the id A-1" in report.warnings[0]


def test_sets_that_each_count_from_one_do_not_overwrite_each_other(ingest, game):
    ingest("alpha.csv", "id,name,text\n1,Ember,Burn.\n2,Frost,Chill.\n")
    ingest("beta.csv", "id,name,text\n1,Gale,Push.\n2,Stone,Block.\n")

    assert [card.name for card in game.cards.order_by("pk")] == ["Ember", "Frost", "Gale", "Stone"]


@pytest.mark.parametrize(
    ("old", "new"), [("Hit twice", "Hit once"), ("Blue,2", "Blue,3"), ("Embre", "Ember")]
)
def test_cards_without_ids_are_corrected_in_place(ingest, game, old, new):
    cards = "name,color,cost,text\nStrike,Red,1,Hit hard.\nStrike,Blue,2,Hit twice.\nEmbre,Red,1,Burn.\n"
    ingest("cards.csv", cards)

    assert counts(ingest("cards.csv", cards.replace(old, new))) == {"cards": "1 updated, 2 unchanged"}


def test_a_card_with_faces_rulings_and_legalities(ingest, game):
    card = {
        "name": "Day // Night",
        "type_line": "Spell",
        "card_faces": [{"name": "Day", "text": "Heal."}, {"name": "Night", "text": "Hide."}],
        "rulings": [{"date": "2026-01-02", "text": "Choose one half."}],
        "legalities": {"open": "Banned", "casual": "legal"},
    }
    ingest("dump.json", {"meta": {"version": "5"}, "data": {"Day // Night": [card]}})

    stored = game.cards.named("Night").get()
    assert (stored.text, stored.stats) == ("Day: Heal.\n\nNight: Hide.", {})
    assert cards_of(game.rulings.get(answer="Choose one half.")) == [stored.code]
    assert sorted(standing(game)) == [("Casual", stored.code, "legal"), ("Open", stored.code, "banned")]
    assert [entry.status for entry in list_legality(scope(game)).results] == ["banned"]


def test_a_later_dump_lifts_a_ban(ingest, game):
    def dump(status):
        return [{"name": "Ember", "text": "Burn.", "legalities": {"open": status}}]

    ingest("dump.json", dump("banned"))
    ingest("dump.json", dump("banned"), effective="2026-01-01")
    ingest("dump.json", dump("legal"), effective="2026-02-01")

    assert game.legality.count() == 2
    assert standing(game, "2026-01-31") == [("Open", "ember", "banned")]
    assert standing(game, "2026-02-01") == [("Open", "ember", "legal")]


def test_terms_with_aliases_and_a_defining_rule(ingest, game, rules):
    ingest("words.csv", 'Keyword,Meaning,Also known as,Rule\nHand,What you hold.,"Grip, Fan",1.1\n')
    report = ingest(
        "words.csv", 'Keyword,Meaning,Also known as,Rule\nHand,The cards you hold.,"Grip, Fan",1.1\n'
    )

    term = game.terms.named("grip").get()
    assert (term.definition, term.lineage.sections.get().ref) == ("The cards you hold.", "1.1")
    assert counts(report) == {"terms": "1 updated"}


def test_a_dump_with_its_sets_and_a_card_that_has_only_rulings(ingest, game):
    plain = {"name": "Ox", "rulings": [{"text": "It is slow."}]}
    ingest(
        "all.json",
        {"sets": [{"name": "Alpha", "type": "core"}], "cards": [plain, {"name": "Imp", "text": "**Fly**"}]},
    )

    assert [(card.name, card.text) for card in game.cards.all()] == [("Imp", "Fly"), ("Ox", "")]
    assert cards_of(game.rulings.get()) == ["ox"]


def test_no_namesake_has_the_shared_name_for_its_id(ingest, game):
    ingest("cards.csv", "name,text\nScout,Look.\nScout,Run.\nOx,Pull.\n")

    assert [card.code for card in game.cards.all()] == ["ox", "scout-1", "scout-2"]


@pytest.mark.parametrize("part", [{"lore": "Long. " * 20_000}, {"faces": [{"text": "Long. " * 20_000}]}])
def test_every_text_of_a_card_has_the_limit_of_a_cell(ingest, part):
    with pytest.raises(InvalidInput, match="has more than 100,000 characters"):
        ingest("cards.json", [{"name": "Ember", "type": "Spell", **part}])
