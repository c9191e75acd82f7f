"""Which of two rules that share a question's words goes first."""

import pytest

from assistant.answers import ask
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Section
from tests.making import add_book, publish, scope

FILLER = {f"9{number}": (f"Topic {number}", f"Nothing of note, number {number}.") for number in range(6)}


def test_the_general_rule_goes_before_a_variant_unless_the_question_names_it(book, find):
    rules = {
        "1": ("Hands", "Each captain keeps cards, up to a hand size that is normally seven."),
        "8": ("Variants", ""),
        "8.1": ("Siege", "Hand size is nine. Hand size grows with each catapult."),
    }
    publish(book, "1", rules | FILLER)

    assert [hit.ref for hit in find("hand size")] == ["1", "8.1"]
    assert find("hand size in siege")[0].ref == find("hand size with a catapult")[0].ref == "8.1"


@pytest.mark.parametrize("label", ["Example:", "Rule 2 Comment:", "PENALTY:"])
def test_the_rule_goes_before_an_aside_that_shares_its_words(book, find, label):
    rules = {
        "1": ("Movement", "A soldier may cross a river by a bridge, and in no other way at all."),
        "2": ("Scouts", f"{label} A soldier crosses a river, and a soldier crosses a river again."),
    }
    publish(book, "1", rules | FILLER)

    assert [hit.ref for hit in find("soldier crossing a river")] == ["1", "2"]


@pytest.fixture
def expanded(game, book):
    publish(book, "1", {"1": ("The thief", "When the dice roll a 7, the thief moves to any field.")} | FILLER)
    sea = {
        "1": ("Rolling a 7", "Roll a 7: the pirate moves. On a roll of 7 the thief rests."),
        "2": ("Pirates", "The pirate sails."),
        "3": ("Ships", "The pirate robs ships."),
    }
    publish(add_book(game, "sea", name="Stormy Seas", kind="expansion"), "1", sea)
    drain()


@pytest.mark.parametrize(
    ("question", "options", "books"),
    [
        ("What happens when someone rolls a 7?", {}, ["rules", "sea"]),
        ("What happens when someone rolls a 7?", {"books": ["sea"]}, ["sea", "rules"]),
        ("What happens on a roll of 7 in Stormy Seas?", {}, ["sea", "rules"]),
        ("What happens on a roll of 7 with the expansion?", {}, ["sea", "rules"]),
        ("Does the pirate move on a roll of 7?", {}, ["sea", "rules"]),
    ],
)
def test_core_books_decide_unless_the_reader_means_another(game, expanded, question, options, books):
    answer = ask(scope(game, **options), question)

    assert list(dict.fromkeys(citation.book for citation in answer.citations)) == books


def test_a_sections_keywords_are_searched_and_never_shown(edition, find):
    for ref, keyword in (("2.2", "skedaddle"), ("2", "warfare")):
        section = Section.objects.get(ref=ref)
        section.keywords = [keyword]
        save_item(section, by=OPERATOR)

    [hit] = find("skedaddle")
    assert (hit.ref, hit.text) == ("2.2", "A defeated army withdraws to a neighbouring province.")
    assert {hit.ref for hit in find("warfare")} == {"2.1", "2.2"}


def test_captions_and_the_names_of_icons_are_searched(game, book, find):
    publish(book, "1", {"1": "Pay one [icon-1a2b3c] to build."})
    section = Section.objects.get()
    section.figures = [{"picture": "a", "caption": "A windmill", "description": "", "page": None}]
    save_item(section, by=OPERATOR)
    assert find("icon") == find("timber") == []

    save_item(game.symbols.model(game=game, code="[icon-1a2b3c]", meaning="timber", picture="b"), by=OPERATOR)

    assert [hit.ref for hit in find("timber")] == [hit.ref for hit in find("windmill")] == ["1"]
