"""Editions: their list, and the way to each of an edition's pages."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from corpus.actions.editions import delete_edition
from corpus.admin.editions import standings
from corpus.admin.forms import AskingForm
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, admin_url, ask, ids_in
from corpus.admin.scoped import View
from corpus.admin.section_tree import top_branch
from corpus.admin.states import DRAFT, edition_states
from corpus.models import Edition, Import, Role, Section
from corpus.models.books import NEWEST_FIRST
from corpus.tree import tree_of
from importing.actions import read_again
from importing.report import EditionReport
from rulesite.admin.studio import changes, matches, mending, proofreading, publishing, writing
from rulesite.admin.studio.frame import edition_page, overview_of, standing_badge, start_of, upkeep_of
from rulesite.admin.studio.reports import shown_report


@admin.register(Edition)
class EditionAdmin(ItemAdmin):
    add_role = Role.CONTRIBUTOR
    show_add_link = False
    list_display = ["label", "book", "state", "size", "game"]
    ordering = ["book__game__name", "-book__is_default", "book__slug", "status", *NEWEST_FIRST]
    list_filter = ["status"]
    search_fields = ["label", "book__name"]
    fields = ["label", "effective_date"]
    actions = ()
    deletion_note = "Its sections and its glossary go with it."
    cacheable_views = ("page",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("book__game").defer("report", "manuscript")

    def list_links(self, request: HttpRequest) -> list[Link]:
        game = request.GET.get("game")
        return [
            Link("Import a rulebook", admin_url(Import, "add", game=game), "upload_file"),
            Link("Write one here", admin_url(Edition, "add", game=game), "edit_note"),
        ]

    def list_views(self) -> dict[str, View]:
        return {"choices": self.choices_view}

    def row_views(self) -> dict[str, View]:
        return {
            "details": lambda request, edition: self.changeform_view(request, str(edition.pk)),
            "outline": self.outline_view,
            "mend": mending.mend_view,
            "proofread": proofreading.proofread_view,
            "page": proofreading.page_view,
            "changes": changes.changes_view,
            "match": matches.match_view,
            "publish": publishing.publish_view,
            "unpublish": publishing.unpublish_view,
            "read_again": self.read_again_view,
            "next": writing.next_view,
            "write": writing.write_view,
        }

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return writing.start_view(request)

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        edition = self.row_or_404(request, object_id)
        siblings = standings(edition.book.editions.all())
        in_order = sorted(siblings, key=lambda one: one.position, reverse=True)
        return edition_page(
            request,
            edition,
            "overview",
            "change",
            **overview_of(request, edition),
            shown=shown_report(EditionReport.model_validate(edition.report)) if edition.report else None,
            siblings=[(one, standing_badge(siblings[one]), start_of(one)) for one in in_order],
            upkeep=upkeep_of(request, edition),
        )

    def outline_view(self, request: HttpRequest, edition: Edition) -> HttpResponse:
        tree, typed = tree_of(edition), request.GET.get("find", "").strip()
        shown = next(filter(None, map(tree.by_id.get, ids_in(request.GET.getlist("open")))), None)
        if typed:
            found = tree.find(typed)
            return HttpResponseRedirect(
                mending.in_outline(edition, found.id)
                if found
                else admin_url(Section, edition=edition.pk, q=typed)
            )
        branch = top_branch(edition, shown)
        return edition_page(
            request, edition, "outline", "outline", branch=branch, shown=shown, total=len(tree.rules)
        )

    def read_again_view(self, request: HttpRequest, edition: Edition) -> HttpResponse:
        return ask(
            request,
            f"Read {edition.source_name} again?",
            AskingForm(request),
            lambda: HttpResponseRedirect(admin_url(read_again(edition, by=request.user))),
            back=admin_url(edition),
            button="Show what would change",
            explanation="It may be read better now. You see the plan first, and editors' work stays.",
        )

    def response_post_save_change(self, request: HttpRequest, obj: Edition) -> HttpResponse:
        return HttpResponseRedirect(admin_url(obj))

    def erase(self, request: HttpRequest, item: Edition) -> None:
        delete_edition(item, by=request.user)

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        states = edition_states(row.book for row in rows)
        sections = Section.objects.filter(edition__in=rows).order_by().values_list("edition")
        sizes = dict(sections.annotate(Count("pk")))
        for edition in rows:
            edition.state, edition.section_count = states.get(edition.pk, DRAFT), sizes.get(edition.pk, 0)

    @admin.display(description="Today", ordering="effective_date")
    def state(self, edition: Any) -> str:
        return edition.state.html

    @admin.display(description="Sections")
    def size(self, edition: Any) -> str:
        return f"{edition.section_count:,}"

    def game(self, edition: Edition) -> str:
        return edition.owning_game.name
