from django.db import models

from corpus.models import Game


class Preparation(models.Model):
    """A game's latest run of `prepare`, and its owner's switch.

    No export holds it: importing a game must not start to spend another site's money.
    """

    game = models.OneToOneField(Game, models.CASCADE, related_name="preparation")
    automatic = models.BooleanField(default=False)
    waiting = models.JSONField(
        default=list
    )  # the ids of the passages that were agreed to and are still to do
    missed = models.JSONField(default=list)  # of those that a reply has left out once
    settled = models.PositiveIntegerField(default=0)  # passages that no longer wait
    failed = models.PositiveIntegerField(default=0)  # of those, the ones that two replies left out
    written = models.PositiveIntegerField(default=0)  # questions
    requests = models.PositiveIntegerField(default=0)
    spent = models.BigIntegerField(default=0)  # as `Tokens.cost`
    allowance = models.BigIntegerField(default=0)  # in the same unit: the run stops once it has spent this
    problem = models.TextField(blank=True)  # why it stopped early
    # A job acts only while this is the turn that it was queued for, so that none sends a request twice.
    turn = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Preparing questions for {self.game}"

    @property
    def total(self) -> int:
        return self.settled + len(self.waiting)
