"""The review queue under an edition that is still a draft."""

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
    assert office.agent.call("list_review_queue", edition="2026")["count"] == 3
