"""Fans' submissions."""

import pytest

from rulings.actions.submissions import submit
from rulings.models import Submission
from tests.editing import desk, words
from tests.making import add_ruling, lineage, publish

QUEUE = "rulings/submission/"


@pytest.fixture
def rules(book):
    team = ("Team", "A player is disqualified on the sixth personal foul.")
    publish(book, "2025", {"1": team, "2": ("Fouls", "A foul out of bounds gives many free throws.")})
    return book


def suggest(game, question, text="I think so.", kind="ruling", **fields):
    submission = Submission(game=game, kind=kind, question=question, text=text, **fields)
    return submit(submission, reader=None, visitor="a fan")


def test_a_moderator_sees_likely_duplicates(game, rules):
    add_ruling(rules, question="Can a coach enter the court?", answer="Only in a timeout.")
    add_ruling(rules, question="Does a dunk count double?", answer="No.")
    suggest(game, "can coaches enter the court during play", text="They cannot.")
    suggest(game, "Is the ball round?")

    page = desk(game).open(QUEUE)

    assert [[words(link) for link in case.xpath(".//ul//a")] for case in page.html.xpath("//article")] == [
        ["Can a coach enter the court? Only in a timeout. Published ruling"],
        [],
    ]


@pytest.mark.models
@pytest.mark.slow
def test_a_duplicate_in_other_words_is_found_by_meaning(game, rules):
    add_ruling(rules, question="Can a coach walk onto the court while the game is running?", answer="No.")
    add_ruling(rules, question="How much does a coach earn?", answer="It varies.")
    suggest(game, "Is the coach allowed to step on the floor during play?")

    assert desk(game).open(QUEUE).texts("//article//ul//*[@class='rs-grow']") == [
        "Can a coach walk onto the court while the game is running? No."
    ]


def test_a_suggestion_is_published_or_edited_first_and_only_once(game, rules):
    suggest(game, "First?", lineage=lineage(rules, "1"), credit="Pat")
    suggest(game, "Second?")
    page = desk(game).open(QUEUE)

    after = (
        page.press("Publish as community").press("Edit first").press("Save and publish", answer="Reworded.")
    )

    assert "Nothing is waiting" in after.text
    assert list(game.rulings.order_by("pk").values_list("answer", "status", "authority", "source_name")) == [
        ("I think so.", "published", "community", "Pat"),
        ("Reworded.", "published", "community", ""),
    ]
    assert page.press("Reject").messages == ["Another moderator has dealt with this submission already."]


def test_reports_are_marked_as_fixed_and_spam_is_rejected_in_bulk(game):
    suggest(game, "", "A typo.", kind="mistake")
    spam = [suggest(game, "Buy now").pk for _ in range(2)]

    after = desk(game).open(QUEUE).press("Mark as fixed").press("Reject ticked", submission=spam)

    assert [row[1] for row in after.follow("Show all").rows] == ["Rejected", "Rejected", "Accepted"]
    assert not game.rulings.exists()


def test_only_an_owner_lists_reference_sites(game):
    url = "assistant/referencesite/add/"

    assert desk(game).post(url, name="Wiki", host="wiki.example.org").status == 403
    assert desk(game, "owner").post(url, name="Wiki", host="wiki.example.org").rows[0][:2] == [
        "Wiki",
        "wiki.example.org",
    ]
