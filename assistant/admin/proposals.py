"""Accepting and rejecting what agents propose."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Case as Choose
from django.db.models import QuerySet, When
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect

from assistant.lookups.excerpts import excerpt_picture
from assistant.models import Proposal
from assistant.proposals.actions import (
    UNDECIDED,
    accept_proposal,
    case_of,
    in_turn,
    reject_proposal,
    reopen_proposal,
)
from assistant.proposals.base import Case, Line, Showing
from assistant.proposals.rules import SectionCase
from corpus.admin.pages import (
    Link,
    Tone,
    admin_url,
    badge,
    chosen_rows,
    page,
    pressed,
    run_each,
    shorten,
)
from corpus.admin.roles import games_of, named_game
from corpus.admin.scoped import ScopedAdmin, View
from corpus.errors import RulesiteError
from corpus.matching.diff import Piece, word_diff
from corpus.models import Role

PER_PAGE = 50
_DECISIONS = ("accept", "reject", "reopen")
_TONES: dict[str, Tone] = {
    Proposal.Status.WAITING: "warning",
    Proposal.Status.ACCEPTED: "good",
    Proposal.Mishap.FAILED: "bad",
}
# An import comes first, since other proposals may rest on its edition.
_IN_ORDER = (Choose(When(kind=Proposal.Kind.IMPORT, then=0), default=1), "pk")


@dataclass(frozen=True)
class Difference:
    label: str
    pieces: list[Piece]


@dataclass(frozen=True)
class Card:
    proposal: Proposal
    standing: Proposal.Status | Proposal.Mishap
    title: str
    effect: str
    obstacle: str
    stamp: str
    differences: list[Difference]
    about: list[Link]
    excerpt_url: str


class StandingFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [*Proposal.Status.choices, *Proposal.Mishap.choices]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(stands=self.value()) if self.value() else queryset


@admin.register(Proposal)
class ProposalAdmin(ScopedAdmin):
    """Those that wait are shown whole, to be decided. A search or filter lists the decided ones too."""

    view_role = Role.EDITOR
    list_display = ["summary", "kind", "outcome", "author", "decided_by", "created_at", "game"]
    list_select_related = ["game", "proposed_by", "decided_by"]
    ordering = ["-pk"]
    list_filter = [StandingFilter, "kind"]
    search_fields = ["summary", "why"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        proposals: Any = super().get_queryset(request)
        return proposals.with_standing()

    def row_views(self) -> dict[str, View]:
        return {"excerpt": self.excerpt_view}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        if not self.has_view_permission(request) or not set(request.GET) <= {"game", "page"}:
            return super().changelist_view(request, extra_context)
        if request.method == "POST":
            return self._decide(request)
        games, game = (
            games_of(request, Role.EDITOR),
            named_game(request, request.GET.get("game"), Role.EDITOR),
        )
        waiting = Proposal.objects.waiting().filter(game__in=[game] if game else games).order_by(*_IN_ORDER)
        shown = Paginator(waiting.select_related("game", "proposed_by"), PER_PAGE).get_page(
            request.GET.get("page")
        )
        read: dict[Hashable, Any] = {}
        return page(
            request,
            "proposals",
            "Proposals",
            opts=self.opts,
            games=games if len(games) > 1 else [],
            game=game,
            shown=shown,
            cards=[_card(case_of(one, read), Proposal.Status.WAITING) for one in shown],
            all_url=admin_url(Proposal, p=1, game=game and game.pk),
        )

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        proposal = self.row_or_404(request, object_id)
        if request.method == "POST":
            return self._decide(request)
        card = _card(case_of(proposal), proposal.standing())
        return page(request, "proposal", f"Proposal {proposal.pk}", opts=self.opts, card=card)

    def excerpt_view(self, request: HttpRequest, proposal: Proposal) -> HttpResponse:
        if not isinstance(case := case_of(proposal), SectionCase):
            raise Http404
        try:
            return HttpResponse(excerpt_picture(case.section.edition, case.section.lineage.uid), "image/webp")
        except RulesiteError as error:
            raise Http404(str(error)) from None

    def _decide(self, request: HttpRequest) -> HttpResponse:
        decision, by = pressed(request, _DECISIONS), request.user
        shown = chosen_rows(request, decision, "proposal")
        chosen = list(self.get_queryset(request).filter(pk__in=shown).order_by(*_IN_ORDER))
        batch = [one for one in chosen if one.standing() == Proposal.Status.WAITING]

        def accept(one: Proposal) -> None:
            accept_proposal(one, shown[one.pk], by=by, beside=batch)

        def reject(one: Proposal) -> None:
            reject_proposal(one, by=by, note=request.POST.get(f"note-{one.pk}", ""))

        if not decision or not chosen:
            messages.warning(request, "Nothing was chosen. Tick at least one first.")
        elif decision == "accept":
            run_each(request, in_turn(chosen), accept, "Accepted", "proposal")
            if self.get_queryset(request).filter(pk__in=shown, run__status="queued").exists():
                messages.info(
                    request, "Plans are imported in the background. One that no longer fits comes back here."
                )
        elif decision == "reject":
            run_each(request, chosen, reject, "Rejected", "proposal")
        else:
            run_each(request, chosen, partial(reopen_proposal, by=by), "Reopened", "proposal")
        return HttpResponseRedirect(request.get_full_path())

    @admin.display(description="Status", ordering="stands")
    def outcome(self, proposal: Proposal) -> str:
        standing = proposal.standing()
        return badge(str(standing.label), _TONES.get(standing, "plain"))


def _card(case: Case, standing: Proposal.Status | Proposal.Mishap) -> Card:
    proposal = case.proposal
    try:
        showing, stamp = case.show(), case.stamp()
    except RulesiteError:  # What it concerns is gone, which its obstacle says.
        showing, stamp = Showing("", []), ""
    return Card(
        proposal,
        standing,
        showing.title or proposal.summary,
        showing.effect,
        case.obstacle() if standing in UNDECIDED else "",
        stamp,
        [_difference(line) for line in showing.lines if line.text.strip() or line.was],
        [
            Link(shorten(str(row), 55), admin_url(row), note=str(row._meta.verbose_name))
            for row in showing.about
        ],
        admin_url(proposal, "excerpt") if showing.has_excerpt else "",
    )


def _difference(line: Line) -> Difference:
    pieces = [Piece("same", line.text)] if line.was is None else word_diff(line.was, line.text)
    return Difference(line.label, pieces)
