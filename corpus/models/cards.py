from copy import copy
from datetime import date
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils.text import slugify

from corpus.actors import Actor
from corpus.dates import today
from corpus.folding import name_key
from corpus.models.base import LinesField, LinkField, history, new_stamp
from corpus.models.books import Lineage
from corpus.models.disclosure import as_disclosed
from corpus.models.games import Game, ImportedItem, Item, ItemQuerySet
from corpus.models.terms import lookup_keys


def ahead_of(day: date) -> Q:
    """The cards or printings that are yet to be released. An earlier day than today hides no more of them."""
    return Q(released__gt=max(day, today()))


def card_known_on(day: date) -> Q:
    """Of what concerns a card, such as a ban or an erratum: it is hidden for as long as the card is."""
    return ~Q(card__in=Card.objects.filter(ahead_of(day)).values("pk"))


class Releasable(models.Model):
    released = models.DateField(
        "hidden until",
        null=True,
        blank=True,
        db_index=True,
        help_text="Before it, only members know of this.",
    )

    class Meta:
        abstract = True

    def is_known_on(self, day: date) -> bool:
        """As `ahead_of`, for one that is loaded."""
        return not self.released or self.released <= max(day, today())


class CardQuerySet(ItemQuerySet["Card"]):
    def known_on(self, day: date) -> Self:
        """`day` is the reader's `disclosed_day`."""
        return self.exclude(ahead_of(day))

    def named(self, name: str) -> Self:
        """By name or nickname."""
        return self.filter(keys__contains=lookup_keys(name))

    def coded(self, code: str, day: date = date.max) -> Self:
        """By its own id or that of a printing."""
        printed = Printing.objects.filter(code__iexact=code).exclude(ahead_of(day)).values("card")
        return self.filter(Q(code__iexact=code) | Q(pk__in=printed))

    def showing(self, digest: str) -> Self:
        """Those whose `shown_picture` it is."""
        return self.filter(Q(picture=digest) | Q(picture="", fetched_picture=digest), hides_picture=False)


class Card(ImportedItem, Releasable):
    """A card or piece, in its latest published wording. `rulings.in_force` gives that of a day."""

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
    faces = models.JSONField(default=list, blank=True)  # each a "name", a "type_line" and its "stats"
    # Oldest first: the day "until" which it had other words, and what each field that then changed had.
    wordings = models.JSONField(default=list, blank=True, editable=False)
    qualifier = models.CharField(max_length=200, blank=True, editable=False)  # see `corpus.namesakes`
    aliases = LinesField("nicknames", help_text="One to a line.")
    # `picture` and `fetched_picture` are digests of `Picture`s. The first came as a file, and wins.
    picture = models.CharField(max_length=64, blank=True, editable=False, db_index=True)
    picture_address = LinkField(editable=False)  # an editor's, tried before those of its printings
    fetched_picture = models.CharField(max_length=64, blank=True, editable=False, db_index=True)
    hides_picture = models.BooleanField(default=False, editable=False)
    name_key = models.TextField(editable=False, blank=True)
    keys = models.TextField(editable=False, blank=True)

    objects = CardQuerySet.as_manager()
    history = history("imported", "keys", "name_key", "fetched_picture", "qualifier")

    class Meta:
        ordering = ["name_key", "code"]
        indexes = [models.Index(fields=["game", "name_key"])]
        constraints = [models.UniqueConstraint(fields=["game", "code"], name="one_card_per_code")]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        """Its name, with what tells it from its namesakes."""
        return f"{self.name} ({self.qualifier})" if self.qualifier else self.name

    @property
    def reworded_on(self) -> list[date]:
        return [date.fromisoformat(wording["until"]) for wording in self.wordings]

    def worded_on(self, day: date) -> "Card":
        """Itself, or a copy to read if it was worded otherwise then."""
        later = [wording for wording in self.wordings if wording["until"] > day.isoformat()]
        card = copy(self) if later else self
        for wording in reversed(later):
            for name in wording.keys() - {"until", "stats"}:
                setattr(card, name, wording[name])
            card.stats = card.stats | wording.get("stats", {})
        return card

    @property
    def shown_picture(self) -> str:
        """Its digest, or nothing."""
        return "" if self.hides_picture else self.picture or self.fetched_picture

    def derive(self) -> None:
        self.name_key = name_key(self.name)
        self.keys = lookup_keys(self.name, *self.aliases)
        if not self.code:
            self.code = slugify(self.name, allow_unicode=True)[:190] or "card"
            if self.game.cards.filter(code=self.code).exists():
                self.code += f"-{new_stamp()[:4]}"


class Stat(Item):
    """How one of the cards' stats or text boxes is shown. `corpus.stats` infers it where there is no row."""

    class Kind(models.TextChoices):
        NUMBER = "number"
        WORD = "word", "Word or phrase"
        FLAG = "flag", "Yes or no"
        TEXT = "text", "Rules text"
        FLAVOUR = "flavour", "Flavour text"

    game = models.ForeignKey(Game, models.CASCADE, related_name="stats")
    name = models.CharField(max_length=300)  # as the cards have it
    label = models.CharField(max_length=100)
    kind = models.CharField("type", max_length=10, choices=Kind, default=Kind.WORD)
    order = models.IntegerField(default=0)
    hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["order", "pk"]
        constraints = [models.UniqueConstraint(fields=["game", "name"], name="one_stat_per_name")]

    def __str__(self) -> str:
        return self.label

    @property
    def is_prose(self) -> bool:
        return self.kind in (Stat.Kind.TEXT, Stat.Kind.FLAVOUR)


class Printing(Item, Releasable):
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
        return self.readable_by(reader).filter(as_disclosed(lambda on: ~Q(date__gt=on), day, reader))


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
