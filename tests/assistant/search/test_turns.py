import threading

import pytest

from assistant.lookups.search import retrieve
from assistant.search import turns
from tests.making import command, publish, scope


def test_a_search_that_gets_no_turn_is_a_429_and_rule_pages_still_open(client, book, monkeypatch):
    publish(book, "2026", {"1.1": "Draw a card."})
    monkeypatch.setattr(turns, "_turns", threading.Semaphore(0))
    monkeypatch.setattr(turns, "REFUSE_AFTER_SECONDS", 0)

    refused = client.get("/api/v1/games/skirmish/search?q=draw")

    assert (refused.status_code, refused["Retry-After"]) == (429, "5")
    assert client.get("/games/skirmish/ask?q=when+do+I+draw").status_code == 429
    assert client.get("/games/skirmish/rules/rules/2026/1.1", follow=True).status_code == 200


@pytest.mark.models
@pytest.mark.slow
def test_a_search_that_waited_long_skips_the_reranker(book, monkeypatch):
    publish(book, "2026", {"1.1": "Draw a card."})
    command("reindex")
    assert retrieve(scope(book.game), "when do I draw").matches[0].logit is not None
    monkeypatch.setattr(turns, "HURRY_AFTER_SECONDS", -1)

    outcome = retrieve(scope(book.game), "when do I draw")

    assert (outcome.degraded, outcome.matches[0].logit) == (True, None)
