"""What a client calls with no person present: the toolkit's views, with limits on what they are given."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from oauth2_provider import views
from oauth2_provider.models import Application
from oauth2_provider.settings import oauth2_settings
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from corpus.errors import Throttled
from corpus.throttling import Limit, visitor_at

# By address, which all the users of a hosted assistant share.
REGISTRATIONS = Limit("registrations", 60, 3600)
CALLS = Limit("OAuth requests", 600, 60)
MAX_UNUSED_CLIENTS = 1000
LOOPBACK = ("localhost", "127.0.0.1", "::1")

View = Callable[..., HttpResponse]


def _safe_to_return_to(uri: str) -> str:
    parts = urlsplit(uri)
    # A browser reads a backslash as a slash, so it would go to another host than the consent page names.
    if not uri.isascii() or not uri.isprintable() or set(uri) & set(" \\") or "@" in parts.netloc:
        raise ValueError("it must be a plain address, with no user name")
    if parts.port == 0 or not (
        parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)
    ):
        raise ValueError("it must use https, or http on localhost")
    return uri


def _one_line(name: str) -> str:
    if not name.isprintable():
        raise ValueError("it must be one line of text")
    return name


class Registration(BaseModel):
    """Those of a client's details that are stored."""

    client_name: Annotated[str, Field(max_length=100), AfterValidator(_one_line)] = ""
    redirect_uris: Annotated[
        list[Annotated[str, Field(max_length=500), AfterValidator(_safe_to_return_to)]],
        Field(min_length=1, max_length=10),
    ]
    grant_types: list[Literal["authorization_code", "refresh_token"]] = []


def _endpoint(limit: Limit) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @csrf_exempt
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, **parts: str) -> HttpResponse:
            request.user = AnonymousUser()  # A cookie counts for nothing here.
            try:
                limit.spend(visitor_at(request.META.get("REMOTE_ADDR", "")))
            except Throttled as error:
                response = _refusal("temporarily_unavailable", str(error), error.status)
                response["Retry-After"] = error.retry_after
                return response
            if request.META.get("QUERY_STRING") or b"%00" in request.body or b"\0" in request.body:
                return _refusal("invalid_request", "Send the parameters in the body, as text.")
            return view(request, **parts)

        return guarded

    return guard


@_endpoint(REGISTRATIONS)
@require_POST
def register(request: HttpRequest) -> HttpResponse:
    try:
        Registration.model_validate_json(request.body)
    except ValidationError as error:
        problem = error.errors()[0]
        field = problem["loc"][0] if problem["loc"] else "The body"
        code = "invalid_redirect_uri" if field == "redirect_uris" else "invalid_client_metadata"
        return _refusal(code, f"{field}: {problem['msg'].removeprefix('Value error, ')}.")
    response = views.DynamicClientRegistrationView.as_view()(request)
    if response.status_code != 201:
        return response
    _forget_oldest_unused()
    client: dict[str, Any] = json.loads(response.content)
    if "client_secret" in client:
        client["client_secret_expires_at"] = 0  # Never. RFC 7591 requires it, and the toolkit leaves it out.
    return JsonResponse(client, status=201)


@_endpoint(CALLS)
@require_POST
def token(request: HttpRequest) -> HttpResponse:
    if request.POST.get("grant_type") not in oauth2_settings.OAUTH2_GRANT_TYPES_SUPPORTED:
        return _refusal("unsupported_grant_type", "Send a form with authorization_code or refresh_token.")
    response = views.TokenView.as_view()(request)
    response["Content-Type"] = "application/json"  # The toolkit sends some of its refusals as HTML.
    return response


revoke = _endpoint(CALLS)(views.RevokeTokenView.as_view())
# Without PUT, which would go round `Registration`. A client that has changed registers again.
registered = _endpoint(CALLS)(
    views.DynamicClientRegistrationManagementView.as_view(http_method_names=["get", "delete"])
)


def _forget_oldest_unused() -> None:
    """Anyone may register, so only so many clients are kept that nobody has logged in with."""
    unused = Application.objects.filter(refreshtoken=None, grant=None).order_by("-pk")
    Application.objects.filter(pk__in=list(unused.values_list("pk", flat=True)[MAX_UNUSED_CLIENTS:])).delete()


def _refusal(code: str, description: str, status: int = 400) -> HttpResponse:
    return JsonResponse({"error": code, "error_description": description}, status=status)
