"""A form that is sent twice, as by a double click on a slow link, acts once."""

import json
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from corpus.models import Receipt

KEPT = timedelta(days=1)


def once(
    request: HttpRequest, act: Callable[[], HttpResponse], on_repeat: Callable[[], None] = lambda: None
) -> HttpResponse:
    """Runs `act` in a transaction. If it redirects, a repeat of the request goes there too and does nothing.

    The CSRF token is masked anew for each page that is shown, so only the same content from the same showing
    is a repeat. One that arrives while the first is at work waits for it, on the receipt's key.
    """
    if request.method != "POST" or "csrfmiddlewaretoken" not in request.POST:
        return act()
    with transaction.atomic():
        receipt, is_new = Receipt.objects.get_or_create(key=_digest(request))
        if not is_new:
            on_repeat()
            return HttpResponseRedirect(receipt.led_to)
        response = act()
        if isinstance(response, HttpResponseRedirect):
            receipt.led_to = response.url
            receipt.save()
            Receipt.objects.filter(at__lt=timezone.now() - KEPT).delete()
        else:  # It was refused, or shows something that is not kept.
            receipt.delete()
        return response


def _digest(request: HttpRequest) -> str:
    files = [(name, file.name, file.size) for name in request.FILES for file in request.FILES.getlist(name)]
    sent = [request.user.pk, request.get_full_path(), sorted(request.POST.lists()), files]
    return salted_hmac("receipt", json.dumps(sent), algorithm="sha256").hexdigest()
