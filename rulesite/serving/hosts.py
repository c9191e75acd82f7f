"""Telling whoever reaches the site by an unknown name what to set. Django would log a traceback."""

from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest

View = Callable[[HttpRequest], HttpResponse]


def known_hosts_only(get_response: View) -> View:
    def check(request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            message = "This site does not answer to that name. Its operator can set RULESITE_PUBLIC_URL."
            return HttpResponseBadRequest(message, content_type="text/plain")
        return get_response(request)

    return check
