"""Answers with no language model: the nearest rules, and the few kinds of evidence that settle a question."""

import pytest

from assistant.answers import Turn, ask
from assistant.answers.doubts import MAY_BE_MISREAD
from corpus.actions.items import delete_item, save_item
from corpus.actions.sections import add_alias
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Section
from tests.making import add_book, add_card, add_erratum, add_question, add_ruling, lineage, publish, scope

LIFE = "How much life do you start with?"


def verdict(game, question):
    answer = ask(scope(game), question)
    return answer.status, answer.citations[0].ref if answer.citations else None


def test_a_search_alone_shows_the_rule_and_marks_its_sentence_with_no_claim(skirmish):
    answer = ask(scope(skirmish.game), "How much life does a player begin with?")

    best = answer.citations[0]
    assert (answer.status, answer.weak, best.ref) == ("closest", False, "100.2")
    assert (best.marked_words, best.highlight.ref) == ("Each player begins the game with 25 life.", "100.2")
    assert "keywords only" in answer.notice


def test_no_sentence_is_marked_where_none_stands_out(skirmish):
    assert ask(scope(skirmish.game), "Can a unit block?").citations[0].highlight is None


def test_a_poor_match_is_never_taken_for_proof_that_the_rules_are_silent(skirmish):
    poor, none = (ask(scope(skirmish.game), text) for text in ("Where do I buy deck sleeves?", "Who won?"))

    assert (poor.status, poor.weak, poor.citations[0].ref) == ("closest", True, "100.1")
    assert (none.status, none.weak, none.citations) == ("closest", True, [])


def test_an_alias_answers_a_question_that_is_about_it(skirmish):
    add_alias(lineage(skirmish.book, "100.2"), "bleed out", by=OPERATOR)

    assert verdict(skirmish.game, "what happens when i bleed out") == ("answered", "100.2")
    assert verdict(skirmish.game, "can a player bleed out in Brawl?") == ("closest", "100.2")


def test_an_alias_does_not_take_over_the_rules_own_word_that_it_is_made_from(skirmish):
    add_alias(lineage(skirmish.book, "300.1"), "decking", by=OPERATOR)
    add_alias(lineage(skirmish.book, "100.2"), "bleeding", by=OPERATOR)

    assert verdict(skirmish.game, "what is a deck") == ("closest", "100.1")
    assert verdict(skirmish.game, "how does decking work") == ("answered", "300.1")
    assert verdict(skirmish.game, "what happens when i bleed") == ("answered", "100.2")


def test_a_prepared_question_answers_from_any_rule_of_its_passage(game):
    book = add_book(game, "short")
    rules = {"1": ("Setup", ""), "1.1": "Each player takes 7 coins.", "1.2": "The youngest player starts."}
    publish(book, "2025", rules)
    add_question(book, "Who goes first?", "1.2")
    drain()

    answer = ask(scope(game), "Who goes first?")

    assert (answer.status, answer.citations[0].ref) == ("answered", "1.2")
    assert answer.citations[0].refs == ["1.1", "1.2"]


@pytest.mark.parametrize("writer", ["model", "editor"])
def test_the_same_keywords_do_not_answer_a_question_that_is_turned_round(skirmish, writer):
    add_question(skirmish.book, "Can a wall shift a marker?", "800", written_by=writer)
    add_question(skirmish.book, "What if my unit is tapped?", "300.2.b", written_by=writer)
    drain()
    statuses = {
        "can walls shift markers": "answered",
        "Can a marker shift a wall?": "closest",
        "what happens if a unit is tapped": "answered",
        "What if my unit isn't tapped?": "closest",
    }

    assert {question: verdict(skirmish.game, question)[0] for question in statuses} == statuses


def test_an_editors_question_answers_at_once_until_it_lapses_or_goes(skirmish):
    game, book = skirmish.game, skirmish.book
    add_question(book, "What's my health total?", "100.2", written_by="editor")
    gone = add_question(book, "Who swings?", "300.1", written_by="editor")

    assert verdict(game, "what is my total health") == ("answered", "100.2")
    assert verdict(game, "who swings") == ("answered", "300.1")
    assert verdict(game, "when do I swing")[0] == "closest"

    drain()
    add_erratum(lineage(book, "100.2"), "25", "30")
    delete_item(gone, by=OPERATOR)
    assert [verdict(game, text)[0] for text in ("What's my health total?", "Who swings?")] == ["closest"] * 2


@pytest.mark.parametrize("models", [pytest.param(True, marks=pytest.mark.models), False])
def test_a_question_for_another_measure_of_the_same_thing_is_no_paraphrase(skirmish, models):
    add_question(skirmish.book, "How wide is a marker?", "800", written_by="editor")
    drain()

    assert verdict(skirmish.game, "how wide are the markers") == ("answered", "800")
    assert verdict(skirmish.game, "How many markers are there?")[0] == "closest"


def test_a_deleted_prepared_question_answers_nothing_though_the_index_is_behind(skirmish):
    question = add_question(skirmish.book, LIFE, "100.2")
    drain()
    assert verdict(skirmish.game, LIFE) == ("answered", "100.2")

    delete_item(question, by=OPERATOR)

    assert verdict(skirmish.game, LIFE) == ("closest", "100.2")


@pytest.mark.models
@pytest.mark.parametrize("writer", ["model", "editor"])
def test_a_paraphrase_of_a_prepared_question_is_answered_and_a_special_case_is_not(skirmish, writer):
    add_question(skirmish.book, LIFE, "100.2", written_by=writer)
    drain()
    statuses = {
        "How much life do we start the game with?": "answered",
        "How much life do you start with in Brawl?": "closest",
        "How much life do you start with, with 3 players?": "closest",
        "How much mana do you start with?": "closest",
    }

    assert {question: verdict(skirmish.game, question)[0] for question in statuses} == statuses


@pytest.mark.models
@pytest.mark.parametrize("writer", ["model", "editor"])
def test_a_rules_neighbours_do_not_vouch_for_a_question_on_something_else(game, writer):
    book = add_book(game, "short")
    rules = {"1.1": "You may have at most six carts.", "1.2": "Buy a horse once in each turn."}
    publish(book, "2025", {"1": ("Limits", ""), **rules})
    add_question(book, "How many carts can I have?", "1.1", written_by=writer)
    drain()

    assert verdict(game, "How many carts can I have at most?") == ("answered", "1.1")
    assert verdict(game, "How many carts can I buy in a turn?")[0] == "closest"


def test_a_diagram_under_a_bare_heading_is_found_shown_and_named_by_its_page(game):
    book = add_book(game, "short")
    publish(book, "2025", {"1": ("The pitch", ""), "1.1": ("Markings", "Mark it as in the diagram.")})
    game.pictures.create(digest="a", data=b"", width=1, height=1)
    section = Section.objects.get(ref="1")
    section.figures = [{"picture": "a", "caption": "Ninety yards long", "description": "", "page": 3}]
    save_item(section, by=OPERATOR)
    drain()

    answer = ask(scope(game), "how many yards long")

    assert (answer.citations[0].ref, "Figure: Ninety yards long" in answer.text) == ("1", True)
    assert [[rule.ref for rule in scope(game).rules.find(ref)] for ref in ("page-3", "page-4")] == [["1"], []]


@pytest.mark.parametrize("doubt", [{"doubts": ["Words were dropped."]}, {"needs_proofreading": True}])
def test_a_section_that_may_be_misread_is_never_answered(skirmish, doubt):
    add_question(skirmish.book, LIFE, "100.2", written_by="editor")
    section = Section.objects.get(ref="100.2")
    Section.objects.filter(pk=section.pk).update(**doubt)
    section.edition.touch()
    drain()

    for question in (LIFE, LIFE, "What does rule 100.2 say?"):
        answer = ask(scope(skirmish.game), question)
        assert (answer.status, answer.citations[0].ref) == ("closest", "100.2")
        assert answer.notice.count(MAY_BE_MISREAD) == 1
    assert verdict(skirmish.game, "300.1") == ("answered", "300.1")


def test_a_similar_ruling_and_a_named_card_are_evidence_and_no_more(skirmish):
    add_ruling(skirmish.book, question="Is conceding forbidden during a tiebreak?", answer="No.")
    add_card(skirmish.game, "Iron Sentry", "Guard.")
    drain()

    similar = ask(scope(skirmish.game), "Is conceding allowed during a tiebreak?")
    assert (similar.status, similar.citations[0].kind) == ("closest", "ruling")
    named = ask(scope(skirmish.game), "Can a tapped Iron Sentry block?")
    assert named.status == "closest" and named.citations[-1].title == "Iron Sentry"


def test_only_a_follow_up_is_searched_with_the_question_before_it(skirmish):
    def searched(question):
        history = [Turn(question="Can a unit block?")]
        return ask(scope(skirmish.game), question, history=history).trace[0].detail

    assert searched("What if it is tapped?") == "Can a unit block? What if it is tapped?"
    for new in ("Is there a life limit?", "Is it legal to attack twice?"):
        assert searched(new) == new
