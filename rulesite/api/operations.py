"""Turning a typed method into an endpoint. Its annotations give the checks on its input and its schema."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache, cached_property, wraps
from typing import Any, TypeVar, get_type_hints

from django.conf import settings
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response, patch_vary_headers
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from pydantic import BaseModel, create_model
from rest_framework.exceptions import NotAuthenticated
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from assistant.lookups.icons import with_icons_named
from assistant.lookups.paging import Listing
from assistant.lookups.scope import Scope, open_scope
from assistant.rate_limits import REQUESTS
from assistant.storable import storable
from corpus.actors import is_account
from corpus.dates import today
from corpus.naming import find_game
from corpus.throttling import Limit, visitor
from rulesite.api.errors import Error
from rulesite.api.queries import Paged, Query

Method = TypeVar("Method", bound=Callable[..., Any])


class _AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class Endpoint(APIView):
    content_negotiation_class = _AlwaysJson
    metadata_class = None

    @cached_property
    def origin(self) -> str:
        return settings.PUBLIC_URL or self.request.build_absolute_uri("/").rstrip("/")

    def scope(self, asked: object = None) -> Scope:
        """The game in the address, on the day and for the books that the query or body names."""
        return open_scope(
            self.kwargs["game"],
            reader=self.request.user,
            as_of=getattr(asked, "as_of", None),
            book=self.kwargs.get("book") or getattr(asked, "book", None),
            books=getattr(asked, "books", None),
            origin=self.origin,
        )


def operation(
    name: str, *, token: bool = False, status: int = 200, limit: Limit = REQUESTS, **schema: Any
) -> Callable[[Method], Method]:
    """The method may take `query` and `body`, as Pydantic models, and parts of the path by name."""

    def decorate(method: Method) -> Method:
        hints = get_type_hints(method)
        query, body, returns = hints.get("query"), hints.get("body"), hints["return"]
        takes = inspect.signature(method).parameters

        @wraps(method)
        def handle(view: Endpoint, request: Request, **path: Any) -> HttpResponseBase:
            limit.spend(visitor(request._request))
            if token and not is_account(request.user):
                raise NotAuthenticated("Send a token, as the header Authorization: Bearer TOKEN.")
            storable([request.path, list(request.query_params.lists())])
            arguments = {key: value for key, value in path.items() if key in takes}
            if query:
                arguments["query"] = query.model_validate(query.given_in(request.query_params))
            if body:
                arguments["body"] = body.model_validate(request.data)
            result = method(view, **arguments)
            if isinstance(result, HttpResponseBase):
                return result
            if "game" in path and not token:  # An editor's program must see the text as it is stored.
                result = with_icons_named(result, lambda: find_game(path["game"], request.user))
            return _respond(view, result, arguments.get("query"), status)

        summary, _, description = inspect.cleandoc(method.__doc__ or "").partition("\n")
        described = {
            "operation_id": name,
            "summary": summary,
            "description": description.strip() or summary,
            "tags": [method.__module__.rpartition(".")[2]],
            "auth": [{"token": []}] if token else [{}, {"token": []}],
            "parameters": _parameters(query) if query else [],
            "request": body,
            "responses": _responses(returns, status, method.__name__ == "get") | schema.pop("responses", {}),
        }
        return extend_schema(**described | schema)(handle)  # type: ignore[return-value]

    return decorate


def _respond(view: Endpoint, result: BaseModel, query: Query | None, status: int) -> HttpResponseBase:
    request, data = view.request, result.model_dump(mode="json")
    if isinstance(result, Listing) and isinstance(query, Paged):
        here, window = view.origin + request.get_full_path(), query.window
        after, before = window.offset + window.limit, max(window.offset - window.limit, 0)
        links = {
            "next": replace_query_param(here, "offset", after) if after < result.count else None,
            "previous": replace_query_param(here, "offset", before) if window.offset else None,
        }
        data = {"count": result.count, **links, **data}
    response = Response(data, status=status)
    if request.method not in ("GET", "HEAD"):
        return response
    day = query.as_of if query and query.as_of else today()
    response["ETag"] = f'"{hashlib.sha256(f"{day} {data}".encode()).hexdigest()[:32]}"'
    response["Cache-Control"] = "private, no-cache" if is_account(request.user) else "no-cache"
    patch_vary_headers(response, ["Authorization"])
    return get_conditional_response(request._request, etag=response["ETag"], response=response) or response


def _parameters(query: type[Query]) -> list[OpenApiParameter]:
    schema, parameters = query.model_json_schema(), []
    for name, described in schema["properties"].items():
        kind = described.get("anyOf", [described])[0]
        kind = {key: value for key, value in kind.items() if key not in ("title", "description")}
        required = name in schema.get("required", ())
        parameters.append(
            OpenApiParameter(name, kind, required=required, description=described["description"])
        )
    return sorted(parameters, key=lambda parameter: parameter.name in ("as_of", "limit", "offset"))


def _responses(returns: Any, status: int, cached: bool) -> dict[Any, Any]:
    responses: dict[Any, Any] = {
        "4XX": OpenApiResponse(Error, "The request was refused, and `error` says why.")
    }
    responses[503] = OpenApiResponse(Error, "Try again after `Retry-After` seconds.")
    if cached:
        responses[304] = OpenApiResponse(None, "It has not changed since the ETag in `If-None-Match`.")
    if issubclass(returns, BaseModel):
        responses[status] = OpenApiResponse(
            _page_of(returns) if issubclass(returns, Listing) else returns, "Done."
        )
    return responses


@cache
def _page_of(listing: type[Listing[Any]]) -> type[BaseModel]:
    name = listing.__name__.removeprefix("Listing[").removesuffix("]")
    return create_model(f"{name}Page", __base__=listing, next=(str | None, ...), previous=(str | None, ...))
