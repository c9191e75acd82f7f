"""The whole flow, with the SDK's client."""

from datetime import timedelta
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from oauth2_provider.models import AccessToken, RefreshToken
from playwright.sync_api import expect

from corpus.jobs import drain, enqueue
from corpus.throttling import Limit
from mcp_bridge import http
from mcp_bridge.editing import editors_tools
from mcp_bridge.visits import Visit
from rulesite.backups.writing import write_backup
from rulings.models import Ruling
from tests.agents import PING, Agents
from tests.editing import Desk, administrator
from tests.logging_in import as_user, in_browser, with_password
from tests.making import add_book, add_game, add_member, command, publish

CONNECTIONS = "rulesite_oauth/connection/"
EDITORS_TOOLS = {tool.name for tool in editors_tools(Visit(editing=True))}


@pytest.fixture
def editor(agents):
    book = add_book(add_game(visibility="members"))
    publish(book, "2025", {"1": "Draw."})
    return add_member(book.game, "editor")


def status(agents, tokens, path="/mcp/editor", **headers):
    headers |= {"Authorization": f"Bearer {tokens.access_token}", "Accept": "application/json"}
    return agents.request("POST", path, json=PING, headers=headers).status_code


def renew(agents, login, tokens, **more):
    form = {"grant_type": "refresh_token", "refresh_token": tokens.refresh_token, **more}
    return agents.request("POST", "/oauth/token", data=form | {"client_id": login.client.client_id}).json()


def age_tokens(**ago):
    AccessToken.objects.exclude(user=None).update(expires=timezone.now() - timedelta(**ago))


@pytest.mark.parametrize("method", ["none", "client_secret_post", "client_secret_basic"])
def test_an_editors_assistant_logs_in_and_proposes_in_their_name(agents, editor, method):
    agent = agents.by_oauth(as_user(editor), token_endpoint_auth_method=method)

    agent.call("propose_ruling", answer="Yes.")

    assert agent.login.tokens.scope == "read edit"
    assert Ruling.objects.get().history.first().history_user == editor


@pytest.mark.parametrize(("path", "allow"), [("/mcp/editor", "read"), ("/mcp/member", "edit")])
def test_reading_opens_a_members_game_and_none_of_the_editors_tools(agents, editor, path, allow):
    agent = agents.by_oauth(as_user(editor, allow), path)

    assert agent.login.tokens.scope == "read"
    assert agent.call("get_section", section_id="1")["text"] == "Draw."
    assert EDITORS_TOOLS & set(agent.tools()) == set()
    assert [name for name, tool in agent.tools().items() if not tool.annotations.read_only_hint] == []
    assert "allow editing" in agent.error("propose_ruling", answer="Yes.")
    assert renew(agents, agent.login, agent.login.tokens, scope="read edit")["error"] == "invalid_scope"


def test_the_client_renews_its_token_and_a_replayed_renewal_ends_the_login(agents, editor):
    agent = agents.by_oauth(as_user(editor))
    first = agent.login.tokens
    age_tokens(seconds=1)
    assert status(agents, first) == 401

    agent.call("propose_ruling", answer="Yes.")

    assert status(agents, agent.login.tokens) == 200
    assert renew(agents, agent.login, first)["error"] == "invalid_grant"
    assert status(agents, agent.login.tokens) == 401


def test_a_login_left_unused_lapses_and_is_cleared_away(agents, editor):
    login = agents.by_oauth(as_user(editor)).login
    age_tokens(days=91)

    assert renew(agents, login, login.tokens)["error"] == "invalid_grant"
    enqueue("oauth.clear_expired")
    drain()
    assert (RefreshToken.objects.count(), AccessToken.objects.filter(user=editor).count()) == (0, 0)


def test_a_token_works_only_at_its_address_and_while_its_account_does(agents, editor, settings):
    login = agents.by_oauth(as_user(editor)).login
    signed = {"Authorization": f"Bearer {login.tokens.access_token}"}

    assert [status(agents, login.tokens, path) for path in ("/mcp/editor/", "/mcp/member")] == [200, 401]
    assert agents.request("GET", "/api/v1/games", headers=signed).status_code == 401
    assert (
        renew(agents, login, login.tokens, resource="https://other.example/mcp")["error"] == "invalid_target"
    )
    settings.PUBLIC_URL = "https://copy.example"
    assert status(agents, login.tokens) == 401
    settings.PUBLIC_URL = ""
    User.objects.update(is_active=False)
    assert status(agents, login.tokens) == 401


def test_a_client_gives_its_token_back(agents, editor):
    login = agents.by_oauth(as_user(editor)).login
    form = {"token": login.tokens.refresh_token, "client_id": login.client.client_id}

    assert agents.request("POST", "/oauth/revoke", data=form).status_code == 200
    assert status(agents, login.tokens) == 401


def test_its_user_or_an_administrator_revokes_it_even_if_it_has_renewed_meanwhile(agents, editor):
    colleague = add_member(editor.memberships.get().game, "owner")
    agent = agents.by_oauth(as_user(editor), client_name="<b>Helpful</b>")
    other = agents.by_oauth(as_user(colleague, "read"))
    listed = Desk(editor).open(CONNECTIONS)
    asking = listed.follow("Revoke")
    assert [row[:4] for row in listed.rows] == [
        ["<b>Helpful</b>", "127.0.0.1", "skirmish-editor", "Reading and editing"]
    ]
    assert Desk(colleague).post(asking.url).status == 404
    age_tokens(seconds=1)
    agent.tools(), other.tools()

    assert asking.press("Revoke").rows == []

    assert (status(agents, agent.login.tokens), status(agents, other.login.tokens)) == (401, 200)
    assert renew(agents, agent.login, agent.login.tokens)["error"] == "invalid_grant"
    root = administrator()
    root.open(CONNECTIONS).follow("Revoke").press("Revoke")
    assert status(agents, other.login.tokens) == 401
    assert root.open("oauth2_provider/accesstoken/add/").status == 404


def test_the_users_of_one_hosted_assistant_have_an_allowance_each(agents, editor, monkeypatch):
    colleague = add_member(editor.memberships.get().game, "owner")
    first, second = (agents.by_oauth(as_user(user)).login.tokens for user in (editor, colleague))
    monkeypatch.setattr(http, "REQUESTS", Limit("requests", 1, 10**9))

    def anonymous(path):
        return agents.request("POST", path, json=PING, headers={"Accept": "application/json"}).status_code

    assert [anonymous("/mcp"), anonymous("/mcp"), anonymous("/mcp/member")] == [200, 429, 401]
    assert [status(agents, tokens) for tokens in (first, first, second)] == [200, 429, 200]


def test_a_login_survives_a_restore_and_the_backup_holds_none_of_its_secrets(agents, editor, tmp_path):
    agent = agents.by_oauth(as_user(editor), token_endpoint_auth_method="client_secret_post")
    age_tokens(seconds=1)
    agent.tools()
    login, manifest = agent.login, write_backup(tmp_path / "site.zip")
    with ZipFile(tmp_path / "site.zip") as archive:
        saved = b"".join(map(archive.read, archive.namelist()))

    command("restore", tmp_path / "site.zip", "--replace")

    secrets = [login.tokens.access_token, login.tokens.refresh_token, login.client.client_secret]
    assert [secret for secret in secrets if secret.encode() in saved] == []
    assert "oauth2_provider.grant" not in manifest.tables
    age_tokens(seconds=1)
    assert agent.call("get_section", section_id="1")["text"] == "Draw."


@pytest.mark.slow
def test_a_person_allows_it_in_a_browser_and_revokes_it_there(real_site, page):
    from axe_playwright_python.sync_playwright import Axe

    real_site.start(demo=True)
    password, consent_pages = real_site.first_password(), []
    page.on("request", lambda sent: "/oauth/authorize?" in sent.url and consent_pages.append(sent.url))

    with Agents() as agents:
        agent = agents.by_oauth(in_browser(page, "admin", password), site=real_site)
        reader = agents.by_oauth(with_password("admin", password, "read"), "/mcp/member", site=real_site)
        assert agent.call("propose_ruling", game="chess", answer="Yes.")["status"] == "draft"
        assert "propose_ruling" not in reader.tools()

    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(consent_pages[0])
    expect(page.get_by_role("heading", level=1)).to_have_text("Let “Test assistant” use your account?")
    assert Axe().run(page).violations_count == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.set_viewport_size({"width": 1280, "height": 900})
    page.get_by_role("link", name="Connected assistants").click()
    page.get_by_role("row").filter(has_text="Reading and editing").get_by_role("link", name="Revoke").click()
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("Revoked “Test assistant, as admin”.")).to_be_visible()
    signed = {"Authorization": f"Bearer {agent.login.tokens.access_token}"}
    assert real_site.http.post("/mcp/editor", json=PING, headers=signed).status_code == 401
    assert "Traceback" not in real_site.printed()
