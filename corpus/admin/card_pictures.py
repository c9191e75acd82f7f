"""A card's picture: where it came from, why it has none, and changing it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone

from corpus.actions.card_pictures import (
    fetch_again,
    hide_picture,
    link_picture,
    listed_picture,
    upload_picture,
    use_listed_picture,
)
from corpus.actors import Actor
from corpus.admin.figures import PictureField, picture_url
from corpus.admin.forms import dress
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, Panel, act_once, admin_url, counted, page, return_url, show_refusal
from corpus.admin.scoped import View
from corpus.errors import RulesiteError
from corpus.fetching_pictures import address_of, attempt_at
from corpus.models import Card, Game
from corpus.pictures import CARD_SIDE


@dataclass(frozen=True)
class Standing:
    picture: str  # its address in the admin, even if it is hidden
    story: str
    problem: str = ""
    can_fetch: bool = False


def standing_of(card: Card) -> Standing:
    digest = card.picture or card.fetched_picture
    picture = digest and picture_url(card.game, digest)
    if card.hides_picture:
        return Standing(picture, "Hidden from readers. No import brings it back.")
    if card.picture:
        return Standing(picture, "From an import." if card.picture == listed_picture(card) else "Uploaded.")
    if not (url := address_of(card)):
        if named := card.printings.exclude(image="").order_by("pk").first():
            return Standing("", "It has none.", f"Its list names {named.image}, which was missing or broken.")
        return Standing("", "It has none.")
    attempt, is_on = attempt_at(card.game, url), settings.FETCH_PICTURES
    if attempt and attempt.error:
        story = "Its address gave no picture."
        if attempt.due_at and is_on:
            story += f" It will be asked again at {timezone.localtime(attempt.due_at):%H:%M %Z}."
        return Standing(picture, story, attempt.error, is_on)
    if attempt and attempt.picture and not (attempt.due_at and is_on):
        return Standing(picture, f"Fetched from {url}", can_fetch=is_on)
    if not is_on:
        return Standing(picture, f"It is at {url}", "This site’s operator has turned fetching off.")
    return Standing(picture, f"Waiting to be fetched from {url}", can_fetch=True)


class PictureFilter(admin.SimpleListFilter):
    title = "picture"
    parameter_name = "picture"
    _NONE = Q(picture="", fetched_picture="")
    _CHOICES = {
        "none": ("Has none", _NONE & Q(hides_picture=False)),
        "hidden": ("Hidden", Q(hides_picture=True)),
        "shown": ("Shown", ~_NONE & Q(hides_picture=False)),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self._CHOICES.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        chosen = self._CHOICES.get(self.value() or "")
        return queryset.filter(chosen[1]) if chosen else queryset


class _PictureForm(forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0)


class UploadForm(_PictureForm):
    file = PictureField(CARD_SIDE)

    def apply(self, card: Card, by: Actor) -> str:
        upload_picture(card, self.cleaned_data["file"], by=by)
        return "Saved the picture."


class AddressForm(_PictureForm):
    address = forms.URLField(
        max_length=1000,
        assume_scheme="https",
        help_text="Of the picture itself. The site fetches it once, and shows readers its own copy.",
    )

    def apply(self, card: Card, by: Actor) -> str:
        link_picture(card, self.cleaned_data["address"], by=by)
        return "Saved the address."


class ButtonsForm(_PictureForm):
    do = forms.ChoiceField(choices=[(name, name) for name in ("hide", "show", "fetch", "listed")])

    def apply(self, card: Card, by: Actor) -> str:
        match self.cleaned_data["do"]:
            case "fetch":
                fetch_again(card.game, [card], by=by)
                return "It will be fetched in a moment."
            case "listed":
                use_listed_picture(card, by=by)
                return "Its picture follows the imports again."
            case wish:
                hide_picture(card, by=by, hidden=wish == "hide")
                return "Hid the picture." if wish == "hide" else "The picture is no longer hidden."


class PicturedAdmin(ItemAdmin):
    """The part of the cards' admin that is about their pictures."""

    list_filter = [PictureFilter]
    actions = [*ItemAdmin.actions, "fetch_pictures"]

    def row_views(self) -> dict[str, View]:
        return super().row_views() | {"picture": self.picture_view}

    def picture_panel(self, request: HttpRequest, card: Card) -> Panel:
        standing = standing_of(card)
        label = "Change the picture" if standing.picture or card.hides_picture else "Add a picture"
        links = [Link(label, admin_url(card, "picture"), "image")] * self.has_change_permission(request, card)
        return Panel("Picture", links, f"{standing.story}\n{standing.problem}".strip(), standing.picture)

    def picture_view(self, request: HttpRequest, card: Card) -> HttpResponse:
        if not self.has_change_permission(request, card):
            raise PermissionDenied

        def given(prefix: str, **initial: str) -> dict[str, Any]:
            is_sent = f"{prefix}-version" in request.POST
            posted = {"data": request.POST, "files": request.FILES} if is_sent else {}
            return {"prefix": prefix, "initial": initial | {"version": card.version}, **posted}

        every: dict[str, UploadForm | AddressForm | ButtonsForm] = {
            "uploading": UploadForm(**given("upload")),
            "linking": AddressForm(**given("link", address=card.picture_address)),
            "buttons": ButtonsForm(**given("buttons")),
        }
        for form in every.values():
            dress(form, request)
            if form.is_valid():
                try:
                    return _act(request, form, card)
                except RulesiteError as error:
                    show_refusal(form, error)
                    # The page now shows the picture as it stands, so sending it again is an informed choice.
                    form.data = request.POST.dict() | {form.add_prefix("version"): card.version}
        return page(
            request,
            "card_picture",
            "Picture",
            opts=self.opts,
            original=card,
            standing=standing_of(card),
            is_editors=bool(card.picture_address) or card.picture not in ("", listed_picture(card)),
            back=return_url(request, admin_url(card)),
            **every,
        )

    @admin.action(description="Fetch their pictures again", permissions=["editor"])
    def fetch_pictures(self, request: HttpRequest, cards: QuerySet[Card]) -> None:
        by_game = defaultdict(list)
        for card in cards.select_related(None).only("game", "picture", "picture_address", "hides_picture"):
            by_game[card.game_id].append(card)
        for game in Game.objects.filter(pk__in=by_game):
            try:
                count = fetch_again(game, by_game[game.pk], by=request.user)
            except RulesiteError as error:
                messages.error(request, str(error))
                continue
            if count:
                messages.success(request, f"{counted(count, 'picture')} of {game} will be fetched.")
            else:
                messages.warning(request, f"None of these of {game} takes its picture from an address.")


def _act(request: HttpRequest, form: UploadForm | AddressForm | ButtonsForm, card: Card) -> HttpResponse:
    @transaction.atomic
    def act() -> HttpResponse:
        seen = Card.objects.get(pk=card.pk)
        seen.version = form.cleaned_data["version"]
        messages.success(request, form.apply(seen, request.user))
        return HttpResponseRedirect(request.get_full_path())

    return act_once(request, act)
