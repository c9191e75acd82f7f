import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant import models
from assistant.evaluation.actions import add_test_questions, save_test_question
from corpus.actions.editions import delete_edition, unpublish_edition
from corpus.actions.games import delete_game
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.errors import Forbidden, InvalidInput
from corpus.jobs import drain
from corpus.models import Game
from tests.editing import desk
from tests.making import add_book, add_erratum, add_game, add_member, command, lineage, publish

LIST = "assistant/testquestion/"
DRAW = {"question": "How many cards are drawn?", "gold": ["1.1"], "facts": [["seven cards", "7 cards"]]}
KNIGHT = {"question": "What damage does a knight deal?", "gold": ["2.1"]}
WINS = {"question": "Who wins at dusk?", "gold": ["3.1"]}
TIE = {"question": "Is a tie replayed?", "gold": ["3.2"]}
PRICE = {"question": "Where is shipping cheapest?", "gold": []}
FIRST = "Passes Found in place 1."


def jsonl(*lines):
    return "\n".join(map(json.dumps, lines)).encode()


def keep(game, *lines):
    add_test_questions(game, "set.jsonl", jsonl(*lines), by=OPERATOR)


def revised(rules):
    """Drawing changes, the knight goes, and winning moves to 3.2."""
    kept = {ref: rule for ref, rule in rules.items() if ref != "2.1"}
    return kept | {
        "1.1": "Each player draws six (6) cards before the first turn.",
        "3.1": "Conceding is allowed.",
        "3.2": rules["3.1"],
    }


@pytest.fixture
def editor(game, rules):
    return desk(game)


def outcomes(editor, **query):
    assert drain() == []
    return [row[1:] for row in editor.open(LIST, **query).rows]


def test_an_editor_adds_a_question_and_it_runs_by_itself(book, editor):
    form, stamp = editor.open(LIST + "add/"), Game.objects.get().stamp

    assert form.save(text="Who wins?").errors == ["Choose a rule, or tick that the rules do not answer it."]
    saved = form.save(
        text="Who wins?", rules=lineage(book, "3.1").pk, facts="5 banners | five banners\r\ndusk"
    )

    assert saved.rows == [["Who wins?", "3.1", "Not run yet"]]
    assert "Running…" in saved.text
    assert "HX-Refresh" not in editor.client.get(f"/admin/{LIST}progress/").headers
    assert outcomes(editor) == [["3.1", FIRST]]
    assert editor.client.get(f"/admin/{LIST}progress/").headers["HX-Refresh"] == "true"
    question = models.TestQuestion.objects.get()
    assert (question.facts, question.game.stamp) == ([["5 banners", "five banners"], ["dusk"]], stamp)
    assert form.save(text="who wins", unanswerable="on").errors == [
        "This game has that test question already."
    ]
    editor.edit(question).save(facts="dawn")
    assert outcomes(editor) == [["3.1", "Fails Its rules do not say “dawn”."]]
    assert editor.edit(question, "delete").press("Delete").rows == []


def test_a_file_is_added_whole_or_not_at_all(editor):
    def upload(*lines):
        page = editor.open(LIST).follow("Add from a file")
        return page.press("Add them", file=SimpleUploadedFile("set.jsonl", jsonl(*lines)))

    refused = upload(DRAW, WINS | {"gold": ["77.7"]})
    assert "set.jsonl has 1 problem, so nothing was added." in refused.text
    assert "Line 2: Skirmish has no rule “77.7”." in refused.text
    assert not models.TestQuestion.objects.exists()

    assert upload(DRAW, PRICE).messages == ["Added 2 test questions."]
    assert upload(DRAW, WINS).messages == ["Added 1 test question, and updated 1."]
    assert outcomes(editor) == [
        ["1.1", FIRST],
        ["No rule", "Passes The site does not claim to answer it."],
        ["3.1", FIRST],
    ]


@pytest.mark.parametrize("ran_before", [True, False])
def test_a_new_edition_shows_what_it_broke_and_a_moved_rule_passes(game, book, rules, editor, ran_before):
    keep(game, DRAW, KNIGHT, WINS, {"question": "What is a smackdown?", "gold": ["3.1"]})
    if ran_before:
        drain()

    publish(book, "2026", revised(rules))

    assert outcomes(editor) == [
        ["1.1", "Broken by 2026 Its rules do not say “seven cards”."],
        ["2.1", "Broken by 2026 None of its rules is in force."],
        ["3.2", FIRST],
        ["3.2", "Fails Search finds none of its rules in the top 6."],
    ]
    page = editor.open(LIST).follow("Run them now").press("Run")
    assert len(outcomes(editor, result="broken")) == 2
    assert "1 of 4 passes today." in page.text
    assert page.of_class("rs-notice") == ["Rules, 2026 broke 2 questions."]
    unpublish_edition(book.editions.get(label="2026"), by=OPERATOR)
    assert outcomes(editor, result="broken") == []


def test_an_upcoming_edition_shows_what_it_will_break(game, book, rules, editor):
    keep(game, DRAW, WINS)
    drain()
    start = today() + timedelta(days=30)

    publish(book, "2026", revised(rules), effective=start)

    assert outcomes(editor) == [
        ["1.1", f"{FIRST}Will break in 2026 Its rules do not say “seven cards”."],
        ["3.1", FIRST],
    ]
    assert editor.open(LIST).of_class("rs-notice") == [f"Rules, 2026 will break 1 question on {start}."]
    assert f"From {start}, under Rules, 2026 Fails." in editor.edit(game.test_questions.first()).text


def test_an_edition_that_replaces_another_on_its_first_day_is_blamed(game, book, rules, editor):
    publish(book, "2026", rules | {"3.2": "A tie is replayed."})
    keep(game, TIE)
    drain()

    publish(book, "2026b", rules)

    assert outcomes(editor) == [["3.2", "Broken by 2026b None of its rules is in force."]]


def test_an_erratum_fails_a_question_without_blaming_the_edition(game, book, editor):
    keep(game, DRAW)
    drain()

    add_erratum(lineage(book, "1.1"), "seven (7)", "eight")

    assert outcomes(editor) == [["1.1", "Fails Its rules do not say “seven cards”."]]


def test_a_question_whose_rule_is_deleted_fails_and_blocks_nothing(game, book, rules, editor):
    publish(book, "2026", rules | {"3.2": "A tie is replayed."})
    keep(game, TIE)
    drain()

    delete_edition(book.editions.get(label="2026"), by=OPERATOR)

    assert outcomes(editor) == [["A deleted rule", "Fails None of its rules is in force."]]
    delete_game(game, by=OPERATOR)
    assert not models.TestResult.objects.exists()


def test_the_download_is_a_set_under_todays_numbers(game, book, rules, editor, tmp_path):
    keep(game, KNIGHT, WINS, PRICE)
    publish(book, "2026", revised(rules))
    publish(add_book(game, "events"), "1", {"3.2": "Rounds last an hour."})
    path = tmp_path / "set.jsonl"

    path.write_bytes(editor.client.get(f"/admin/{LIST}download/", {"game": game.pk}).content)

    assert [json.loads(line)["gold"] for line in path.read_bytes().splitlines()] == [["rules: 3.2"], []]
    assert command("evaluate", path, "--check").endswith("is valid: 2 questions.\n")
    assert KNIGHT["question"] in editor.open(LIST).messages[0]


def test_only_the_games_own_editors_see_or_write_them(game, book, rules):
    keep(game, WINS)
    other = add_game("other")
    stranger = desk(other)

    assert desk(game, "contributor").open(LIST).status == 403
    assert stranger.open(LIST).rows == []
    assert stranger.open(LIST + "download/", game=game.pk).status == 404
    assert "Select a valid choice" in stranger.post(LIST + "run/", game=game.pk).text
    with pytest.raises(Forbidden):
        add_test_questions(game, "set.jsonl", jsonl(DRAW), by=add_member(game, "contributor", "helper"))
    with pytest.raises(InvalidInput, match="another game"):
        save_test_question(
            models.TestQuestion(game=other, text="Who?"), [lineage(book, "3.1")], by=stranger.user
        )


def test_the_list_takes_no_more_queries_for_more_questions(game, editor):
    def queries(*lines):
        keep(game, *lines)
        drain()
        with CaptureQueriesContext(connection) as made:
            editor.open(LIST)
        return len(made)

    assert queries(DRAW) >= queries(KNIGHT, WINS, PRICE)


@pytest.mark.slow
def test_in_a_browser_the_list_fills_in_when_the_run_ends(live_server, page, editor, questions):
    editor.share_login(page, live_server)
    page.goto(f"{live_server.url}/admin/{LIST}upload/")
    page.set_input_files("input[type=file]", questions(DRAW, WINS))
    page.get_by_role("button", name="Add them").click()
    page.get_by_text("Running…").wait_for()

    drain()

    assert page.locator("#standing strong").inner_text() == "2 of 2 pass today."
