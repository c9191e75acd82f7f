from datetime import date
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils.text import slugify

from corpus.actors import Actor
from corpus.folding import name_key
from corpus.models.base import LinesField, LinkField, history, new_stamp
from corpus.models.books import Lineage
from corpus.models.games import Game, ImportedItem, Item, ItemQuerySet
from corpus.models.terms import lookup_keys


class CardQuerySet(ItemQuerySet["Card"]):
    def named(self, name: str) -> Self:
        """By name or nickname."""
        return self.filter(keys__contains=lookup_keys(name))

    def coded(self, code: str) -> Self:
        """By its own id or that of a printing."""
        printed = Printing.objects.filter(code__iexact=code).values("card")
        return self.filter(Q(code__iexact=code) | Q(pk__in=printed))


class Card(ImportedItem):
    """A card or piece. Its text is as published; `rulings.in_force` applies the errata."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="cards")
    name = models.CharField(max_length=300)
    code = models.CharField("id", max_length=200, blank=True, help_text="Made from the name if left empty.")
    type_line = models.CharField("type", max_length=300, blank=True)
    text = models.TextField(blank=True)
    # A list, not an object, because PostgreSQL reorders an object's keys.
    extra_text = models.JSONField(
        default=list, blank=True, help_text="Other text boxes, as [name, text] pairs."
    )
    stats = models.JSONField(default=dict, blank=True)
    aliases = LinesField("nicknames", help_text="One to a line.")
    name_key = models.TextField(editable=False, blank=True)
    keys = models.TextField(editable=False, blank=True)

    objects = CardQuerySet.as_manager()
    history = history("imported", "keys", "name_key")

    class Meta:
        ordering = ["name_key", "code"]
        indexes = [models.Index(fields=["game", "name_key"])]
        constraints = [models.UniqueConstraint(fields=["game", "code"], name="one_card_per_code")]

    def __str__(self) -> str:
        return self.name

    def derive(self) -> None:
        self.name_key = name_key(self.name)
        self.keys = lookup_keys(self.name, *self.aliases)
        if not self.code:
            self.code = slugify(self.name, allow_unicode=True)[:190] or "card"
            if self.game.cards.filter(code=self.code).exists():
                self.code += f"-{new_stamp()[:4]}"


class Printing(Item):
    game_path = "card__game"

    card = models.ForeignKey(Card, models.CASCADE, related_name="printings")
    code = models.CharField(max_length=200, db_index=True)
    set_name = models.CharField("set", max_length=200, blank=True)
    number = models.CharField(max_length=50, blank=True)
    rarity = models.CharField(max_length=50, blank=True)
    image = models.CharField(max_length=1000, blank=True)  # as the source names it; pages never load it

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["card", "code"], name="one_printing_per_code")]

    def __str__(self) -> str:
        return self.code


class PatchNoteQuerySet(ItemQuerySet["PatchNote"]):
    def in_force(self, day: date, reader: Actor) -> Self:
        return self.readable_by(reader).filter(Q(date=None) | Q(date__lte=day))


class PatchNote(ImportedItem):
    game = models.ForeignKey(Game, models.CASCADE, related_name="patch_notes")
    title = models.CharField(max_length=300)
    slug = models.SlugField(max_length=200, allow_unicode=True)
    release = models.CharField(max_length=100, blank=True, help_text="The version of the game, such as 1.2.")
    date = models.DateField(null=True, blank=True)
    category = models.CharField(max_length=100, blank=True)
    summary = models.TextField(blank=True)
    body = models.TextField(blank=True)
    source_url = LinkField("source link")
    rules = models.ManyToManyField(Lineage, blank=True, related_name="patch_notes")
    cards = models.ManyToManyField(Card, blank=True, related_name="patch_notes")

    objects = PatchNoteQuerySet.as_manager()
    history = history("imported")

    class Meta:
        ordering = [F("date").desc(nulls_last=True), "slug"]
        constraints = [models.UniqueConstraint(fields=["game", "slug"], name="one_patch_note_per_slug")]

    def __str__(self) -> str:
        return self.title
