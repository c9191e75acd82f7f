from django.db import models
from django.utils import timezone

from corpus.models.games import Game


class Picture(models.Model):
    """A figure, an icon or a card's picture, in the database so that no disk is shared. It never changes."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="pictures")
    digest = models.CharField(max_length=64)  # the SHA-256 of `data`
    data = models.BinaryField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "digest"], name="one_picture_per_digest")]

    def __str__(self) -> str:
        return self.digest


class PictureAddress(models.Model):
    """An address that a card's picture is at, and what came of fetching it."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="picture_addresses")
    key = models.CharField(max_length=64)  # the SHA-256 of `url`, which may be too long to index
    url = models.TextField()
    host = models.CharField(max_length=300)
    picture = models.CharField(max_length=64, blank=True)  # a `Picture`'s digest
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, default=timezone.now)  # None once fetched or given up

    class Meta:
        indexes = [models.Index(fields=["game", "host", "due_at"])]
        constraints = [models.UniqueConstraint(fields=["game", "key"], name="one_row_per_picture_address")]

    def __str__(self) -> str:
        return self.url
