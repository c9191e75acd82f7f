import math
from datetime import date
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q

from corpus.actors import Actor
from corpus.matching.diff import describe_change
from corpus.models import Book, Card, Game, ImportedItem, Lineage, PatchNote
from corpus.models.base import LinkField, history
from corpus.models.cards import card_known_on
from corpus.models.disclosure import as_disclosed
from corpus.models.games import ItemQuerySet


def _begun(day: date) -> Q:
    return (Q(effective_date=None) | Q(effective_date__lte=day)) & card_known_on(day)


class ErratumQuerySet(ItemQuerySet["Erratum"]):
    def published(self) -> Self:
        return self.filter(is_draft=False)

    def begun(self, day: date, reader: Actor) -> Self:
        """In force, or revoked since."""
        return self.readable_by(reader).published().filter(as_disclosed(_begun, day, reader))

    def known_to(self, reader: Actor) -> Self:
        """Past and present ones, and for a member those to come."""
        return self.begun(date.max, reader)

    def in_force(self, day: date, reader: Actor) -> Self:
        return self.begun(day, reader).filter(Q(revoked_date=None) | Q(revoked_date__gt=day))


class Erratum(ImportedItem):
    """A change to the wording of one rule or card. The stored text is never rewritten."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="errata")
    lineage = models.ForeignKey(
        Lineage, models.RESTRICT, null=True, blank=True, related_name="errata", verbose_name="rule"
    )
    card = models.ForeignKey(Card, models.RESTRICT, null=True, blank=True, related_name="errata")
    field = models.CharField(max_length=100, blank=True, help_text="Which part of the card, if not its text.")
    # An imported erratum whose rule or card is not there yet keeps the name that it gave.
    cited_as = models.CharField(max_length=300, blank=True, editable=False)
    cites_card = models.BooleanField(default=False, editable=False)
    book = models.ForeignKey(Book, models.SET_NULL, null=True, blank=True, editable=False, related_name="+")
    before = models.TextField(blank=True, help_text="The words to replace, as they stand in the text.")
    after = models.TextField(blank=True, help_text="Their replacement. Leave it empty to strike them out.")
    note = models.TextField(blank=True, help_text="Why, for readers.")
    effective_date = models.DateField(null=True, blank=True, help_text="Empty: it has always applied.")
    revoked_date = models.DateField(null=True, blank=True, help_text="From this day it no longer applies.")
    source_name = models.CharField("source", max_length=300, blank=True)
    source_url = LinkField("source link")
    patch_note = models.ForeignKey(PatchNote, models.SET_NULL, null=True, blank=True, related_name="errata")
    is_draft = models.BooleanField("draft", default=False, help_text="Readers do not see a draft.")
    # How often "after" stood in the text when an editor checked it. Only a further one means "absorbed".
    prior_matches = models.PositiveSmallIntegerField(default=0, editable=False)
    # The fingerprint of a text that it does not fit, beside which an editor has chosen to keep it.
    kept_beside = models.CharField(max_length=16, blank=True, editable=False)

    objects = ErratumQuerySet.as_manager()
    history = history("imported")

    class Meta:
        verbose_name_plural = "errata"
        ordering = [F("effective_date").asc(nulls_first=True), "pk"]  # the order in which they apply
        constraints = [models.CheckConstraint(condition=Q(lineage=None) | Q(card=None), name="one_target")]

    def __str__(self) -> str:
        return describe_change(self.before, self.after, 40)

    def clean(self) -> None:
        if self.lineage_id and self.card_id:
            raise ValidationError("An erratum changes a rule or a card, not both.")
        if self.effective_date and self.revoked_date and self.revoked_date < self.effective_date:
            raise ValidationError({"revoked_date": "It cannot be revoked before it takes effect."})

    def applies_on(self, day: date, known_day: date = date.max) -> bool:
        """`ErratumQuerySet.in_force` for one that is loaded. The reader knows of none after `known_day`."""
        has_begun = (self.effective_date or date.min) <= min(day, known_day)
        return has_begun and not (self.revoked_date and self.revoked_date <= day)

    def is_upcoming(self, day: date) -> bool:
        """It starts after that day, and has not been revoked from its start."""
        start = self.effective_date or date.min
        return start > day and self.applies_on(start)

    @property
    def position(self) -> tuple[date, float]:
        """Sorts errata in the order in which they apply."""
        return self.effective_date or date.min, self.pk or math.inf

    @property
    def is_public(self) -> bool:
        return not self.is_draft

    @property
    def open_to_contributors(self) -> bool:
        return self.is_draft
