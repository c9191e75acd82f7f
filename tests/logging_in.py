"""The two sides of an OAuth login, for `Agents.by_oauth`: the SDK's client, and the person who allows it.

A person is a function from the consent page's address to the address that their browser ends at.
"""

import threading
from concurrent.futures import FIRST_COMPLETED, Future, wait
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import anyio.to_thread
import httpx2
from django.test import Client
from mcp.client.auth import OAuthClientProvider
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from tests.servers import free_port


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


class Login:
    """What one client keeps: `client` is its registration, and `tokens` its latest tokens."""

    def __init__(self, url, **metadata):
        self.client = self.tokens = self.consent_url = None
        self._asked, self._answered = Future(), Future()
        metadata = {
            "client_name": "Test assistant",
            "redirect_uris": [f"http://127.0.0.1:{free_port()}/callback"],
            "token_endpoint_auth_method": "none",
        } | metadata
        self.auth = OAuthClientProvider(url, OAuthClientMetadata(**metadata), self, self._ask, self._answer)

    def attend(self, request, person):
        """The person acts in the test's own thread, which Playwright needs, while the request waits."""
        wait([request, self._asked], return_when=FIRST_COMPLETED)
        if self._asked.done():
            try:
                self._answered.set_result(query_of(person(self._asked.result())))
            finally:
                self._answered.cancel()
        request.result()
        assert self.tokens, "the site did not ask the client to log in"

    async def _ask(self, url):
        assert not self._asked.done(), "the site asked the client to log in again"
        self.consent_url = url
        self._asked.set_result(url)

    async def _answer(self):
        return AuthorizationCodeResult(**await anyio.to_thread.run_sync(self._answered.result))

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


def as_user(user, allow="edit"):
    """For the application in this process."""

    def person(url):
        browser = Client(headers={"Host": urlsplit(url).netloc})
        browser.force_login(user)
        return browser.post(url, {"allow": allow})["Location"]

    return person


def with_password(username, password, allow="edit"):
    """For a site in real processes."""

    def person(url):
        with httpx2.Client(timeout=90, trust_env=False) as http:

            def send(address, **form):
                return http.post(address, data=form | {"csrfmiddlewaretoken": http.cookies["csrftoken"]})

            send(http.get(url, follow_redirects=True).url, username=username, password=password)
            return send(url, allow=allow).headers["Location"]

    return person


def in_browser(page, username, password):
    """For a site in real processes. The page stays logged in."""

    def person(url):
        callback = query_of(url)["redirect_uri"]
        with ThreadingHTTPServer(("127.0.0.1", urlsplit(callback).port), _Callback) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                page.goto(url)
                if "/admin/login/" in page.url:
                    page.get_by_label("Username").fill(username)
                    page.locator("[name=password]").fill(password)
                    page.get_by_role("button", name="Log in").click()
                page.get_by_role("button", name="Allow reading and editing", exact=True).click()
                page.wait_for_url(lambda reached: reached.startswith(callback))
                return page.url
            finally:
                server.shutdown()

    return person


class _Callback(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        # With no icon named, the browser would ask for one after this server has gone.
        self.wfile.write(b'<link rel="icon" href="data:,">Connected.')

    def log_message(self, *arguments):
        """Not to the tests' output."""
