import pytest

from corpus.jobs import drain
from corpus.models import Format
from tests.editing import desk
from tests.making import add_card, add_member, publish

RULES = {"1": ("Setting up", ""), "1.1": "Shuffle the deck well.", "1.2": "Draw six cards, then discard one."}


class Office:
    """An editor's agent, and another editor in the admin."""

    def __init__(self, agents, book):
        self.book, self.game = book, book.game
        self.agent = agents.here("/mcp/editor", add_member(book.game, "editor", "ann"))
        self.desk = desk(book.game, username="bob")

    def propose(self, **changes):
        """The result of the one change."""
        [result] = self.agent.call("propose_changes", **changes)["results"]
        return result

    def send(self, **file):
        """The import, once its job has run."""
        [job] = self.agent.call("ingest_rulebook", books=[file], wait=0)["results"]
        assert drain() == []
        return self.agent.call("get_imports", ids=[job["id"]])["results"][0]

    def inbox(self, kind):
        return self.agent.call("list_inbox", kind=kind)["results"]

    def page(self):
        return self.desk.open("assistant/proposal/")

    def waiting(self):
        return self.page().texts("//article//h2")

    def accept_all(self):
        page = self.page()
        done = page.press("Accept ticked", proposal=page.html.xpath("//input[@name='proposal']/@value"))
        assert drain() == []
        return done.messages


@pytest.fixture
def office(agents, book):
    publish(book, "2025", RULES, "2025-01-01")
    add_card(book.game, "Scout", "Look at two cards.")
    Format.objects.create(
        game=book.game, name="Standard", slug="standard", statuses={"chained": "restricted"}
    )
    return Office(agents, book)
