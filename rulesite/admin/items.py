"""Two pages that every kind of item has, and that need more than its own layer: revert, and view on site."""

from typing import Any

from django.apps import apps
from django.contrib import admin, messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST

from assistant.lookups.links import Links
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import admin_url, ids_in, return_url
from corpus.dates import today
from corpus.errors import RulesiteError
from corpus.models import Book, Card, Edition, Legality, PatchNote, Printing, Section, Term
from rulings.actions.history import revert_item
from rulings.models import Erratum, Ruling


@require_POST
def revert_view(request: HttpRequest, app: str, model: str, pk: int) -> HttpResponse:
    item = _item(request, app, model, pk)
    [item.version] = ids_in([request.POST.get("version")]) or [item.version]
    [history_id] = ids_in([request.POST.get("history_id")]) or [0]
    try:
        revert_item(item, history_id, by=request.user)
    except RulesiteError as error:
        messages.error(request, f"Nothing was reverted. {error}")
    else:
        past = item.history.get(history_id=history_id).instance
        kept = (
            "" if past.is_public == item.is_public else f" It stays {'un' * (not item.is_public)}published."
        )
        messages.success(
            request, f"That version is back. The one that it replaced stays in the history.{kept}"
        )
    return HttpResponseRedirect(return_url(request, admin_url(item, "history")))


def on_site_view(request: HttpRequest, app: str, model: str, pk: int) -> HttpResponse:
    return HttpResponseRedirect(_address(_item(request, app, model, pk)))


def _address(item: Any) -> str:
    start = item.date if isinstance(item, Ruling | PatchNote) else None
    links = Links(item.owning_game, as_of=start if start and start > today() else None)
    match item:
        case Section():
            return links.section(item.edition, item.ref)
        case Edition():
            return links.edition(item)
        case Book() if edition := item.editions.on(today()).first():
            return links.edition(edition)
        case Ruling():
            return links.ruling(item.pk)
        case Erratum():
            return links.erratum(item.pk)
        case Term():
            return links.term(item.pk)
        case Card():
            return links.card(item.code)
        case Printing() | Legality() if item.card:
            return links.card(item.card.code)
        case PatchNote():
            return links.patch_note(item.slug)
    return links.home()


def _item(request: HttpRequest, app: str, model: str, pk: int) -> Any:
    try:
        kind = apps.get_model(app, model)
    except LookupError:
        raise Http404 from None
    model_admin = admin.site.get_model_admin(kind) if admin.site.is_registered(kind) else None
    if not isinstance(model_admin, ItemAdmin):
        raise Http404
    return model_admin.row_or_404(request, pk)
