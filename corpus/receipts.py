"""A form that is sent twice, as by a double click on a slow link, acts once."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.core.files import File
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from corpus.models import Receipt

KEPT = timedelta(days=1)
SENT_TWICE = "It was sent twice, and counted once."


def once(
    request: HttpRequest,
    act: Callable[[], HttpResponse],
    on_repeat: Callable[[], None] = lambda: None,
    instead: str = "",
) -> HttpResponse:
    """Runs `act` in a transaction. If it redirects, a repeat of the request goes there too and does nothing.

    If it shows a page, a repeat goes to `instead`, or without that runs again. One that arrives while the
    first is at work waits for it, on the receipt's key.
    """
    if not is_form(request):
        return act()
    with transaction.atomic():
        receipt, is_new = Receipt.objects.get_or_create(key=digest_of_form(request))
        if not is_new:
            on_repeat()
            return HttpResponseRedirect(receipt.led_to)
        response = act()
        receipt.led_to = response.url if isinstance(response, HttpResponseRedirect) else instead
        if receipt.led_to:
            receipt.save()
            Receipt.objects.filter(at__lt=timezone.now() - KEPT).delete()
        else:  # It was refused.
            receipt.delete()
        return response


def is_form(request: HttpRequest) -> bool:
    return request.method == "POST" and "csrfmiddlewaretoken" in request.POST


def digest_of_form(request: HttpRequest) -> str:
    """The CSRF token is masked anew for each page that is shown, so a repeat is from the same showing."""
    files = [(name, file.name, _digest(file)) for name, given in request.FILES.lists() for file in given]
    sent = [request.user.pk, request.get_full_path(), sorted(request.POST.lists()), files]
    return salted_hmac("receipt", json.dumps(sent), algorithm="sha256").hexdigest()


def _digest(file: "File[Any]") -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
