"""Writing a patch note with the rules and cards that it concerns."""

from collections.abc import Sequence

from django.db import transaction

from corpus.actions.items import InvalidItem, save_item
from corpus.actors import Actor
from corpus.models import Card, Lineage, PatchNote


@transaction.atomic
def save_patch_note(
    note: PatchNote, *, by: Actor, rules: Sequence[Lineage], cards: Sequence[Card], reason: str = ""
) -> PatchNote:
    for field, items in (("rules", rules), ("cards", cards)):
        if any(item.owning_game != note.game for item in items):
            raise InvalidItem({field: ["One of them belongs to another game."]})
    save_item(note, by=by, reason=reason)
    note.rules.set(rules)
    note.cards.set(cards)
    return note
