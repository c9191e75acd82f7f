"""Ways to narrow the list of rulings."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from corpus.admin.pages import ids_in
from rulings.models import Citation


def unresolved_citations() -> QuerySet[Citation]:
    return Citation.objects.filter(lineage=None, card=None).exclude(kind=Citation.Kind.MENTION)


class CitationFilter(admin.SimpleListFilter):
    title = "citations"
    parameter_name = "citations"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("unresolved", "One was not found"), ("none", "Cites nothing")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "unresolved":
            return queryset.filter(pk__in=unresolved_citations().values("ruling"))
        citing = Citation.objects.exclude(kind=Citation.Kind.MENTION).values("ruling")
        return queryset.exclude(pk__in=citing) if self.value() == "none" else queryset


class RuleFilter(admin.SimpleListFilter):
    """Reached from a rule's own page, and listed only then."""

    title = parameter_name = "rule"
    column = "lineage"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(chosen, f"The chosen {self.title}")] if (chosen := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        cited = Citation.objects.filter(**{f"{self.column}__in": ids_in([self.value()])})
        return queryset.filter(pk__in=cited.exclude(kind=Citation.Kind.MENTION).values("ruling"))


class CardFilter(RuleFilter):
    title = parameter_name = column = "card"
