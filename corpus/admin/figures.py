"""A section's figures, and the pictures that the admin shows, drafts' among them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404

from corpus.actions.figures import add_figure, describe_figure, move_figure, remove_figure
from corpus.actions.items import InvalidItem
from corpus.actors import Actor
from corpus.admin.forms import dress
from corpus.admin.pages import admin_url, page, return_url, show_refusal
from corpus.errors import InvalidInput, RulesiteError
from corpus.models import Game, Section
from corpus.pictures import LONGEST_SIDE, MAX_UPLOAD_BYTES, Encoded, read_upload
from corpus.tree import tree_of


def picture_url(game: Game, digest: str) -> str:
    return admin_url(game, "picture", digest=digest)


def picture_view(request: HttpRequest, game: Game) -> HttpResponse:
    if not (digest := request.GET.get("digest", "")).isalnum():
        raise Http404
    return HttpResponse(bytes(get_object_or_404(game.pictures, digest=digest).data), "image/webp")


class _WordsForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0)
    caption = forms.CharField(required=False, max_length=2000)
    description = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea,
        help_text="What it shows, for search, for agents and for readers who cannot see it.",
    )


class PictureField(forms.FileField):
    def __init__(self, side: int = LONGEST_SIDE) -> None:
        super().__init__(
            label="Picture",
            help_text=f"PNG, JPEG, WebP or GIF, of up to {MAX_UPLOAD_BYTES // 2**20} MB.",
            widget=forms.FileInput(
                {"accept": "image/png,image/jpeg,image/webp,image/gif", "class": "st-drop"}
            ),
        )
        self.side = side

    def clean(self, data: Any, initial: Any = None) -> Encoded:
        file = super().clean(data, initial)
        try:
            return read_upload(file.name, file.read(MAX_UPLOAD_BYTES + 1), self.side)
        except InvalidInput as error:
            raise forms.ValidationError(str(error)) from None


class AddForm(_WordsForm):
    file = PictureField()
    field_order = ["file"]

    def apply(self, section: Section, by: Actor) -> str:
        data = self.cleaned_data
        add_figure(section, data["file"], by=by, caption=data["caption"], description=data["description"])
        return "Added the figure."


class FigureForm(_WordsForm):
    """Its prefix is its picture's digest."""

    move_to = forms.CharField(
        label="Move it to the section", required=False, max_length=300, help_text="Its number or heading."
    )

    def apply(self, section: Section, by: Actor) -> str:
        data, digest = self.cleaned_data, self.prefix or ""
        if "remove" in self.data:
            remove_figure(section, digest, by=by)
            return "Removed the figure."
        describe_figure(section, digest, by=by, caption=data["caption"], description=data["description"])
        if not data["move_to"]:
            return "Saved the figure."
        if (target := tree_of(section.edition).find(data["move_to"])) is None:
            raise InvalidItem({"move_to": ["This edition has no such section."]})
        move_figure(section, digest, target.ref, by=by)
        return f"Moved the figure to {target.ref}."


def figures_view(request: HttpRequest, section: Section) -> HttpResponse:
    sent = request.POST.get("figure")

    def given(prefix: str, **initial: Any) -> dict[str, Any]:
        posted = {"data": request.POST, "files": request.FILES} if prefix == sent else {}
        return {"prefix": prefix, "initial": initial | {"version": section.version}, **posted}

    adding = AddForm(**given("new"))
    shown = [FigureForm(**given(figure["picture"], **figure)) for figure in section.figures]
    every: list[AddForm | FigureForm] = [adding, *shown]
    if sent and not any(form.is_bound for form in every):
        messages.warning(request, "This section no longer has that figure.")
    for form in every:
        dress(form, request)
        if form.is_valid():
            seen = Section.objects.get(pk=section.pk)
            seen.version = form.cleaned_data["version"]
            try:
                with transaction.atomic():
                    messages.success(request, form.apply(seen, request.user))
            except RulesiteError as error:
                show_refusal(form, error)
                # The page now shows the figures as they stand, so sending it again is an informed choice.
                form.data = request.POST.dict() | {form.add_prefix("version"): section.version}
            else:
                return HttpResponseRedirect(request.get_full_path())
    return page(
        request,
        "figures",
        f"Figures of {section.ref}",
        opts=Section._meta,
        original=section,
        figures=[(picture_url(section.owning_game, form.prefix or ""), form) for form in shown],
        adding=adding,
        back=return_url(request, admin_url(section)),
    )
