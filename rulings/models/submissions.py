from django.conf import settings
from django.db import models

from corpus.models import Card, Edition, Game, Lineage
from corpus.models.base import LinkField
from rulings.models.rulings import Ruling


class Submission(models.Model):
    """A fan's suggested ruling or report of a mistake. Only moderators see it."""

    class Kind(models.TextChoices):
        RULING = "ruling", "Suggested ruling"
        MISTAKE = "mistake", "Reported mistake"

    class Status(models.TextChoices):
        WAITING = "waiting"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    game = models.ForeignKey(Game, models.CASCADE, related_name="submissions")
    kind = models.CharField(max_length=10, choices=Kind)
    question = models.TextField(max_length=1000, blank=True)
    text = models.TextField(max_length=5000)
    source_url = LinkField("source link")
    credit = models.CharField(max_length=100, blank=True)
    lineage = models.ForeignKey(
        Lineage, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="rule"
    )
    # The edition in which the fan was reading that rule.
    edition = models.ForeignKey(Edition, models.SET_NULL, null=True, blank=True, related_name="+")
    card = models.ForeignKey(Card, models.SET_NULL, null=True, blank=True, related_name="+")
    # The ruling that is reported, or the one that a suggestion became.
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, blank=True, related_name="submissions")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    decided_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {(self.question or self.text)[:70]}"

    @property
    def became(self) -> Ruling | None:
        accepted = (self.kind, self.status) == (Submission.Kind.RULING, Submission.Status.ACCEPTED)
        return self.ruling if accepted else None
