"""Prepared questions: on their rule, and in a list."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from assistant.admin import preparing
from corpus.admin.forms import likely_game
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, Panel, admin_url, badge, ids_in, run_each, shorten
from corpus.admin.related import RELATED
from corpus.admin.roles import acts_as, games_of
from corpus.admin.rules import rule_names
from corpus.admin.scoped import View
from corpus.models import Card, Item, Lineage, Role
from rulings.actions.prepared import add_question, change_question
from rulings.admin.filters import RuleFilter
from rulings.models import PreparedQuestion
from rulings.prepared import Standing, standings

MAX_LISTED = 20
_WARNINGS = {Standing.CURRENT: "", Standing.COMING: "For a wording to come", Standing.LAPSED: "Lapsed"}


class PassageFilter(RuleFilter):
    def queryset(self, request: HttpRequest, queryset: Any) -> QuerySet[Any]:
        rule = Lineage.objects.filter(pk__in=ids_in([self.value()])).first()
        return queryset.on_rule(rule) if rule else queryset.none()


class StandingFilter(admin.SimpleListFilter):
    title = parameter_name = "wording"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(Standing.LAPSED, "Has changed since")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        return queryset.filter(
            pk__in=[one.pk for one, at in standings(queryset).items() if at == self.value()]
        )


@admin.register(PreparedQuestion)
class PreparedQuestionAdmin(ItemAdmin):
    introduction = (
        "Questions in fans’ words, which lead search to the rule that answers them. Readers never see them. "
        "One lapses when its rule is reworded."
    )
    list_display = ["question", "rule", "writer", "game"]
    list_display_links = ["question"]
    list_filter = ["written_by", StandingFilter, PassageFilter]
    ordering = ["pk"]
    search_fields = ["text"]
    fields = ["game", "text", "lineage", "written_by"]
    actions = ["renew", "delete_selected"]
    view_on_site = False  # type: ignore[assignment]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("game").defer("game__profile")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"written_by": PreparedQuestion.Writer.EDITOR, **super().get_changeform_initial_data(request)}

    def write(self, request: HttpRequest, item: PreparedQuestion, form: Any) -> None:
        (change_question if item.pk else add_question)(item, by=request.user, reason=form.cleaned_data["why"])

    @admin.action(description="Still answered by its rule", permissions=["editor"])
    def renew(self, request: HttpRequest, questions: QuerySet[PreparedQuestion]) -> None:
        def confirm(question: PreparedQuestion) -> None:
            change_question(question, by=request.user, reason="Still answered by its rule")

        run_each(request, questions, confirm, "Confirmed", "question")

    def list_views(self) -> dict[str, View]:
        return super().list_views() | preparing.VIEWS

    def list_links(self, request: HttpRequest) -> list[Link]:
        games = games_of(request, Role.EDITOR)
        game = likely_game(request, games)
        url = admin_url(PreparedQuestion, "prepare", game=game and game.pk)
        return [Link("Prepare questions…", url, "auto_awesome")] if games else []

    def links(self, request: HttpRequest, item: PreparedQuestion) -> list[Link]:
        return [Link("Open the rule", name.url, "article") for name in rule_names([item.lineage_id]).values()]

    def panels(self, request: HttpRequest, item: PreparedQuestion) -> list[Panel]:
        panels = [Panel("First written by", text=item.model_name)] if item.model_name else []
        if standings([item])[item] == Standing.LAPSED:
            advice = (
                "Its rule has changed, so search no longer uses it. If the rule still answers it, save it."
            )
            panels.insert(0, Panel("Lapsed", text=advice))
        return panels

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        names = rule_names(row.lineage_id for row in rows)
        found = standings(rows)
        for row in rows:
            row.rule_name, row.standing = names.get(row.lineage_id, "A removed rule"), found[row]

    @admin.display(description="Question", ordering="text")
    def question(self, row: PreparedQuestion) -> str:
        return shorten(row.text, 120)

    def rule(self, row: Any) -> str:
        return str(row.rule_name)

    @admin.display(description="Standing", ordering="written_by")
    def writer(self, row: Any) -> str:
        tone: Any = "warning" if row.standing == Standing.LAPSED else "plain"
        return badge(_described(row, row.standing), tone)


class QuestionsOnRules:
    def links(self, target: Lineage | Card) -> list[Link]:
        return []

    def panels(self, request: HttpRequest, target: Lineage | Card) -> list[Panel]:
        if isinstance(target, Card):
            return []
        game = target.owning_game
        questions = list(game.prepared_questions.on_rule(target).order_by("written_by", "-pk")[:MAX_LISTED])
        found = sorted(
            standings(questions).items(), key=lambda pair: (pair[1] == Standing.LAPSED, pair[0].pk)
        )
        links = [Link(shorten(one.text), admin_url(one), note=_described(one, at)) for one, at in found]
        is_editor = acts_as(request, Role.EDITOR, game)
        if links:
            label = "List or delete them" if is_editor else "List them"
            links.append(Link(label, admin_url(PreparedQuestion, rule=target.pk), "list"))
        if is_editor:
            adding = admin_url(PreparedQuestion, "add", game=game.pk, lineage=target.pk)
            links.append(Link("Add a question", adding, "add"))
        return [Panel("Prepared questions", links)] if links else []

    def counts(self, book_id: int) -> dict[str, dict[int, int]]:
        return {}  # Nearly every rule has some, so a count in the outline would say nothing.

    def models(self) -> list[type[Item]]:
        return [PreparedQuestion]


RELATED.append(QuestionsOnRules())


def _described(question: PreparedQuestion, standing: Standing) -> str:
    return " · ".join(filter(None, [question.get_written_by_display(), _WARNINGS[standing]]))
