"""The documents from which a client learns how to log in."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from oauth2_provider.views import OAuthProtectedResourceMetadataView

from mcp_bridge.access import ADDRESSES


def origin_of(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


class ResourceView(OAuthProtectedResourceMetadataView):
    """One document for each of MCP's addresses."""

    def get(self, request: HttpRequest, path: str, **kwargs: Any) -> HttpResponse:
        if not (address := ADDRESSES.get(f"/{path.removesuffix('/')}")):
            raise Http404
        self.address = address
        return super().get(request)

    def get_resource(self, request: HttpRequest) -> str:
        return origin_of(request) + self.address.path

    def get_scopes_supported(self) -> list[str]:
        return list(self.address.scopes)
