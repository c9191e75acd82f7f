from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from corpus.models.games import Game


class JobQuerySet(models.QuerySet["Job"]):
    def unfinished(self) -> Self:
        return self.exclude(status=Job.Status.FAILED)

    def due(self) -> Self:
        """Waiting, or held by a worker that has stopped renewing its lease."""
        return self.unfinished().filter(due_at__lte=timezone.now())

    def troubled(self) -> Self:
        return self.filter(Q(status=Job.Status.FAILED) | ~Q(error=""))


class Job(models.Model):
    """Work to be done. The row is written in the transaction that makes it necessary, and goes when done."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FAILED = "failed"

    class Lane(models.TextChoices):
        QUICK = "quick"  # one edit
        SLOW = "slow"  # imports and rebuilds

    name = models.CharField(max_length=100)
    arguments = models.JSONField(default=dict)
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="jobs")
    lane = models.CharField(max_length=10, choices=Lane)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)  # when to try it, or when its lease runs out
    sent_at = models.DateTimeField(default=timezone.now)  # when Redis was last told of it
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.name} ({self.status})"


class Schedule(models.Model):
    """When a periodic job is next due. Whoever moves the date on queues the job, so it runs once."""

    name = models.CharField(max_length=100, primary_key=True)
    due_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
