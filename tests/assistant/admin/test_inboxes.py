"""Fans' submissions and questions."""

import pytest

from assistant.answers import ask
from assistant.lookups.search import search
from assistant.questions import rate_answer
from corpus.jobs import drain
from rulings.actions.submissions import submit
from rulings.models import Submission
from tests.editing import desk
from tests.making import add_ruling, lineage, publish, scope

QUEUE, QUESTIONS = "rulings/submission/", "assistant/question/"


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

    assert [
        [" ".join(link.text_content().split()) for link in case.xpath(".//ul//a")]
        for case in page.html.xpath("//article")
    ] == [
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


def ask_in_vain(game, question, times=1):
    for _ in range(times):
        rate_answer(scope(game), ask(scope(game), question).id, helpful=False)


def test_an_alias_from_a_group_makes_the_question_find_its_rule(game, rules):
    question = "how many fouls until you foul out?"
    ask_in_vain(game, "Is there a mascot?")
    ask_in_vain(game, question, times=2)
    assert search(scope(game), question).results[0].ref == "2"
    groups = desk(game).open(QUESTIONS)
    assert groups.of_class("rs-question") == [question, "Is there a mascot?"]

    after = groups.press("rule…", alias="foul out").press("Add the alias", rule=lineage(rules, "1").pk)

    drain()
    assert after.of_class("rs-question") == ["Is there a mascot?"]
    assert search(scope(game), question).results[0].ref == "1"


def test_one_click_adds_the_question_as_an_alias_of_a_rule_that_was_near(game, rules):
    ask_in_vain(game, "free throws")

    desk(game).open(QUESTIONS).press("2 Fouls")

    assert lineage(rules, "2").aliases == ["free throws"]


def test_one_click_starts_a_ruling_from_a_group(game, rules):
    ask_in_vain(game, "Is there a mascot & a band?")

    groups = desk(game).open(QUESTIONS).follow("Write a ruling").press("Save and publish", answer="No.")

    assert game.rulings.get().question == "Is there a mascot & a band?"
    assert "No open questions" in groups.press("Done").text


def test_only_an_owner_lists_reference_sites(game):
    url = "assistant/referencesite/add/"

    assert desk(game).post(url, name="Wiki", host="wiki.example.org").status == 403
    assert desk(game, "owner").post(url, name="Wiki", host="wiki.example.org").rows[0][:2] == [
        "Wiki",
        "wiki.example.org",
    ]
