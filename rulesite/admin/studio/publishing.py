"""Publishing an edition, with a last look at what that does, and taking it back."""

from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.formats import date_format

from corpus.actions.editions import publish_edition, unpublish_edition
from corpus.actions.items import lock
from corpus.admin.editions import standings
from corpus.admin.forms import ReasonForm
from corpus.admin.pages import admin_url, ask, show_refusal
from corpus.admin.roles import acts_as
from corpus.comparing import compare
from corpus.dates import today
from corpus.errors import Conflict, RulesiteError
from corpus.models import Edition, Role
from corpus.timeline import predecessor
from corpus.tree import tree_of
from rulesite.admin.studio.changes import fallout_of, tally
from rulesite.admin.studio.forms import Radios, offer
from rulesite.admin.studio.frame import edition_page


class PublishForm(ReasonForm):
    when = forms.ChoiceField(label="In force", widget=Radios)
    date = forms.DateField(
        required=False, help_text="Until a future date it shows as upcoming, and then takes effect by itself."
    )
    field_order = ["when", "date"]

    def __init__(self, request: HttpRequest, edition: Edition) -> None:
        super().__init__(request)
        published = list(edition.book.editions.published().defer("report", "manuscript"))
        self.undated = next((other for other in published if other.effective_date is None), None)
        choices = [("today", "From today"), ("date", "From another date")]
        if not published:
            choices.insert(0, ("always", "Now, and for all earlier dates"))
        elif not self.undated:
            choices.append(("always", "Before all the other editions"))
        offer(self, "when", choices)
        is_first = not published or (edition.published_at and not self.undated)
        when = "date" if edition.effective_date else "always" if is_first else "today"
        self.initial = {"when": when, "date": edition.effective_date}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("when") == "date" and "date" in data and not data["date"]:
            self.add_error("date", "Give the day on which it takes effect.")
        return data


def publish_view(request: HttpRequest, edition: Edition) -> HttpResponse:
    if not acts_as(request, Role.EDITOR, edition.owning_game):
        raise PermissionDenied
    if edition.is_public:
        messages.info(request, f"{edition} has already been published.")
        return HttpResponseRedirect(admin_url(edition))
    form = PublishForm(request, edition)
    if form.is_valid():
        day = {"today": today(), "date": form.cleaned_data["date"]}.get(form.cleaned_data["when"])
        try:
            messages.success(request, _publish(request, edition, day, form.cleaned_data["why"]))
        except RulesiteError as error:
            show_refusal(form, error)
        else:
            return HttpResponseRedirect(admin_url(edition))
    earlier, tree = predecessor(edition), tree_of(edition)
    return edition_page(
        request,
        edition,
        "publish",
        "",
        form=form,
        earlier=earlier,
        counts=tally(compare(tree_of(earlier), tree)) if earlier else {},
        total=len(tree.rules),
        to_proofread=sum(rule.is_doubtful for rule in tree.rules),
        fallout=fallout_of(edition),
    )


@transaction.atomic
def _publish(request: HttpRequest, shown: Edition, day: date | None, reason: str) -> str:
    lock(shown.owning_game)
    edition = Edition.objects.filter(
        pk=shown.pk, stamp=request.POST.get("stamp", "").replace("\0", "")
    ).first()
    if edition is None:
        raise Conflict("Someone changed this edition after you opened the page. Look it over, then publish.")
    edition.effective_date = day
    if day is None:  # Having been published before is what lets a later edition stay undated.
        edition.published_at = edition.published_at or timezone.now()
    publish_edition(edition, by=request.user, reason=reason)
    outcomes = {
        "in force": "It is in force.",
        "upcoming": f"It takes effect by itself on {date_format(day or today())}.",
        "past": "A later edition is in force, so it holds only for earlier dates.",
    }
    return f"Published {edition}. {outcomes[standings(edition.book.editions.all())[edition]]}"


def unpublish_view(request: HttpRequest, edition: Edition) -> HttpResponse:
    form, earlier = ReasonForm(request), predecessor(edition)
    instead = f"{earlier.label} holds in its place." if earlier else "No earlier edition takes its place."

    def unpublish() -> str:
        unpublish_edition(edition, by=request.user, reason=form.cleaned_data["why"])
        return f"{edition} is a draft again."

    return ask(
        request,
        "Unpublish this edition?",
        form,
        unpublish,
        back=admin_url(edition),
        button="Unpublish",
        subjects=[edition],
        explanation=f"It becomes a draft, and readers’ links to it stop working. {instead}",
        danger=True,
        refusal="" if edition.is_public else "It is a draft already.",
    )
