import pytest

from corpus.dates import today
from rulings.models import Erratum
from tests.editing import desk
from tests.making import add_card, add_erratum, lineage, publish

ADD = "rulings/erratum/add/"


@pytest.fixture
def rule(book):
    publish(book, "2025", {"1": "Draw a card, then play a card.", "2": "Ships sail at dawn each day."})
    return lineage(book, "1")


@pytest.mark.parametrize(
    ("before", "error"),
    [
        ("two dice", "These words are not in the text, which reads: “Draw a card, then play a card.”"),
        ("a card", "These words are in the text 2 times. Quote more of it."),
    ],
)
def test_before_must_be_in_the_text_once(game, rule, before, error):
    refused = desk(game).post(ADD, lineage=rule.pk, before=before, after="two cards")

    assert (refused.errors, refused.value("after")) == ([error], "two cards")
    assert not game.errata.exists()


def test_the_preview_shows_the_text_and_then_the_change(game, rule):
    editor, url = desk(game), "rulings/erratum/preview/"

    assert editor.post(url, lineage=rule.pk).of_class("rs-text") == ["Draw a card, then play a card."]
    assert editor.post(url, lineage=rule.pk, before="Draw", after="Take").texts("//del | //ins") == [
        "Draw",
        "Take",
    ]
    assert editor.post(url, lineage=rule.pk, before="Roll").of_class("rs-notice") == [
        "These words are not in the text"
    ]


def test_the_list_says_how_each_erratum_fits(game, book, rule):
    card = add_card(game, "Scout", "It flies.")
    add_erratum(rule, "Draw a card", "Draw two cards")
    add_erratum(lineage(book, "2"), "dawn", "dusk")
    add_erratum(card, "flies", "swims", effective="2099-01-01")
    editor = desk(game)
    editor.open(ADD).save(card=card.pk, before="It", after="This")
    publish(book, "2026", {"1": "Draw two cards, then play a card.", "2": "Ships sail at noon each day."})

    listed = editor.open("rulings/erratum/")

    assert [(row[0], row[2]) for row in listed.rows] == [
        ("Scout", "Applied"),
        ("Scout", "Upcoming"),
        ("2", "Conflict"),
        ("1", "Absorbed"),
    ]


def test_an_erratum_is_revoked_from_today(game, rule):
    erratum = add_erratum(rule, "Draw", "Take", effective="2025-01-01")

    after = desk(game).edit(erratum).follow("Revoke").press("Revoke", why="A misprint")

    erratum.refresh_from_db()
    assert (erratum.revoked_date, erratum.history.first().history_change_reason) == (today(), "A misprint")
    assert after.texts("//aside//h2") == ["Revoked"]


def test_a_contributors_erratum_is_a_draft_until_an_editor_publishes_it(game, rule):
    desk(game, "contributor").post(ADD, lineage=rule.pk, before="Draw", after="Take")
    assert game.errata.get().is_draft

    assert desk(game).act(Erratum, "publish", game.errata.all()).rows[0][2] == "Applied"
