"""What an editor makes of readers' questions."""

import pytest

from assistant.answers import ask
from assistant.lookups.search import search
from assistant.models import Question
from assistant.questions import count_open, rate_answer
from corpus.actors import OPERATOR
from corpus.dates import today
from corpus.jobs import drain
from rulings.actions.rulings import publish_ruling, withdraw_ruling
from tests.editing import desk
from tests.fake_claude import cites, claude, says  # noqa: F401
from tests.making import add_book, add_card, add_erratum, add_ruling, day, lineage, publish, scope

QUESTIONS = "assistant/question/"
TEAM = ("Team", "A player is disqualified on the sixth personal foul.")
FOULS = ("Fouls", "A foul out of bounds gives many free throws.")


@pytest.fixture
def rules(book):
    publish(book, "2025", {"1": TEAM, "2": FOULS})
    return book


def ask_in_vain(game, question, times=1):
    for _ in range(times):
        rate_answer(scope(game), ask(scope(game), question).id, helpful=False)


def test_the_chosen_rule_keeps_the_question_as_an_editors_and_may_get_an_alias(game, rules):
    question = "how many fouls until you foul out?"
    ask_in_vain(game, "Is there a mascot?")
    ask_in_vain(game, question, times=2)
    assert search(scope(game), question).results[0].ref == "2"
    groups = desk(game).open(QUESTIONS)
    assert groups.of_class("rs-question") == [question, "Is there a mascot?"]

    after = groups.press("rule…").press("This rule answers it", rule=lineage(rules, "1").pk, alias="foul out")

    drain()
    assert after.of_class("rs-question") == ["Is there a mascot?"]
    assert search(scope(game), question).results[0].ref == "1"
    kept = game.prepared_questions.get()
    assert (kept.text, kept.written_by, kept.lineage.aliases) == (question, "editor", ["foul out"])
    assert kept.history.get().history_user == groups.desk.user


def test_one_click_offers_the_marked_rule_with_its_book_under_todays_number(game, rules):
    texts = {"7": ("Decks", "Shuffle well."), "7.1": "Cut it.", "7.2": "Whoever has an empty deck loses."}
    publish(expansion := add_book(game, "storms", name="Storms"), "1", texts)
    ask_in_vain(game, "empty deck")
    logged = Question.objects.get()
    logged.answer["citations"][0] |= {"ref": "7", "highlight": {"start": 0, "end": 7, "ref": "7.2"}}
    logged.save()
    publish(expansion, "2", texts | {"7.2": "Deal five cards each.", "7.3": texts["7.2"]}, "2021-01-01")
    page = desk(game).open(QUESTIONS)
    assert page.texts("//button[@name='rule']/../p")[0] == "Storms 7.3 Whoever has an empty deck loses."

    for _ in range(2):
        after = page.press("This rule answers it")

    assert game.prepared_questions.get().lineage == lineage(expansion, "7.3", "2021-01-01")
    assert "No open questions" in after.text


def answer_to(game, question):
    drain()
    answer = ask(scope(game), question)
    return answer.status, answer.citations[0].ref


def test_the_kept_question_and_its_alias_are_answered_and_stay_out_of_the_inbox(game, book):
    publish(book, "2025", {"1": TEAM, "2": ("Decks", "A player who must draw from an empty deck loses.")})
    ask(scope(game), "Is it game over with no cards left?")
    form = desk(game).open(QUESTIONS).press("rule…")

    form.press("This rule answers it", rule=lineage(book, "2").pk, alias="deck out")

    assert answer_to(game, "is it game over with no cards left") == ("answered", "2")
    assert answer_to(game, "what happens when i deck out") == ("answered", "2")
    assert count_open([game]) == 0


def test_the_kept_question_is_no_longer_answered_once_its_rule_is_reworded(game, rules):
    ask(scope(game), "When is a player disqualified?")
    desk(game).open(QUESTIONS).press("This rule answers it")
    assert answer_to(game, "When is a player disqualified?") == ("answered", "1")

    add_erratum(lineage(rules, "1"), "disqualified", "warned")

    assert answer_to(game, "When is a player disqualified?")[0] == "closest"


@pytest.mark.models
@pytest.mark.slow
def test_a_near_paraphrase_of_the_kept_question_is_answered(game, rules):
    ask(scope(game), "How many fouls until you foul out?")
    desk(game).open(QUESTIONS).press("rule…").press("This rule answers it", rule=lineage(rules, "1").pk)

    assert answer_to(game, "how many personal fouls to foul out") == ("answered", "1")
    assert answer_to(game, "How many free throws does a foul give?")[0] == "closest"
    assert answer_to(game, "How many technical fouls until you foul out?")[0] == "closest"


def test_a_rule_that_is_only_in_a_draft_is_refused_and_the_question_stays(game, rules):
    draft = publish(rules, "2026", {"1": TEAM, "2": FOULS, "3": "A mascot may dance."}, draft=True)
    ask_in_vain(game, "Is there a mascot?")
    form = desk(game).open(QUESTIONS).press("rule…")

    refused = form.press("This rule answers it", rule=draft.sections.get(ref="3").lineage_id)

    assert refused.errors == ["Choose a rule that is in force, or will be."]
    assert (count_open([game]), game.prepared_questions.count()) == (1, 0)


def test_publishing_a_ruling_closes_every_wording_of_its_group_however_it_is_put(game, rules):
    ask_in_vain(game, "Is there a mascot & a band?", times=2)
    ask_in_vain(game, "Is there a band, or a mascot?")
    form = desk(game).open(QUESTIONS).follow("Write a ruling")
    assert form.value("question") == "Is there a mascot & a band?"

    groups = form.press("Save and publish", question="Is entertainment allowed?", answer="No.")

    assert "No open questions" in groups.text
    withdraw_ruling(game.rulings.get(), by=OPERATOR)
    assert count_open([game]) == 3


def test_a_ruling_from_anywhere_closes_its_question_once_it_is_published(game, rules):
    ask_in_vain(game, "is there a mascot")
    ask_in_vain(game, "Is the ball round?")
    draft = add_ruling(rules, question="Is there a mascot?", status="draft")
    assert count_open([game]) == 2

    publish_ruling(draft, by=OPERATOR)

    assert [question.text for question in Question.objects.open()] == ["Is the ball round?"]


def test_a_ruling_dated_ahead_closes_its_question_on_its_day(game, rules):
    ask_in_vain(game, "Is there a mascot?")
    add_ruling(rules, question="Is there a mascot?", date=day("2999-03-01"))

    groups = desk(game).open(QUESTIONS)

    assert groups.of_class("rs-notice") == [
        "It has a ruling that starts on March 1, 2999, and closes it then."
    ]
    game.rulings.update(date=today())
    assert count_open([game]) == 0


def test_a_models_answer_becomes_one_draft_that_cites_what_the_model_did(game, rules, claude):  # noqa: F811
    card = add_card(game, "Referee", "Forgive one personal foul.")
    claude.will(says(cites("1", "You are out at the sixth foul.")))
    assert ask(scope(game), "When is a player disqualified for personal fouls?").generated
    logged = Question.objects.get()
    logged.answer["citations"].append(
        {"kind": "card", "id": card.code, "label": "", "tag": "[R]", "quote": ""}
    )
    logged.save()
    answers = desk(game).open(QUESTIONS).follow("The model’s answers")

    answers.press("Make the answer a draft ruling")
    form = answers.press("Make the answer a draft ruling")

    draft = game.rulings.get()
    assert (draft.question, draft.answer) == (logged.text, "You are out at the sixth foul [1].")
    assert (draft.status, draft.authority) == ("draft", "community")
    assert [cited.lineage or cited.card for cited in draft.citations.exclude(kind="mention")] == [
        lineage(rules, "1"),
        card,
    ]
    assert "No answers to look over" in form.press("Save and publish").text
