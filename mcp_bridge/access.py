"""The addresses of MCP over HTTP, and what a token may do at each."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from oauth2_provider.models import AccessToken

from corpus.actions.tokens import digest_of, user_for_token

READ, EDIT = "read", "edit"

_PRIVATE_ENDINGS = (".localhost", ".local", ".localdomain", ".lan", ".home", ".home.arpa", ".internal")


@dataclass(frozen=True)
class Address:
    path: str
    scopes: tuple[str, ...]  # the most that can be done there
    needs_login: bool  # A client logs in only when it is refused, so reading as a member has its own address.


ADDRESSES = {
    address.path: address
    for address in (
        Address("/mcp", (READ,), needs_login=False),
        Address("/mcp/member", (READ,), needs_login=True),
        Address("/mcp/editor", (READ, EDIT), needs_login=True),
    )
}


@dataclass(frozen=True)
class Bearer:
    user: User
    scopes: frozenset[str]

    def may_edit_at(self, address: Address) -> bool:
        """Whether the editors' tools are there at all. Every tool that writes is one of them."""
        return EDIT in self.scopes and EDIT in address.scopes


def bearer_of(secret: str, url: str) -> Bearer | None:
    """An API token has every scope. One from OAuth has those granted, at the address that it was made for."""
    if user := user_for_token(secret):
        return Bearer(user, frozenset({READ, EDIT}))
    tokens = AccessToken.objects.filter(token_checksum=digest_of(secret), user__is_active=True)
    token = tokens.select_related("user").first()
    if token and token.is_valid([READ]) and token.resource and token.allows_audience(url):
        return Bearer(token.user, frozenset(token.scope.split()))
    return None


def site_is_public() -> bool:
    """Whether its public URL is one for the internet, where a web page can reach no more than anyone can."""
    host = urlsplit(settings.PUBLIC_URL).hostname or ""
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_PRIVATE_ENDINGS)
