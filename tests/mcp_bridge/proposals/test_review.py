"""The review queue, as an agent reads it and recommends outcomes."""

import pytest

from assistant.editing.review import list_review
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from corpus.jobs import drain
from corpus.models import Term
from tests.making import add_erratum, add_ruling, lineage, publish, scope
from tests.mcp_bridge.proposals.conftest import RULES


def test_terms_errata_and_guesses_are_listed_under_a_draft(office, game, book):
    drawing = lineage(book, "1.2")
    add_erratum(drawing, "six", "five")
    add_erratum(lineage(book, "1.1"), "well", "twice")
    add_ruling(book, question="Must I shuffle the deck well?", answer="Yes, shuffle the deck well.")
    draft = publish(book, "2026", RULES | {"1.1": "Shuffle the deck once."}, draft=True)
    term = Term(game=game, edition=draft, name="Hand", definition=RULES["1.2"], lineage=drawing)
    save_item(term, by=OPERATOR)
    assert drain() == []

    queue = list_review(scope(game, reader=OPERATOR), edition="2026").results

    assert [one.kind for one in queue] == ["erratum", "term", "guess"]
    assert (queue[1].term.edition, queue[1].term.rule.ref, queue[1].term.needs_review) == (
        "2026",
        "1.2",
        True,
    )
    listed = office.agent.call("list_review_queue", edition="2026")
    assert listed["count"] == 3
    assert (listed["results"][0]["after"], listed["results"][1]["name"]) == ("twice", "Hand")
    assert "An erratum or a term takes no proposal" in listed["more"]


@pytest.mark.parametrize("outcome", ["confirm", "supersede", "withdraw"])
def test_a_guess_is_listed_as_one_and_takes_any_outcome(office, book, outcome):
    ruling = add_ruling(book, question="Must I shuffle the deck well?", answer="Yes, shuffle the deck well.")
    publish(book, "2026", RULES | {"1.1": "Shuffle the deck once."})
    assert drain() == []
    [listed] = office.agent.call("list_review_queue")["results"]
    assert (listed["id"], listed["why"]) == (ruling.pk, "guess")
    review = {"ruling": ruling.pk, "outcome": outcome, "answer": "Once is enough." * (outcome == "supersede")}

    assert office.propose(reviews=[review])["how"] == "new"
    assert "A guess: it reads like 1.1" in office.page().text
    assert office.accept_all() == ["Accepted 1 proposal."]

    assert office.agent.call("list_review_queue")["count"] == 0
    assert office.propose(reviews=[review])["how"] == "repeated"
    left = {"confirm": [ruling.answer], "supersede": ["Once is enough."], "withdraw": []}[outcome]
    assert [one["answer"] for one in office.agent.call("list_rulings")["results"]] == left


def test_an_outcome_for_a_guess_does_not_survive_another_change_to_its_rule(office, book):
    ruling = add_ruling(book, question="Must I shuffle the deck well?", answer="Yes, shuffle the deck well.")
    publish(book, "2026", RULES | {"1.1": "Shuffle the deck once."})
    assert drain() == []
    office.propose(reviews=[{"ruling": ruling.pk, "outcome": "confirm"}])

    add_erratum(lineage(book, "1.1"), "once", "twice")

    assert "has changed since it was proposed" in office.accept_all()[0]
    assert office.agent.call("list_review_queue")["count"] == 1
