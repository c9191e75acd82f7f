from collections.abc import Iterable
from datetime import date
from typing import Self

from django.db import models
from django.db.models import Q

from corpus.actors import Actor
from corpus.folding import name_key
from corpus.models.base import LinesField, history
from corpus.models.books import Edition, Lineage
from corpus.models.games import Game, ImportedItem, ItemQuerySet


def lookup_keys(*names: str) -> str:
    """All of an item's names in one column, which `named` matches the same way on every database."""
    return "\n" + "\n".join(map(name_key, names)) + "\n"


class TermQuerySet(ItemQuerySet["Term"]):
    def in_force(self, day: date, reader: Actor) -> Self:
        return self.readable_by(reader).on(day)

    def on(self, day: date) -> Self:
        """In force, whoever may read them."""
        return self.under(Edition.objects.on(day))

    def under(self, editions: Iterable[Edition]) -> Self:
        """Those of these editions' glossaries, and those that belong to none."""
        return self.filter(Q(edition=None) | Q(edition__in=editions))

    def named(self, name: str) -> Self:
        """By name or alias."""
        return self.filter(keys__contains=lookup_keys(name))


class Term(ImportedItem):
    game = models.ForeignKey(Game, models.CASCADE, related_name="terms")
    edition = models.ForeignKey(
        Edition,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="terms",
        help_text="Set for an entry of a book's glossary, which is in force only while its edition is.",
    )
    name = models.CharField(max_length=300)
    definition = models.TextField(blank=True)
    summary = models.TextField(blank=True, help_text="A shorter definition.")
    category = models.CharField(max_length=100, blank=True)
    aliases = LinesField(help_text="Other names for it, one to a line.")
    lineage = models.ForeignKey(
        Lineage, models.RESTRICT, null=True, blank=True, related_name="terms", verbose_name="defining rule"
    )
    page = models.PositiveIntegerField(null=True, blank=True)
    # Fingerprints of the corrected rules that an editor found it to agree with. See `rulings.glossary`.
    accepted = models.JSONField(default=list, blank=True, editable=False)
    keys = models.TextField(editable=False, blank=True)

    objects = TermQuerySet.as_manager()
    history = history("imported", "keys", "accepted")

    class Meta:
        ordering = ["keys", "pk"]

    def __str__(self) -> str:
        return self.name

    def derive(self) -> None:
        self.keys = lookup_keys(self.name, *self.aliases)

    @property
    def is_public(self) -> bool:
        return self.edition is None or self.edition.is_public
