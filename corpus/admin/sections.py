"""Sections: the tree, the search through them, and correcting one."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from corpus.actions.items import EditConflict, save_item
from corpus.actions.sections import add_section, delete_section, mark_proofread, refuse_if_cited
from corpus.admin import section_tree
from corpus.admin.editions import standings
from corpus.admin.figures import figures_view
from corpus.admin.forms import ItemForm
from corpus.admin.history import Version
from corpus.admin.items import ItemAdmin
from corpus.admin.merging import is_stale, was_edited
from corpus.admin.pages import Link, Panel, admin_url, badge, ids_in, return_url, run_each, shorten
from corpus.admin.related import related_links, related_panels
from corpus.admin.roles import acts_as, games_of
from corpus.admin.scoped import View
from corpus.admin.states import DRAFT, State, edition_states
from corpus.admin.text_fields import ParagraphsField
from corpus.models import Edition, Lineage, Role, Section
from corpus.models.base import LinesFormField
from corpus.models.books import DOUBTFUL
from corpus.tree import tree_of


class SectionForm(ItemForm):
    examples = ParagraphsField(help_text="Leave an empty line between one example and the next.")
    aliases = LinesFormField(required=False, help_text=Lineage._meta.get_field("aliases").help_text)

    def set_up(self) -> None:
        if self.instance.pk and "aliases" in self.fields:
            self.initial = {**self.initial, "aliases": self.instance.lineage.aliases}
            self.fields["aliases"].disabled = not acts_as(
                self.request, Role.EDITOR, self.instance.owning_game
            )


class EditionFilter(admin.SimpleListFilter):
    title = "edition"
    parameter_name = "edition"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        editions = standings(Edition.objects.filter(book__game__in=games_of(request)))
        return [(str(edition.pk), f"{edition} ({standing})") for edition, standing in editions.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(edition__in=ids_in([self.value()])) if self.value() else queryset


class ProofreadingFilter(admin.SimpleListFilter):
    title = "proofreading"
    parameter_name = "proofreading"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("waiting", "Waiting")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(DOUBTFUL) if self.value() else queryset


@admin.register(Section)
class SectionAdmin(ItemAdmin):
    form = SectionForm
    add_role = Role.CONTRIBUTOR
    list_display = ["ref", "wording", "marks", "edition", "state", "game"]
    list_filter = [EditionFilter, ProofreadingFilter, "deprecated"]
    search_fields = ["ref", "title", "text", "lineage__aliases"]
    search_help_text = "Number or words"
    actions = ["mark_proofread"]
    deletion_note = "The rules under it go with it."
    fieldsets = [
        (None, {"fields": ["title", "text", "examples", "aliases", "needs_proofreading"]}),
        ("Number and page", {"fields": [("ref", "label", "page")]}),
        (
            "More",
            {"fields": ["see_also", "keywords", "deprecated", "deprecation_note"], "classes": ["collapse"]},
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        sections = super().get_queryset(request).select_related("edition__book__game")
        return sections.defer("edition__report", "edition__manuscript", "edition__book__game__profile")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        browsing = request.method == "GET" and set(request.GET) <= section_tree.PARAMETERS
        if browsing and self.has_view_permission(request):
            return section_tree.tree_page(request)
        return super().changelist_view(request, extra_context)

    def list_views(self) -> dict[str, View]:
        return {"branch": section_tree.branch_view}

    def row_views(self) -> dict[str, View]:
        return super().row_views() | {"figures": self.figures_view}

    def figures_view(self, request: HttpRequest, section: Section) -> HttpResponse:
        if not self.has_change_permission(request, section):
            raise PermissionDenied
        return figures_view(request, section)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        """The rule of that number comes before those that mention it."""
        found, repeats = super().get_search_results(request, queryset, search_term)
        if search_term and "o" not in request.GET:
            found = found.order_by(
                Case(When(ref__iexact=search_term.strip(), then=0), default=1), "-edition", "order"
            )
        return found, repeats

    def _beside(self, request: HttpRequest) -> Section | None:
        """The section under or after which the address asks to add one."""
        given = request.GET.get("under") or request.GET.get("after")
        return self.get_object(request, given) if given else None

    def has_add_permission(self, request: HttpRequest) -> bool:
        beside = self._beside(request)
        return beside is not None and self.has_change_permission(request, beside)

    def write(self, request: HttpRequest, item: Section, form: Any) -> None:
        by, reason = request.user, form.cleaned_data["why"]
        renamed = not form.fields["aliases"].disabled and was_edited(form, "aliases")
        if item.pk is None and (beside := self._beside(request)):
            item.label = item.label or item.ref
            add_section(item, beside, under="under" in request.GET, by=by)
        elif renamed and is_stale(form, "aliases"):
            raise EditConflict(item.lineage)
        elif not renamed or any(
            was_edited(form, name) for name in form._meta.fields if name not in ("aliases", "why")
        ):
            save_item(item, by=by, reason=reason)
        if renamed:
            item.lineage.aliases = form.cleaned_data["aliases"]
            save_item(item.lineage, by=by, reason=reason)

    def response_post_save_change(self, request: HttpRequest, obj: Section) -> HttpResponse:
        """Back to the search or proofreading list that led here, or else to its place in the tree."""
        if "_changelist_filters" in request.GET:
            return super().response_post_save_change(request, obj)
        return HttpResponseRedirect(return_url(request, _in_tree(obj)))

    response_post_save_add = response_post_save_change

    def check_deletable(self, item: Section) -> None:
        refuse_if_cited(item)

    def erase(self, request: HttpRequest, item: Section) -> None:
        delete_section(item, by=request.user)

    def versions(self, item: Section) -> list[Version]:
        aliases = [one for one in super().versions(item.lineage) if item.lineage.version > 1]
        return sorted([*super().versions(item), *aliases], key=lambda one: one.when, reverse=True)

    def links(self, request: HttpRequest, item: Section) -> list[Link]:
        tools = [
            Link("Merge, split or move", admin_url(item.edition, "mend", section=item.pk), "construction"),
            Link("Proofread", admin_url(item.edition, "proofread", section=item.pk), "spellcheck"),
            Link("Figures", admin_url(item, "figures"), "image"),
        ]
        return [
            Link("Show in the book", _in_tree(item), "account_tree"),
            *(tools if self.has_change_permission(request, item) else []),
            *related_links(item.lineage),
        ]

    def panels(self, request: HttpRequest, item: Section) -> list[Panel]:
        tree = tree_of(item.edition)
        rule = tree.by_id[item.pk]
        at = tree.rules.index(rule)
        near = {"Part of": rule.parent, "Before": tree.rules[at - 1] if at else None}
        near["Next"] = next(iter(tree.rules[at + 1 : at + 2]), None)
        links = [
            Link(shorten(f"{one.ref} {one.title or one.text}", 50), admin_url(Section(pk=one.id)), note=place)
            for place, one in near.items()
            if one and not (place == "Before" and one is rule.parent)
        ]
        if self.has_change_permission(request, item):
            links += [
                Link(f"Add a missing rule {place} it", admin_url(Section, "add", **{place: item.pk}), "add")
                for place in ("under", "after")
            ]
        if item.is_public:
            advice = "An edit here corrects the copy, for all dates. If the rule has changed, add an erratum."
        else:
            advice = "This edition is a draft. Readers do not see it."
        return [Panel(str(item.edition), links, advice), *related_panels(request, item.lineage)]

    def has_proofread_permission(self, request: HttpRequest) -> bool:
        """A contributor may, in a list of one draft's sections."""
        drafts = Edition.objects.filter(
            pk__in=ids_in([request.GET.get("edition")]), status=Edition.Status.DRAFT
        )
        return self.has_editor_permission(request) or drafts.exists()

    @admin.action(description="Mark as proofread", permissions=["proofread"])
    def mark_proofread(self, request: HttpRequest, sections: QuerySet[Section]) -> None:
        def mark(section: Section) -> None:
            mark_proofread(section, by=request.user)

        run_each(request, sections.filter(DOUBTFUL), mark, "Marked as proofread:", "section")

    def wording(self, section: Section) -> str:
        return shorten(" — ".join(filter(None, [section.title, section.text])), 140)

    @admin.display(description="")
    def marks(self, section: Section) -> str:
        if section.needs_proofreading or section.doubts:
            return badge("To proofread", "warning")
        return ""

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        states = edition_states(row.edition.book for row in rows)
        for row in rows:
            is_deprecated = tree_of(row.edition).by_id[row.pk].deprecated
            row.state = (
                State("Hidden", "as deprecated") if is_deprecated else states.get(row.edition_id, DRAFT)
            )

    @admin.display(description="Today")
    def state(self, section: Any) -> str:
        return section.state.html

    def game(self, section: Section) -> str:
        return section.owning_game.name


def _in_tree(section: Section) -> str:
    return f"{admin_url(Section, edition=section.edition_id, open=section.pk)}#rule-{section.pk}"
