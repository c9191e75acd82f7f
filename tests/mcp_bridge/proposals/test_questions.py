"""Proposals about readers' questions."""

import pytest

from assistant.answers import ask
from assistant.models import Question
from assistant.proposals.base import MOVED
from corpus.jobs import drain
from rulings.models import PreparedQuestion
from tests.making import add_ruling, scope

ASKED = "Can Scout look at a zeppelin?"


@pytest.fixture
def asked(office, game):
    assert drain() == []
    ask(scope(game), ASKED)
    return office.inbox("questions")[0]


def test_the_inbox_names_what_the_reader_was_shown(asked):
    assert "Card: Scout" in asked["was_shown"]


def test_a_rule_alone_keeps_the_question_in_the_readers_words(office, asked):
    assert office.propose(questions=[{"id": asked["id"], "rule": "1.2"}])["how"] == "new"

    assert office.waiting() == [f"1.2 answers “{ASKED}”"]
    assert office.accept_all() == ["Accepted 1 proposal."]
    assert PreparedQuestion.objects.get().text == ASKED


def test_a_dismissal_shows_the_question_only_while_the_log_has_it(office, asked):
    office.propose(questions=[{"id": asked["id"]}])
    assert office.waiting() == [f"Dismiss “{ASKED}”"]

    Question.objects.all().delete()

    assert office.waiting() == [f"Dismiss question {asked['id']}"]


def test_an_editor_may_reword_the_draft_that_answers_a_question(office, game, asked):
    draft = office.agent.call("propose_ruling", question="Zeppelins?", answer="No.")
    office.propose(questions=[{"id": asked["id"], "ruling": draft["id"]}])
    before = office.page()
    office.desk.edit(game.rulings.get()).save(answer="No, only at cards.")

    assert before.press("Accept", nth=1).messages[0].endswith("Look at it again.")
    assert office.accept_all() == ["Accepted 2 proposals."]
    assert office.inbox("questions") == []


def test_rewording_a_published_ruling_outdates_the_proposal(office, book, asked):
    ruling = add_ruling(book, question="Zeppelins?")
    office.propose(questions=[{"id": asked["id"], "ruling": ruling.pk}])
    office.desk.edit(ruling).save(answer="Something else.")

    assert office.accept_all()[0].endswith(MOVED)
