"""A game's symbols, and naming the icons that were found in its books."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.html import format_html

from corpus.actions.items import save_item
from corpus.admin.figures import picture_url
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, admin_url, badge, counted, ids_in, page, run_each
from corpus.admin.roles import games_of, named_game
from corpus.admin.scoped import View
from corpus.errors import Conflict
from corpus.models import Role, Section, Symbol
from corpus.symbols import ICON

_AT_A_TIME = 100
_CONTEXT = 70  # characters on either side of an icon


@dataclass(frozen=True)
class Unnamed:
    symbol: Symbol
    url: str
    uses: int
    context: tuple[str, str]  # the words before and after it, where it is first used


def unnamed_icons() -> QuerySet[Symbol]:
    return Symbol.objects.filter(meaning="").exclude(picture="")


@admin.register(Symbol)
class SymbolAdmin(ItemAdmin):
    introduction = "Codes in the rules and on cards, and what readers should see in their place."
    list_display = ["code", "shown_as", "name", "game"]
    list_select_related = ["game"]
    search_fields = ["code", "meaning"]
    fields = ["game", "code", "glyph", "meaning", "spellings"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """An icon's code is what stands for it in the book's text."""
        return ["code", "shown_as"] if obj and obj.picture else []

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        fields = ["shown_as", *self.fields] if obj and obj.picture else self.fields
        return self.adapted(request, obj, [(None, {"fields": fields})])

    def shown_as(self, symbol: Symbol) -> str:
        if symbol.glyph or not symbol.picture:
            return symbol.glyph
        return format_html('<img class="rs-icon" src="{}" alt="">', picture_url(symbol.game, symbol.picture))

    @admin.display(description="Meaning", ordering="meaning")
    def name(self, symbol: Symbol) -> str:
        return symbol.meaning or badge("Not named yet", "warning")

    def check_deletable(self, item: Symbol) -> None:
        users = Section.objects.filter(edition__book__game=item.game, text__contains=item.code)
        if item.picture and (user := users.first()):
            raise Conflict(
                f"This icon cannot be deleted while a rule has it in its text, as {user.ref} does."
            )

    def erase(self, request: HttpRequest, item: Symbol) -> None:
        self.check_deletable(item)
        super().erase(request, item)

    def list_links(self, request: HttpRequest) -> Sequence[Link]:
        waiting = self._unnamed(request).count()
        url = admin_url(Symbol, "name", game=request.GET.get("game"))
        return [Link(f"Name {counted(waiting, 'icon')}", url, "emoji_symbols")] if waiting else []

    def list_views(self) -> dict[str, View]:
        return super().list_views() | {"name": self.naming_view}

    def _unnamed(self, request: HttpRequest) -> QuerySet[Symbol]:
        game = named_game(request, request.GET.get("game"), Role.EDITOR)
        return unnamed_icons().filter(game__in=[game] if game else games_of(request, Role.EDITOR))

    def naming_view(self, request: HttpRequest) -> HttpResponse:
        unnamed = self._unnamed(request).select_related("game")
        if request.method == "POST":

            def name(symbol: Symbol) -> None:
                symbol.meaning = " ".join(request.POST[str(symbol.pk)].split())
                save_item(symbol, by=request.user)

            given = ids_in(key for key, typed in request.POST.dict().items() if str(typed).strip())
            run_each(request, unnamed.filter(pk__in=given), name, "Named", "icon")
            return HttpResponseRedirect(request.get_full_path())
        icons = sorted(_in_use(list(unnamed)), key=lambda icon: -icon.uses)
        back = admin_url(Symbol, game=request.GET.get("game"))
        return page(request, "icons", "Name the icons", opts=self.opts, icons=icons[:_AT_A_TIME], back=back)


def _in_use(symbols: list[Symbol]) -> list[Unnamed]:
    uses: Counter[tuple[int, str]] = Counter()
    contexts: dict[tuple[int, str], tuple[str, str]] = {}
    games = {symbol.game_id for symbol in symbols}
    sections = Section.objects.filter(edition__book__game__in=games, text__contains="[icon-")
    for game, text in sections.values_list("edition__book__game", "text"):
        for found in ICON.finditer(text):
            uses[game, found[0]] += 1
            if (game, found[0]) not in contexts:
                before = ICON.sub("◻", text[: found.start()])[-_CONTEXT:]
                contexts[game, found[0]] = before, ICON.sub("◻", text[found.end() :])[:_CONTEXT]
    return [
        Unnamed(
            symbol,
            picture_url(symbol.game, symbol.picture),
            uses[symbol.game_id, symbol.code],
            contexts.get((symbol.game_id, symbol.code), ("", "")),
        )
        for symbol in symbols
    ]
