"""The stages that need no model, on the demo's card game and on a rulekit folder."""

from datetime import date
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

import rulesite.demo
from assistant.answers import Turn, ask
from assistant.answers.composing import compose
from assistant.answers.stages import check_stages
from assistant.lookups.scope import open_scope
from corpus.actors import OPERATOR
from corpus.errors import InvalidInput
from corpus.jobs import drain
from corpus.models import Game
from rulings.actions.rulings import withdraw_ruling
from tests.making import add_book, add_card, add_ruling, command, publish, scope


@pytest.fixture
def saltwind(db):
    command("ingest", Path(rulesite.demo.__file__).parent / "saltwind")
    return Game.objects.get()


def gist(answer):
    return answer.stage, answer.status, [citation.ref or citation.title for citation in answer.citations]


def test_a_rule_number_gives_the_rule_with_its_items_and_rulings(skirmish):
    for question in ("300.2", "What does rule 300.2 say?", "§300.2.", "show me 300.2"):
        answer = ask(scope(skirmish.game), question)

        assert (answer.stage, answer.status) == ("rule", "answered")
        rule, ruling = answer.citations
        assert (rule.refs, ruling.label) == (["300.2", "300.2.a", "300.2.b"], "Community ruling on 300.2")
        assert rule.quote in answer.text


def test_a_rule_that_does_not_exist_is_never_guessed(skirmish):
    answer = ask(scope(skirmish.game), "What does 300.2.c say?")

    assert gist(answer) == ("rule", "not_covered", [])
    assert [choice.question for choice in answer.choices][:3] == ["300.2", "300.2.b", "300.2.a"]
    assert ask(scope(skirmish.game), "what is 25 life").stage == "quote"


def test_a_number_that_two_books_share_offers_both(skirmish):
    answer = ask(scope(skirmish.game), "100.1")

    assert answer.status == "closest"
    assert [citation.label for citation in answer.citations] == ["Rules 100.1", "Tournament Rules 100.1"]
    chosen = [ask(scope(skirmish.game), choice.question) for choice in answer.choices]
    assert [(one.status, one.citations[0].book) for one in chosen] == [
        ("answered", "rules"),
        ("answered", "events"),
    ]
    assert ask(scope(skirmish.game, books=[]), "100.1").citations[0].book == "rules"


def test_a_rule_from_an_expansion_is_labelled_and_can_be_left_out(skirmish):
    publish(add_book(skirmish.game, "tides", kind="expansion"), "1", {"900.1": "A ship may ferry one unit."})
    drain()

    assert "Tides (expansion) 900.1" in ask(scope(skirmish.game), "Can a ship ferry a unit?").text
    assert "ferry" not in ask(scope(skirmish.game, books=[]), "Can a ship ferry a unit?").text
    assert ask(scope(skirmish.game, books=[]), "900.1").text.startswith("Rule 900.1 is in Tides (expansion)")


def test_legality_gives_the_date_and_reason_and_never_assumes_legal(saltwind):
    banned = (
        "Endless Tide is banned in Standard since 2025-06-01. "
        "Chains of extra turns left the opponent with nothing to do."
    )
    for question in (
        "Is Endless Tide legal?",
        "why was endless tide banned in standard",
        "Can I play Endless Tide in Standard?",
        "Is Endless Tide Standard legal?",
        "endless tide legality",
    ):
        answer = ask(scope(saltwind), question)
        assert (answer.stage, answer.status, answer.text) == ("legality", "answered", banned)

    for question in ("Is Spice Galleon legal?", "Is Endless Tide banned in Draft?"):
        unknown = ask(scope(saltwind), question)
        assert unknown.status == "not_covered" and "is unknown" in unknown.text
    assert "is legal in Standard since" in ask(scope(saltwind), "Is Ghost Clipper banned?").text
    assert "is banned in" in ask(scope(saltwind, as_of="2025-01-01"), "Is Ghost Clipper banned?").text
    announced = ask(scope(saltwind, as_of="2025-05-20"), "Is Endless Tide legal?")
    assert "will be banned in Standard from 2025-06-01" in announced.text
    assert gist(ask(scope(saltwind), "What cards are banned?"))[2] == ["Endless Tide", "Trade Winds"]
    assert ask(scope(saltwind), "Can I play Endless Tide in my opponent's turn?").stage == "quote"
    history = [Turn(question="What does Endless Tide do?")]
    assert ask(scope(saltwind), "Is it banned?", history=history).text == banned


def test_a_follow_up_reaches_no_card_that_the_reader_may_not_know_of(game):
    add_card(game, "Zeppelin", "It flies.", released=date.max)
    history = [Turn(question="Is there a Zeppelin?")]

    assert "It flies" not in ask(scope(game), "What does it do?", history=history).model_dump_json()


def test_a_follow_up_knows_a_card_by_its_whole_name(game):
    add_card(game, "Rat", "It gnaws.")
    add_card(game, "Pirate", "It sails.")
    add_card(game, "Pirate King", "He rules.")

    def follow(question):
        return ask(scope(game), "What does it do?", history=[Turn(question=question)])

    assert gist(follow("Is Pirate King good?")) == ("card", "answered", ["Pirate King"])
    assert [one.label for one in follow("Can Rat block Pirate?").choices] == ["Pirate", "Rat"]


def test_rulings_are_listed_for_a_card_or_a_rule(saltwind):
    for question in ("Rulings for Grey Smuggler", "grey smuggler faq", "any rulings on rule 6.5?"):
        answer = ask(scope(saltwind), question)
        assert (answer.stage, [one.label[:18] for one in answer.citations]) == (
            "rulings",
            ["Official ruling Q4"],
        )
    assert ask(scope(saltwind), "Endless Tide faq").text == "There are no rulings on Endless Tide."


def test_a_ruling_whose_rule_has_changed_is_no_longer_the_answer(saltwind):
    question = "Does damage from Sudden Squall carry over to the next turn?"

    assert ask(scope(saltwind, as_of="2025-01-01"), question).status == "answered"
    answer = ask(scope(saltwind), question)
    assert answer.status == "closest" and "has changed since" in answer.notice


def test_only_a_rulings_very_own_question_is_an_exact_answer(skirmish):
    ruling = add_ruling(skirmish.book, question="Does Éowyn’s +1 stack?", answer="Yes.")
    add_ruling(skirmish.book, question="Does Éowyn’s +1 stack?", answer="No.", authority="official")

    answer = ask(scope(skirmish.game), "does  eowyns +1 stack")
    assert [(one.authority, one.quote) for one in answer.citations] == [
        ("official", "No."),
        ("community", "Yes."),
    ]
    for alike in ("Does Éowyn's -1 stack?", "Does Éowyn's +1 ever stack?"):
        assert ask(scope(skirmish.game), alike).stage == "quote"
    withdraw_ruling(ruling, by=OPERATOR, reason="Wrong.")
    assert len(ask(scope(skirmish.game), ruling.question).citations) == 1


def test_a_name_that_cards_share_is_put_to_the_reader(skirmish):
    add_card(skirmish.game, "Scout", "Draw a card.", code="A1")
    add_card(skirmish.game, "Scout", "Guard.", code="B7")

    answer = ask(scope(skirmish.game), "What does Scout do?")

    assert [choice.question for choice in answer.choices] == [
        "What does Scout (A1) do",
        "What does Scout (B7) do",
    ]
    assert ask(scope(skirmish.game), answer.choices[1].question).citations[0].quote == "Guard."


def test_any_publication_empties_the_cache(skirmish):
    question = "May a stunned unit block?"
    assert [ask(scope(skirmish.game), question).stage for _ in range(2)] == ["quote", "cache"]

    add_ruling(skirmish.book, answer="A stunned unit may not block.")
    assert ask(scope(skirmish.game), question).stage == "quote"
    drain()

    answer = ask(scope(skirmish.game), question)
    assert (answer.stage, answer.citations[0].quote) == ("quote", "A stunned unit may not block.")


@pytest.mark.parametrize(("question", "said"), [(" \n\0", "is empty"), ("why " * 300, "limit is 1,000")])
def test_an_empty_or_oversized_question_is_refused(game, question, said):
    with pytest.raises(InvalidInput, match=said):
        ask(scope(game), question)


def test_odd_questions_get_an_answer_and_no_error(saltwind):
    for question in (
        "?",
        "rulings for ''",
        "is  legal",
        "what is *",
        "-",
        "§",
        "{0} faq",
        "\ud800x",
        "1" * 999,
    ):
        assert ask(scope(saltwind), question).status in ("closest", "not_covered")


def opening_hours(inquiry):
    return compose("answered", "From nine.") if "open" in inquiry.question else None


def test_the_list_of_stages_is_a_setting(skirmish, settings):
    settings.ANSWER_STAGES = [f"{__name__}.opening_hours", "quote"]

    assert ask(scope(skirmish.game), "When do you open?").stage == "opening_hours"
    assert ask(scope(skirmish.game), "300.2").stage == "quote"
    settings.ANSWER_STAGES = ["glosary"]
    with pytest.raises(ImproperlyConfigured, match="'glosary', which is not one of cache, rule"):
        check_stages()


def test_each_free_stage_answers_its_kind_of_question_on_a_rulekit_folder(db, data):
    command("ingest", data / "rulekit" / "demo")

    def asked(question):
        return ask(open_scope(), question)

    assert gist(asked("100.4")) == ("rule", "answered", ["100.4"])
    assert gist(asked("Is Borrowed Hour legal in Standard?")) == ("legality", "answered", ["Borrowed Hour"])
    assert gist(asked("Emberlight Adept faq"))[:2] == ("rulings", "answered")
    assert gist(asked("our match reached time.  how is the winner decided"))[:2] == ("ruling", "answered")
    assert gist(asked("What does toughness mean?")) == ("glossary", "answered", ["300.3.a", "300.3.a"])
    assert "units you control have Guard" in asked("What does Lanternbearer do?").text
    assert "is not on the Open list of 2026-01-15" in asked("Is Borrowed Hour legal?").text
    assert len(asked("100.1").choices) == 2

    assert "deprecated and no longer applies" in asked("rule 100.5").text
    for question in (
        "Each player begins the game with 20 life",
        "Does Lanternbearer give my opponent's units Guard as well?",
        "Rulings for Lanternbearer",
        "rulings on 800.1",
        "100",
    ):
        shown = " ".join(citation.quote for citation in asked(question).citations)
        assert "20 life" not in shown and "It did, as printed" not in shown
