"""Rulings that cite no rule: the rules suggested for them, and the guesses in review."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant.editing.review import list_review
from assistant.lookups.rulings import list_rulings
from corpus.actions.games import delete_game
from corpus.actions.items import delete_item
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Game
from rulings.models import Resemblance, Ruling
from tests.editing import administrator, desk
from tests.importing.scenes import change, ingest, undo
from tests.importing.tables.reading_back import rules_of
from tests.making import add_book, add_card, add_game, add_ruling, command, lineage, publish, scope

FIRST = {
    "1": ("Drawing", "Draw one card from the deck at dawn."),
    "2": ("Sailing", "A ship sails three spaces with the wind."),
    "3": ("Resting", "The crew sleeps in harbour, and heals a wound."),
    "4": ("Trading", "Swap crates with a merchant for gold."),
}
SECOND = FIRST | {"2": ("Sailing", "A ship sails four spaces with the wind.")}
PAGE = "rulings/ruling/suggestions/"
WIND, SLEEP = "Does the wind let a ship sail further?", "Does the crew heal while it sleeps?"


@pytest.fixture
def rulings(book):
    publish(book, "2024", FIRST, effective="2024-01-01")
    return [
        add_ruling(book, question=WIND, answer="No, not even with crates.", date="2024-06-01"),
        add_ruling(book, question=SLEEP, answer="Yes.", date="2024-06-01"),
    ]


@pytest.fixture
def settled(editor):
    """Opens a page once the jobs have run."""

    def settled(url):
        assert drain() == []
        return editor.open(url)

    return settled


def offered(page):
    return {
        box.xpath("string(.//h2)"): [" ".join(one.text_content().split()) for one in box.xpath(".//h3")]
        for box in page.html.xpath("//article")
    }


def ticks(page, name, question=""):
    return page.html.xpath(f"//article[contains(., '{question}')]//input[@name='{name}']/@value")


def guessed(page):
    return page.texts("//form[@id='guesses']//h2")


def release(book, rules=SECOND, label="2025", **options):
    return publish(book, label, rules, **{"effective": f"{label}-01-01"} | options)


# Suggestions


def test_an_editor_accepts_the_first_rule_of_every_ruling_at_once(rulings, book, settled):
    add_ruling(book, cites="1", question="May a ship draw a card?")
    add_ruling(book, question="Is the wind withdrawn?", status="withdrawn")
    page = settled("").follow("2 rulings have suggested rules")
    assert offered(page) == {WIND: ["2 Sailing", "4 Trading"], SLEEP: ["3 Resting"]}
    assert [rules_of(one) for one in rulings] == [[], []]

    after = page.press("Save choices", best=ticks(page, "best"))

    assert (after.messages, offered(after)) == (["Added citations to 2 rulings."], {})
    assert [rules_of(one) for one in rulings] == [["2"], ["3"]]
    assert rulings[0].history.first().history_change_reason == "Accepted a suggested rule"


def test_one_save_accepts_some_and_turns_down_others_for_good(rulings, book, settled):
    page = settled("rulings/ruling/").follow("Suggested rules")

    after = page.press("Save choices", other=ticks(page, "other", WIND), none=ticks(page, "none"))
    release(book)

    assert after.messages == ["Added citations to 1 ruling.", "Turned down the suggestions for 1 ruling."]
    assert ([rules_of(one) for one in rulings], offered(settled(PAGE))) == ([["4"], []], {})


def test_accepting_keeps_the_rulings_cards(book, rulings, settled):
    heron = add_card(book.game, "Heron")
    ruling = add_ruling(book, cards=[heron], question="May Heron swap crates for gold?")
    page = settled(PAGE)

    page.press("Save choices", best=ticks(page, "best", "Heron"))

    assert [(one.kind, one.cited_as) for one in ruling.citations.all()] == [("card", "Heron"), ("rule", "4")]


def test_a_ruling_that_was_rewritten_meanwhile_is_not_given_the_old_suggestion(rulings, settled, editor):
    page = settled(PAGE)
    change(rulings[0], question="May I draw a card at dawn?", answer="Yes.")

    after = page.press("Save choices", best=ticks(page, "best"))

    assert after.messages == [
        "Added citations to 1 ruling.",
        "Someone else changed this ruling after you opened it.",
    ]
    assert (rules_of(rulings[0]), offered(after)) == ([], {})
    assert offered(settled(PAGE)) == {"May I draw a card at dawn?": ["1 Drawing"]}


def test_the_page_says_when_search_has_yet_to_read_the_rulings(rulings, editor):
    assert "Search has yet to read 2 rulings" in editor.open(PAGE).text


def test_rulings_that_came_before_the_book_get_suggestions_in_batches(book, settled, monkeypatch):
    monkeypatch.setattr("assistant.search.jobs.SUGGESTED_AT_ONCE", 1)
    for question in (WIND, SLEEP):
        add_ruling(book, question=question)
    assert offered(settled(PAGE)) == {}

    publish(book, "2024", FIRST)

    assert offered(settled(PAGE)) == {WIND: ["2 Sailing"], SLEEP: ["3 Resting"]}


def test_a_rule_that_has_gone_is_not_suggested(rulings, book, settled):
    release(book, {ref: rule for ref, rule in FIRST.items() if ref != "3"})

    assert list(offered(settled(PAGE))) == [WIND]


def test_only_a_games_editors_decide_and_only_among_its_rules(rulings, game, settled):
    page = settled(PAGE)
    other = add_book(add_game("other"))
    publish(other, "2024", FIRST)
    best, foreign = ticks(page, "best"), f"{rulings[0].pk}:{rulings[0].version}:{lineage(other, '2').pk}"

    assert desk(game, "contributor").post(PAGE, best=best).status == 403
    assert desk(other.game).post(PAGE, best=best).messages == ["Nothing was chosen. Tick at least one first."]
    assert "is gone" in page.press("Save choices", best=[foreign, "x:y", "1:2:3:4"]).messages[0]
    assert [rules_of(one) for one in rulings] == [[], []]


def test_undoing_an_import_or_deleting_a_ruling_takes_its_suggestions(rulings, settled):
    ingest("log.csv", "question,answer\nMay I swap gold?,Yes.\n")
    assert len(offered(settled(PAGE))) == 3

    undo()
    delete_item(rulings[0], by=OPERATOR)

    assert (list(offered(settled(PAGE))), Resemblance.objects.count()) == ([SLEEP], 1)


# Guesses


def test_a_changed_rule_brings_a_guess_that_readers_never_see(rulings, book, settled, client):
    assert guessed(settled("review/")) == []
    release(book)

    queue = settled("").follow("1 ruling may be affected by a new edition")

    assert (guessed(queue), queue.texts("//article//ins")) == ([WIND], ["four"])
    assert "It cites no rule, but reads like one that has changed." in queue.text
    assert "Guess" in queue.of_class("rs-badge")
    assert [one.needs_review for one in list_rulings(scope(book.game)).results] == [False, False]
    assert "has changed since" not in client.get(f"/games/skirmish/rulings/{rulings[0].pk}", follow=True).text
    [item] = list_review(scope(book.game, reader=OPERATOR)).results
    assert (item.kind, item.ruling.question, item.doubts[0].ref) == ("guess", WIND, "2")


def test_a_dismissed_guess_returns_only_when_the_rule_changes_again(rulings, book, settled):
    release(book)
    after = settled("review/").press("Dismiss")
    assert (after.messages, guessed(after)) == (["Dismissed 1 guess."], [])

    renumbered = dict(zip("1234", [SECOND[ref] for ref in "2134"], strict=True))
    release(book, renumbered, effective="2025-06-01", label="2025b")
    assert guessed(settled("review/")) == []

    release(book, FIRST | {"2": ("Sailing", "A ship sails five spaces with the wind.")}, "2026")
    assert guessed(settled("review/")) == [WIND]


def test_dismissing_covers_only_the_wording_that_was_shown(rulings, book, settled):
    release(book)
    queue = settled("review/")
    release(book, FIRST | {"2": ("Sailing", "A ship sails five spaces with the wind.")}, "2026")

    after = queue.press("Dismiss ticked", ruling=ticks(queue, "ruling"))

    assert ("changed after you opened" in after.messages[0], guessed(after)) == (True, [WIND])


def test_a_rule_that_has_gone_brings_a_guess_and_a_new_one_does_not(rulings, book, settled):
    rules = {ref: rule for ref, rule in FIRST.items() if ref != "3"}
    release(book, rules | {"5": ("Gales", "No wind lets a ship sail further.")})

    assert offered(settled("review/")) == {SLEEP: ["3 Resting Rules: this rule is gone"]}


def test_a_change_to_a_rule_that_is_far_less_like_it_brings_no_guess(rulings, book, settled):
    release(book, FIRST | {"4": ("Trading", "Swap crates with a merchant for silver.")})

    assert (offered(settled(PAGE))[WIND], guessed(settled("review/"))) == (["2 Sailing", "4 Trading"], [])


def test_a_ruling_written_under_the_new_edition_is_no_guess(book, settled):
    publish(book, "2024", FIRST, effective="2024-01-01")
    add_ruling(book, question="Undated, before: does a ship sail?")
    release(book)
    add_ruling(book, question="Undated, after: does a ship sail?")
    add_ruling(book, question="Dated before: does a ship sail?", date="2024-12-31")
    add_ruling(book, question="Dated after: does a ship sail?", date="2025-01-01")
    add_ruling(book, question="A draft: does a ship sail?", date="2024-12-31", status="draft")

    assert sorted(one.split(":")[0] for one in guessed(settled("review/"))) == [
        "Dated before",
        "Undated, before",
    ]


@pytest.mark.parametrize(("options", "tab"), [({"draft": True}, "(draft)"), ({}, "(upcoming)")])
def test_guesses_can_be_worked_through_before_a_release(rulings, book, settled, options, tab):
    release(book, label="2099", **options)
    today = settled("review/")

    ahead = today.follow(tab)

    assert (guessed(today), guessed(ahead), guessed(ahead.press("Dismiss"))) == ([], [WIND], [])


def test_accepting_the_changed_rule_turns_the_guess_into_a_doubt(rulings, book, settled):
    release(book)
    page = settled(PAGE)

    after = page.press("Save choices", best=ticks(page, "best"))

    assert after.messages[1] == "1 ruling is older than the wording cited, and so in the review queue."
    queue = settled("review/")
    assert (queue.texts("//form[@id='rulings']//h2"), guessed(queue)) == ([WIND], [])


def test_a_rule_that_was_turned_down_brings_no_guess(rulings, book, settled):
    page = settled(PAGE)
    page.press("Save choices", none=ticks(page, "none"))
    release(book)

    assert guessed(settled("review/")) == []


def test_a_guess_can_be_withdrawn_and_goes_with_its_edition(rulings, book, settled):
    release(book)
    assert guessed(settled("review/")) == [WIND]
    undo()
    assert guessed(settled("review/")) == []
    release(book)

    settled("review/").press("Withdraw").press("Withdraw")

    assert (Ruling.objects.get(question=WIND).status, guessed(settled("review/"))) == ("withdrawn", [])


def test_decisions_outlast_an_export(rulings, book, settled, tmp_path):
    release(book)
    settled("review/").press("Dismiss")
    page = settled(PAGE)
    page.press("Save choices", none=ticks(page, "none", SLEEP))
    command("export", tmp_path / "out", "--game", "skirmish")
    delete_game(Game.objects.get(), by=OPERATOR)

    command("ingest", tmp_path / "out")

    root = administrator()
    assert drain() == []
    assert (list(offered(root.open(PAGE))), guessed(root.open("review/"))) == ([WIND], [])


@pytest.mark.parametrize("url", [PAGE, "review/", ""])
def test_more_rulings_cost_no_more_queries(rulings, book, settled, editor, url):
    def queries():
        settled(url)
        with CaptureQueriesContext(connection) as made:
            editor.open(url)
        return len(made)

    release(book)
    few = queries()
    for number in range(12):
        card = add_card(book.game, f"Boat {number}")
        add_ruling(book, cards=[card], question=f"Does ship {number} sail?", date="2024-06-01")

    assert queries() == few
