"""An import's proposal that is stale, was taken back or has failed."""

import pytest

from assistant.proposals.base import MOVED
from corpus.actions.items import save_item
from corpus.actors import OPERATOR
from tests.making import day

EDITION = {
    "text": "# 1 Setting up\n\n1.1 Shuffle the deck well.\n\n1.2 Draw seven cards, then discard one.\n",
    "filename": "rules.md",
    "edition": "2026",
}
FAQ = {"text": "Q: May I look?\nA: No, see rule 1.2.\n\nQ: Who deals?\nA: Either.\n", "filename": "faq.txt"}


def test_a_stale_edition_waits_afresh_when_its_file_is_sent_again(office, book):
    office.send(**EDITION)
    earlier = book.editions.get(label="2025")
    earlier.effective_date = day("2025-02-01")
    save_item(earlier, by=OPERATOR)
    assert office.inbox("proposals")[0]["obstacle"] == MOVED

    again = office.send(**EDITION)

    assert [one["proposal"]["status"] for one in office.inbox("proposals")] == ["waiting", "settled"]
    assert office.send(**EDITION)["id"] == again["id"]
    assert office.accept_all() == ["Accepted 1 proposal."]
    assert book.editions.get(label="2026").is_public


@pytest.mark.parametrize(("file", "published"), [(EDITION, (2, 0)), (FAQ, (1, 2))])
def test_a_file_that_was_taken_back_waits_again(office, game, book, file, published):
    for _ in range(2):
        office.propose(withdraw=[office.send(**file)["proposal"]["id"]])

    assert office.send(**file)["proposal"]["status"] == "waiting"

    assert office.accept_all()[0] == "Accepted 1 proposal."
    assert (book.editions.published().count(), game.rulings.filter(status="published").count()) == published
    assert office.send(**file)["proposal"]["status"] == "settled"


def test_a_failed_import_says_so_and_why(office):
    job = office.send(**EDITION, sha256="0" * 64)

    [entry] = office.inbox("proposals")
    page = office.desk.open(f"assistant/proposal/{entry['id']}/change/")
    assert (job["proposal"]["status"], entry["proposal"]["status"]) == ("failed", "failed")
    assert entry["obstacle"] == f"The import failed: {job['error']}"
    assert (entry["obstacle"] in page.text, page.texts("//article//footer")) == (True, ["Failed"])


def test_a_rule_that_a_draft_cites_and_mentions_is_named_once(office):
    office.send(**FAQ)

    assert "Cites 1.2" in office.page().text
    assert "1.2, 1.2" not in office.page().text
