"""Each step alone, as clients other than the SDK's may take it."""

import hashlib
from base64 import urlsafe_b64encode
from urllib.parse import urlencode

import pytest
from oauth2_provider.models import AccessToken, Application, Grant

from corpus.throttling import Limit
from mcp_bridge.access import bearer_of
from rulesite.oauth import endpoints
from tests.editing import Desk, desk
from tests.logging_in import query_of

CALLBACK, VERIFIER = "https://assistant.example/callback", "v" * 43
CHALLENGE = urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
SITE = "http://testserver"


def register(client, **changes):
    details = {"client_name": "Helpful", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
    return client.post("/oauth/register", details | changes, "application/json")


@pytest.fixture
def assistant(client, game):
    return Assistant(client, desk(game))


class Assistant:
    def __init__(self, http, editor):
        self.http, self.editor, self.registration = http, editor, register(http).json()
        self.names = {"client_id": self.registration["client_id"], "redirect_uri": CALLBACK}

    def address(self, **changes):
        query = self.names | {"response_type": "code", "state": "a b&c", "scope": "read edit"}
        query |= {
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
            "resource": f"{SITE}/mcp/editor",
        }
        return "/oauth/authorize?" + urlencode({k: v for k, v in (query | changes).items() if v is not None})

    def answer(self, allow="edit", **changes):
        return query_of(self.editor.client.post(self.address(**changes), {"allow": allow})["Location"])

    def exchange(self, code, **changes):
        form = self.names | {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}
        return self.http.post(
            "/oauth/token", urlencode(form | changes), "application/x-www-form-urlencoded"
        ).json()


def test_discovery_names_the_public_address_and_only_what_is_supported(client, settings):
    root = settings.PUBLIC_URL = "https://rules.example"
    settings.OAUTH2_PROVIDER = settings.OAUTH2_PROVIDER | {"OIDC_ISS_ENDPOINT": root}

    server = client.get("/.well-known/oauth-authorization-server").json()
    resources = [
        client.get(f"/.well-known/oauth-protected-resource/{path}").json()
        for path in ("mcp", "mcp/member", "mcp/editor")
    ]

    assert (server["issuer"], server["registration_endpoint"]) == (root, f"{root}/oauth/register")
    assert server["grant_types_supported"] == ["authorization_code", "refresh_token"]
    assert server["code_challenge_methods_supported"] == ["S256"]
    assert [
        (one["resource"], one["scopes_supported"], one["authorization_servers"]) for one in resources
    ] == [
        (f"{root}/mcp", ["read"], [root]),
        (f"{root}/mcp/member", ["read"], [root]),
        (f"{root}/mcp/editor", ["read", "edit"], [root]),
    ]
    assert client.get("/.well-known/oauth-protected-resource/api").status_code == 404


def test_the_consent_page_says_who_gets_what_and_always_asks(assistant):
    assistant.exchange(assistant.answer()["code"])

    editing = assistant.editor.open(assistant.address(approval_prompt="auto", prompt="none"))
    reading = assistant.editor.open(assistant.address(resource=f"{SITE}/mcp/member"))

    for said in (
        "Let “Helpful”",
        "as skirmish-editor",
        "goes to assistant.example",
        "Skirmish (editor)",
        "drafts",
    ):
        assert said in editing.text
    assert editing.texts("//main//button") == ["Allow reading and editing", "Allow reading only", "Refuse"]
    assert (reading.texts("//main//button"), "drafts" in reading.text) == (["Allow reading", "Refuse"], False)
    assert "frame-ancestors 'none'" in editing.response["Content-Security-Policy"]
    assert Desk().open(assistant.address(prompt="none")).url.startswith("/admin/login/")


def test_a_refusal_goes_back_to_the_assistant_and_a_forged_form_nowhere(assistant):
    assert assistant.answer("") == {"error": "access_denied", "state": "a b&c", "iss": SITE}
    assistant.editor.client.handler.enforce_csrf_checks = True
    assert assistant.editor.client.post(assistant.address(), {"allow": "edit"}).status_code == 403
    assert not Grant.objects.exists()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"client_id": "unknown"}, "client_id"),
        ({"redirect_uri": "https://other.example/callback"}, "redirect URI"),
        ({"redirect_uri": "https://assistant.example:port/callback"}, "cannot be used"),
        ({"response_type": "token"}, "cannot be used"),
        ({"code_challenge": None}, "challenge required"),
        ({"code_challenge": "c" * 200}, "PKCE"),
        ({"code_challenge_method": "plain"}, "PKCE"),
        ({"code_challenge_method": None}, "PKCE"),
        ({"resource": "https://other.example/mcp"}, "another address"),
        ({"resource": f"{SITE}/api/v1"}, "another address"),
        ({"state": "\0"}, "garbled"),
    ],
)
def test_a_faulty_request_is_explained_and_leads_nowhere(assistant, changes, said):
    for send in (assistant.editor.open, lambda url: assistant.editor.post(url, allow="edit")):
        page = send(assistant.address(**changes))
        assert (page.status, said in page.text) == (400, True), page.text
    assert not Grant.objects.exists()


def test_a_client_that_names_no_resource_and_odd_scopes_gets_a_token_for_this_site(assistant):
    code = assistant.answer(resource=None, scope="openid offline_access", nonce="n" * 300)["code"]

    tokens = assistant.exchange(code)

    assert bearer_of(tokens["access_token"], f"{SITE}/mcp/member").scopes == {"read"}
    assert bearer_of(tokens["access_token"], "https://other.example/mcp") is None
    assert assistant.exchange(assistant.answer(scope=None)["code"])["scope"] == "read edit"
    assert bearer_of(assistant.registration["registration_access_token"], f"{SITE}/mcp") is None


def test_a_code_works_once_and_only_with_its_verifier(assistant):
    code = assistant.answer()["code"]

    assert assistant.exchange(code, code_verifier="w" * 43)["error"] == "invalid_grant"
    assert assistant.exchange(code, resource="https://other.example/mcp")["error"] == "invalid_target"
    assert assistant.exchange("\0")["error"] == "invalid_request"
    for grant in ("password", "client_credentials", "urn:ietf:params:oauth:grant-type:device_code"):
        assert assistant.exchange(code, grant_type=grant)["error"] == "unsupported_grant_type"
    assert assistant.exchange(code)["scope"] == "read edit"
    assert assistant.exchange(code)["error"] == "invalid_grant"


@pytest.mark.parametrize(
    "changes",
    [
        {"redirect_uris": []},
        {"redirect_uris": [CALLBACK] * 11},
        {"redirect_uris": ["http://assistant.example/callback"]},
        {"redirect_uris": ["javascript:alert(1)"]},
        {"redirect_uris": [f"{CALLBACK} http://assistant.example/"]},
        {"redirect_uris": ["https://other.example\\.assistant.example/"]},
        {"redirect_uris": ["https://assistant.example:port/"]},
        {"redirect_uris": [f"{CALLBACK}#part"]},
        {"client_name": "x" * 101},
        {"client_name": "Two\0lines"},
        {"client_name": ["Helpful"]},
        {"grant_types": ["client_credentials"]},
        {"token_endpoint_auth_method": "private_key_jwt"},
    ],
)
def test_an_unfit_registration_is_refused(client, db, changes):
    refused = register(client, **changes)

    assert refused.status_code == 400
    assert next(iter(changes)) in refused.json()["error_description"]
    assert not Application.objects.exists()


def test_a_registration_can_be_read_and_deleted_but_not_changed(assistant):
    address = assistant.registration["registration_client_uri"]
    signed = {"Authorization": f"Bearer {assistant.registration['registration_access_token']}"}

    assert assistant.http.get(address, headers=signed).json()["client_name"] == "Helpful"
    assert assistant.http.put(address, {}, "application/json", headers=signed).status_code == 405
    assert [assistant.http.delete(address, headers=sent).status_code for sent in ({}, signed)] == [401, 204]


def test_only_so_many_unused_clients_are_kept(assistant, monkeypatch):
    assistant.exchange(assistant.answer()["code"])
    monkeypatch.setattr(endpoints, "MAX_UNUSED_CLIENTS", 2)

    for name in "ABCD":
        register(assistant.http, client_name=name)

    assert sorted(Application.objects.values_list("name", flat=True)) == ["C", "D", "Helpful"]
    assert AccessToken.objects.filter(user=None).count() == 3


def test_registering_is_throttled(client, db, monkeypatch):
    monkeypatch.setattr(Limit, "_key", lambda limit, who: f"{limit.count}:{who}")  # The hour cannot turn.

    replies = [register(client) for _ in range(endpoints.REGISTRATIONS.count + 1)]

    assert [reply.status_code for reply in replies[-2:]] == [201, 429]
    assert 0 < int(replies[-1]["Retry-After"]) <= 3600
