from datetime import date
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from corpus.actors import Actor
from corpus.dates import today
from corpus.models.base import LinkField, history
from corpus.models.cards import Card, PatchNote, card_known_on
from corpus.models.disclosure import as_disclosed
from corpus.models.games import Game, ImportedItem, Item, ItemQuerySet

LIMITS = ("banned", "restricted", "suspended")  # the statuses that put a card on a format's list


class Format(Item):
    game = models.ForeignKey(Game, models.CASCADE, related_name="formats")
    name = models.CharField(max_length=200)
    slug = models.SlugField(max_length=200, allow_unicode=True)
    # By the format's own word in lower case, the status that it counts as.
    statuses = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["game", "slug"], name="one_format_per_slug")]

    def __str__(self) -> str:
        return self.name


def standing(word: str, amount: str) -> str:
    """ "chained (+2 xp)", but "limited to 1"."""
    return word if not amount else f"{word} {amount}" if amount.startswith("to ") else f"{word} ({amount})"


# A card list states every card's standing in every format, most of which is no news.
# With IN, SQLite would not see that its index fits.
NEWSWORTHY = ~Q(
    Q(status="legal") | Q(status="not_legal"), effective_date=None, announced_date=None, reason=""
)


def _announced(day: date) -> Q:
    return ~Q(announced_date__gt=day, effective_date__gt=day)


class LegalityQuerySet(ItemQuerySet["Legality"]):
    def begun(self, day: date) -> Self:
        return self.annotate(start=Coalesce("effective_date", date.min)).filter(start__lte=day)

    def disclosed(self, day: date, reader: Actor) -> Self:
        """Without those that the reader could reach only by looking past a day set for their announcement."""
        return self if day <= today() else self.filter(as_disclosed(_announced, day, reader))

    def _readable_on(self, day: date, reader: Actor) -> Self:
        entries = self.readable_by(reader).disclosed(day, reader)
        return entries.filter(as_disclosed(card_known_on, day, reader))

    def undisclosed(self) -> Self:
        return self.exclude(_announced(today()))

    def known_on(self, day: date, reader: Actor) -> Self:
        """Every entry that had started or been announced by then."""
        known = Q(effective_date=None) | Q(effective_date__lte=day) | Q(announced_date__lte=day)
        return self._readable_on(day, reader).filter(known)

    def in_force(self, day: date, reader: Actor) -> Self:
        """The latest entry for each card in each format."""
        none_later = (~Exists(later.disclosed(day, reader)) for later in _later(day))
        return self._readable_on(day, reader).begun(day).filter(*none_later)

    def ends(self) -> dict[int, date | None]:
        """By id, the day on which the next entry takes over."""
        following = (later.order_by(F("start")).values_list(F("start"))[:1] for later in _later(date.max))
        return dict(self.begun(date.max).values_list("pk", Coalesce(*map(Subquery, following))))


def _later(day: date) -> list[LegalityQuerySet]:
    """As subqueries: the entries for the same card, or name, and format that take over by that day.

    They are two, because an OR would defeat their indexes.
    """
    after = Q(start__gt=OuterRef("start")) | Q(start=OuterRef("start"), pk__gt=OuterRef("pk"))
    later = Legality.objects.begun(day).filter(after, format=OuterRef("format"))
    return [later.filter(card=OuterRef("card")), later.filter(card=None, card_name=OuterRef("card_name"))]


class Legality(ImportedItem):
    """From its date, a card has this status in a format. An unban is a later entry that says "legal"."""

    class Status(models.TextChoices):
        LEGAL = "legal"
        BANNED = "banned"
        RESTRICTED = "restricted"
        SUSPENDED = "suspended"
        NOT_LEGAL = "not_legal", "Not in the format"

    game = models.ForeignKey(Game, models.CASCADE, related_name="legality")
    format = models.ForeignKey(Format, models.RESTRICT, related_name="entries")
    card = models.ForeignKey(Card, models.RESTRICT, null=True, blank=True, related_name="legality")
    card_name = models.CharField(max_length=300, blank=True, help_text="Only for a card that is not listed.")
    status = models.CharField(max_length=12, choices=Status, default=Status.BANNED)
    label = models.CharField(
        "called",
        max_length=60,
        blank=True,
        help_text="The format’s own word, if it has one, such as “chained”.",
    )
    amount = models.CharField(max_length=100, blank=True, help_text="Such as “+2 xp” or “3 points”.")
    announced_date = models.DateField(null=True, blank=True)
    effective_date = models.DateField(null=True, blank=True)
    reason = models.TextField(blank=True)
    source_url = LinkField("source link")
    patch_note = models.ForeignKey(PatchNote, models.SET_NULL, null=True, blank=True, related_name="legality")

    objects = LegalityQuerySet.as_manager()
    history = history("imported")

    class Meta:
        verbose_name = "legality entry"
        verbose_name_plural = "legality entries"
        indexes = [
            models.Index(fields=["card", "format", "card_name"]),
            models.Index(fields=["game", "effective_date"]),
            models.Index(fields=["game", "format", "status"]),
            models.Index(fields=["game"], condition=NEWSWORTHY, name="newsworthy_legality"),
        ]

    def __str__(self) -> str:
        return f"{self.card or self.card_name}: {self.standing} in {self.format}"

    @property
    def word(self) -> str:
        return self.label or self.status.replace("_", " ")

    @property
    def standing(self) -> str:
        return standing(self.word, self.amount)

    def clean(self) -> None:
        if not self.card_id and not self.card_name:
            raise ValidationError("Choose a card, or give the name of one that is not listed.")
