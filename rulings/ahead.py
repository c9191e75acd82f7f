"""Items dated ahead: the public's feed of changes names them only from their day."""

from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Case, F, Max, QuerySet, When
from django.utils import timezone

from corpus.actions.items import lock
from corpus.changes import announce
from corpus.dates import today
from corpus.jobs import handler
from corpus.models import Card, Game, Item, Legality, PatchNote, Printing
from corpus.models.cards import ahead_of
from rulings.models import Erratum, Ruling

_DATED_BY: dict[type[Ruling | Erratum | PatchNote | Card | Legality], str] = {
    Ruling: "date",
    Erratum: "effective_date",
    PatchNote: "date",
    Card: "released",
    Legality: "effective_date",
}
_ANNOUNCED = Case(
    When(announced_date__lt=F("effective_date"), then="announced_date"), default="effective_date"
)


def items_ahead(game: Game) -> dict[str, QuerySet[Any]]:
    """By kind, those that the public may not know of yet. A kind that has none is left out."""
    return {kind: items for kind, items in _known_after(game, today()).items() if items.exists()}


def has_releases_ahead(game: Game) -> bool:
    """Whether a card, a printing, a wording or a patch note is known only to members so far."""
    reworded = game.cards.exclude(wordings=[]).only("game", "wordings").order_by()
    return (
        game.patch_notes.filter(date__gt=today()).exists()
        or game.cards.filter(ahead_of(today())).exists()
        or Printing.objects.filter(ahead_of(today()), card__game=game).exists()
        or any(day > today() for card in reworded.iterator() for day in card.reworded_on)
    )


def _known_after(game: Game, day: date) -> dict[str, QuerySet[Any]]:
    """By kind, each with `known_from`: the first day on which readers are shown it."""
    return {
        model.item_kind(): model._default_manager.filter(game=game, **{f"{field}__gt": day})
        .annotate(known_from=_ANNOUNCED if model is Legality else F(field))
        .filter(known_from__gt=day)
        for model, field in _DATED_BY.items()
    }


@handler("announce_due", every=timedelta(hours=1))
def announce_due() -> None:
    """They are in force without this. It is for mirrors, which have read past their earlier events."""
    for game in Game.objects.all():
        if _due(game):
            with transaction.atomic():
                lock(game)
                announce(game, _due(game), "published")


def _due(game: Game) -> list[Item]:
    """Those whose day has come since the feed last mentioned them."""
    if (first := game.events.first()) is None:
        return []
    due = []
    for kind, items in _known_after(game, timezone.localdate(first.at)).items():
        begun = items.filter(known_from__lte=today())
        events = game.events.filter(kind=kind, object_id__in=begun.values("pk")).order_by()
        last = dict(events.values_list("object_id").annotate(Max("at")))
        due += [
            item
            for item in begun
            if item.is_public and item.pk in last and timezone.localdate(last[item.pk]) < item.known_from
        ]
    return due
