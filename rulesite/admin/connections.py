"""The assistants that have logged in by OAuth: each user's own, and everyone's for the administrator."""

from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

import oauth2_provider.admin  # noqa: F401
from django.apps import apps
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from corpus.admin.forms import AskingForm
from corpus.admin.pages import admin_url, ask, button, ids_in
from corpus.admin.scoped import ScopedAdmin
from mcp_bridge.access import EDIT
from rulesite.oauth.models import Connection

# The toolkit's own pages would let an administrator make a token for anyone, with no consent.
admin.site.unregister(filter(admin.site.is_registered, apps.get_app_config("oauth2_provider").get_models()))


@admin.register(Connection)
class ConnectionAdmin(ScopedAdmin):
    by_game = False
    introduction = "An assistant that you have allowed to log in acts with your roles, through MCP."
    list_display = ["assistant", "address", "account", "allowed", "renewed", "revocation"]
    list_display_links = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return _held_by(request).filter(revoked=None, access_token__isnull=False)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None  # There is only the list.

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        # The assistant may have renewed its token since the list was shown, so a spent row will do.
        connection = get_object_or_404(_held_by(request), pk__in=ids_in([object_id]))

        def run() -> str:
            Connection.revoke_family(connection.token_family)
            return f"Revoked “{connection}”."

        return ask(
            request,
            "Revoke this assistant’s access?",
            AskingForm(request),
            run,
            back=admin_url(Connection),
            button="Revoke",
            subjects=[connection],
            explanation="It stops working at once, until it is allowed to log in again.",
            danger=True,
        )

    def assistant(self, connection: Connection) -> str:
        return connection.application.name or "Unnamed"

    def address(self, connection: Connection) -> str:
        hosts = {urlsplit(uri).hostname for uri in connection.application.redirect_uris.split()}
        return ", ".join(sorted(hosts))

    def account(self, connection: Connection) -> str:
        return str(connection.user)

    def allowed(self, connection: Connection) -> str:
        return "Reading and editing" if connection.access_token.allow_scopes([EDIT]) else "Reading"

    @admin.display(description="Last renewed")
    def renewed(self, connection: Connection) -> datetime:
        return connection.created

    @admin.display(description="")
    def revocation(self, connection: Connection) -> str:
        return button("Revoke", admin_url(connection, "delete"))


def _held_by(request: HttpRequest) -> QuerySet[Any]:
    every = Connection.objects.select_related("application", "user", "access_token").order_by("-pk")
    return every if request.user.is_superuser else every.filter(user=request.user)
