import pytest

from corpus.actions.tokens import issue_token, revoke_token
from corpus.throttling import Limit
from mcp_bridge import calling, http
from tests.making import add_book, add_game, add_member, publish


def initialize(agents, path="/mcp", revision="2025-06-18", **headers):
    hello = {"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    return agents.request("POST", path, json=body, headers={"Accept": "application/json", **headers})


def test_each_revision_connects_with_or_without_the_slash(agents):
    for revision in ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"):
        for path in ("/mcp", "/mcp/"):
            assert initialize(agents, path, revision).json()["result"]["protocolVersion"] == revision
    opened = agents.request("GET", "/mcp")
    assert (opened.status_code, opened.headers["Allow"]) == (405, "POST")


def test_only_the_sites_own_names_and_pages_get_in(agents, book, settings):
    publish(book, "2025", {"1": "Draw."})
    assert initialize(agents, Host="rules.example").status_code == 421
    assert initialize(agents, Origin="https://rules.example").status_code == 403
    assert initialize(agents, Origin="null").status_code == 403

    settings.PUBLIC_URL = "https://rules.example"
    settings.ALLOWED_HOSTS = ["localhost", "rules.example"]

    assert initialize(agents, Host="rules.example:8443", Origin="https://rules.example").status_code == 200
    assert agents.here().call("list_games")["results"][0]["url"] == "https://rules.example/games/skirmish/"


@pytest.mark.parametrize(
    ("public_url", "status"),
    [
        ("https://rules.example.org", 200),
        ("", 403),
        ("http://127.0.0.1:8000", 403),
        ("http://192.168.1.20:8000", 403),
        ("http://[fd00::1]", 403),
        ("http://clubhouse:8000", 403),
        ("https://rules.internal", 403),
        ("http://clubhouse.local", 403),
    ],
)
def test_a_public_site_serves_any_origin_and_a_private_one_does_not(agents, settings, public_url, status):
    settings.PUBLIC_URL = public_url
    page = {"Origin": "https://assistant.example"}

    reply = initialize(agents, **page)
    asking = agents.request("OPTIONS", "/mcp", headers=page | {"Access-Control-Request-Method": "POST"})

    assert (reply.status_code, asking.status_code) == (status, status)
    assert reply.headers.get("Access-Control-Allow-Origin") == ("*" if status == 200 else None)
    assert initialize(agents, Host="rebound.example", **page).status_code == 421


def test_the_members_and_editors_addresses_take_a_working_token(agents, game):
    editor = add_member(game, "editor")
    token, secret = issue_token(editor, "Test", by=editor)
    signed = {"Authorization": f"Bearer {secret}"}

    for path, scopes in (("/mcp/member", "read"), ("/mcp/editor", "read edit")):
        refused, metadata = (
            initialize(agents, path),
            f"http://localhost/.well-known/oauth-protected-resource{path}",
        )
        assert refused.status_code == 401
        assert (
            refused.headers["WWW-Authenticate"] == f'Bearer resource_metadata="{metadata}", scope="{scopes}"'
        )
    assert initialize(agents, "/mcp/editor/", **signed).status_code == 200
    revoke_token(token, by=editor)
    assert [initialize(agents, path, **signed).status_code for path in ("/mcp", "/mcp/editor")] == [401, 401]


def test_a_members_token_opens_their_game_but_not_the_editors_tools(agents):
    book = add_book(add_game(visibility="members"))
    publish(book, "2025", {"1": "Draw."})

    member = agents.here(user=add_member(book.game, "editor"))

    assert member.call("get_section", section_id="1")["text"] == "Draw."
    assert "propose_ruling" not in member.tools()


@pytest.mark.usefixtures("book")
def test_limits_say_when_to_retry_and_can_be_lifted(agent, agents, monkeypatch, settings):
    monkeypatch.setitem(calling._LIMITS, "search_rules", Limit("searches", 1, 10**9))
    agent.call("search_rules", query="draw")
    assert agent.error("search_rules", query="draw").startswith("Too many searches. Try again in")

    monkeypatch.setattr(http, "REQUESTS", Limit("requests", 0, 60))
    refused = initialize(agents)
    assert refused.status_code == 429
    assert 0 < int(refused.headers["Retry-After"]) <= 60

    settings.RATE_LIMIT = False
    assert agent.call("search_rules", query="draw")["results"] == []
