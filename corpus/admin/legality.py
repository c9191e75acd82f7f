"""Formats, bans and patch notes."""

from typing import Any

from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from corpus.actions.patch_notes import save_patch_note
from corpus.admin.forms import ItemForm
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, Tone, admin_url, badge, ids_in
from corpus.admin.roles import games_of
from corpus.dates import today
from corpus.models import Format, Legality, PatchNote

_TONES: dict[str, Tone] = {"legal": "good", "banned": "bad", "not_legal": "plain"}


@admin.register(Format)
class FormatAdmin(ItemAdmin):
    introduction = "The ways to play that have a ban list of their own."
    list_display = ["name", "game"]
    list_select_related = ["game"]
    search_fields = ["name"]
    fields = ["game", "name", "slug"]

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
        if self.instance.pk is None:
            self.initial = {"effective_date": today(), **self.initial}


@admin.register(Legality)
class LegalityAdmin(ItemAdmin):
    form = LegalityForm
    introduction = (
        "To lift a ban, add a later entry that says “legal”. The earlier one still answers for its dates."
    )
    list_display = ["named", "standing", "format", "effective_date", "game"]
    list_select_related = ["game", "card", "format"]
    list_filter = ["status", FormatFilter]
    ordering = [F("effective_date").desc(nulls_last=True), "-pk"]
    search_fields = ["card__name", "card_name", "format__name", "reason"]
    fieldsets = [
        (
            None,
            {"fields": ["game", "card", "format", "status", ("effective_date", "announced_date"), "reason"]},
        ),
        ("More", {"fields": ["card_name", "source_url", "patch_note"], "classes": ["collapse"]}),
    ]

    @admin.display(description="Card", ordering="card__name_key")
    def named(self, entry: Legality) -> str:
        return str(entry.card or entry.card_name)

    @admin.display(description="Status", ordering="status")
    def standing(self, entry: Legality) -> str:
        return badge(entry.get_status_display(), _TONES.get(entry.status, "warning"))


@admin.register(PatchNote)
class PatchNoteAdmin(ItemAdmin):
    list_display = ["title", "release", "date", "category", "game"]
    list_select_related = ["game"]
    search_fields = ["title", "release", "summary", "body"]
    fieldsets = [
        (None, {"fields": ["game", "title", ("date", "release"), "summary", "body", "rules", "cards"]}),
        ("More", {"fields": ["category", "source_url", "slug"], "classes": ["collapse"]}),
    ]

    def write(self, request: HttpRequest, item: PatchNote, form: Any) -> None:
        data = form.cleaned_data
        save_patch_note(item, by=request.user, rules=data["rules"], cards=data["cards"], reason=data["why"])
