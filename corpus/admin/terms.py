"""The glossary."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Panel, shorten
from corpus.admin.states import DRAFT, edition_states, state_of
from corpus.dates import today
from corpus.models import Term


class InForceFilter(admin.SimpleListFilter):
    title = "standing"
    parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("current", "In force"), ("other", "Of other editions")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        current = Q(pk__in=Term.objects.on(today()).values("pk"))
        return queryset.filter({"current": current, "other": ~current}.get(self.value() or "", Q()))


@admin.register(Term)
class TermAdmin(ItemAdmin):
    list_display = ["name", "meaning", "glossary", "state", "game"]
    list_filter = [InForceFilter]
    search_fields = ["name", "keys", "definition"]
    fieldsets = [
        (None, {"fields": ["game", "name", "definition", "aliases", "lineage"]}),
        ("More", {"fields": ["summary", "category", "page"], "classes": ["collapse"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        terms = super().get_queryset(request).select_related("game", "edition__book")
        return terms.defer("edition__report", "edition__manuscript", "game__profile")

    def panels(self, request: HttpRequest, item: Term) -> list[Panel]:
        note = "It comes from this edition’s glossary, and is in force only while the edition is."
        return [Panel(str(item.edition), text=note)] if item.edition else []

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        states = edition_states(row.edition.book for row in rows if row.edition)
        for row in rows:
            row.state = states.get(row.edition_id, DRAFT) if row.edition else state_of(None)

    @admin.display(description="Today")
    def state(self, term: Any) -> str:
        return term.state.html

    @admin.display(description="Definition")
    def meaning(self, term: Term) -> str:
        return shorten(term.summary or term.definition, 120)

    @admin.display(description="Edition", ordering="edition")
    def glossary(self, term: Term) -> str:
        return str(term.edition or "All")
