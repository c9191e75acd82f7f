"""The pages that withdraw or supersede rulings, and revoke errata, one or several at a time."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse

from corpus.access import require
from corpus.admin.forms import ReasonForm
from corpus.admin.pages import Link, admin_url, ask, counted, ids_in, return_url
from corpus.admin.pickers import PickOne
from corpus.admin.roles import games_of
from corpus.dates import today
from corpus.errors import Conflict, Forbidden, InvalidInput
from corpus.models import Role
from rulings.actions.errata import revoke_erratum
from rulings.actions.rulings import supersede_ruling, withdraw_ruling
from rulings.admin.doubts import chosen_edition
from rulings.admin.states import erratum_state
from rulings.models import Erratum, Ruling


class ReplacementForm(ReasonForm):
    replacement = PickOne(Ruling, required=True, label="Or choose a ruling that is written already")
    field_order = ["replacement"]


class RevocationForm(ReasonForm):
    day = forms.DateField(label="From", required=False, help_text="It still applies to earlier dates.")
    field_order = ["day"]


def chosen(request: HttpRequest, model: type[Model], parameter: str = "id") -> list[Any]:
    """The rows that the address names, among those that the user may see."""
    rows = admin.site.get_model_admin(model).get_queryset(request)
    found = list(rows.filter(pk__in=ids_in(request.GET.getlist(parameter))).order_by("pk"))
    if not found:
        raise Http404
    return found


def withdraw_view(request: HttpRequest) -> HttpResponse:
    rulings, form = chosen(request, Ruling), ReasonForm(request)

    def run() -> str:
        for ruling in rulings:
            withdraw_ruling(ruling, by=request.user, reason=form.cleaned_data["why"])
        return f"Withdrew {counted(len(rulings), 'ruling')}."

    return ask(
        request,
        f"Withdraw {_these(rulings, 'ruling')}?",
        form,
        run,
        back=admin_url(Ruling),
        button="Withdraw",
        subjects=rulings,
        explanation="A withdrawn ruling leaves search and answers at once. You can publish it again."
        + " What it replaced will stand again."
        * any(one.replaces.exists() and not one.ends_on for one in rulings),
        danger=True,
        refusal=_refusal(request, rulings),
    )


def supersede_view(request: HttpRequest) -> HttpResponse:
    rulings, form = chosen(request, Ruling), ReplacementForm(request)
    game, back = rulings[0].game, return_url(request, admin_url(Ruling))
    form.fields["replacement"].widget.attrs["data-game"] = game.pk

    def run() -> str:
        replacement = form.cleaned_data["replacement"]
        if any(ruling.game != replacement.game for ruling in rulings):
            raise InvalidInput("A ruling and its replacement must belong to one game.")
        for ruling in rulings:
            supersede_ruling(ruling, replacement, by=request.user, reason=form.cleaned_data["why"])
        return f"Superseded {counted(len(rulings), 'ruling')}."

    edition = chosen_edition(request, games_of(request))
    start = max(today(), (edition and edition.effective_date) or today())
    query = {"supersedes": [one.pk for one in rulings], "date": start, "edition": edition and edition.pk}
    anew = admin_url(Ruling, "add", game=game.pk, **query, next=back)
    return ask(
        request,
        f"Supersede {_these(rulings, 'ruling')}",
        form,
        run,
        back=back,
        button="Supersede",
        subjects=rulings,
        explanation="Search and answers will use the replacement, and the old ruling’s page will lead to it.",
        links=[Link("Write the replacement", anew, "edit")],
        refusal=_refusal(request, rulings),
    )


def revoke_view(request: HttpRequest) -> HttpResponse:
    errata, form = chosen(request, Erratum), RevocationForm(request)
    edition = chosen_edition(request, games_of(request))
    starts = [one.effective_date for one in (edition, *errata) if one and one.effective_date]
    form.initial = {"day": max([today(), *starts])}

    def run() -> str:
        if draft := next((one for one in errata if one.is_draft), None):
            raise Conflict(f"{draft} is a draft, so there is nothing to revoke. Delete it, or leave it out.")
        day = form.cleaned_data["day"]
        running = [one for one in errata if (one.revoked_date or date.max) > max(day or today(), today())]
        for erratum in running:
            revoke_erratum(erratum, by=request.user, day=day, reason=form.cleaned_data["why"])
        said = f"Revoked {counted(len(running), 'erratum', 'errata')}."
        if skipped := len(errata) - len(running):
            said += f" Skipped {skipped:,} that had been revoked already."
        return said

    title = f"Revoke {_these(errata, 'erratum', 'errata')}?"
    return ask(
        request,
        title,
        form,
        run,
        back=admin_url(Erratum),
        button="Revoke",
        subjects=[f"{one} ({erratum_state(one)})" for one in errata],
        danger=True,
        refusal=_refusal(request, errata),
    )


def _refusal(request: HttpRequest, items: Sequence[Ruling | Erratum]) -> Forbidden | None:
    """What the operation would say, so that a contributor is told before being asked."""
    try:
        for game in {item.game for item in items} if request.method == "GET" else ():
            require(request.user, Role.EDITOR, game)
    except Forbidden as error:
        return error
    return None


def _these(items: Sequence[object], *nouns: str) -> str:
    return f"this {nouns[0]}" if len(items) == 1 else counted(len(items), *nouns)
