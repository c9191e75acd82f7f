"""What changed in a game, and why."""

import datetime
from collections.abc import Sequence

from django.db.models import QuerySet
from pydantic import BaseModel, Field

from assistant.lookups.card_names import card_meant
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.rules import RuleLink, lineages_under, link_to_lineage
from assistant.lookups.scope import Scope
from corpus import models
from corpus.errors import NotFound


class CardLink(BaseModel):
    id: str
    name: str
    url: str


class PatchNote(BaseModel):
    slug: str
    title: str
    release: str = Field(description="The version of the game.")
    date: datetime.date | None
    category: str
    summary: str
    body: str
    source_url: str
    rules: list[RuleLink]
    cards: list[CardLink]
    url: str


def list_patch_notes(
    scope: Scope, *, section: str | None = None, card: str | models.Card | None = None, window: Window = FIRST
) -> Listing[PatchNote]:
    """The newest first."""
    notes = _in_force(scope)
    if section:
        notes = notes.filter(rules__in=lineages_under(scope, section)).distinct()
    if card:
        notes = notes.filter(cards=card_meant(scope, card))
    return listing(notes, window, lambda rows: _describe(scope, rows))


def get_patch_note(scope: Scope, slug: str) -> PatchNote:
    found = list(_in_force(scope).filter(slug=slug.replace("\0", "")))
    if not found:
        raise NotFound(f"There is no patch note “{slug[:80]}”.")
    return _describe(scope, found)[0]


def _in_force(scope: Scope) -> QuerySet[models.PatchNote]:
    notes = models.PatchNote.objects.filter(game=scope.game).in_force(scope.day, scope.reader)
    return notes.prefetch_related("rules", "cards")


def _describe(scope: Scope, notes: Sequence[models.PatchNote]) -> list[PatchNote]:
    copied = ("slug", "title", "release", "date", "category", "summary", "body", "source_url")
    return [
        PatchNote(
            **{name: getattr(note, name) for name in copied},
            rules=[link for lineage in note.rules.all() if (link := link_to_lineage(scope, lineage.pk))],
            cards=[
                CardLink(id=card.code, name=scope.rules.label(card), url=scope.links.card(card.code))
                for card in note.cards.all()
                if card.is_known_on(scope.rules.known_day)
            ],
            url=scope.links.patch_note(note.slug),
        )
        for note in notes
    ]
