import secrets
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from corpus.models import Game


def new_token() -> str:
    return secrets.token_hex(12)


class QuestionQuerySet(models.QuerySet["Question"]):
    def kept(self) -> Self:
        return self.filter(asked_at__gt=timezone.now() - timedelta(days=settings.QUESTION_LOG_DAYS))

    def open(self) -> Self:
        """Those that got no good answer, or a thumbs-down, and that no editor has dealt with."""
        return self.kept().filter(Q(helpful=False) | Q(helpful=None, unanswered=True), dismissed=False)


class Question(models.Model):
    """An entry in the question log. Nothing in it says who asked."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="questions")
    token = models.CharField(max_length=24, unique=True, default=new_token, editable=False)
    asked_at = models.DateTimeField(default=timezone.now, db_index=True)
    text = models.TextField("question")
    status = models.CharField(max_length=12)
    stage = models.CharField(max_length=100)
    unanswered = models.BooleanField()  # False too where the reader was only asked to choose
    tokens = models.PositiveIntegerField(default=0)
    helpful = models.BooleanField(null=True)
    comment = models.TextField(blank=True)
    dismissed = models.BooleanField(default=False)
    answer = models.JSONField(editable=False)
    setting = models.JSONField(editable=False)  # the date, books and earlier questions that it was asked with
    state = models.TextField(editable=False)  # the scope's cache key: while that holds, so does the answer

    objects = QuestionQuerySet.as_manager()

    class Meta:
        ordering = ["-asked_at", "-pk"]

    def __str__(self) -> str:
        return self.text
