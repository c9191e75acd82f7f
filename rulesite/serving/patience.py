"""A form waits only so long for the write lock, and what was typed into it is not lost."""

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from corpus.admin import pages
from corpus.waiting import Busy, is_busy, waiting_at_most
from rulesite.health import DATABASE_DOWN, unavailable
from rulesite.serving.hosts import View


class PatienceMiddleware:
    """For every view that does not show `Busy` in its own form."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Only a browser has the cookie. A program waits for as long as the database lets it.
        if request.method != "POST" or settings.CSRF_COOKIE_NAME not in request.COOKIES:
            return self.get_response(request)
        try:
            with waiting_at_most(pages.PATIENCE):
                return self.get_response(request)
        except (OperationalError, InterfaceError):  # in setting the limit: a view's errors do not come here
            return unavailable(DATABASE_DOWN)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not is_busy(error):
            return None
        return _held_form(request) if _can_be_held(request) else unavailable(str(Busy()))


def _can_be_held(request: HttpRequest) -> bool:
    """A password is never written into a page."""
    return (
        request.resolver_match is not None
        and request.resolver_match.app_name == "admin"
        and request.user.is_authenticated
        and "csrfmiddlewaretoken" in request.POST
        and "HX-Request" not in request.headers
        and not any("password" in name for name in request.POST)
    )


def _held_form(request: HttpRequest) -> HttpResponse:
    """It sends the same again, with the versions that the editor saw, so a change meanwhile is a conflict."""
    sent = [(name, value) for name, values in request.POST.lists() for value in values]
    response = pages.page(
        request,
        "held",
        "Not saved yet",
        refusal=Busy(),
        sent=sent,
        typed=[value for _, value in sent if len(value.split(maxsplit=1)) > 1],
        files=[(name, [file.name for file in files]) for name, files in request.FILES.lists()],
    )
    response.status_code = Busy.status
    add_never_cache_headers(response)
    return response
