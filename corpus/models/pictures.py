from django.db import models

from corpus.models.games import Game


class Picture(models.Model):
    """A figure or an icon, kept in the database so that a site needs no shared disk. It never changes."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="pictures")
    digest = models.CharField(max_length=64)  # the SHA-256 of `data`
    data = models.BinaryField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "digest"], name="one_picture_per_digest")]

    def __str__(self) -> str:
        return self.digest
