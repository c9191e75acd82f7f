import json

import pytest
from django.test import Client

from corpus.jobs import drain
from rulings.models import Ruling
from tests.agents import agents  # noqa: F401
from tests.editing import desk
from tests.making import publish
from tests.rulesite.api.calling import Api

QUESTION, ANSWER = "May I peek at the card before drawing?", "Only on a Tuesday."


@pytest.fixture
def where_it_shows(agents, book):  # noqa: F811
    publish(book, "2025", {"4.1": "Draw a card."})
    browser, api, agent = Client(), Api(book.game), agents.here()

    def look():
        views = {
            "page: rule": browser.get("/games/skirmish/rules/rules/2025/4.1").text,
            "page: search": browser.get("/games/skirmish/search", {"q": QUESTION}).text,
            "page: answer": browser.get("/games/skirmish/ask", {"q": QUESTION}).text,
            "API: rule": api.get("sections/4.1"),
            "API: list": api.get("rulings"),
            "API: search": api.get("search", q=QUESTION),
            "API: answer": api.post("ask", question=QUESTION),
            "MCP: rule": agent.call("get_section", section_id="4.1"),
            "MCP: list": agent.call("list_rulings"),
            "MCP: search": agent.call("search_rules", query=QUESTION),
            "MCP: answer": agent.call("ask", question=QUESTION),
        }
        return {name: ANSWER in json.dumps(view) for name, view in views.items()}

    return look


def test_a_ruling_shows_everywhere_once_published_and_nowhere_before_or_after(where_it_shows, book):
    editor, rule = desk(book.game), book.editions.get().sections.get()

    editor.edit(rule).follow("Add a ruling").save(question=QUESTION, answer=ANSWER)
    drain()
    ruling = Ruling.objects.get(status="draft")
    assert (nowhere := where_it_shows()) == dict.fromkeys(nowhere, False)

    editor.edit(ruling).press("Save and publish")
    drain()
    assert where_it_shows() == dict.fromkeys(nowhere, True)

    assert editor.act(Ruling, "withdraw", [ruling]).messages == ["Withdrew 1 ruling."]
    assert where_it_shows() == nowhere  # at once: no job has run, so the index still holds it
