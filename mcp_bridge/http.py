"""Streamable HTTP, with no sessions, so that any of a site's processes can take any request."""

from django.conf import settings
from django.http.request import split_domain_port, validate_host
from mcp import types
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from assistant.rate_limits import REQUESTS
from corpus.errors import Forbidden, RulesiteError, Throttled
from corpus.throttling import Limit, visitor_at
from importing.limits import MAX_FILE_BYTES
from mcp_bridge.access import ADDRESSES, Address, bearer_of, site_is_public
from mcp_bridge.server import build_server
from mcp_bridge.visits import Visit, in_thread

# Counted apart from requests: a hosted assistant's anonymous users share its address with those logging in.
CHALLENGES = Limit("requests without a working token", 600, 60)


class NoToken(RulesiteError):
    status = 401

    def __init__(self, message: str, origin: str, address: Address, *, was_sent: bool) -> None:
        super().__init__(message)
        metadata = f"{origin}/.well-known/oauth-protected-resource{address.path}"
        self.challenge = f'Bearer resource_metadata="{metadata}", scope="{" ".join(address.scopes)}"'
        self.challenge += ', error="invalid_token"' * was_sent


class WrongHost(RulesiteError):
    status = 421


class WrongMethod(RulesiteError):
    status = 405


class WithMcp:
    """Serves MCP at its addresses, and passes every other request on to the site."""

    def __init__(self, site: ASGIApp, version: str) -> None:
        self.site, self.version = site, version
        # MCP reads no cookies, so a page gets only what its own token opens.
        self._serve_any_page = CORSMiddleware(
            self._serve,
            allow_origins=["*"],
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "WWW-Authenticate"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].removesuffix("/") not in ADDRESSES:
            return await self.site(scope, receive, send)
        await (self._serve_any_page if site_is_public() else self._serve)(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            visit = await in_thread(_admit, request, ADDRESSES[scope["path"].removesuffix("/")])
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


def _admit(request: Request, address: Address) -> Visit:
    host, page = request.headers.get("host", ""), request.headers.get("origin")
    # These two keep a web page from reaching a site that only its reader's machine or network can.
    if not _is_ours(host):
        raise WrongHost("This site does not answer to that host name. Its owner can set RULESITE_PUBLIC_URL.")
    if page and not site_is_public() and not _is_ours(page.partition("://")[2]):
        raise Forbidden(
            "Pages of other sites may not use MCP on a private address. "
            "If this site is on the internet, its owner can set RULESITE_PUBLIC_URL."
        )
    origin = settings.PUBLIC_URL or f"{request.scope['scheme']}://{host}"
    scheme, _, secret = request.headers.get("authorization", "").strip().partition(" ")
    has_token = scheme.lower() in ("bearer", "token")
    bearer = bearer_of(secret.strip(), origin + address.path) if has_token else None
    visitor = (
        f"user {bearer.user.pk}" if bearer else visitor_at(request.client.host if request.client else "")
    )
    if not bearer and (has_token or address.needs_login):
        CHALLENGES.spend(visitor)
        problem = (
            "This token is unknown, expired or revoked, or is for another address."
            if has_token
            else "Log in by OAuth, or send the header Authorization: Bearer TOKEN. The admin makes tokens."
        )
        raise NoToken(problem, origin, address, was_sent=has_token)
    if request.method != "POST":
        raise WrongMethod("This is an MCP server (streamable HTTP). Give this address to an MCP client.")
    REQUESTS.spend(visitor)
    if not bearer:
        return Visit(None, origin, visitor)
    return Visit(bearer.user, origin, visitor, editing=bearer.may_edit_at(address))


def _is_ours(host: str) -> bool:
    domain, _ = split_domain_port(host)
    return bool(domain) and validate_host(domain, settings.ALLOWED_HOSTS)


def _refusal(error: RulesiteError) -> JSONResponse:
    headers = {"Allow": "POST"} if isinstance(error, WrongMethod) else {}
    if isinstance(error, NoToken):
        headers = {"WWW-Authenticate": error.challenge}
    if isinstance(error, Throttled):
        headers = {"Retry-After": str(error.retry_after)}
    problem = {"code": types.INVALID_REQUEST, "message": str(error)}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": problem}, error.status, headers)
