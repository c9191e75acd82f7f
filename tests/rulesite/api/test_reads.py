import json

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus.actions.items import delete_item, save_item
from corpus.actors import OPERATOR
from corpus.throttling import Limit
from rulesite.demo import load_demo
from rulings.actions.rulings import withdraw_ruling
from tests.making import add_book, add_card, add_erratum, add_ruling, command, lineage, publish
from tests.rulesite.api.calling import Api

DRAW = "At the start of your turn, draw a card."
RULES = {"4": ("Turns", ""), "4.1": DRAW, "4.2": "Move a unit up to 3½’, as rule 4.1 and rule 9.9 allow."}


def test_a_section_has_the_contracts_fields_and_show_prints_the_same(api, book, settings):
    settings.PUBLIC_URL = "http://testserver"
    publish(book, "2026", RULES)
    add_erratum(lineage(book, "4.1"), "a card", "two cards")
    add_ruling(book, cites="4.1")

    section = api.get("sections/§4.")

    first, second = section["children"]
    assert (section["ref"], section["book"], section["edition"], section["truncated"]) == (
        "4",
        "rules",
        "2026",
        False,
    )
    assert (first["trail"], first["text"]) == (["4"], "At the start of your turn, draw two cards.")
    assert first["url"] == "http://testserver/games/skirmish/rules/rules/2026/4.1"
    assert (len(first["errata"]), first["rulings"][0]["cites"]) == (
        1,
        [{"ref": "4.1", "cited_as": "4.1", "book": "rules"}],
    )
    assert [reference["ref"] for reference in second["references"]] == ["4.1"]
    assert json.loads(command("show", "4", "--json")) == section
    assert "3½’" in api.client.get(api.root + "sections/4.2").content.decode()


def test_a_miss_suggests_and_a_shared_ref_lists_the_candidates(api, book):
    publish(book, "2026", RULES)
    publish(add_book(book.game, "tournament", kind="tournament"), "2026", {"4.1": "Shuffle well."})

    assert "4.2" in api.get("sections/4.3", 404)["suggestions"]
    assert [(one["field"], one["value"]) for one in api.get("sections/4.1", 409)["candidates"]] == [
        ("book", "rules"),
        ("book", "tournament"),
    ]
    assert api.get("sections/4.1", book="tournament")["text"] == "Shuffle well."


def test_a_name_that_two_cards_share_is_a_conflict(api, book):
    cards = [add_card(book.game, "Scout", text) for text in ("Flies.", "Swims.")]
    add_ruling(book, cards=cards[1:])

    assert [one["value"] for one in api.get("rulings", 409, card="Scout")["candidates"]] == [
        card.code for card in cards
    ]
    assert [api.get("rulings", card=card.code)["count"] for card in cards] == [0, 1]


def test_lists_are_paged_and_empty_parameters_are_ignored(api, book):
    publish(book, "2026", {f"{number}.1": f"Rule of {number} things." for number in range(1, 6)})

    first = api.get("sections", limit=2, book="", parent="")
    last = api.get(api.get(first["next"])["next"])

    assert (first["count"], first["previous"], [entry["ref"] for entry in first["results"]]) == (
        5,
        None,
        ["1.1", "2.1"],
    )
    assert (last["next"], [entry["ref"] for entry in last["results"]]) == (None, ["5.1"])
    assert [entry["ref"] for entry in api.get(last["previous"])["results"]] == ["3.1", "4.1"]


def test_diff_history_search_and_ask_take_a_date(api, book):
    publish(book, "2025", {"4.1": DRAW, "4.2": "Units may charge uphill."}, effective="2025-01-01")
    publish(book, "2026", {"4.1": "Untap everything.", "4.2": DRAW}, effective="2026-01-01")

    changes = api.results("books/rules/diff", **{"from": "2025", "to": "2026"})
    assert [(one["change"], one["old_ref"], one["new_ref"]) for one in changes] == [
        ("added", None, "4.1"),
        ("moved", "4.1", "4.2"),
        ("removed", "4.2", None),
    ]
    assert [wording["ref"] for wording in api.get("sections/4.2/history")["wordings"]] == ["4.1", "4.2"]
    assert api.results("search", q="charge uphill") == []
    assert api.results("search", q="charge uphill", as_of="2025-06-01")[0]["edition"] == "2025"
    assert api.post("ask", question="4.1", as_of="2025-06-01")["citations"][0]["quote"] == DRAW
    assert [edition["state"] for edition in api.results("books/rules/editions", as_of="2025-06-01")] == [
        "upcoming",
        "in_force",
    ]


def test_ask_streams_steps_and_then_the_answer(api, book):
    publish(book, "2026", RULES)

    response = api.client.post(
        api.root + "ask/stream", {"question": "When do I draw a card?"}, "application/json"
    )

    events = [chunk.decode().split("\n")[:2] for chunk in response.streaming_content]
    assert (events[0][0], events[-1][0]) == ("event: step", "event: answer")
    assert "4.1" in json.loads(events[-1][1].removeprefix("data: "))["answer"]["citations"][0]["refs"]


def test_the_feed_lists_what_readers_could_see_change(api, book):
    edition = publish(book, "2026", RULES)
    seen = api.results("changes")[-1]
    add_ruling(book, status="draft")
    ruling = withdraw_ruling(add_ruling(book), by=OPERATOR)
    save_item(edition.sections.get(ref="4.1"), by=OPERATOR)

    events = api.results("changes", since=seen["at"])

    assert (seen["kind"], seen["action"], seen["item"]) == ("edition", "published", "2026")
    assert [(event["kind"], event["action"], event["item"]) for event in events] == [
        ("ruling", "added", str(ruling.pk)),
        ("ruling", "withdrawn", str(ruling.pk)),
        ("section", "changed", "4.1"),
    ]
    assert api.results("changes", after=seen["id"]) == events
    assert api.results("changes", since=seen["at"].replace("Z", " 00:00")) == events  # an unencoded plus
    assert "year 1" in api.get("changes", 400, since="0001-01-01T00:00:00+05:00")["message"]


def test_the_feed_gives_no_number_for_a_deleted_card_that_another_might_have_as_its_id(api, game):
    delete_item(add_card(game, "Scout"), by=OPERATOR)

    last = api.results("changes")[-1]

    assert (last["kind"], last["action"], last["item"]) == ("card", "deleted", None)


def test_search_and_ask_print_what_their_endpoints_return(api, book, settings):
    settings.PUBLIC_URL = "https://rules.example"
    publish(book, "2026", RULES)

    assert json.loads(command("search", "draw", "--json")) == api.get("search", q="draw")
    printed = json.loads(command("ask", "When do I draw a card?", "--json"))
    cache.clear()
    assert printed | {"id": ""} == api.post("ask", question="When do I draw a card?") | {"id": ""}


@pytest.mark.parametrize(
    ("path", "status", "code"),
    [
        ("search", 400, "invalid"),
        ("search?q=" + "x" * 1001, 400, "invalid"),
        ("search?q=a&k=0", 400, "invalid"),
        ("search?q=a&kind=lore", 400, "invalid"),
        ("rulings?as_of=03/04/2026", 400, "invalid"),
        ("rulings?as_of=20260101", 400, "invalid"),
        ("rulings?card=%00", 400, "invalid"),
        ("rulings?book=none", 404, "not_found"),
        ("rulings/99999999999999999999999", 404, "not_found"),
        ("rulings/", 404, "not_found"),
        ("/api/v1/games/none/rulings", 404, "not_found"),
        ("ask", 405, "method_not_allowed"),
        ("review", 401, "not_authenticated"),
    ],
)
def test_every_error_has_one_shape(api, path, status, code):
    error = api.get(path, status)

    assert error["code"] == code
    assert set(error) == {"code", "message", "suggestions", "candidates", "fields", "remedies"}


def test_an_empty_oversized_or_malformed_question_is_explained(api):
    assert "empty" in api.post("ask", 400, question=" ")["message"]
    assert "limit is 1,000" in api.post("ask", 400, question="why " * 500)["message"]
    assert "question" in api.post("ask", 400)["fields"]
    for body in ("{", "[]", '{"question": "\\ud800"}', "[" * 100_000):
        assert api.client.post(api.root + "ask", body, "application/json").status_code == 400


def test_an_etag_holds_until_the_content_or_the_day_changes(api, book):
    publish(book, "2026", RULES)
    tag = api.client.get(api.root + "sections/4.1")["ETag"]

    def status(**query):
        return api.client.get(api.root + "sections/4.1", query, headers={"If-None-Match": tag}).status_code

    assert (status(), status(as_of="2020-01-01")) == (304, 200)
    add_ruling(book, cites="4.1")
    assert status() == 200


def test_other_sites_may_read_but_not_send_a_token(api):
    origin = {"Origin": "https://fans.example"}
    asked = origin | {"Access-Control-Request-Method": "POST"}

    assert api.client.get(api.root + "rulings", headers=origin)["Access-Control-Allow-Origin"] == "*"
    assert (
        "authorization"
        not in api.client.options(api.root + "ask", headers=asked)["Access-Control-Allow-Headers"]
    )


def test_throttling_says_when_to_retry_and_can_be_lifted(api, settings, monkeypatch):
    monkeypatch.setattr(Limit, "_key", lambda limit, who: f"{limit.what}:{who}")  # one window, however slow
    monkeypatch.setattr(
        "django.core.cache.backends.locmem.LocMemCache._has_expired",
        lambda cache, key: key not in cache._cache,
    )
    responses = [api.client.post(api.root + "ask", {}, "application/json") for _ in range(91)]

    assert [response.status_code for response in responses[-2:]] == [400, 429]
    assert 0 < int(responses[-1]["Retry-After"]) <= 60
    settings.RATE_LIMIT = False
    api.post("ask", 400)


@pytest.mark.parametrize("path", ["sections", "rulings", "errata", "cards", "terms", "legality", "changes"])
def test_a_longer_page_takes_no_more_queries(db, path):
    api = Api(next(game for game in load_demo() if game.cards.exists()))
    assert api.get(path)["count"] > 1

    with CaptureQueriesContext(connection) as queries:
        api.get(path, limit=200)

    assert len(queries) <= 16
