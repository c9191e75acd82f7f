"""The base of every admin whose rows belong to a game."""

from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern, path
from unfold.admin import ModelAdmin
from unfold.views import ChangeList

from corpus.admin.pages import Link
from corpus.admin.roles import acts_as, games_of, named_game
from corpus.admin.searching import matching
from corpus.models import Game, Role

MAX_CHOICES = 30
View = Callable[..., HttpResponse]


class GameFilter(admin.SimpleListFilter):
    title = "game"
    parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.model_admin = model_admin
        return [(str(game.pk), game.name) for game in games_of(request, model_admin.view_role)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        game = named_game(request, self.value())
        return queryset.filter(**{self.model_admin.game_lookup: game.pk}) if game else queryset.none()


class PreparedList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        self.model_admin.prepare_rows(request, list(self.result_list))


class ScopedAdmin(ModelAdmin):
    """Shows only the rows of games in which the user holds `view_role`, and writes nothing itself.

    `ItemAdmin` adds forms. For other pages, see `list_views`, `row_views` and `corpus.admin.pages`.
    """

    view_role = Role.CONTRIBUTOR
    by_game = True  # whether its list can be narrowed to one game
    cacheable_views: tuple[str, ...] = ()  # those that say for themselves how long a browser may keep them
    introduction = ""  # a sentence above the list
    list_before_template = "admin/rulesite/list_introduction.html"
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    compressed_fields = False
    actions: Any = ()

    @property
    def game_lookup(self) -> str:
        return getattr(self.model, "game_path", "game") or "pk"

    def game_of(self, row: Any) -> Game:
        return getattr(row, "owning_game", None) or row.game

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        games = Game.objects.managed_by(request.user, self.view_role)
        return super().get_queryset(request).filter(**{f"{self.game_lookup}__in": games})

    def has_module_permission(self, request: HttpRequest) -> bool:
        return acts_as(request, self.view_role)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return acts_as(request, self.view_role, obj and self.game_of(obj))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_editor_permission(self, request: HttpRequest) -> bool:
        """For `@admin.action(permissions=["editor"])`."""
        return self.acts_on_list(request, Role.EDITOR)

    def acts_on_list(self, request: HttpRequest, role: Role) -> bool:
        """An action is offered if the user has the role for every row that the list may show."""
        game = named_game(request, request.GET.get("game"))
        if game or request.method == "POST":  # The operation decides for each row that is sent.
            return acts_as(request, role, game)
        return all(acts_as(request, role, one) for one in games_of(request, self.view_role))

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Without the site's own bulk delete, which would go round the write operations."""
        return {name: one for name, one in super().get_actions(request).items() if name in self.actions}

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [GameFilter, *self.list_filter] if self.by_game else list(self.list_filter)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        """The game's column is left out where there is only one."""
        one_game = "game" in request.GET or len(games_of(request, self.view_role)) == 1
        return [name for name in self.list_display if not (one_game and name == "game")]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        searching = self.search_fields and search_term.strip()
        return matching(queryset, self.search_fields, search_term) if searching else queryset, False

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> Any:
        return PreparedList

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        """Fetch, for a whole page at once, what its columns need."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        games = games_of(request, self.view_role) if self.by_game else []
        tabs: dict[str, Any] = {
            "games": games if len(games) > 1 else [],
            "game": named_game(request, request.GET.get("game")),
        }
        tabs["roles_differ"] = (
            bool(self.actions) and not tabs["game"] and 0 < len(games_of(request, Role.EDITOR)) < len(games)
        )
        tabs["links"] = self.list_links(request)
        title = str(self.opts.verbose_name_plural)
        return super().changelist_view(
            request, {"title": title[0].upper() + title[1:], **tabs, **(extra_context or {})}
        )

    def list_links(self, request: HttpRequest) -> Sequence[Link]:
        """Buttons above the list."""
        return []

    def list_views(self) -> dict[str, View]:
        """Further pages by name, each called with the request. `admin_url(Model, name)` leads to one."""
        return {"choices": self.choices_view} if self.by_game else {}

    def row_views(self) -> dict[str, View]:
        """Each is called with the request and a row that the user may see. See `admin_url(row, name)`."""
        return {}

    def get_urls(self) -> list[URLPattern]:
        prefix, guard = f"{self.opts.app_label}_{self.opts.model_name}", self.admin_site.admin_view
        views = [(f"{name}/", name, view) for name, view in self.list_views().items()]
        views += [
            (f"<int:pk>/{name}/", name, self._given_row(view)) for name, view in self.row_views().items()
        ]
        own = [
            path(route, guard(view, name in self.cacheable_views), name=f"{prefix}_{name}")
            for route, name, view in views
        ]
        return [*own, *super().get_urls()]

    def row_or_404(self, request: HttpRequest, pk: object) -> Any:
        if (row := self.get_object(request, str(pk))) is None:
            raise Http404
        return row

    def _given_row(self, view: View) -> View:
        return lambda request, pk: view(request, self.row_or_404(request, pk))

    def choices_view(self, request: HttpRequest) -> HttpResponse:
        """What a `Picker` offers for the words typed, within one game."""
        game = named_game(request, request.GET.get("game"), self.view_role)
        if game is None:
            return JsonResponse({"results": [{"id": "", "text": "Choose the game first", "disabled": True}]})
        found = self.choices(request, game, request.GET.get("term", ""))
        return JsonResponse({"results": [{"id": pk, "text": label} for pk, label in found.items()]})

    def choices(self, request: HttpRequest, game: Game, typed: str) -> dict[int, str]:
        rows = self.get_queryset(request).filter(**{self.game_lookup: game.pk})
        return self.labels(self.get_search_results(request, rows, typed)[0][:MAX_CHOICES])

    def labels(self, rows: QuerySet[Any]) -> dict[int, str]:
        return {row.pk: str(row) for row in rows}

    def log_addition(self, *args: Any) -> None:
        """The operations keep the history, which goes with its game. Django's log would outlive it."""

    log_change = log_addition
