"""An admin form that is sent again gets the reply that it got the first time."""

from time import sleep
from typing import Any

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from corpus.receipts import KEPT, SENT_TWICE, digest_of_form, is_form
from rulesite.serving.hosts import View

_LONGEST_TURN = 60  # seconds, after which the process that had the first sending is taken for dead


def repeat_first_reply(get_response: View) -> View:
    """Its view would act again, or find the item changed or gone and blame someone else.

    A receipt cannot do this for every form. It is written in the view's transaction, so it takes SQLite's
    write lock even for a form that only reads, and holds it through the whole of a bulk action.
    """

    def respond(request: Any) -> HttpResponse:
        if not _is_admin_form(request):
            return get_response(request)
        digest = digest_of_form(request)
        while not cache.add(f"at-work:{digest}", True, _LONGEST_TURN):
            sleep(0.05)
        try:
            if first := cache.get(f"reply:{digest}"):
                url, said = first
                for level, text in [*said, (messages.INFO, SENT_TWICE)]:
                    messages.add_message(request, level, text)
                return HttpResponseRedirect(url)
            response = get_response(request)
            said = [(one.level, one.message) for one in request._messages._queued_messages]
            is_refused = said and messages.SUCCESS not in dict(said)
            if isinstance(response, HttpResponseRedirect) and not is_refused:
                cache.set(f"reply:{digest}", (response.url, said), KEPT.total_seconds())
            return response
        finally:
            cache.delete(f"at-work:{digest}")

    return respond


def _is_admin_form(request: HttpRequest) -> bool:
    """With htmx the page stays, so the same again is meant."""
    return (
        request.method == "POST"
        and request.path.startswith(reverse("admin:index"))
        and request.user.is_authenticated
        and "HX-Request" not in request.headers
        and is_form(request)
    )
