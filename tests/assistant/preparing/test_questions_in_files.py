"""The demo's own questions, and questions in tables and exports."""

import pytest

from assistant.preparing.lacking import lacking_questions
from corpus.actions.games import delete_game
from corpus.actors import OPERATOR
from corpus.models import Game
from rulesite.demo import load_demo
from rulings.actions.prepared import add_question
from rulings.models import PreparedQuestion
from rulings.prepared import Standing, standings
from tests.assistant.preparing.writers import chapters
from tests.making import add_erratum, command, lineage, publish


@pytest.mark.django_db
def test_the_demo_has_current_questions_for_every_passage():
    assert [[one.passage.body for one in lacking_questions(game)] for game in load_demo()] == [[], []]
    assert {(one.written_by, at) for one, at in standings(PreparedQuestion.objects.all()).items()} == {
        ("model", Standing.CURRENT)
    }


def test_an_export_keeps_who_wrote_each_question_and_whether_it_has_lapsed(game, book, writer, tmp_path):
    def described():
        found = standings(PreparedQuestion.objects.all())
        return [(one.text, one.lineage.uid, one.written_by, one.model_name, at) for one, at in found.items()]

    publish(book, "2020", chapters(2) | {"2.1": "See rule 1.", "2.2": "Then move on."})
    command("prepare")
    own = PreparedQuestion(game=game, text="Is two lucky?", lineage=lineage(book, "2"), written_by="editor")
    add_question(own, by=OPERATOR)
    add_erratum(lineage(book, "1"), "scores", "sinks")
    before = described()
    assert [row[-1] for row in before] == ["lapsed", "lapsed", "current", "current", "current"]

    command("export", tmp_path / "out")
    delete_game(game, by=OPERATOR)
    command("ingest", tmp_path / "out")

    assert described() == before
    assert [one.passage.rule.ref for one in lacking_questions(Game.objects.get())] == ["1"]


def test_a_table_gives_model_written_questions_that_a_second_import_does_not_revive(game, book, tmp_path):
    publish(book, "2020", chapters(2))
    table = tmp_path / "questions.csv"
    table.write_text("question,rules\nIs one lucky?,1\nWhere do I score?,2; 1\nWhat of nine?,9\n", "utf-8")

    assert "left out" in command("ingest", table, "--kind", "questions")
    assert lacking_questions(game) == []
    add_erratum(lineage(book, "2"), "scores", "sinks")
    command("ingest", table, "--kind", "questions")

    assert [
        (one.text, one.written_by, at) for one, at in standings(game.prepared_questions.all()).items()
    ] == [
        ("Is one lucky?", "model", "current"),
        ("Where do I score?", "model", "lapsed"),
    ]
