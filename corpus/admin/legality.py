"""Formats, bans and patch notes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.text import capfirst

from corpus.actions.formats import save_format
from corpus.actions.patch_notes import save_patch_note
from corpus.admin.forms import ItemForm
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, Panel, Tone, admin_url, badge, ids_in
from corpus.admin.roles import games_of
from corpus.admin.states import State, state_of
from corpus.admin.text_fields import StatusesField
from corpus.dates import today
from corpus.models import Format, Legality, PatchNote

_TONES: dict[str, Tone] = {"legal": "good", "banned": "bad", "not_legal": "plain"}


class FormatForm(ItemForm):
    statuses = StatusesField(
        label="Its own statuses", help_text="One to a line, with what it counts as: “chained: restricted”."
    )


@admin.register(Format)
class FormatAdmin(ItemAdmin):
    form = FormatForm
    introduction = "The ways to play that have a ban list of their own."
    list_display = ["name", "game"]
    list_select_related = ["game"]
    search_fields = ["name"]
    fields = ["game", "name", "statuses", "slug"]

    def write(self, request: HttpRequest, item: Format, form: Any) -> None:
        save_format(item, by=request.user, reason=form.cleaned_data["why"])

    def links(self, request: HttpRequest, item: Format) -> list[Link]:
        return [Link("Its ban list", admin_url(Legality, format=item.pk), "block")]


class FormatFilter(admin.SimpleListFilter):
    title = parameter_name = "format"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(str(one.pk), one.name) for one in Format.objects.filter(game__in=games_of(request))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(format__in=ids_in([self.value()])) if self.value() else queryset


class LegalityForm(ItemForm):
    def set_up(self) -> None:
        url = admin_url(Format, "add", game=self.request.GET.get("game"), next=self.request.get_full_path())
        self.fields["format"].help_text = format_html(
            'Not there? <a class="rs-link" href="{}">Add a format</a>.', url
        )
        self.fields["effective_date"].help_text = "Empty: it has always been so."
        self.fields[
            "announced_date"
        ].help_text = "Readers see it from this day. Empty: it is listed once it takes effect."
        if self.instance.pk is None:
            self.initial = {"effective_date": today(), "announced_date": today(), **self.initial}

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        is_old_news = (data.get("effective_date") or date.min) < today()
        if self.instance.pk is None and is_old_news and data.get("announced_date") == today():
            data["announced_date"] = None  # That was only the form's proposal.
        if "status" in self.changed_data and "label" not in self.changed_data and "label" in data:
            data["label"] = ""  # That was the word for the old status.
        elif play_format := data.get("format"):
            data["status"] = play_format.statuses.get(data.get("label", "").lower(), data.get("status"))
        return data


def legality_states(entries: Sequence[Legality]) -> dict[int, State]:
    ends = Legality.objects.filter(pk__in=[entry.pk for entry in entries]).ends()
    return {entry.pk: _state(entry, ends[entry.pk]) for entry in entries}


def _state(entry: Legality, end: date | None) -> State:
    state = state_of(entry.effective_date, end, known_from=entry.announced_date)
    is_unannounced = state.name == "Upcoming" and entry.announced_date is None
    return replace(state, detail=f"{state.detail}, not announced") if is_unannounced else state


@admin.register(Legality)
class LegalityAdmin(ItemAdmin):
    form = LegalityForm
    introduction = (
        "To lift a ban, add a later entry that says “legal”. The earlier one still answers for its dates."
    )
    list_display = ["named", "standing", "format", "state", "game"]
    list_select_related = ["game", "card", "format"]
    list_filter = ["status", FormatFilter]
    ordering = [F("effective_date").desc(nulls_last=True), "-pk"]
    search_fields = ["card__name", "card_name", "format__name", "reason"]
    fieldsets = [
        (
            None,
            {
                "fields": [
                    "game",
                    "card",
                    "format",
                    "status",
                    ("label", "amount"),
                    ("effective_date", "announced_date"),
                    "reason",
                ]
            },
        ),
        ("More", {"fields": ["card_name", "source_url", "patch_note"], "classes": ["collapse"]}),
    ]

    def panels(self, request: HttpRequest, item: Legality) -> list[Panel]:
        stored = Legality.objects.get(pk=item.pk)  # `item` may hold what a refused form said.
        return [Panel("Today", text=f"{legality_states([stored])[item.pk]}.")]

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        states = legality_states(rows)
        for row in rows:
            row.state = states[row.pk]

    @admin.display(description="Today", ordering="effective_date")
    def state(self, entry: Any) -> str:
        return entry.state.html

    @admin.display(description="Card", ordering="card__name_key")
    def named(self, entry: Legality) -> str:
        return str(entry.card or entry.card_name)

    @admin.display(description="Status", ordering="status")
    def standing(self, entry: Legality) -> str:
        return badge(capfirst(entry.standing), _TONES.get(entry.status, "warning"))


@admin.register(PatchNote)
class PatchNoteAdmin(ItemAdmin):
    list_display = ["title", "release", "state", "category", "game"]
    list_select_related = ["game"]
    search_fields = ["title", "release", "summary", "body"]
    fieldsets = [
        (None, {"fields": ["game", "title", ("date", "release"), "summary", "body", "rules", "cards"]}),
        ("More", {"fields": ["category", "source_url", "slug"], "classes": ["collapse"]}),
    ]

    def write(self, request: HttpRequest, item: PatchNote, form: Any) -> None:
        data = form.cleaned_data
        save_patch_note(item, by=request.user, rules=data["rules"], cards=data["cards"], reason=data["why"])

    @admin.display(description="Today", ordering="date")
    def state(self, note: PatchNote) -> str:
        return state_of(note.date, known_from=note.date).html
