"""An editor's choice of a card's picture. Each operation takes the card at the version that was seen."""

from collections.abc import Iterable

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction

from corpus.access import require
from corpus.actions.items import InvalidItem, begin_edit, lock, save_item
from corpus.actors import Actor
from corpus.errors import Conflict
from corpus.fetching_pictures import address_of, ask_again, attempt_at
from corpus.models import Card, Game, Role
from corpus.models.base import LinkField
from corpus.pictures import IMPORTED_FILE, Encoded, keep_pictures


@transaction.atomic
def upload_picture(card: Card, picture: Encoded, *, by: Actor) -> None:
    begin_edit(card, by=by)
    keep_pictures(card.game, [picture])
    card.picture, card.picture_address, card.hides_picture = picture.digest, "", False
    save_item(card, by=by, reason="Uploaded a picture")


@transaction.atomic
def link_picture(card: Card, address: str, *, by: Actor) -> None:
    """What it shows now stays until the address has served a picture."""
    begin_edit(card, by=by)
    try:
        LinkField(blank=False).clean(address, card)
    except ValidationError as error:
        raise InvalidItem({"address": error.messages}) from None
    card.fetched_picture = card.shown_picture
    card.picture, card.picture_address, card.hides_picture = "", address, False
    save_item(card, by=by, reason="Gave the picture’s address")
    ask_again(card.game, [card])


@transaction.atomic
def use_listed_picture(card: Card, *, by: Actor) -> None:
    """Drops an editor's picture or address, for what an import gave, if any did."""
    begin_edit(card, by=by)
    card.picture, card.picture_address, card.hides_picture = listed_picture(card), "", False
    attempt = attempt_at(card.game, address_of(card))
    card.fetched_picture = attempt.picture if attempt else ""
    save_item(card, by=by, reason="Went back to the imported picture")


@transaction.atomic
def hide_picture(card: Card, *, by: Actor, hidden: bool = True) -> None:
    """No import and no fetch brings it back."""
    card.hides_picture = hidden
    save_item(card, by=by, reason="Hid the picture" if hidden else "Showed the picture")


@transaction.atomic
def fetch_again(game: Game, cards: Iterable[Card], *, by: Actor) -> int:
    """Returns how many of them have their picture from an address."""
    require(by, Role.EDITOR, game)
    if not settings.FETCH_PICTURES:
        raise Conflict("This site fetches no pictures: its operator has set RULESITE_FETCH_PICTURES to off.")
    lock(game)
    return ask_again(game, cards)


def listed_picture(card: Card) -> str:
    """The digest of the one that an import brought as a file. An export leaves it out if it is not shown."""
    digest: str = card.imported.get(IMPORTED_FILE, ["", ""])[1]
    return digest if digest and card.game.pictures.filter(digest=digest).exists() else ""
