"""The websites that the assistant may read. Only an owner decides that."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from assistant.models import ReferenceSite
from assistant.tools.reference_sites import delete_reference_site, save_reference_site
from corpus.admin.items import ItemAdmin
from corpus.models import Role


@admin.register(ReferenceSite)
class ReferenceSiteAdmin(ItemAdmin):
    view_role = add_role = write_role = Role.OWNER
    introduction = "Websites that the language model may read when the game’s own content has no answer."
    list_display = ["name", "host", "official", "game"]
    list_select_related = ["game"]
    search_fields = ["name", "host"]
    view_on_site = False  # type: ignore[assignment]
    fieldsets = [
        (None, {"fields": ["game", "name", "host", "description", "official"]}),
        ("More", {"fields": ["card_url", "disallowed_paths"], "classes": ["collapse"]}),
    ]

    def write(self, request: HttpRequest, item: ReferenceSite, form: Any) -> None:
        save_reference_site(item, by=request.user)

    def erase(self, request: HttpRequest, item: ReferenceSite) -> None:
        delete_reference_site(item, by=request.user)
