from collections.abc import Iterable
from datetime import date
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import F, Q

from corpus.actors import Actor
from corpus.folding import name_key
from corpus.models import Book, Card, Game, ImportedItem, Lineage
from corpus.models.base import LinkField, history
from corpus.models.games import ItemQuerySet


class RulingQuerySet(ItemQuerySet["Ruling"]):
    def in_force(self, day: date, reader: Actor) -> Self:
        return self.readable_by(reader).on(day)

    def on(self, day: date) -> Self:
        """Published and not yet superseded, whoever may read them."""
        standing = Q(status=Ruling.Status.PUBLISHED) | Q(
            status=Ruling.Status.SUPERSEDED, superseded_on__gt=day
        )
        return self.filter(standing, Q(date=None) | Q(date__lte=day))

    def about(self, card: Card) -> Self:
        return self.filter(pk__in=Citation.objects.filter(card=card).values("ruling"))

    def citing(self, lineage_ids: Iterable[int]) -> Self:
        cited = Citation.objects.filter(kind=Citation.Kind.RULE, lineage__in=list(lineage_ids))
        return self.filter(pk__in=cited.values("ruling"))

    def asking(self, question: str) -> Self:
        return self.filter(question_key=name_key(question)).exclude(question_key="")

    def by_authority(self) -> Self:
        """Official before community, then the newest first."""
        return self.order_by("-authority", F("date").desc(nulls_last=True), "pk")


class RulingVersion(models.Model):
    """What a ruling's history holds besides its fields."""

    # {"rules": [lineage ids], "cards": [card ids]}. Null while they are still the ruling's present ones.
    cited = models.JSONField(null=True)

    class Meta:
        abstract = True


class Ruling(ImportedItem):
    """An interpretation of text that it leaves unchanged."""

    class Kind(models.TextChoices):
        CARD = "card"
        GENERAL = "general"
        POLICY = "policy"

    class Authority(models.TextChoices):
        OFFICIAL = "official"
        COMMUNITY = "community"

    class Status(models.TextChoices):
        DRAFT = "draft"
        IN_REVIEW = "in_review", "In review"
        PUBLISHED = "published"
        SUPERSEDED = "superseded"
        WITHDRAWN = "withdrawn"

    game = models.ForeignKey(Game, models.CASCADE, related_name="rulings")
    question = models.TextField(blank=True)
    answer = models.TextField()
    topic = models.CharField(max_length=300, blank=True)
    number = models.CharField(max_length=100, blank=True, help_text="The publisher's own, such as Q119.")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.GENERAL)
    authority = models.CharField(max_length=10, choices=Authority, default=Authority.COMMUNITY)
    source_name = models.CharField("source", max_length=300, blank=True)
    source_url = LinkField("source link")
    date = models.DateField(
        null=True, blank=True, help_text="Readers see it from this day, and its rule numbers are that day's."
    )
    status = models.CharField(max_length=12, choices=Status, default=Status.DRAFT)
    status_note = models.TextField(blank=True, editable=False)  # why it was withdrawn or superseded
    superseded_by = models.ForeignKey(
        "self", models.RESTRICT, null=True, editable=False, related_name="replaces"
    )
    superseded_on = models.DateField(null=True, editable=False)
    published_at = models.DateTimeField(null=True, editable=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    question_key = models.TextField(editable=False, blank=True)

    objects = RulingQuerySet.as_manager()
    history = history("imported", "question_key", base=RulingVersion)

    class Meta:
        indexes = [models.Index(fields=["game", "status"])]

    def __str__(self) -> str:
        words = " ".join((self.question or self.answer).split())
        return f"{self.number} {words if len(words) <= 90 else words[:89] + '…'}".strip()

    def derive(self) -> None:
        self.question_key = name_key(self.question)

    @property
    def is_public(self) -> bool:
        return self.status in (Ruling.Status.PUBLISHED, Ruling.Status.SUPERSEDED)

    @property
    def open_to_contributors(self) -> bool:
        return self.status in (Ruling.Status.DRAFT, Ruling.Status.IN_REVIEW)


class Citation(models.Model):
    """A ruling's link to a rule or card. With neither, it is kept as written and tried again."""

    class Kind(models.TextChoices):
        RULE = "rule"
        CARD = "card"
        MENTION = "mention"  # a rule number in the ruling's prose: a link, and no more

    ruling = models.ForeignKey(Ruling, models.CASCADE, related_name="citations")
    kind = models.CharField(max_length=10, choices=Kind)
    cited_as = models.CharField(max_length=300)
    book = models.ForeignKey(Book, models.SET_NULL, null=True, related_name="+")
    lineage = models.ForeignKey(Lineage, models.RESTRICT, null=True, related_name="citations")
    card = models.ForeignKey(Card, models.RESTRICT, null=True, related_name="citations")
    checked_wording = models.TextField(blank=True)  # as an editor last saw it
    accepted = models.JSONField(default=list)  # fingerprints of every wording it was found correct for
    pinned = models.BooleanField(
        default=False
    )  # An editor chose or confirmed the rule, so no import moves it.

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.cited_as

    @property
    def is_resolved(self) -> bool:
        return bool(self.lineage_id or self.card_id)

    @property
    def owner(self) -> Ruling:
        return self.ruling
