"""Bans and restrictions. Where there is no entry the status is unknown, never legal."""

import datetime
import re
from collections.abc import Sequence
from typing import Literal

from django.db.models import F, Q, QuerySet
from pydantic import BaseModel, Field

from assistant.lookups.card_names import card_meant
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.scope import Scope
from corpus import models
from corpus.dates import today
from corpus.errors import InvalidInput, NotFound
from corpus.folding import name_key
from corpus.models.legality import LIMITS, NEWSWORTHY, LegalityQuerySet, standing

Status = Literal["legal", "banned", "restricted", "suspended", "not_legal"]
_GRAVEST_FIRST = ("banned", "suspended", "restricted", "legal", "not_legal")


class Legality(BaseModel):
    card: str
    card_label: str = Field(description="Its name, with what tells it from its namesakes.")
    card_id: str | None = Field(description="Null for a card that is not in the game's card list.")
    format: str
    format_slug: str
    status: Status
    label: str = Field(description="The game's own word for the status.")
    amount: str = Field(description="Such as “+2 xp” or “to 1”.")
    announced_date: datetime.date | None
    effective_date: datetime.date | None
    state: Literal["in_force", "upcoming", "past"]
    reason: str
    source_url: str
    patch_note: str | None = Field(description="The slug of the patch note that explains it.")

    @property
    def standing(self) -> str:
        return standing(self.label, self.amount)

    @property
    def limits(self) -> bool:
        return self.state == "in_force" and self.status in LIMITS


class Standing(BaseModel):
    status: str
    standing: str = Field(description="In the game's own words.")
    formats: list[str]


def standings(entries: Sequence[Legality]) -> list[Standing]:
    """Of one card's entries, those in force, with bans first."""
    rows: dict[tuple[int, str], Standing] = {}
    for entry in (entry for entry in entries if entry.state == "in_force"):
        row = Standing(status=entry.status, standing=entry.standing, formats=[])
        rows.setdefault((_GRAVEST_FIRST.index(entry.status), entry.standing), row).formats.append(
            entry.format
        )
    return [rows[key] for key in sorted(rows)]


def list_legality(
    scope: Scope,
    *,
    card: str | None = None,
    format: str | None = None,
    status: str | None = None,
    history: bool = False,
    announced: bool = False,
    window: Window = FIRST,
) -> Listing[Legality]:
    """The latest entry for each card in each format, bans first. `history` adds past and announced ones."""
    entries = known_entries(scope) if history else known_entries(scope).in_force(scope.day, scope.reader)
    coming = known_entries(scope).filter(effective_date__gt=scope.day)
    if announced and not history and coming.exists():  # The OR is slower, and seldom needed.
        entries = known_entries(scope).filter(Q(pk__in=entries.values("pk")) | Q(pk__in=coming.values("pk")))
    if card:
        unlisted = entries.filter(card=None, card_name__iexact=card.replace("\0", ""))
        entries = unlisted if unlisted.exists() else entries.filter(card=card_meant(scope, card))
    if format:
        entries = entries.filter(format=find_format(scope, format))
    if status and status not in models.Legality.Status.values:
        raise InvalidInput(
            f"status must be one of {', '.join(models.Legality.Status.values)}, not “{status[:40]}”."
        )
    if status:
        entries = entries.filter(status=status)
    allowed = Q(status__in=["legal", "not_legal"])
    if not card and not status:
        entries = entries.filter(NEWSWORTHY)
    ordered = entries.alias(allowed=allowed).order_by(
        "allowed", "format__name", F("effective_date").desc(nulls_last=True), "card__name_key", "pk"
    )
    return listing(ordered, window, lambda rows: describe_entries(scope, rows))


def legality_of(scope: Scope, cards: Sequence[models.Card]) -> dict[str | None, list[Legality]]:
    """By card id: the entries in force, and those announced for later."""
    entries = (
        known_entries(scope)
        .filter(card__in=cards)
        .order_by("format__name", F("effective_date").asc(nulls_first=True))
    )
    by_card: dict[str | None, list[Legality]] = {}
    for entry in describe_entries(scope, list(entries)):
        if entry.state != "past":
            by_card.setdefault(entry.card_id, []).append(entry)
    return by_card


def find_format(scope: Scope, typed: str) -> models.Format:
    """ "House" will do for "House List"."""
    formats = list(scope.game.formats.all())
    for key in (name_key, lambda name: re.sub(r"^the | (?:ban )?list$| format$", "", name_key(name))):
        for format in formats:
            if key(typed) in (key(format.slug.replace("-", " ")), key(format.slug), key(format.name)):
                return format
    raise NotFound(
        f"{scope.game.name} has no format “{typed[:80]}”.", [format.name for format in formats][:25]
    )


def known_entries(scope: Scope) -> LegalityQuerySet:
    entries = models.Legality.objects.filter(game=scope.game).known_on(scope.day, scope.reader)
    return entries.select_related("card", "format", "patch_note").defer("card__imported", "card__stats")


def describe_entries(scope: Scope, entries: Sequence[models.Legality]) -> list[Legality]:
    current: QuerySet[models.Legality] = models.Legality.objects.in_force(scope.day, scope.reader)
    in_force = set(current.filter(pk__in=[entry.pk for entry in entries]).values_list("pk", flat=True))
    return [
        Legality(
            **{
                name: getattr(entry, name)
                for name in ("status", "amount", "announced_date", "effective_date", "reason", "source_url")
            },
            card=scope.rules.renamed.get(entry.card.pk, entry.card).name if entry.card else entry.card_name,
            card_label=scope.rules.label(entry.card) if entry.card else entry.card_name,
            label=entry.word,
            card_id=entry.card.code if entry.card else None,
            format=entry.format.name,
            format_slug=entry.format.slug,
            state="in_force"
            if entry.pk in in_force
            else "upcoming"
            if (entry.effective_date or scope.day) > scope.day
            else "past",
            patch_note=_known_slug(scope, entry.patch_note),
        )
        for entry in entries
    ]


def _known_slug(scope: Scope, note: models.PatchNote | None) -> str | None:
    """A ban may be announced before the patch note that explains it."""
    if note is None or (note.date and note.date > max(scope.rules.known_day, today())):
        return None
    return note.slug
