"""The SDK's real MCP client, for tests that are not async."""

import json
from contextlib import ExitStack
from functools import partial

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from corpus.actions.tokens import issue_token
from tests.logging_in import Login

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def do(self, method, *arguments, **options):
        return self.portal.call(partial(getattr(self.client, method), *arguments, **options))

    def tools(self):
        return {tool.name: tool for tool in self.do("list_tools").tools}

    def call(self, tool, /, **arguments):
        """The client checks the reply against the tool's output schema."""
        result = self.do("call_tool", tool, arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def text(self, tool, /, **arguments):
        return self.do("call_tool", tool, arguments).content[0].text

    def error(self, tool, /, **arguments):
        result = self.do("call_tool", tool, arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    def read(self, uri):
        return self.do("read_resource", uri).contents[0].text

    def refusal(self, method, *arguments):
        with pytest.raises(MCPError) as raised:
            self.do(method, *arguments)
        return str(raised.value)


class Agents(ExitStack):
    """Connects agents, and closes them all at the end. `options` are those of the SDK's client."""

    def __init__(self):
        super().__init__()
        self.portal = self.enter_context(start_blocking_portal())

    def to(self, server, **options):
        client = self.enter_context(self.portal.wrap_async_context_manager(Client(server, **options)))
        return Agent(self.portal, client)

    def here(self, path="/mcp", user=None, token=None, **options):
        """Over HTTP to the application in this process, whose threads see only what is committed."""
        token = issue_token(user, "Test", by=user)[1] if user else token
        return self._over_http(f"http://localhost{path}", token, _in_process(), options)

    def over_http(self, site, path="/mcp", token=None, **options):
        return self._over_http(site.url + path, token, None, options)

    def by_oauth(self, person, path="/mcp/editor", site=None, **metadata):
        """To a site, or to the application in this process. `tests.logging_in` has the persons."""
        url = (site.url if site else "http://localhost") + path
        login = Login(url, **metadata)
        http = self._http(None if site else _in_process(), auth=login.auth)
        login.attend(self.portal.start_task_soon(partial(http.post, url, json=PING)), person)
        agent = self.to(streamable_http_client(url, http_client=http))
        agent.login = login
        return agent

    def over_stdio(self, site, *flags, **options):
        command, *arguments = *site.program, "mcp", *flags
        return self.to(StdioServerParameters(command=command, args=arguments, env=site.env), **options)

    def request(self, method, url, **options):
        """One bare request to the application in this process."""
        http = httpx2.AsyncClient(transport=_in_process(), base_url="http://localhost")
        return self.portal.call(partial(http.request, method, url, **options))

    def _over_http(self, url, token, transport, options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.to(
            streamable_http_client(url, http_client=self._http(transport, headers=headers)), **options
        )

    def _http(self, transport, **options):
        http = httpx2.AsyncClient(transport=transport, timeout=90, trust_env=False, **options)
        return self.enter_context(self.portal.wrap_async_context_manager(http))


def _in_process():
    from rulesite.asgi import application

    return httpx2.ASGITransport(application)


@pytest.fixture
def agents(transactional_db):
    with Agents() as made:
        yield made
