"""A section's figures, and the pictures that the admin shows, drafts' among them."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import get_object_or_404

from corpus.actions.figures import add_figure, describe_figure, move_figure, remove_figure
from corpus.actions.items import InvalidItem, begin_edit
from corpus.actors import Actor
from corpus.admin.forms import dress
from corpus.admin.pages import admin_url, page, return_url, show_refusal
from corpus.errors import InvalidInput, RulesiteError
from corpus.models import Game, Section
from corpus.pictures import LONGEST_SIDE, MAX_UPLOAD_BYTES, Encoded, read_upload
from corpus.printed import Figure
from corpus.tree import Tree, tree_of


def picture_url(game: Game, digest: str) -> str:
    return admin_url(game, "picture", digest=digest)


def picture_view(request: HttpRequest, game: Game) -> HttpResponse:
    if not (digest := request.GET.get("digest", "")).isalnum():
        raise Http404
    return HttpResponse(bytes(get_object_or_404(game.pictures, digest=digest).data), "image/webp")


class _WordsForm(forms.Form):
    caption = forms.CharField(required=False, max_length=2000)
    description = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea,
        help_text="What it shows, for search, for agents and for readers who cannot see it.",
    )


class PictureField(forms.FileField):
    def __init__(self, side: int = LONGEST_SIDE, *, required: bool = True) -> None:
        super().__init__(
            required=required,
            label="Picture",
            help_text=f"PNG, JPEG, WebP or GIF, of up to {MAX_UPLOAD_BYTES // 2**20} MB.",
            widget=forms.FileInput(
                {"accept": "image/png,image/jpeg,image/webp,image/gif", "class": "st-drop"}
            ),
        )
        self.side = side

    def clean(self, data: Any, initial: Any = None) -> Encoded | None:
        if not (file := super().clean(data, initial)):
            return None
        try:
            return read_upload(file.name, file.read(MAX_UPLOAD_BYTES + 1), self.side)
        except InvalidInput as error:
            raise forms.ValidationError(str(error)) from None


class AddForm(_WordsForm):
    file = PictureField(required=False)
    field_order = ["file"]

    def clean_file(self) -> Encoded | None:
        if not self.cleaned_data["file"] and ("add" in self.data or self.has_changed()):
            raise forms.ValidationError("Choose the picture to add.")
        return self.cleaned_data["file"]

    def apply(self, section: Section, by: Actor) -> str:
        data = self.cleaned_data
        if not data["file"]:
            return ""
        add_figure(section, data["file"], by=by, caption=data["caption"], description=data["description"])
        return "Added the figure."


class FigureForm(_WordsForm):
    """Its prefix is its picture's digest."""

    move_to = forms.CharField(
        label="Move it to the section", required=False, max_length=300, help_text="Its number or heading."
    )

    def __init__(self, figure: Figure, posted: QueryDict) -> None:
        """What the editor left alone is given its present words, which someone else may have changed."""
        self.digest, data = figure["picture"], posted.dict()
        words = {"caption": figure["caption"], "description": figure["description"]}
        for name, now in words.items():
            key = f"{self.digest}-{name}"
            if data.get(key) == data.get(f"initial-{key}"):
                data[key] = now
            data[f"initial-{key}"] = now
        super().__init__(data if posted else None, prefix=self.digest, initial=words)
        for name in words:
            self.fields[name].show_hidden_initial = True

    def apply(self, section: Section, by: Actor) -> str:
        if self.data.get("remove") == self.digest:
            remove_figure(section, self.digest, by=by)
            return "Removed the figure."
        words = {name: self.cleaned_data[name].replace("\r\n", "\n") for name in self.initial}
        if words != self.initial:
            describe_figure(section, self.digest, by=by, **words)
        if not self.cleaned_data["move_to"]:
            return "Saved the figures." * (words != self.initial)
        ref = _one_ref(tree_of(section.edition), self.cleaned_data["move_to"])
        if ref == section.ref:
            raise InvalidItem({"move_to": ["It is in that section already."]})
        move_figure(section, self.digest, ref, by=by)
        return f"Moved the figure to {ref}."


def _one_ref(tree: Tree, typed: str) -> str:
    refs = [typed] if typed in tree.by_ref else tree.index.meanings(typed)
    if len(refs) == 1:
        return refs[0]
    several = f"Several sections have that name. Give one of these: {', '.join(refs[:10])}."
    raise InvalidItem({"move_to": [several if refs else "This edition has no such section."]})


class _PageForm(forms.Form):
    version = forms.IntegerField(min_value=0)

    def save(self, section: Section, parts: Sequence[AddForm | FigureForm], by: Actor) -> list[str] | None:
        """All of the parts or none. Returns what to tell the editor, or None if it was refused."""
        seen, said = Section.objects.get(pk=section.pk), []
        seen.version = self.cleaned_data["version"]
        form: forms.Form = self
        try:
            with transaction.atomic():
                begin_edit(seen, by=by)
                for form in parts:
                    said.append(form.apply(seen, by))
        except RulesiteError as error:
            show_refusal(form, error)
            return None
        return list(dict.fromkeys(filter(None, said)))


def figures_view(request: HttpRequest, section: Section) -> HttpResponse:
    """The page is one form, so that no button loses what was typed elsewhere on it."""
    whole = _PageForm(request.POST or None)
    adding = AddForm(request.POST or None, request.FILES or None, prefix="new")
    shown = [FigureForm(figure, request.POST) for figure in section.figures]
    parts: list[AddForm | FigureForm] = [*shown, adding]
    for part in parts:
        dress(part, request)
    is_valid = all(form.is_valid() for form in (whole, *parts))
    if is_valid and (said := whole.save(section, parts, request.user)) is not None:
        messages.success(request, " ".join(said) or "Nothing was changed.")
        return HttpResponseRedirect(request.get_full_path())
    return page(
        request,
        "figures",
        "Figures",
        opts=Section._meta,
        original=section,
        form=whole,
        # Once a conflict has been shown, sending the form again is an informed choice.
        version=section.version if is_valid else request.POST.get("version", section.version),
        figures=[(picture_url(section.owning_game, form.digest), form) for form in shown],
        adding=adding,
        back=return_url(request, admin_url(section)),
    )
