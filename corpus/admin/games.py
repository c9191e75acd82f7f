"""Games, with their fan words."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from corpus.access import may_add_games
from corpus.actions.games import create_game, delete_game
from corpus.actions.items import save_item
from corpus.admin.figures import picture_view
from corpus.admin.forms import AskingForm
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, Panel, admin_url, ask, badge, shorten
from corpus.admin.related import RELATED
from corpus.admin.roles import acts_as, roles_of
from corpus.admin.scoped import View
from corpus.folding import name_key
from corpus.models import (
    Book,
    Card,
    Game,
    Import,
    Invitation,
    Legality,
    Membership,
    PatchNote,
    Role,
    Section,
    Symbol,
    Term,
    VocabularyEntry,
)

CONTENT = [Term, Card, Legality, PatchNote, VocabularyEntry, Symbol]


class DeletionForm(AskingForm):
    confirm = forms.CharField()

    def __init__(self, request: HttpRequest, game: Game) -> None:
        super().__init__(request)
        self.game = game
        self.fields["confirm"].label = f"To confirm, type {game.slug}"

    def clean_confirm(self) -> None:
        if name_key(self.cleaned_data["confirm"]) not in (name_key(self.game.slug), name_key(self.game.name)):
            raise forms.ValidationError(f"Type {self.game.slug} to delete the game.")


@admin.register(Game)
class GameAdmin(ItemAdmin):
    by_game = False
    add_role = write_role = Role.OWNER
    list_display = ["name", "slug", "seen_by", "your_role"]
    search_fields = ["name", "slug"]
    actions = ()
    deletion_note = (
        "Its books, rulings, errata, members and history go with it. To hide it and keep them, archive it."
    )
    fieldsets = [
        (None, {"fields": ["name", "slug", "description", "visibility", "allow_outside_model"]}),
        ("Credit", {"fields": ["attribution", "attribution_url", "show_source_pages"]}),
        ("Pieces", {"fields": [("piece_name", "piece_name_plural")], "classes": ["collapse"]}),
        ("The assistant", {"fields": ["scope", "out_of_scope", "guidance"], "classes": ["collapse"]}),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return may_add_games(request.user)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_view_permission(request, obj) or (obj is None and may_add_games(request.user))

    def write(self, request: HttpRequest, item: Game, form: Any) -> None:
        if item.pk:
            super().write(request, item, form)
        else:
            roles_of(request)[create_game(item, by=request.user)] = Role.OWNER

    def response_post_save_add(self, request: HttpRequest, obj: Game) -> HttpResponse:
        """Its page shows what to do next."""
        return HttpResponseRedirect(admin_url(obj))

    def erase(self, request: HttpRequest, item: Game) -> None:
        roles_of(request).pop(item, None)
        delete_game(item, by=request.user)

    def check_deletable(self, item: Game) -> None:
        """Nothing outside a game cites what is in it."""

    def deletion_form(self, request: HttpRequest, item: Game) -> AskingForm:
        return DeletionForm(request, item)

    def links(self, request: HttpRequest, item: Game) -> list[Link]:
        links = [Link("Import a file", admin_url(Import, "add", game=item.pk), "upload_file")]
        if acts_as(request, Role.OWNER, item):
            links += [
                Link("Invite someone", admin_url(Invitation, "add", game=item.pk), "person_add"),
                Link("Bring back" if item.archived else "Archive", admin_url(item, "archive"), "inventory_2"),
            ]
        return links

    def panels(self, request: HttpRequest, item: Game) -> list[Panel]:
        content = [Link("Sections", admin_url(Section, game=item.pk))]
        models: list[Any] = [Book, *(model for related in RELATED for model in related.models()), *CONTENT]
        for model in models + [Membership] * acts_as(request, Role.OWNER, item):
            rows = model.objects.filter(game=item)
            label = item.piece_name_plural if model is Card else model._meta.verbose_name_plural
            content.append(Link(label.capitalize(), admin_url(model, game=item.pk), note=f"{rows.count():,}"))
        archived = [Panel("Archived", text="Readers cannot see this game.")] if item.archived else []
        return [*archived, Panel("In this game", content)]

    def row_views(self) -> dict[str, View]:
        return {"archive": self.archive_view, "picture": picture_view}

    def archive_view(self, request: HttpRequest, game: Game) -> HttpResponse:
        if not self.has_change_permission(request, game):
            raise PermissionDenied
        # Named in the form, so that sending it twice does not undo it.
        archive = request.POST.get("archive", "no" if game.archived else "yes") == "yes"

        def run() -> str:
            game.archived = archive
            save_item(game, by=request.user, reason="Archived" if archive else "Brought back")
            return f"{game} is archived." if archive else f"{game} is back."

        return ask(
            request,
            f"Archive {game}?" if archive else f"Bring back {game}?",
            AskingForm(request),
            run,
            back=admin_url(game),
            button="Archive" if archive else "Bring back",
            hidden=[("archive", "yes" if archive else "no")],
            explanation="An archived game is hidden from readers, the API and agents. Nothing is deleted.",
        )

    def prepare_rows(self, request: HttpRequest, rows: Any) -> None:
        for game in rows:
            game.role = roles_of(request).get(game, Role.CONTRIBUTOR)

    @admin.display(description="Seen by", ordering="visibility")
    def seen_by(self, game: Game) -> str:
        if game.archived:
            return badge("Archived", "warning")
        return badge(game.visibility.capitalize(), "good" if game.visibility == "public" else "plain")

    @admin.display(description="Your role")
    def your_role(self, game: Any) -> str:
        return game.role.label


@admin.register(VocabularyEntry)
class VocabularyAdmin(ItemAdmin):
    introduction = "What fans say, and the book’s word for it. Search tries the book’s word as well."
    list_display = ["use", "fans_say", "game"]
    list_select_related = ["game"]
    search_fields = ["use", "instead_of", "means"]
    fields = ["game", "instead_of", "use", "means"]

    @admin.display(description="Fans say")
    def fans_say(self, entry: VocabularyEntry) -> str:
        return shorten(", ".join(entry.instead_of))
