"""The base of the admins that edit a game's content. Every write goes through an operation."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import router
from django.db.models import QuerySet
from django.db.models.deletion import Collector
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from unfold.forms import AdminForm

from corpus.access import may_discard
from corpus.actions.items import delete_item, refusing_if_cited, save_item
from corpus.admin.forms import AskingForm, ItemForm
from corpus.admin.history import Version, describe_fields, versions_of
from corpus.admin.pages import (
    Link,
    Panel,
    act_once,
    admin_url,
    ask,
    counted,
    fragment,
    page,
    return_url,
    run_each,
)
from corpus.admin.pickers import PickOne, PickSeveral
from corpus.admin.roles import acts_as, games_of, named_game
from corpus.admin.scoped import ScopedAdmin, View
from corpus.errors import RulesiteError
from corpus.models import Role
from corpus.waiting import Busy


class ItemAdmin(ScopedAdmin):
    """Override `write` and `erase` to call an item's own operations.

    What they raise is shown in the form. A stale version is merged, and history and revert come with it.
    """

    form: Any = ItemForm
    add_role = Role.EDITOR  # the lowest that can write any item of this kind
    write_role = Role.EDITOR  # for an item that is not open to contributors
    change_form_template = "admin/rulesite/change_form.html"
    preview_template = ""  # a name under admin/rulesite/, rendered with `preview` as the editor types
    deletion_note = ""
    warn_unsaved_form = True
    actions: Any = ["delete_selected"]

    def write(self, request: HttpRequest, item: Any, form: Any) -> None:
        save_item(item, by=request.user, reason=form.cleaned_data["why"])

    def erase(self, request: HttpRequest, item: Any) -> None:
        delete_item(item, by=request.user)

    def links(self, request: HttpRequest, item: Any) -> Sequence[Link]:
        """Buttons above the item's form."""
        return []

    def panels(self, request: HttpRequest, item: Any) -> Sequence[Panel]:
        return []

    def preview(self, request: HttpRequest, form: Any) -> dict[str, Any]:
        """The form has been validated, and may have errors."""
        return {}

    def has_add_permission(self, request: HttpRequest) -> bool:
        game = named_game(request, request.GET.get("game"))
        return acts_as(request, self.add_role, game) if game else bool(games_of(request, self.add_role))

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        if obj is None:
            return acts_as(request, self.add_role)
        role = Role.CONTRIBUTOR if obj.open_to_contributors else self.write_role
        return acts_as(request, role, obj.owning_game)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        if obj is None:
            return self.acts_on_list(request, self.write_role)
        is_editor = acts_as(request, Role.EDITOR, obj.owning_game)
        return self.has_change_permission(request, obj) and (is_editor or may_discard(request.user, obj))

    def view_on_site(self, item: Any) -> str | None:
        public = item.is_public and not item.owning_game.archived
        return self._site_url("on_site", item) if public else None

    def _site_url(self, name: str, item: Any) -> str:
        """Of a page that a higher layer provides for every kind of item."""
        return reverse(f"admin:{name}", args=[item._meta.app_label, item._meta.model_name, item.pk])

    # Forms

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.adapted(request, obj, self.fieldsets or [(None, {"fields": self.fields})])

    def adapted(self, request: HttpRequest, obj: Any, fieldsets: Any) -> Any:
        """An item's game is chosen once. A change, but not an addition, may give its reason."""
        fieldsets = [
            (
                title,
                {**options, "fields": [name for name in options["fields"] if not (obj and name == "game")]},
            )
            for title, options in fieldsets
        ]
        explainable = obj and hasattr(obj, "history") and self.has_change_permission(request, obj)
        return [*fieldsets, (None, {"fields": ["why"]})] if explainable else fieldsets

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if not db_field.is_relation:
            return super().formfield_for_dbfield(db_field, request, **kwargs)
        return (PickSeveral if db_field.many_to_many else PickOne)(
            db_field.related_model,
            required=not db_field.blank,
            label=db_field.verbose_name.capitalize(),
            help_text=db_field.help_text,
        )

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change=False, **kwargs)
        form.request, form.games = request, games_of(request, self.add_role)
        form.refusal = getattr(request, "refusal", None)
        form.read_only = obj is not None and not self.has_change_permission(request, obj)
        return form

    def changeform_view(
        self, request: Any, object_id: Any = None, form_url: str = "", extra_context: Any = None
    ) -> Any:
        view = partial(super().changeform_view, request, object_id, form_url, extra_context)
        try:
            return act_once(request, view)
        except RulesiteError as error:
            # The transaction has been rolled back. This time the form fails, with the refusal as its error.
            request.refusal = error
            if isinstance(error, Busy):  # `view` would wait for the write lock again.
                return self._changeform_view(request, object_id, form_url, extra_context)
            return view()

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change and form.cleaned_data["version"] is not None:
            obj.version = form.cleaned_data["version"]
        self.write(request, obj, form)

    def save_related(self, *args: Any) -> None:
        """`write` has saved everything."""

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        item, form = context["original"], context["adminform"].form
        if form.read_only:  # Shown as a disabled form, since Django can print only the model's own fields.
            fieldsets, fixed = self.get_fieldsets(request, item), self.get_readonly_fields(request, item)
            context["adminform"] = AdminForm(form, fieldsets, {}, fixed, model_admin=self)
        if self.preview_template:
            context.setdefault("preview_url", admin_url(self.model, "preview", item=item and item.pk))
        if item:
            context |= {"links": self.links(request, item), "panels": self.panels(request, item)}
        context |= {"form": form, "show_history": hasattr(self.model, "history")}
        return super().render_change_form(request, context, *args, **kwargs)

    def response_post_save_add(self, request: HttpRequest, obj: Any) -> HttpResponse:
        return HttpResponseRedirect(return_url(request, super().response_post_save_add(request, obj).url))

    def response_post_save_change(self, request: HttpRequest, obj: Any) -> HttpResponse:
        return HttpResponseRedirect(return_url(request, super().response_post_save_change(request, obj).url))

    def list_views(self) -> dict[str, View]:
        return super().list_views() | ({"preview": self.preview_view} if self.preview_template else {})

    def preview_view(self, request: HttpRequest) -> HttpResponse:
        item = self.row_or_404(request, request.GET["item"]) if "item" in request.GET else None
        form = self.get_form(request, item)(request.POST, instance=item)
        form.is_valid()
        return fragment(request, self.preview_template, **self.preview(request, form))

    # Deleting

    def check_deletable(self, item: Any) -> None:
        """Raise what `erase` would, so that the editor is told before being asked."""
        with refusing_if_cited(str(item)):
            Collector(using=router.db_for_write(type(item)), origin=item).collect([item])

    def deletion_form(self, request: HttpRequest, item: Any) -> AskingForm:
        return AskingForm(request)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        item = self.row_or_404(request, object_id)
        if not self.has_delete_permission(request, item):
            raise PermissionDenied
        name, refusal = str(item), None
        try:
            self.check_deletable(item)
        except RulesiteError as error:
            refusal = error

        def delete() -> HttpResponse:
            self.erase(request, item)
            self.message_user(request, f"Deleted “{name}”.", "success")
            listed = self.has_view_permission(request)  # It may have been the user's last game.
            return HttpResponseRedirect(admin_url(self.model) if listed else reverse("admin:index"))

        return ask(
            request,
            f"Delete this {self.opts.verbose_name}?",
            self.deletion_form(request, item),
            delete,
            back=admin_url(item),
            button="Delete",
            subjects=[name],
            explanation=f"This cannot be undone. {self.deletion_note}",
            danger=True,
            refusal=refusal,
        )

    @admin.action(description="Delete…", permissions=["delete"])
    def delete_selected(self, request: HttpRequest, items: QuerySet[Any]) -> HttpResponse | None:
        nouns = self.opts.verbose_name, self.opts.verbose_name_plural
        if request.POST.get("post"):
            run_each(request, items, lambda item: self.erase(request, item), "Deleted", *nouns)
            return None
        repeated = [(key, value) for key, values in request.POST.lists() for value in values]
        return page(
            request,
            "ask",
            f"Delete {counted(items.count(), *nouns)}?",
            back=request.get_full_path(),
            button="Delete",
            subjects=items[:20],
            explanation=f"This cannot be undone. Whatever is cited will be kept. {self.deletion_note}",
            hidden=[*repeated, ("post", "yes")],
            danger=True,
        )

    # History

    def versions(self, item: Any) -> list[Version]:
        return versions_of(item, describe_fields) if hasattr(item, "history") else []

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        item = self.row_or_404(request, object_id)
        shown = Paginator(self.versions(item), 30).get_page(request.GET.get("page"))
        may_revert = self.has_change_permission(request, item)
        rows = [
            (version, self._site_url("revert", version.item) if may_revert and not version.is_current else "")
            for version in shown
        ]
        return page(request, "history", "History", opts=self.opts, original=item, rows=rows, shown=shown)
