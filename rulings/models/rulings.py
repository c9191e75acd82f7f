import datetime
from collections.abc import Iterable
from datetime import date
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.db.models.expressions import RawSQL

from corpus.actors import Actor
from corpus.dates import today
from corpus.folding import fingerprint, name_key
from corpus.models import Book, Card, Game, ImportedItem, Lineage
from corpus.models.base import LinkField, history
from corpus.models.disclosure import as_disclosed
from corpus.models.games import ItemQuerySet

# A ruling has been replaced once its replacement has begun, or has itself been replaced.
_REPLACED = """
    WITH RECURSIVE replaced(id) AS (
        SELECT former.id
        FROM rulings_ruling former JOIN rulings_ruling latter ON latter.id = former.superseded_by_id
        WHERE former.superseded_by_id > 0
          AND latter.status IN ('published', 'superseded') AND (latter.date IS NULL OR latter.date <= %s)
        UNION
        SELECT former.id FROM rulings_ruling former JOIN replaced ON replaced.id = former.superseded_by_id
    )
    SELECT id FROM replaced
"""


def _begun(day: date) -> Q:
    return ~Q(date__gt=day)  # As an OR, it would have SQLite sort all of a game's rulings for any page.


def _standing(day: date) -> Q:
    return _begun(day) & ~Q(pk__in=RawSQL(_REPLACED, [day]))


class RulingQuerySet(ItemQuerySet["Ruling"]):
    def published(self) -> Self:
        """Past, present and upcoming."""
        public = self.filter(status__in=[Ruling.Status.PUBLISHED, Ruling.Status.SUPERSEDED])
        return public.exclude(status=Ruling.Status.SUPERSEDED, superseded_by__isnull=True)

    def begun(self, day: date, reader: Actor) -> Self:
        """In force, or replaced since."""
        return self.readable_by(reader).published().filter(as_disclosed(_begun, day, reader))

    def in_force(self, day: date, reader: Actor) -> Self:
        return self.readable_by(reader).published().filter(as_disclosed(_standing, day, reader))

    def on(self, day: date) -> Self:
        """In force, whoever may read them."""
        return self.published().filter(_standing(day))

    def about(self, card: Card) -> Self:
        return self.filter(
            pk__in=Citation.objects.filter(kind=Citation.Kind.CARD, card=card).values("ruling")
        )

    def citing(self, lineage_ids: Iterable[int]) -> Self:
        cited = Citation.objects.filter(kind=Citation.Kind.RULE, lineage__in=list(lineage_ids))
        return self.filter(pk__in=cited.values("ruling"))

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
    # The emphasis and links that its file had, as `rulings.formatting.Phrase`. The text itself stays plain.
    formatting = models.JSONField(default=list, blank=True, editable=False)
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
    published_at = models.DateTimeField(null=True, editable=False)
    created_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    question_key = models.TextField(editable=False, blank=True)
    # Marks of the suggested rules and the guesses in review that editors have turned down.
    dismissed = models.JSONField(default=list, blank=True, editable=False)

    objects = RulingQuerySet.as_manager()
    history = history("imported", "question_key", "dismissed", base=RulingVersion)

    class Meta:
        indexes = [
            models.Index(fields=["game", "status", "superseded_by", "date"]),  # counts those in force
            models.Index(fields=["game", "authority", "date", "status", "superseded_by"]),
            models.Index(fields=["game", "date"]),
            models.Index(fields=["game", "topic"]),
        ]

    def __str__(self) -> str:
        words = " ".join((self.question or self.answer).split())
        return f"{self.number} {words if len(words) <= 90 else words[:89] + '…'}".strip()

    def derive(self) -> None:
        self.question_key = name_key(self.question)

    def cited_ids(self) -> dict[str, list[int]]:
        """Of its lineages and cards, as `RulingVersion.cited` holds them."""
        citations = [cited for cited in self.citations.all() if cited.kind != Citation.Kind.MENTION]
        return {
            "rules": [cited.lineage_id for cited in citations if cited.lineage_id],
            "cards": [cited.card_id for cited in citations if cited.card_id],
        }

    @property
    def statement(self) -> str:
        """The fingerprint of what it says. A confirmation holds for that alone."""
        return fingerprint(self.question, self.answer)

    @property
    def review_day(self) -> datetime.date:
        """The day whose rules it is held against: today, or its first if it has yet to start."""
        return max(today(), self.date or date.min)

    @property
    def successors(self) -> list["Ruling"]:
        """Its replacement, that one's replacement, and so on, whatever their status."""
        found: list[Ruling] = []
        following = self.superseded_by
        while following and following not in found:
            found.append(following)
            following = following.superseded_by
        return found

    @property
    def ends_on(self) -> datetime.date | None:
        """The first day on which a published successor holds. None while it has none."""
        return min((one.date or date.min for one in self.successors if one.is_public), default=None)

    def replacement_on(self, day: datetime.date) -> "Ruling | None":
        """The nearest successor that has begun by then."""
        return next((one for one in self.successors if one.is_public and (one.date or day) <= day), None)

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
        MENTION = "mention"  # a link and no more: a rule number in its prose, or see `link`

    ruling = models.ForeignKey(Ruling, models.CASCADE, related_name="citations")
    kind = models.CharField(max_length=10, choices=Kind)
    cited_as = models.CharField(max_length=300)
    book = models.ForeignKey(Book, models.SET_NULL, null=True, related_name="+")
    lineage = models.ForeignKey(Lineage, models.RESTRICT, null=True, related_name="citations")
    card = models.ForeignKey(Card, models.RESTRICT, null=True, related_name="citations")
    # The address in the ruling's file that it comes from. It is a mention until the address leads to a rule
    # or a card, and stays one if the ruling cites that already.
    link = models.CharField(max_length=1000, blank=True)
    checked_wording = models.TextField(blank=True)  # as an editor last saw it
    # "wording:statement", as fingerprints, for each time that the ruling was found correct. A wording alone,
    # as the first release wrote it, goes with what the ruling says now. Only `rulings.review` reads these.
    accepted = models.JSONField(default=list)
    # An editor chose or confirmed the rule, so no import moves it.
    pinned = models.BooleanField(default=False)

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
