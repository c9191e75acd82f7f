"""What undoing a book's import does with the questions that were prepared for it."""

import pytest

from corpus.actors import OPERATOR
from importing.undo import ChangedSince
from rulings.actions.prepared import change_question
from tests.importing.scenes import BOOK, ingest, undo
from tests.making import add_question


def test_a_models_questions_go_with_their_rules(game):
    ingest("first.md", BOOK)
    add_question(game.books.get(), "How many seeds do I get?", "1.2")

    changes = undo()

    assert {one.outcome for one in changes} == {"removed"}
    assert any("How many seeds" in one.item for one in changes)
    assert (game.books.count(), game.prepared_questions.count()) == (0, 0)


def test_they_stay_with_a_rule_that_stays(game):
    ingest("first.md", BOOK)
    add_question(game.books.get(), "How many seeds do I get?", "1.2")
    ingest("next.md", BOOK + "\n2.3. Frost ends the game at once.\n")
    add_question(game.books.get(), "What does frost do?", "2.3")

    undo()

    assert game.prepared_questions.get().text == "How many seeds do I get?"


@pytest.mark.parametrize("writer", ["editor", "model"])
def test_a_question_that_an_editor_worded_is_later_work(game, writer):
    ingest("first.md", BOOK)
    question = add_question(game.books.get(), "How many seeds do I get?", "1.2", writer)
    question.text = "How many seeds do I start with?"
    change_question(question, by=OPERATOR)

    with pytest.raises(ChangedSince):
        undo()
