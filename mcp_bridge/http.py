"""Streamable HTTP, with no sessions, so that any of a site's processes can take any request."""

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from mcp import types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from assistant.rate_limits import REQUESTS
from corpus.actions.tokens import user_for_token
from corpus.errors import Forbidden, RulesiteError, Throttled
from corpus.throttling import visitor_at
from importing.limits import MAX_FILE_BYTES
from mcp_bridge.server import build_server
from mcp_bridge.visits import Visit, in_thread

PUBLIC, EDITORS = "/mcp", "/mcp/editor"


class NoToken(RulesiteError):
    status = 401


class WrongHost(RulesiteError):
    status = 421


class WrongMethod(RulesiteError):
    status = 405


class WithMcp:
    """Serves MCP at its two addresses, and passes every other request on to the site."""

    def __init__(self, site: ASGIApp, version: str) -> None:
        self.site, self.version = site, version

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removesuffix("/") if scope["type"] == "http" else ""
        if path not in (PUBLIC, EDITORS):
            return await self.site(scope, receive, send)
        request = Request(scope)
        try:
            visit = await in_thread(_admit, request, path == EDITORS)
        except RulesiteError as error:
            return await _refusal(error)(scope, receive, send)
        # Only an import reports progress, which takes a stream.
        streams = visit.editing and "text/event-stream" in request.headers.get("accept", "")
        transport = StreamableHTTPSessionManager(
            build_server(visit, self.version),
            stateless=True,
            json_response=not streams,
            **({"max_request_body_size": 2 * MAX_FILE_BYTES} if visit.editing else {}),  # type: ignore[arg-type]
        )
        async with transport.run():
            await transport.handle_request(scope, receive, send)


def _admit(request: Request, editing: bool) -> Visit:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    # These two keep a web page from reaching a site that listens only on its reader's machine.
    if not _is_ours(host):
        raise WrongHost("This site does not answer to that host name. Its owner can set RULESITE_PUBLIC_URL.")
    if origin and not _is_ours(origin.partition("://")[2]):
        raise Forbidden("Pages of other sites may not use MCP here. They can use the API: see /api/docs.")
    if request.method != "POST":
        raise WrongMethod("This is an MCP server (streamable HTTP). Give this address to an MCP client.")
    scheme, _, secret = request.headers.get("authorization", "").strip().partition(" ")
    has_token = scheme.lower() in ("bearer", "token")
    user = user_for_token(secret.strip()) if has_token else None
    visitor = f"user {user.pk}" if user else visitor_at(request.client.host if request.client else "")
    REQUESTS.spend(visitor)
    if has_token and not user:
        raise NoToken("This token is unknown, or has been revoked.")
    if editing and not user:
        raise NoToken("Send a token, as the header Authorization: Bearer TOKEN. The admin makes them.")
    return Visit(user, settings.PUBLIC_URL or f"{request.scope['scheme']}://{host}", visitor, editing=editing)


def _is_ours(host: str) -> bool:
    domain, _ = split_domain_port(host)
    return bool(domain) and validate_host(domain, settings.ALLOWED_HOSTS)


def _refusal(error: RulesiteError) -> JSONResponse:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": "POST"}}.get(error.status, {})
    if isinstance(error, Throttled):
        headers = {"Retry-After": str(error.retry_after)}
    problem = {"code": types.INVALID_REQUEST, "message": str(error)}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": problem}, error.status, headers)
