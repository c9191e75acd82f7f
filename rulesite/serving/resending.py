"""An admin form that is sent again gets the reply that it got the first time."""

from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from corpus.receipts import KEPT, SENT_TWICE, digest_of_form, is_form
from rulesite.serving.hosts import View

_at_work: WeakValueDictionary[str, Any] = WeakValueDictionary()


def repeat_first_reply(get_response: View) -> View:
    """Its view would find the item changed or gone, and report a failure or blame someone else.

    Only the reply rests on the cache. Acting once rests on versions and receipts.
    """

    def respond(request: Any) -> HttpResponse:
        if not _is_admin_form(request):
            return get_response(request)
        key = f"reply:{digest_of_form(request)}"
        with _at_work.setdefault(key, Lock()):
            if first := cache.get(key):
                url, said = first
                for level, text in [*said, (messages.INFO, SENT_TWICE)]:
                    messages.add_message(request, level, text)
                return HttpResponseRedirect(url)
            response = get_response(request)
            said = [(one.level, one.message) for one in request._messages._queued_messages]
            if isinstance(response, HttpResponseRedirect) and messages.SUCCESS in dict(said):
                cache.set(key, (response.url, said), KEPT.total_seconds())
            return response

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
