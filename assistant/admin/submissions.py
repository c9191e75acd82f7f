"""Moderating what fans send in."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from assistant.admin.duplicates import Earlier, likely_duplicates
from corpus.admin.pages import Link, admin_url, badge, chosen_rows, page, pressed, run_each, shorten
from corpus.admin.roles import games_of, named_game
from corpus.admin.rules import RuleName, rule_names
from corpus.admin.scoped import ScopedAdmin
from corpus.models import Role, Section
from rulings.actions.submissions import accept_submission, reject_submission, reopen_submission
from rulings.models import Ruling, Submission

PER_PAGE = 15
_DECISIONS = ("publish", "edit", "accept", "reject", "reopen")


@dataclass(frozen=True)
class Case:
    submission: Submission
    about: list[Link]
    duplicates: list[Link]


@admin.register(Submission)
class SubmissionAdmin(ScopedAdmin):
    """Those that wait are shown whole, to be decided. A search or filter lists the decided ones too."""

    view_role = Role.EDITOR
    list_display = ["__str__", "standing", "decided_by", "created_at", "game"]
    list_select_related = ["game", "decided_by"]
    ordering = ["-pk"]
    list_filter = ["status", "kind"]
    search_fields = ["question", "text", "credit"]
    actions = ["reopen"]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not self.has_view_permission(request) or not set(request.GET) <= {"game", "page"}:
            return super().changelist_view(request, extra_context)
        return self._decide(request) if request.method == "POST" else self._waiting(request)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        submission = self.row_or_404(request, object_id)
        if request.method == "POST":
            return self._decide(request)
        [case] = _cases([submission])
        return page(request, "submission", submission.get_kind_display(), opts=self.opts, case=case)

    def _waiting(self, request: HttpRequest) -> HttpResponse:
        games, game = (
            games_of(request, Role.EDITOR),
            named_game(request, request.GET.get("game"), Role.EDITOR),
        )
        waiting = Submission.objects.filter(
            status=Submission.Status.WAITING, game__in=[game] if game else games
        )
        shown = Paginator(waiting.select_related("game", "card", "ruling"), PER_PAGE).get_page(
            request.GET.get("page")
        )
        return page(
            request,
            "submissions",
            "Submissions",
            opts=self.opts,
            games=games if len(games) > 1 else [],
            game=game,
            shown=shown,
            cases=_cases(list(shown)),
            all_url=admin_url(Submission, p=1, game=game and game.pk),
        )

    def _decide(self, request: HttpRequest) -> HttpResponse:
        decision, by = pressed(request, _DECISIONS), request.user
        chosen = list(self.get_queryset(request).filter(pk__in=chosen_rows(request, decision, "submission")))
        if not decision or not chosen:
            messages.warning(request, "Nothing was chosen. Tick at least one first.")
        elif decision == "reject":
            run_each(request, chosen, lambda one: reject_submission(one, by=by), "Rejected", "submission")
        elif decision == "reopen":
            self.reopen(request, chosen)
        elif decision == "edit":
            query = {"game": chosen[0].game_id, "submission": chosen[0].pk, "next": request.get_full_path()}
            return HttpResponseRedirect(admin_url(Ruling, "add", **query))
        else:
            publish = decision == "publish"
            done = "Published" if publish else "Dealt with"
            run_each(
                request,
                chosen,
                lambda one: accept_submission(one, by=by, publish=publish),
                done,
                "submission",
            )
        return HttpResponseRedirect(request.get_full_path())

    @admin.action(description="Reopen", permissions=["editor"])
    def reopen(self, request: HttpRequest, submissions: Iterable[Submission]) -> None:
        decided = [one for one in submissions if one.status != Submission.Status.WAITING]
        run_each(
            request, decided, lambda one: reopen_submission(one, by=request.user), "Reopened", "submission"
        )

    @admin.display(description="Status", ordering="status")
    def standing(self, submission: Submission) -> str:
        return badge(submission.get_status_display(), "good" if submission.status == "accepted" else "plain")


def _cases(submissions: list[Submission]) -> list[Case]:
    names = rule_names(one.lineage_id for one in submissions)
    read = Section.objects.filter(
        lineage__in=names, edition__in={one.edition_id for one in submissions} - {None}
    ).select_related("edition__book")
    sections = {(section.lineage_id, section.edition_id): section for section in read}
    repeats: dict[int, list[Earlier]] = {}
    for home in {one.game for one in submissions}:
        repeats |= likely_duplicates(home, [one for one in submissions if one.game == home])
    return [
        Case(
            one,
            _about(
                one, names.get(one.lineage_id or 0), sections.get((one.lineage_id or 0, one.edition_id or 0))
            ),
            [_link(earlier) for earlier in repeats[one.pk] if earlier != one.became],
        )
        for one in submissions
    ]


def _about(submission: Submission, rule: RuleName | None, read: Section | None) -> list[Link]:
    """`read` is the rule in the edition that the fan was reading."""
    links = [Link(str(rule), rule.url, "article")] if rule else []
    if rule and read and read.pk != rule.section_id:
        links = [
            Link(
                shorten(f"{read.ref} {read.title or read.text}", 70),
                admin_url(read),
                "article",
                str(read.edition),
            )
        ]
    items = {"playing_cards": submission.card, "gavel": submission.ruling}
    return links + [Link(str(item), admin_url(item), icon) for icon, item in items.items() if item]


def _link(earlier: Earlier) -> Link:
    ruling = isinstance(earlier, Ruling)
    body = earlier.answer if isinstance(earlier, Ruling) else earlier.text
    note = f"{earlier.get_status_display()} {'ruling' if ruling else 'submission'}"
    return Link(shorten(f"{earlier.question} {body}", 200), admin_url(earlier), note=note)
