"""Cards and their printings."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from corpus.admin.card_pictures import PicturedAdmin
from corpus.admin.forms import ItemForm
from corpus.admin.items import ItemAdmin
from corpus.admin.legality import legality_states
from corpus.admin.pages import Link, Panel, admin_url, shorten
from corpus.admin.related import related_links, related_panels
from corpus.admin.roles import acts_as
from corpus.admin.scoped import MAX_CHOICES, View
from corpus.admin.searching import matching
from corpus.admin.stats import stats_view
from corpus.admin.text_fields import FacesField, StatsField, TextBoxesField
from corpus.card_names import matching_cards
from corpus.folding import name_key
from corpus.models import Card, Game, Legality, Printing, Role


class CardForm(ItemForm):
    stats = StatsField(help_text="One to a line, as in “cost: 3”.")
    extra_text = TextBoxesField(
        label="Other text boxes",
        help_text="Start each with its name on a line of its own, as in “# Flavour”.",
    )
    faces = FacesField(help_text="Start each as in “# Its name | Its type”, and give its stats below that.")


@admin.register(Card)
class CardAdmin(PicturedAdmin):
    form = CardForm
    list_display = ["called", "type_line", "wording", "game"]
    list_select_related = ["game"]
    search_fields = ["name", "keys", "code", "type_line", "text"]
    fieldsets = [
        (None, {"fields": ["game", "name", "type_line", "text", "aliases"]}),
        ("More", {"fields": ["stats", "extra_text", "faces", "code", "released"], "classes": ["collapse"]}),
    ]

    def list_links(self, request: HttpRequest) -> list[Link]:
        url = admin_url(Card, "stats", game=request.GET.get("game"))
        return [Link("Stats", url if acts_as(request, Role.EDITOR) else "", "tune")]

    def list_views(self) -> dict[str, View]:
        return super().list_views() | {"stats": stats_view}

    def choices(self, request: HttpRequest, game: Game, typed: str) -> dict[int, str]:
        """Names that start with what was typed come first."""
        found = matching(game.cards.all(), ["name", "keys", "code"], typed)
        starting = found.filter(name_key__startswith=name_key(typed.replace("\0", "")))
        exact = {card.pk: card.label for card in matching_cards(game, typed)[:MAX_CHOICES]} if typed else {}
        return exact | self.labels(starting[:MAX_CHOICES]) | self.labels(found[:MAX_CHOICES])

    def labels(self, rows: QuerySet[Any]) -> dict[int, str]:
        return {card.pk: card.label for card in rows}

    def links(self, request: HttpRequest, item: Card) -> list[Link]:
        ban = admin_url(Legality, "add", game=item.game_id, card=item.pk)
        editor = acts_as(request, Role.EDITOR, item.game)
        return [*related_links(item), Link("Ban or restrict", ban if editor else "", "block")]

    def panels(self, request: HttpRequest, item: Card) -> list[Panel]:
        printings = [
            Link(one.code, admin_url(one, next=request.path), note=one.set_name)
            for one in item.printings.all()
        ]
        if acts_as(request, Role.EDITOR, item.game):
            printings.append(
                Link(
                    "Add a printing",
                    admin_url(Printing, "add", game=item.game_id, card=item.pk, next=request.path),
                    "add",
                )
            )
        entries = list(item.legality.select_related("format").order_by("format", "effective_date"))
        states = legality_states(entries)
        legality = [
            Link(
                f"{entry.format}: {entry.standing}",
                admin_url(entry),
                note=str(states[entry.pk]),
            )
            for entry in entries
        ]
        own = {"Legality": legality, "Printings": printings}
        return [
            self.picture_panel(request, item),
            *related_panels(request, item),
            *(Panel(title, links) for title, links in own.items() if links),
        ]

    @admin.display(description="Name", ordering="name_key")
    def called(self, card: Card) -> str:
        return card.label

    @admin.display(description="Text")
    def wording(self, card: Card) -> str:
        return shorten(card.text, 110)


@admin.register(Printing)
class PrintingAdmin(ItemAdmin):
    list_display = ["code", "card", "set_name", "number", "rarity"]
    list_select_related = ["card"]
    search_fields = ["code", "card__name", "set_name"]
    fields = ["card", "code", "set_name", "number", "rarity", "released"]
