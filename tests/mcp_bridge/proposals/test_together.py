"""Proposals that bear on one another."""

from assistant.proposals.base import MOVED
from rulings.doubtful import rulings_to_review
from tests.making import add_erratum, add_ruling, lineage, scope

ERRATUM = {"rule": "1.2", "before": "six", "after": "five"}


def test_a_batch_does_not_outdate_its_own_proposals(office, game, book):
    ruling = add_ruling(book, question="How many?")
    office.propose(errata=[ERRATUM])
    office.propose(citations=[{"ruling": ruling.pk, "rules": ["1.2"]}])
    office.agent.call("propose_ruling", question="May I keep all?", answer="No.", rules=["1.2"])

    assert office.accept_all() == ["Accepted 3 proposals."]
    assert len(rulings_to_review(scope(game).rules)) == 2  # Nobody has read them beside the new wording.


def test_a_change_from_outside_the_batch_still_outdates_it(office, book):
    office.propose(citations=[{"ruling": add_ruling(book).pk, "rules": ["1.2"]}])
    add_erratum(lineage(book, "1.2"), "six", "five")

    assert office.accept_all()[0].endswith(MOVED)


def test_two_editions_of_a_book_are_accepted_together(office, book):
    for year, cards in (("2026", "seven"), ("2999", "eight")):
        text = f"# 1 Setting up\n\n1.1 Shuffle the deck well.\n\n1.2 Draw {cards} cards, then discard one.\n"
        office.send(text=text, filename=f"{year}.md", edition=year, effective=f"{year}-01-01")

    assert office.accept_all() == ["Accepted 2 proposals."]
    assert book.editions.published().count() == 3
