"""Test questions: keeping them, and seeing which ones an edition broke."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Max, Prefetch, Q, QuerySet, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html_join
from django.utils.http import content_disposition_header
from unfold.widgets import UnfoldAdminFileFieldWidget

from assistant.evaluation import actions
from assistant.evaluation.jobs import runs
from assistant.evaluation.sets import MAX_LISTED, FaultySet
from assistant.models import TestQuestion, TestResult
from corpus.admin.forms import AskingForm, GameField, ItemForm, likely_game
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, Panel, admin_url, ask, badge, counted, ids_in, shorten
from corpus.admin.pickers import PickOne
from corpus.admin.roles import edited_game_or_404, games_of, named_game
from corpus.admin.rules import rule_names
from corpus.admin.scoped import View
from corpus.admin.text_fields import StructuredField
from corpus.errors import InvalidInput
from corpus.models import Book, Edition, Role
from importing.limits import MAX_TEXT_BYTES, check_size

_RESULTS = Prefetch(
    "results",
    TestResult.objects.select_related("upcoming__book", "broken_by__book").defer(
        *(
            f"{edition}__{field}"
            for edition in ("upcoming", "broken_by")
            for field in ("report", "manuscript")
        )
    ),
)
_OUTCOMES = {
    "broken": "Broken by an edition",
    "failing": "Failing",
    "passing": "Passing",
    "untried": "Not run yet",
}


@dataclass(frozen=True)
class Breakage:
    edition: Edition
    count: int
    upcoming: bool
    url: str


class FactsField(StructuredField):
    def write(self, value: list[list[str]]) -> str:
        return "\n".join(" | ".join(fact) for fact in value)

    def read(self, text: str) -> list[list[str]]:
        facts = [
            [wording.strip() for wording in line.split("|") if wording.strip()] for line in text.split("\n")
        ]
        return list(filter(None, facts))


class TestQuestionForm(ItemForm):
    facts = FactsField(
        label="What the rules must say",
        help_text="Optional. One fact to a line, with | between the ways to say it: two cards | 2 cards",
    )

    def set_up(self) -> None:
        if not self.instance.pk:
            asked = {"text": self.request.GET.get("text"), "rules": ids_in(self.request.GET.getlist("rules"))}
            self.initial = {**self.initial, **{name: value for name, value in asked.items() if value}}


class GameForm(AskingForm):
    def __init__(self, request: HttpRequest) -> None:
        games = games_of(request, Role.EDITOR)
        super().__init__(request, initial={"game": likely_game(request, games)})
        self.fields = {"game": GameField(games), **self.fields}


class FileForm(GameForm):
    file = forms.FileField(
        widget=UnfoldAdminFileFieldWidget,
        help_text='One question to a line, such as {"question": "Who goes first?", "gold": ["4.1"]}',
    )
    book = PickOne(Book, help_text="Optional. The book whose numbers the file uses.")


class OutcomeFilter(admin.SimpleListFilter):
    title = "result"
    parameter_name = "result"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(_OUTCOMES.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return getattr(queryset, outcome)() if (outcome := self.value() or "") in _OUTCOMES else queryset


@admin.register(TestQuestion)
class TestQuestionAdmin(ItemAdmin):
    view_role = Role.EDITOR
    form = TestQuestionForm
    list_before_template = "admin/rulesite/test_questions.html"
    list_display = ["question", "answered_by", "result", "game"]
    list_select_related = ["game"]
    list_filter = [OutcomeFilter]
    search_fields = ["text"]
    view_on_site = False  # type: ignore[assignment]
    fieldsets = [
        (None, {"fields": ["game", "text", "rules", "trail", "unanswerable"]}),
        (None, {"fields": ["facts", "inferred"]}),
    ]

    def write(self, request: HttpRequest, item: TestQuestion, form: Any) -> None:
        actions.save_test_question(item, form.cleaned_data["rules"], by=request.user)

    def erase(self, request: HttpRequest, item: TestQuestion) -> None:
        actions.delete_test_question(item, by=request.user)

    def panels(self, request: HttpRequest, item: TestQuestion) -> list[Panel]:
        prefetch_related_objects([item], _RESULTS)
        panels = [Panel(_when(result), text=_account(result)) for result in item.results.all()]
        names = rule_names(item.rules.values_list("pk", flat=True)).values()
        rules = [Panel("Its rules", [Link(str(name), name.url, "article") for name in names])] * bool(names)
        return [*(panels or [Panel("Not run yet", text="It runs by itself in a moment.")]), *rules]

    # The list

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {**self._summary(request), **(extra_context or {})})

    def _summary(self, request: HttpRequest) -> dict[str, Any]:
        game = named_game(request, request.GET.get("game"), Role.EDITOR)
        games = [game] if game else games_of(request, Role.EDITOR)
        questions = TestQuestion.objects.filter(game__in=games)
        results = TestResult.objects.filter(question__in=questions)
        broke = results.exclude(broken_by=None).order_by("broken_by").values_list("broken_by", "upcoming")
        counts = list(broke.annotate(Count("pk")))
        editions = Edition.objects.select_related("book").defer("report", "manuscript")
        named = editions.in_bulk([edition for edition, *_ in counts])
        url = admin_url(TestQuestion, game=game and game.pk, result="broken")
        return {
            "total": questions.count(),
            "now": results.filter(upcoming=None).aggregate(
                run=Count("pk"), passed=Count("pk", Q(problem="")), at=Max("ran_at"), notice=Max("notice")
            ),
            "breakages": [Breakage(named[pk], count, bool(upcoming), url) for pk, upcoming, count in counts],
            "running": runs().unfinished().filter(game__in=games).exists(),
            "stuck": runs().troubled().filter(game__in=games).last(),
            "progress_url": admin_url(TestQuestion, "progress", game=game and game.pk),
        }

    def list_links(self, request: HttpRequest) -> list[Link]:
        game = likely_game(request, games_of(request, Role.EDITOR))
        some = self.get_queryset(request).filter(**{"game": game} if game else {}).exists()

        def link(label: str, view: str, icon: str, offered: object = True) -> Link:
            return Link(label, admin_url(TestQuestion, view, game=game and game.pk) if offered else "", icon)

        return [
            link("Run them now", "run", "play_arrow", some),
            link("Add from a file", "upload", "upload_file"),
            link("Download", "download", "download", some and game),
        ]

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        prefetch_related_objects(rows, "rules", _RESULTS)
        names = rule_names(lineage.pk for row in rows for lineage in row.rules.all())
        for row in rows:
            row.refs = [names[lineage.pk].ref for lineage in row.rules.all() if lineage.pk in names]

    @admin.display(ordering="text")
    def question(self, row: TestQuestion) -> str:
        return shorten(row.text, 140)

    def answered_by(self, row: Any) -> str:
        return "No rule" if row.unanswerable else shorten(", ".join(row.refs), 40) or "A deleted rule"

    def result(self, row: TestQuestion) -> str:
        """Today's, and each upcoming one that differs from the one before it."""
        results = list(row.results.all())
        shown = [one for at, one in enumerate(results) if not at or one.problem != results[at - 1].problem]
        lines = [(_verdict(one), one.problem or _place(one)) for one in shown]
        return format_html_join("", '<p>{} <span class="rs-note">{}</span></p>', lines) or badge(
            "Not run yet"
        )

    # Pages

    def list_views(self) -> dict[str, View]:
        return {
            "run": self.run_view,
            "upload": self.upload_view,
            "download": self.download_view,
            "progress": self.progress_view,
        }

    def run_view(self, request: HttpRequest) -> HttpResponse:
        form = GameForm(request)

        def run() -> str:
            actions.request_test_run(form.cleaned_data["game"], by=request.user)
            return "The test questions are being run."

        explanation = "They are tried today and under each upcoming edition. No language model is asked."
        return self._ask(request, "Run the test questions", form, run, "Run", explanation)

    def upload_view(self, request: HttpRequest) -> HttpResponse:
        form = FileForm(request)

        def run() -> str:
            game, file, book = (form.cleaned_data[name] for name in ("game", "file", "book"))
            if book and book.game != game:
                raise InvalidInput(f"{book} belongs to another game.")
            check_size(file.name, file.size, MAX_TEXT_BYTES)
            try:
                added = actions.add_test_questions(game, file.name, file.read(), by=request.user, book=book)
            except FaultySet as faulty:
                for problem in faulty.problems[:MAX_LISTED]:
                    form.add_error("file", f"Line {problem.line}: {problem.message}")
                raise InvalidInput(
                    f"{file.name} has {counted(len(faulty.problems), 'problem')}, so nothing was added."
                ) from None
            for note in added.notes:
                messages.info(request, note)
            return (
                f"Added {counted(added.new, 'test question')}"
                + f", and updated {added.updated}" * bool(added.updated)
                + "."
            )

        explanation = "Its rule numbers are read as today’s. A question that the game has already is updated."
        return self._ask(request, "Add test questions from a file", form, run, "Add them", explanation)

    def download_view(self, request: HttpRequest) -> HttpResponse:
        game = edited_game_or_404(request, request.GET.get("game"))
        lines, left_out = actions.export_test_questions(game, by=request.user)
        for row in left_out[:5]:
            messages.warning(request, f"The download left out “{row}”: none of its rules is in force.")
        disposition = content_disposition_header(True, f"{game.slug}-questions.jsonl")
        return HttpResponse(
            lines, "application/jsonl; charset=utf-8", headers={"Content-Disposition": disposition}
        )

    def progress_view(self, request: HttpRequest) -> HttpResponse:
        """The list polls this while a run lasts, and is reloaded at its end."""
        game = named_game(request, request.GET.get("game"), Role.EDITOR)
        running = runs().unfinished().filter(game__in=[game] if game else games_of(request, Role.EDITOR))
        return HttpResponse(status=204, headers={} if running.exists() else {"HX-Refresh": "true"})

    def _ask(
        self, request: HttpRequest, title: str, form: GameForm, run: Any, button: str, explanation: str
    ) -> HttpResponse:
        game = named_game(request, request.GET.get("game"), Role.EDITOR)
        back = admin_url(TestQuestion, game=game and game.pk)
        return ask(request, title, form, run, back=back, button=button, explanation=explanation)


def _verdict(result: TestResult) -> str:
    label = result.upcoming.label if result.upcoming else ""
    if not result.problem:
        return badge(f"Will pass in {label}" if label else "Passes", "good")
    if result.broken_by:
        return badge(f"Will break in {label}" if label else f"Broken by {result.broken_by.label}", "bad")
    return badge(f"Will fail in {label}" if label else "Fails", "warning")


def _place(result: TestResult) -> str:
    return f"Found in place {result.rank}." if result.rank else "The site does not claim to answer it."


def _when(result: TestResult) -> str:
    return f"From {result.day}, under {result.upcoming}" if result.upcoming else f"On {result.day}"


def _account(result: TestResult) -> str:
    verdict = f"Fails. {result.problem}" if result.problem else f"Passes. {_place(result)}"
    blame = f"It passed before {result.broken_by}." if result.broken_by else ""
    found = f"The site finds {', '.join(result.found)}." if result.found else ""
    return " ".join(filter(None, [verdict, blame, found]))
