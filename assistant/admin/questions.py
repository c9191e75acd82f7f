"""Questions that got no good answer: from each group, a ruling or an alias."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from assistant.models import Question
from assistant.questions import QuestionGroup, dismiss_questions, open_groups
from corpus.actions.sections import add_alias
from corpus.admin.forms import AskingForm
from corpus.admin.pages import admin_url, ask, ids_in, page, return_url, shorten
from corpus.admin.pickers import PickOne
from corpus.admin.roles import games_of, named_game
from corpus.admin.scoped import ScopedAdmin, View
from corpus.dates import today
from corpus.folding import name_key
from corpus.models import Game, Lineage, Role
from rulings.in_force import RulesInForce
from rulings.models import Ruling

MAX_GROUPS = 50


@dataclass(frozen=True)
class Nearest:
    lineage_id: int
    ref: str
    words: str


@dataclass(frozen=True)
class Gap:
    game: Game
    group: QuestionGroup
    nearest: list[Nearest]
    ruling: Ruling | None  # one that has since been written for it

    @property
    def ids(self) -> str:
        return ",".join(map(str, self.group.ids))


class AliasForm(AskingForm):
    alias = forms.CharField(max_length=200, help_text="The words that matter, such as “foul out”.")
    rule = PickOne(Lineage, required=True, help_text="Type a number or a few words.")


@admin.register(Question)
class QuestionAdmin(ScopedAdmin):
    """The open groups. A search or filter lists the log itself."""

    view_role = Role.EDITOR
    list_display = ["text", "status", "rated", "asked_at", "game"]
    list_select_related = ["game"]
    list_filter = ["status", "ratings__helpful"]
    search_fields = ["text", "ratings__comment"]
    fields = readonly_fields = ["text", "status", "rated", "asked_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        questions: Any = super().get_queryset(request)
        return questions.kept().defer("answer").prefetch_related("ratings").distinct()

    @admin.display(description="Ratings")
    def rated(self, question: Question) -> str:
        return "; ".join(map(str, question.ratings.all()))

    def list_views(self) -> dict[str, View]:
        return {"alias": self.alias_view, "dismiss": self.dismiss_view}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not self.has_view_permission(request) or not set(request.GET) <= {"game"}:
            return super().changelist_view(request, extra_context)
        games, game = (
            games_of(request, Role.EDITOR),
            named_game(request, request.GET.get("game"), Role.EDITOR),
        )
        asked_in = Question.objects.open().filter(game__in=[game] if game else games).values("game")
        gaps = [gap for one in Game.objects.filter(pk__in=asked_in) for gap in _gaps(request, one)]
        return page(
            request,
            "questions",
            "Questions",
            opts=self.opts,
            games=games if len(games) > 1 else [],
            game=game,
            gaps=sorted(gaps, key=lambda gap: -gap.group.count)[:MAX_GROUPS],
            logging=settings.QUESTION_LOG,
            days=settings.QUESTION_LOG_DAYS,
            log_url=admin_url(Question, p=1, game=game and game.pk),
            here=request.get_full_path(),
        )

    def alias_view(self, request: HttpRequest) -> HttpResponse:
        """The page of groups posts here: with a rule to add the alias, and with none to choose the rule."""
        game, ids = _group_in(request)
        form = AliasForm(request)
        form.fields["rule"].widget.attrs["data-game"] = game.pk
        if "choose" in request.POST:
            form.is_bound, form.initial = False, {"alias": request.POST.get("alias")}

        def run() -> str:
            rule, alias = form.cleaned_data["rule"], form.cleaned_data["alias"]
            add_alias(rule, alias, by=request.user, reason="From readers’ questions")
            dismiss_questions(game, ids, by=request.user)
            return f"“{alias}” now finds {rule}"

        hidden = [("ids", request.POST.get("ids", ""))]
        return ask(
            request,
            "Add an alias",
            form,
            run,
            back=admin_url(Question),
            button="Add the alias",
            hidden=hidden,
        )

    def dismiss_view(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            raise PermissionDenied
        dismiss_questions(*_group_in(request), by=request.user)
        messages.success(request, "Dismissed. It comes back if readers ask again and get no good answer.")
        return HttpResponseRedirect(return_url(request, admin_url(Question)))


def _group_in(request: HttpRequest) -> tuple[Game, list[int]]:
    if (game := named_game(request, request.GET.get("game"), Role.EDITOR)) is None:
        raise Http404
    return game, ids_in(request.POST.get("ids", "").split(","))


def _gaps(request: HttpRequest, game: Game) -> list[Gap]:
    groups, rules = open_groups(game, by=request.user, most=MAX_GROUPS), RulesInForce(game, today())
    written = game.rulings.filter(question_key__in=[name_key(group.question) for group in groups])
    rulings = {one.question_key: one for one in written.exclude(status__in=["withdrawn", "superseded"])}
    gaps = []
    for group in groups:
        near = {
            rule.lineage_id: Nearest(rule.lineage_id, rule.ref, shorten(rule.title or rule.text, 80))
            for cited in group.nearest
            if cited.kind == "section" and cited.ref
            for rule in rules.find(
                cited.ref, [one.book for one in rules.editions if one.book.slug == cited.book]
            )
        }
        gaps.append(Gap(game, group, list(near.values())[:3], rulings.get(name_key(group.question))))
    return gaps
