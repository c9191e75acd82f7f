"""What the admin's forms have in common."""

import json
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, QueryDict
from unfold import widgets

from corpus.actions.items import EditConflict
from corpus.admin import merging
from corpus.admin.pages import show_refusal
from corpus.admin.pickers import Picker
from corpus.admin.roles import acts_as, named_game
from corpus.admin.text_fields import StructuredField
from corpus.errors import RulesiteError
from corpus.models import Game, Item, Role
from corpus.naming import MAX_SLUG, slug_for

_CLASSES = {
    forms.Textarea: widgets.TEXTAREA_CLASSES,
    forms.CheckboxInput: widgets.CHECKBOX_CLASSES,
    forms.Select: widgets.SELECT_CLASSES,
    forms.widgets.Input: widgets.INPUT_CLASSES,
}


def dress(form: forms.BaseForm, request: HttpRequest) -> None:
    """Give plain widgets the admin's look, and let pickers accept only what the user may see."""
    field: Any
    for field in form.fields.values():
        if isinstance(field, forms.DateField):
            field.widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
        if type(field.widget) is forms.Select:
            field.widget.template_name = widgets.UnfoldAdminSelectWidget.template_name
        if isinstance(field.widget, forms.Textarea):
            field.widget.attrs["rows"] = 2
        if isinstance(field.widget, Picker):
            field.queryset = admin.site.get_model_admin(field.queryset.model).get_queryset(request)
        elif classes := next((css for kind, css in _CLASSES.items() if isinstance(field.widget, kind)), None):
            field.widget.attrs.setdefault("class", " ".join(classes))


class AskingForm(forms.Form):
    """For `corpus.admin.pages.ask`. It is bound if the request is a POST."""

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        posted = (request.POST, request.FILES) if request.method == "POST" else ()
        super().__init__(*posted, **options)
        dress(self, request)


class ReasonForm(AskingForm):
    why = forms.CharField(required=False, max_length=1000, help_text="Optional. Kept in the history.")


class ItemForm(forms.ModelForm):
    """`ItemAdmin` sets the class attributes anew for each request."""

    request: HttpRequest
    games: list[Game]  # to which the user may add this kind of item
    refusal: RulesiteError | None = None  # what the write operation said to this very data
    read_only = False

    version = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput)
    opened = forms.CharField(required=False, widget=forms.HiddenInput)
    why = forms.CharField(
        label="Why this change",
        required=False,
        max_length=1000,
        help_text="Optional. Kept in the history, with your name and the time.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.merged = isinstance(self.refusal, EditConflict)
        self.clashes: list[merging.Difference] = []
        dress(self, self.request)
        self._relax()
        self.set_up()
        for name, field in self.fields.items():
            field.disabled = field.disabled or self.read_only
            if isinstance(field, StructuredField):
                field.stored = self.initial.get(name)
            if isinstance(field.widget, Picker) and "game" not in self.fields:
                game = (
                    self.instance.owning_game if self.instance.pk else likely_game(self.request, self.games)
                )
                field.widget.attrs["data-game"] = game.pk if game else ""
        current = {"version": self.instance.version, "opened": json.dumps(merging.fingerprints(self))}
        self.initial = {**self.initial, **current}
        if self.merged and isinstance(self.data, QueryDict):
            merged = self.data.copy()
            self.clashes = merging.merge(self, merged)
            for name, value in current.items():
                merged[name] = str(value)
            self.data = merged

    def set_up(self) -> None:
        """For a subclass to adjust its fields and their initial values."""

    @cached_property
    def by_editor(self) -> bool:
        """Whether to offer what only an editor may do. For a new item, in the game that the form proposes."""
        game = self.instance.owning_game if self.instance.pk else likely_game(self.request, self.games)
        return all(acts_as(self.request, Role.EDITOR, one) for one in ([game] if game else self.games))

    def _relax(self) -> None:
        """Whatever has a default, or follows from the rest, may be left out."""
        for model_field in self.instance._meta.concrete_fields:
            if model_field.name in self.fields and (model_field.has_default() or model_field.name == "slug"):
                self.fields[model_field.name].required = False
        if "slug" in self.fields:
            self.fields["slug"].label = "Short name"
            self.fields["slug"].help_text = "Used in addresses. Made from the name if you leave it empty."
        if "game" in self.fields:
            role = Role.EDITOR if self.by_editor else Role.CONTRIBUTOR
            offered = [game for game in self.games if acts_as(self.request, role, game)]
            self.fields["game"] = GameField(offered, required=False)
            self.initial = {**self.initial, "game": likely_game(self.request, self.games)}

    def clean(self) -> dict[str, Any]:
        super().clean()
        data = self.cleaned_data
        for name, value in data.items():
            if isinstance(value, str):
                data[name] = value.replace("\r\n", "\n")
        for field in self.instance._meta.concrete_fields:
            if field.has_default() and not field.blank and data.get(field.name, True) in ("", None):
                data[field.name] = getattr(self.instance, field.name)
        if data.get("slug") == "" and (title := data.get("name") or data.get("title")):
            self._make_slug(title)
        self._settle_game()
        if self.refusal and not self.merged:
            show_refusal(self, self.refusal)
        elif self.refusal:
            self.add_error(None, f"{self.refusal} Yours is not saved yet: look it over, then save again.")
        return data

    def _make_slug(self, name: str) -> None:
        try:
            slug = self.instance.slug or slug_for(name[:MAX_SLUG], self.instance._meta.verbose_name)
        except RulesiteError:
            self.add_error("slug", "Give a short name of letters, digits and hyphens.")
        else:
            self.cleaned_data["slug"] = self.instance.slug = slug

    def _settle_game(self) -> None:
        picked = [
            (name, item)
            for name, value in self.cleaned_data.items()
            for item in (value if isinstance(value, list) else [value])
            if isinstance(item, Item)
        ]
        if "game" in self.cleaned_data and self.cleaned_data["game"] is None:
            self.cleaned_data["game"] = picked[0][1].owning_game if picked else self.initial["game"]
            if self.cleaned_data["game"] is None:
                self.add_error("game", "Choose the game.")
        game = self.instance.owning_game if self.instance.pk else self.cleaned_data.get("game")
        for name in {name for name, item in picked if game and item.owning_game != game}:
            self.add_error(name, f"Choose from {game}. This belongs to another game.")


class GameField(forms.ModelChoiceField):
    def __init__(self, games: list[Game], **options: Any) -> None:
        offered = Game.objects.filter(pk__in=[game.pk for game in games])
        super().__init__(offered, widget=widgets.UnfoldAdminSelectWidget, empty_label="Choose…", **options)


def likely_game(request: HttpRequest, games: list[Game]) -> Game | None:
    """The one in the address, or that the list was narrowed to, or the only real one."""
    came_from = QueryDict(request.GET.get("_changelist_filters", ""))
    named = named_game(request, request.GET.get("game") or came_from.get("game"))
    real = [game for game in games if not game.is_demo and not game.archived] or games
    return named if named in games else real[0] if len(real) == 1 else None
