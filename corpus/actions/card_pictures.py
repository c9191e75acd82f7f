"""An editor's choice of a card's picture. Each operation takes the card at the version that was seen."""

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db import transaction

from corpus.actions.items import InvalidItem, begin_edit, save_item
from corpus.actors import Actor
from corpus.fetching_pictures import address_of
from corpus.models import Card
from corpus.pictures import IMPORTED_FILE, Encoded, keep_pictures


@transaction.atomic
def upload_picture(card: Card, picture: Encoded, *, by: Actor) -> None:
    begin_edit(card, by=by)
    keep_pictures(card.game, [picture])
    card.picture, card.picture_address, card.hides_picture = picture.digest, "", False
    save_item(card, by=by, reason="Uploaded a picture")


@transaction.atomic
def link_picture(card: Card, address: str, *, by: Actor) -> None:
    """Without an address, it goes back to the picture that its list gives."""
    try:
        if address:
            URLValidator(schemes=["http", "https"])(address)
    except ValidationError as error:
        raise InvalidItem({"address": error.messages}) from None
    imported = card.imported.get(IMPORTED_FILE, ["", ""])[1]
    imported = imported if card.game.pictures.filter(digest=imported).exists() else ""
    card.picture, card.picture_address, card.hides_picture = "" if address else imported, address, False
    save_item(card, by=by, reason="Changed the picture's address")
    card.game.picture_addresses.filter(url=address_of(card), picture="").delete()  # It is tried afresh.


@transaction.atomic
def hide_picture(card: Card, *, by: Actor, hidden: bool = True) -> None:
    """No import and no fetch brings it back."""
    card.hides_picture = hidden
    save_item(card, by=by, reason="Hid the picture" if hidden else "Showed the picture")
