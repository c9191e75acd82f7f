"""Readers' questions in groups: each gets the rule that answers it, or a ruling."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST

from assistant.answers.asked import Asked
from assistant.citations import Citation
from assistant.models import Question
from assistant.questions import QuestionGroup, dismiss_questions, model_groups, open_groups
from assistant.questions.answering import (
    answer_with_rule,
    answer_with_ruling,
    cited_lineages,
    draft_ruling,
    marked_place,
)
from assistant.search.languages import languages_of
from corpus.actions.sections import add_alias
from corpus.admin.forms import AskingForm
from corpus.admin.pages import admin_url, ask, ids_in, page, return_url, shorten
from corpus.admin.pickers import PickOne
from corpus.admin.roles import acts_as, edited_game_or_404, games_of, named_game
from corpus.admin.scoped import ScopedAdmin, View
from corpus.dates import today
from corpus.errors import RulesiteError
from corpus.models import Game, Lineage, Role
from corpus.tree import Rule, standing
from rulings.admin.rulings import added_in_form
from rulings.in_force import RulesInForce
from rulings.models import Ruling
from rulings.models.prepared import MAX_QUESTION

MAX_GROUPS = 50
MAX_OFFERED = 3  # rules for one group
MAX_IN_LINK = 300  # ids, which keeps an address below what proxies accept


@dataclass(frozen=True)
class Offered:
    lineage_id: int
    book: str
    ref: str
    words: str


@dataclass(frozen=True)
class Gap:
    game: Game
    group: QuestionGroup
    offered: list[Offered]

    @property
    def ids(self) -> str:
        return ",".join(map(str, self.group.ids))

    @property
    def new_ruling_url(self) -> str:
        asked = ",".join(map(str, self.group.ids[:MAX_IN_LINK]))
        return admin_url(Ruling, "add", game=self.game.pk, question=self.group.question, asked=asked)


class RuleAnswerForm(AskingForm):
    question = forms.CharField(
        max_length=MAX_QUESTION,
        help_text="Readers who ask this, or nearly this, are given the rule as the answer.",
    )
    rule = PickOne(Lineage, required=True, help_text="Type a number or a few words.")
    alias = forms.CharField(
        max_length=200, required=False, help_text="Optional: what fans call this rule, such as “foul out”."
    )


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
        return {
            "answered": self.answered_view,
            "rule": self.rule_view,
            "draft": require_POST(self.draft_view),
            "dismiss": require_POST(self.dismiss_view),
        }

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not self.has_view_permission(request) or not set(request.GET) <= {"game"}:
            return super().changelist_view(request, extra_context)
        return self._groups_page(request, by_model=False)

    def answered_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise Http404
        return self._groups_page(request, by_model=True)

    def _groups_page(self, request: HttpRequest, *, by_model: bool) -> HttpResponse:
        games = games_of(request, Role.EDITOR)
        game = named_game(request, request.GET.get("game"), Role.EDITOR)
        logged = Question.objects.filter(game__in=[game] if game else games)
        asked_in = (logged.answered_by_model() if by_model else logged.open()).values("game")
        gaps = [gap for one in Game.objects.filter(pk__in=asked_in) for gap in _gaps(request, one, by_model)]
        narrowed = {"game": game and game.pk}
        offers_model = not by_model and logged.answered_by_model().exists()
        return page(
            request,
            "questions",
            "The model’s answers" if by_model else "Questions",
            opts=self.opts,
            games=games if len(games) > 1 else [],
            game=game,
            gaps=sorted(gaps, key=lambda gap: -gap.group.count)[:MAX_GROUPS],
            by_model=by_model,
            logging=settings.QUESTION_LOG,
            days=settings.QUESTION_LOG_DAYS,
            log_url=admin_url(Question, p=1, **narrowed),
            model_url=admin_url(Question, "answered", **narrowed) if offers_model else "",
            here=request.get_full_path(),
        )

    def rule_view(self, request: HttpRequest) -> HttpResponse:
        """The page of groups posts here: with a rule to store the question, and with none to choose one."""
        game, ids = _group_in(request)
        form = RuleAnswerForm(request)
        form.fields["rule"].widget.attrs["data-game"] = game.pk
        if "choose" in request.POST:
            form.is_bound, form.initial = False, {"question": request.POST.get("question")}

        def run() -> str:
            question, rule, alias = (form.cleaned_data[name] for name in ("question", "rule", "alias"))
            answer_with_rule(game, ids, question, rule, by=request.user)
            if alias:
                add_alias(rule, alias, by=request.user, reason="From readers’ questions")
            return f"“{question}” is now answered by {rule}"

        return ask(
            request,
            "Which rule answers it?",
            form,
            run,
            back=admin_url(Question),
            button="This rule answers it",
            hidden=[("ids", request.POST.get("ids", ""))],
        )

    def draft_view(self, request: HttpRequest) -> HttpResponse:
        game, ids = _group_in(request)
        [asked] = ids_in([request.POST.get("asked")]) or [0]
        back = return_url(request, admin_url(Question))
        try:
            ruling = draft_ruling(game, asked, ids, by=request.user)
        except RulesiteError as error:
            messages.error(request, str(error))
            return HttpResponseRedirect(back)
        messages.success(request, "The model’s answer is now a draft. Check it before you publish it.")
        return HttpResponseRedirect(admin_url(ruling, next=back))

    def dismiss_view(self, request: HttpRequest) -> HttpResponse:
        dismiss_questions(*_group_in(request), by=request.user)
        messages.success(request, "Dismissed. It comes back if readers ask it again.")
        return HttpResponseRedirect(return_url(request, admin_url(Question)))


@receiver(added_in_form)
def link_written_ruling(request: HttpRequest, ruling: Ruling, **_: Any) -> None:
    if "asked" in request.GET and acts_as(request, Role.EDITOR, ruling.game):
        answer_with_ruling(ruling, ids_in(request.GET["asked"].split(",")), by=request.user)


def _group_in(request: HttpRequest) -> tuple[Game, list[int]]:
    game = edited_game_or_404(request, request.GET.get("game"))
    return game, ids_in(request.POST.get("ids", "").split(","))


def _gaps(request: HttpRequest, game: Game, by_model: bool) -> list[Gap]:
    groups = (model_groups if by_model else open_groups)(game, by=request.user, most=MAX_GROUPS)
    rules, languages = RulesInForce(game, today()), languages_of(game.pk)
    shown = [[cited for cited in group.answer.citations if cited.kind == "section"] for group in groups]
    lineages = cited_lineages(game, [cited for citations in shown for cited in citations])
    gaps = []
    for group, citations in zip(groups, shown, strict=True):
        asked = Asked(group.question, languages)
        marked = [(rules.locate(lineages.get(marked_place(cited))), cited) for cited in citations]
        likely = dict.fromkeys(_likeliest(rules, rule, cited, asked) for rule, cited in marked if rule)
        gaps.append(Gap(game, group, [_offered(rules, rule) for rule in likely][:MAX_OFFERED]))
    return gaps


def _likeliest(rules: RulesInForce, marked: Rule, cited: Citation, asked: Asked) -> Rule:
    """Where no sentence was marked, the one of the rules shown that has most of the question's words."""
    if cited.highlight or cited.edition != rules.edition_of(marked).label:
        return marked
    shown = [marked, *standing(filter(None, map(rules.tree(marked).by_ref.get, cited.refs)))]
    return min(shown, key=lambda rule: len(asked.beyond(rule.title, rules.wording(rule).text)))


def _offered(rules: RulesInForce, rule: Rule) -> Offered:
    words = shorten(": ".join(filter(None, [rule.title, rules.wording(rule).text])), 240)
    return Offered(rule.lineage_id, rules.edition_of(rule).book.name, rule.ref, words)
