"""The button, the owner's switch, and the questions on their rule."""

from datetime import timedelta

import pytest

from assistant.preparing.jobs import next_batch
from assistant.preparing.lacking import lacking_questions
from assistant.preparing.runs import jobs_of, preparation_of, set_automatic
from corpus.actions.items import save_item
from corpus.actions.sections import delete_section
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.jobs import drain
from corpus.jobs.running import attempt
from corpus.models import Section
from rulings.in_force import RulesInForce
from rulings.prepared import questions_in_force
from tests.assistant.preparing.writers import chapters, sent
from tests.editing import desk
from tests.making import add_book, add_erratum, command, lineage, publish

LIST = "rulings/preparedquestion/"


def prepare_page(game, role="editor"):
    return desk(game, role).open(LIST).follow("Prepare questions…")


def test_the_page_gives_the_cost_then_follows_the_run_and_a_double_click_sends_nothing_twice(
    game, book, writer
):
    publish(book, "2020", chapters(20))
    page = prepare_page(game)
    drain()
    assert "20 passages lack questions" in page.text
    assert writer.requests == []

    page.press("Prepare them")
    assert "0 of 20 passages" in page.press("Prepare them").text
    job = jobs_of(game).get()
    attempt(job.pk)
    next_batch(**job.arguments)  # as after a crash just before the job's row was deleted
    assert "15 of 20 passages. Wrote 30 questions" in page.desk.open(page.url).text
    drain()

    assert "No passage lacks questions" in page.desk.open(page.url).text
    assert len(sent(writer)) == 20


def test_only_what_was_shown_is_spent(game, book, writer):
    publish(book, "2020", chapters(2))
    page = prepare_page(game)
    publish(add_book(game, "storms"), "1", {"1": ("Storms", "A storm sinks one ship.")})

    refused = page.press("Prepare them")
    assert refused.messages == ["The cost has gone up since this page showed it. Nothing was sent."]
    refused.press("Prepare them")
    publish(add_book(game, "tides"), "1", {"1": ("Tides", "The tide turns each round.")})
    drain()

    assert len(sent(writer)) == 3
    assert [one.passage.body for one in lacking_questions(game)] == ["The tide turns each round."]


@pytest.mark.parametrize("interruption", ["stop", "members only"])
def test_a_run_can_be_cut_short_between_requests(game, book, writer, interruption):
    publish(book, "2020", chapters(20))
    page = prepare_page(game).press("Prepare them")
    attempt(jobs_of(game).get().pk)

    if interruption == "stop":
        page.press("Stop")
    else:
        game.visibility = "members"
        save_item(game, by=OPERATOR)
    drain()

    assert len(writer.requests) == 1
    assert all(words in page.desk.open(page.url).text for words in ("did not finish", "5 passages lack"))


def test_a_rule_that_changes_while_the_model_writes_gets_no_stale_questions(game, book, writer, monkeypatch):
    from assistant.preparing import writing

    publish(book, "2020", chapters(3))
    real = writing.write_questions

    def meanwhile(*arguments):
        add_erratum(lineage(book, "1"), "scores", "sinks")
        delete_section(Section.objects.get(ref="2"), by=OPERATOR)
        return real(*arguments)

    monkeypatch.setattr(writing, "write_questions", meanwhile)
    prepare_page(game).press("Prepare them")
    drain()

    assert {one.lineage for one in game.prepared_questions.all()} == {lineage(book, "3")}


def test_only_with_the_owners_switch_does_a_change_spend_anything(game, book, writer):
    publish(book, "2020", chapters(3))
    command("prepare")
    writer.requests.clear()
    add_erratum(lineage(book, "1"), "scores", "sinks")
    editor = prepare_page(game)
    assert "Turn on" not in editor.text
    assert "owner role" in editor.desk.post(f"{LIST}automatic/?game={game.pk}", automatic="on").messages[0]
    prepare_page(game, "owner").press("Turn on")
    publish(book, "draft", chapters(5), draft=True)
    drain()
    assert writer.requests == []

    add_erratum(lineage(book, "2"), "scores", "swims")
    drain()
    publish(book, "2021", chapters(4), "2021-01-01")
    drain()

    assert [" ".join(text.split()[-2:]) for text in sent(writer)] == ["1 sinks.", "2 swims.", "4 scores."]
    assert preparation_of(game).automatic


def test_the_switch_sends_no_members_only_text_outside(game, book, writer):
    game.visibility = "members"
    save_item(game, by=OPERATOR)
    set_automatic(game, True, by=OPERATOR)
    publish(book, "2020", chapters(1))

    assert (drain(), writer.requests) == ([], [])


def on_rule(editor):
    page = editor.edit(Section.objects.get(ref="1"))
    return page, page.texts("//section[h2='Prepared questions']//li")[:-2]


def test_an_editor_sees_corrects_renews_and_deletes_the_questions_on_a_rule(game, book, writer):
    publish(book, "2020", chapters(2))
    command("prepare")
    editor = desk(game)
    add_erratum(lineage(book, "1"), "lands", "stops")
    page, listed = on_rule(editor)
    assert listed == [f"{opening} space 1 scores? Model-written · Lapsed" for opening in ("Who says", "Why")]

    page.follow("Lapsed").save(text="Do I score on the first space?", written_by="editor")
    page.follow("Add a question").save(text="Is one lucky?")
    page.follow("Add a question").save(text="Is one lucky")

    assert on_rule(editor)[1] == [
        "Do I score on the first space? An editor’s",
        "Is one lucky? An editor’s",
        "Why space 1 scores? Model-written · Lapsed",
    ]
    assert len(page.follow("List or delete them").rows) == 3
    lapsed = editor.open(LIST, wording="lapsed")
    lapsed.follow("Why space 1 scores?").follow("Delete").press("Delete")
    assert (len(lapsed.rows), game.prepared_questions.count()) == (1, 4)


def test_a_question_moves_to_another_rule(game, book, writer):
    publish(book, "2020", chapters(2))
    command("prepare")

    desk(game).edit(game.prepared_questions.first()).save(lineage=lineage(book, "2").pk)

    assert [one.rules[0].ref for one in questions_in_force(RulesInForce(game, today()))] == [
        "2",
        "1",
        "2",
        "2",
    ]


def test_questions_for_a_coming_wording_are_not_called_lapsed(game, book, writer):
    publish(book, "2020", chapters(1))
    add_erratum(lineage(book, "1"), "scores", "sinks", effective=today() + timedelta(days=9))
    command("prepare")

    assert on_rule(desk(game))[1][1:3] == [
        "Why space 1 scores? Model-written",
        "Who says space 1 sinks? Model-written · For a wording to come",
    ]
