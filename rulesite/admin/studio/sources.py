"""Sources: how each list or book is read, and whether its address is watched."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html

from corpus.admin.forms import AskingForm
from corpus.admin.pages import Link, admin_url, ask, badge, counted, shorten
from corpus.admin.scoped import ScopedAdmin
from corpus.models import Game, Import, Role, Source
from importing.options import KIND_NAMES, described
from importing.report import Report
from importing.watching import set_watched, waiting_news


class WatchForm(AskingForm):
    url = forms.URLField(label="Address", max_length=2000, required=False, assume_scheme="https")
    watched = forms.BooleanField(
        label="Look at it daily",
        required=False,
        help_text="A change becomes a draft edition or a plan, and waits on the dashboard. Saving looks now.",
    )


@admin.register(Source)
class SourceAdmin(ScopedAdmin):
    view_role = Role.EDITOR
    introduction = "Where lists and books come from, and how each is read. An address can be watched."
    list_display = ["name", "read_as", "watching", "game"]
    list_filter = ["watched"]
    search_fields = ["name", "url"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).exclude(kind="export").select_related("game")

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        source = self.row_or_404(request, object_id)
        form = WatchForm(request, initial={"url": source.url, "watched": source.watched})

        def save() -> str:
            set_watched(source, form.cleaned_data["watched"], by=request.user, url=form.cleaned_data["url"])
            return f"{source} is {'' if form.cleaned_data['watched'] else 'not '}watched."

        facts = [f"Read as {self.read_as(source)}.", f"On the command line, its key is “{source.key}”."]
        facts += [self.watching(source)] * source.watched
        return ask(request, source.name, form, save, back=admin_url(Source), button="Save", subjects=facts)

    def read_as(self, source: Any) -> str:
        choices = {name: value for name, value in source.choices.items() if name != "kind"}
        return "; ".join(filter(None, [KIND_NAMES[source.kind], described(choices)]))

    def watching(self, source: Source) -> str:
        if not source.watched:
            return "Not watched" if source.url else "No address"
        day = date_format(timezone.localdate(source.checked_at)) if source.checked_at else ""
        if source.error:
            return format_html("{} {}", badge(f"Failed on {day}", "bad"), source.error)
        return badge(f"Looked on {day}" if day else "Watched", "good")


def source_tasks(games: Sequence[Game]) -> list[tuple[int, Link]]:
    """For the dashboard, by game."""
    failing = Source.objects.filter(game__in=games, watched=True).exclude(error="")
    tasks = [
        (
            one.game_id,
            Link(f"{one} cannot be checked. {shorten(one.error, 300)}", admin_url(one), "cloud_off"),
        )
        for one in failing
    ]
    for record in waiting_news().filter(game__in=games):
        tasks.append((record.game_id or 0, Link(_news(record), admin_url(record), "update")))
    return tasks


def _news(record: Import) -> str:
    if record.error:
        return f"{record} has changed at its address, and could not be imported. {shorten(record.error, 300)}"
    report = Report.model_validate(record.report)
    parts = [counted(sum(report.outcomes.values()) - len(report.editions), "difference")]
    parts += [f"{counted(len(report.affected), 'ruling')} affected"] * bool(report.affected)
    waiting = "a draft edition" if report.editions else "a plan"
    return f"{record} has changed at its address, and {waiting} is waiting: {', '.join(parts)}"
