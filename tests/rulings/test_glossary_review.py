"""A term that repeats what an erratum has corrected is in review, and is not the answer meanwhile."""

import pytest

from assistant.answers import ask
from assistant.lookups.terms import get_term
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Term
from rulings.actions.errata import revoke_erratum
from tests.editing import desk
from tests.making import add_erratum, lineage, publish, scope
from tests.rulesite.api.calling import Api

RULE = "A player may hold at most seven cards at the end of their turn."


@pytest.fixture
def rule(book):
    publish(book, "2025", {"1": ("Hands", ""), "1.1": RULE})
    return lineage(book, "1.1")


def add_term(game, definition, rule=None):
    return save_item(Term(game=game, name="Hand limit", definition=definition, lineage=rule), by=OPERATOR)


def is_flagged(term, **options):
    return get_term(scope(term.game, **options), term.pk).needs_review


@pytest.mark.parametrize(
    ("definition", "defined_by", "flagged"),
    [
        (RULE, "1.1", True),
        (RULE, None, True),
        ("It is seven.", "1.1", True),
        ("It is seven.", "1", True),
        ("There are seven cards in a market.", None, False),
        ("How many cards you can keep. See rule 1.1.", "1.1", False),
    ],
)
def test_a_term_is_flagged_if_it_repeats_the_words_that_changed(
    game, book, rule, definition, defined_by, flagged
):
    term = add_term(game, definition, defined_by and lineage(book, defined_by))
    add_erratum(rule, "seven", "eight", effective="2025-06-01")

    assert (is_flagged(term, as_of="2025-05-31"), is_flagged(term)) == (False, flagged)


def test_the_corrected_rule_comes_first_and_nothing_is_claimed(game, rule):
    add_term(game, RULE, rule)
    add_erratum(rule, "seven", "eight")
    drain()

    answer = ask(scope(game), "What does hand limit mean?")

    assert answer.status == "closest"
    assert [(one.kind, "eight" in one.quote) for one in answer.citations] == [
        ("section", True),
        ("term", False),
    ]
    assert [hit["needs_review"] for hit in Api(game).results("search", q="hand limit", kind="term")] == [True]
    searched = ask(scope(game), "hand limit: may a player hold at most seven cards")
    assert (searched.status, searched.citations[0].kind) != ("answered", "term")


def test_a_term_rewritten_for_an_erratum_is_in_review_once_that_is_revoked(game, rule):
    term, erratum = add_term(game, RULE, rule), add_erratum(rule, "seven", "eight")
    editor = desk(game)
    queue = editor.open("").follow("1 term repeats a corrected rule")
    assert queue.texts("//article//del | //article//ins") == ["seven", "eight"]
    assert [one["term"]["name"] for one in Api(game, editor.user).results("review")] == ["Hand limit"]

    assert "Nothing to review" in queue.follow("Edit").save(definition=RULE.replace("seven", "eight")).text
    assert ask(scope(game), "What does hand limit mean?").status == "answered"

    revoke_erratum(erratum, by=OPERATOR)
    assert is_flagged(term)


def test_a_term_found_correct_returns_when_the_rule_changes_again(game, rule):
    term = add_term(game, "It was seven in the first printing.", rule)
    add_erratum(rule, "seven", "eight")

    assert desk(game).open("review/").press("Still correct").messages == ["Confirmed 1 term."]
    assert not is_flagged(term)

    add_erratum(rule, "eight", "nine")
    assert is_flagged(term)
