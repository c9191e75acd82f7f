"""The shapes that ban lists come in, and what readers are told of a card that a list leaves out."""

import pytest

from assistant.answers import ask
from assistant.lookups.legality import list_legality
from assistant.lookups.news import latest_news
from tests.making import scope

pytestmark = pytest.mark.usefixtures("cards")


def entries(game):
    return {(str(one.card or one.card_name), one.format.name): one.standing for one in game.legality.all()}


def answered(game, question, **options):
    game.refresh_from_db()
    return ask(scope(game, **options), question)


@pytest.mark.parametrize(
    "text", ["Card,Points\nEmber,3\nFrost,0\n", "Card,Status\nEmber,3 points\nFrost,0 points\n"]
)
def test_a_card_at_no_points_is_legal(game, ingest, text):
    ingest("points.csv", text, format="Open")

    assert entries(game) == {("Ember", "Open"): "restricted (3 points)", ("Frost", "Open"): "legal"}


def test_a_column_for_each_format(game, ingest):
    ingest("wide.csv", "Card,Standard,Legacy\nEmber,Banned,Legal\nFrost,,Limited to 1\n")

    assert entries(game) == {
        ("Ember", "Standard"): "banned",
        ("Ember", "Legacy"): "legal",
        ("Frost", "Legacy"): "limited to 1",
    }


@pytest.mark.parametrize("kind", [None, "legality"])
@pytest.mark.parametrize(
    ("text", "second"),
    [
        ("Ember\nMira, the Bold\n", "banned"),
        ("Banned:\n- Ember\n\nRestricted:\n- Mira, the Bold\n", "restricted"),
    ],
)
def test_names_in_plain_text_are_a_ban_list(game, ingest, kind, text, second):
    report = ingest("list.txt", text, format="Open", kind=kind)

    assert entries(game) == {("Ember", "Open"): "banned", ("Mira, the Bold", "Open"): second}
    assert (report.editions, report.warnings) == ([], [])


@pytest.mark.parametrize("step", [1, -1])
def test_a_renamed_card_is_found_by_both_names(game, ingest, step):
    files = [
        ("renamed.csv", "card,field,before,after,date\nEmber,name,Ember,Cinder,2025-02-01\n"),
        ("bans.csv", "card,format,status\nCinder,New,banned\nEmber,Old,banned\n"),
        ("faq.csv", "card,question,answer\nCinder,Hot?,Very.\n"),
    ]
    for file in files[::step]:
        ingest(*file)

    assert [entry.card_id for entry in list_legality(scope(game)).results] == ["A-1", "A-1"]
    assert game.rulings.get().citations.get().card.code == "A-1"


def test_a_card_that_a_whole_list_leaves_out_is_not_on_it(game, ingest):
    ingest("first.csv", "card\nEmber\n", format="House List", effective="2024-01-01")
    ingest("second.csv", "card\nEmber\nA-4\n", format="House List", effective="2025-01-01")
    ingest("news.csv", "card\nEmber\n", format="Open", effective="2025-01-01", whole_list=False)

    for question in ("is Frost on the house list", "Is Frost house?", "is Frost banned in House List"):
        answer = answered(game, question)
        assert (answer.status, answer.text) == ("answered", "Frost is not on the House List of 2025-01-01.")
    assert "banned" in answered(game, "is Ember still house").text
    assert "in Open is unknown" in answered(game, "is Frost banned").text
    assert "is unknown" in answered(game, "is Frost house", as_of="2023-01-01").text


def test_a_formats_first_list_is_whole_until_an_earlier_one_shows_it_to_be_news(game, ingest):
    ingest("list.csv", "card\nEmber\n", format="Open", effective="2025-01-01")
    assert answered(game, "is Frost banned").text == "Frost is not on the Open list of 2025-01-01."

    ingest("old.csv", "card\nA-4\n", format="Open", effective="2024-01-01")

    assert answered(game, "is Frost banned").text == "Frost is not on the Open list of 2024-01-01."
    assert not game.legality.filter(status="legal").exists()


def test_a_log_of_changes_is_no_whole_list(game, ingest):
    ingest("log.csv", "card,date\nEmber,2024-01-01\nA-4,2025-01-01\n", format="Open")

    assert "is unknown" in answered(game, "is Frost banned").text


def test_an_entry_that_found_no_card_leaves_its_likes_unknown(game, ingest):
    ingest("list.csv", "card\nEmber\nForst\n", format="House List")

    assert "is unknown" in answered(game, "is Frost on the house list").text
    assert answered(game, "is A-4 on the house list").text.endswith("is not on the House List.")


def test_errata_in_words_and_how_the_news_shows_them(game, ingest):
    ingest(
        "errata.json",
        [
            {
                "code": "A-1",
                "text": "Its last line should read: “Deal 4 damage,” instead of “Deal 3 damage.”",
            },
            {"code": "A-2", "text": "This card should have a blue border."},
            {"code": "Z-9", "text": "This card should have a red border."},
        ],
    )

    game.refresh_from_db()
    assert scope(game).rules.card(game.cards.get(code="A-1")).text == "Deal 4 damage."
    assert {one.title: one.summary for one in latest_news(scope(game))} == {
        "Ember": "“Deal 3 damage” → “Deal 4 damage”",
        "Frost": "“This card should have a blue border.”",
    }
