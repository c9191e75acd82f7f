"""Books, each leading to its editions."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from corpus.actions.editions import delete_book
from corpus.actions.items import save_item
from corpus.admin.editions import standings
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, Panel, admin_url
from corpus.models import Book, Edition, Import, Section


@admin.register(Book)
class BookAdmin(ItemAdmin):
    list_display = ["name", "kind", "in_force", "is_default", "game"]
    list_select_related = ["game"]
    search_fields = ["name", "slug"]
    fields = ["game", "name", "slug", "kind", "language", "priority", "is_default"]
    deletion_note = "Every edition of a book goes with it."

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        if db_field.name == "language":
            options["required"] = False
        return super().formfield_for_dbfield(db_field, request, **options)

    def write(self, request: HttpRequest, item: Book, form: Any) -> None:
        item.is_default = item.is_default or not (item.pk or item.game.books.exists())
        for other in item.game.books.filter(is_default=True).exclude(pk=item.pk) if item.is_default else ():
            other.is_default = False
            save_item(other, by=request.user, reason=f"{item} became the default")
        super().write(request, item, form)

    def erase(self, request: HttpRequest, item: Book) -> None:
        delete_book(item, by=request.user)

    def links(self, request: HttpRequest, item: Book) -> list[Link]:
        where = {"game": item.game_id, "book": item.pk}
        return [
            Link("Browse its rules", admin_url(Section, book=item.pk), "account_tree"),
            Link("Import an edition", admin_url(Import, "add", **where), "upload_file"),
            Link("Write an edition", admin_url(Edition, "add", **where), "edit_note"),
        ]

    def panels(self, request: HttpRequest, item: Book) -> list[Panel]:
        links = [
            Link(edition.label, admin_url(edition), note=standing)
            for edition, standing in standings(item.editions.all()).items()
        ]
        return [Panel("Editions", links, "" if links else "None yet. Import one, or write one here.")]

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        current = standings(Edition.objects.filter(book__in=rows))
        labels = {edition.book_id: edition.label for edition, now in current.items() if now == "in force"}
        for book in rows:
            book.edition_label = labels.get(book.pk)

    @admin.display(description="Edition in force")
    def in_force(self, book: Any) -> str | None:
        return book.edition_label
