"""What editors have changed since a given time, for bots and mirrors."""

import datetime
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import BaseModel, Field

from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.scope import Scope
from corpus.dates import today
from corpus.errors import InvalidInput
from corpus.models import Book, Card, ChangeEvent, Edition, Game, PatchNote, Section
from corpus.models.disclosure import sees_ahead
from rulings.ahead import items_ahead
from rulings.models import Ruling


class Event(BaseModel):
    id: int = Field(description="It only grows. Pass the last one that you have as `after`.")
    at: datetime.datetime
    kind: str = Field(
        description="ruling, erratum, section, edition, book, card, term, legality, patchnote, …"
    )
    action: str = Field(
        description="added, changed, published, unpublished, withdrawn, superseded, deleted, …"
    )
    item: str | None = Field(
        description="The item's id, ref, label or slug: read it again to see what it now says. "
        "Null for one that is dated ahead, and for a section, edition, book, card or patch note that is "
        "gone: list that kind again."
    )
    book: str | None = None
    edition: str | None = None


def list_events(
    scope: Scope, *, since: datetime.datetime | None = None, after: int = 0, window: Window = FIRST
) -> Listing[Event]:
    """The oldest first. Only members learn of an item dated ahead: it is published anew on its day."""
    events = ChangeEvent.objects.filter(game=scope.game, pk__gt=after)
    is_member = sees_ahead(scope.game, scope.reader)
    ahead = {} if is_member else items_ahead(scope.game)
    for kind, items in ahead.items():
        events = events.exclude(
            kind=kind, object_id__in=items.values("pk"), action__in=["added", "published"]
        )
    if scope.day < today():
        events = events.filter(at__date__lte=scope.day)
    if since:
        if not datetime.MINYEAR < since.year < datetime.MAXYEAR:  # In UTC it might be in no year at all.
            raise InvalidInput(f"since cannot be in the year {since.year}. Leave it out to get every change.")
        events = events.filter(at__gt=since if timezone.is_aware(since) else timezone.make_aware(since))
    return listing(
        events, window, _describe if is_member else partial(_describe_in_public, scope.game, ahead)
    )


def _describe_in_public(
    game: Game, ahead: dict[str, QuerySet[Any]], events: Sequence[ChangeEvent]
) -> list[Event]:
    """A change to an item dated ahead is listed without the item, since a mirror may hold it from before."""
    ids = [event.object_id for event in events]
    hidden = {
        (kind, pk)
        for kind, items in ahead.items()
        for pk in items.filter(pk__in=ids).values_list("pk", flat=True)
    }
    ending = game.rulings.filter(pk__in=ids, status=Ruling.Status.SUPERSEDED).on(today())
    standing = set(ending.values_list("pk", flat=True))
    described = _describe(events)
    for event, pk in zip(described, ids, strict=True):
        if (event.kind, pk) in hidden:
            event.action, event.item = "changed", None
        elif event.kind == "ruling" and event.action == "superseded" and pk in standing:
            event.action = "changed"
    return described


def _describe(events: Sequence[ChangeEvent]) -> list[Event]:
    published = Edition.Status.PUBLISHED
    named = {
        "section": Section.objects.filter(edition__status=published).values_list(
            "pk", "ref", "edition__book__slug", "edition__label"
        ),
        "edition": Edition.objects.exclude(published_at=None).values_list(
            "pk", "label", "book__slug", "label"
        ),
        "book": Book.objects.values_list("pk", "slug", "slug"),
        "card": Card.objects.values_list("pk", "code"),
        "patchnote": PatchNote.objects.values_list("pk", "slug"),
    }
    names = {
        (kind, pk): dict(zip(("item", "book", "edition"), values, strict=False))
        for kind, rows in named.items()
        for pk, *values in rows.filter(pk__in=[event.object_id for event in events if event.kind == kind])
    }
    return [
        Event(
            id=event.pk,
            at=event.at,
            kind=event.kind,
            action=event.action,
            **names.get(
                (event.kind, event.object_id), {"item": None if event.kind in named else str(event.object_id)}
            ),
        )
        for event in events
    ]
