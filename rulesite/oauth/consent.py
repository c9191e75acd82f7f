"""The page on which a person lets an assistant use their account."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urlsplit

from csp.decorators import csp_replace
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from oauth2_provider.exceptions import OAuthToolkitError
from oauth2_provider.oauth2_backends import get_oauthlib_core
from oauth2_provider.settings import oauth2_settings

from corpus.admin.pages import admin_url
from corpus.admin.roles import roles_of
from corpus.errors import InvalidInput
from mcp_bridge.access import ADDRESSES, EDIT, READ
from rulesite.oauth.discovery import origin_of
from rulesite.oauth.endpoints import LOOPBACK
from rulesite.oauth.models import Connection
from rulesite.site.problems import problem_page


@dataclass(frozen=True)
class Asked:
    name: str  # whatever the client called itself
    editing: bool
    credentials: dict[str, Any]  # for the toolkit


@never_cache
@login_required
@require_http_methods(["GET", "POST"])
@csp_replace({"form-action": None})  # A browser holds the client's own redirects to this too.
def consent_view(request: HttpRequest) -> HttpResponse:
    """It always asks. A faulty request is not sent back, since anyone may register any address for that."""
    try:
        asked = _asked(request)
        if request.method == "POST":
            return HttpResponseRedirect(_answer(request, asked))
    except InvalidInput as error:
        return problem_page(request, error, None)
    host = urlsplit(asked.credentials["redirect_uri"]).hostname
    context = {
        "title": _("Connect an assistant"),
        "noindex": True,
        "asked": asked,
        "returns_to": "" if host in LOOPBACK else host,
        "roles": roles_of(request).items(),
        "connections_url": admin_url(Connection),
    }
    return render(request, "site/consent.html", context)


def _asked(request: HttpRequest) -> Asked:
    if not all(value.isprintable() for _name, values in request.GET.lists() for value in values):
        raise _faulty("Its address is garbled.")
    try:
        scopes, credentials = get_oauthlib_core().validate_authorization_request(request)
    except OAuthToolkitError as error:
        raise _faulty(error.oauthlib_error.description or error.oauthlib_error.error) from None
    except ValueError:
        raise _faulty("Its address is garbled.") from None
    challenge = credentials.get("code_challenge", "")
    if credentials.get("code_challenge_method") != "S256" or not re.fullmatch(
        r"[\w-]{43}", challenge, re.ASCII
    ):
        raise _faulty("It must use PKCE with S256.")
    origin = origin_of(request).lower()
    offers = {origin: (READ, EDIT)} | {origin + path: one.scopes for path, one in ADDRESSES.items()}
    resources = request.GET.getlist("resource") or [origin]  # Older clients name none.
    offered = [offers.get(resource.removesuffix("/").lower(), ()) for resource in resources]
    if not all(offered):
        raise _faulty(f"It asks for access to another address than {origin}/mcp.")
    return Asked(
        name=credentials["request"].client.name,
        editing=EDIT in scopes and any(EDIT in one for one in offered),
        credentials=credentials | {"resource": resources, "nonce": "", "claims": None},
    )


def _answer(request: HttpRequest, asked: Asked) -> str:
    """Where the browser takes the person's choice."""
    choice, credentials = request.POST.get("allow"), asked.credentials
    if choice in (READ, EDIT):
        scopes = [READ, EDIT] if choice == EDIT and asked.editing else [READ]
        return get_oauthlib_core().create_authorization_response(request, scopes, credentials, allow=True)[0]
    refusal = {"error": "access_denied", "iss": oauth2_settings.oauth2_authorization_server_issuer(request)}
    if credentials["state"]:
        refusal["state"] = credentials["state"]
    return (
        credentials["redirect_uri"]
        + ("&" if "?" in credentials["redirect_uri"] else "?")
        + urlencode(refusal)
    )


def _faulty(cause: str) -> InvalidInput:
    message = _(
        "The assistant’s request cannot be used. %(cause)s Remove this site from it, and add it again."
    )
    return InvalidInput(message % {"cause": f"{cause.removesuffix('.')}."})
