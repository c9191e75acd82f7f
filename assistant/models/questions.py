import secrets
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from corpus.dates import today
from corpus.models import Game
from rulings.models import Ruling


def new_token() -> str:
    return secrets.token_hex(12)


class QuestionQuerySet(models.QuerySet["Question"]):
    def kept(self) -> Self:
        return self.filter(asked_at__gt=timezone.now() - timedelta(days=settings.QUESTION_LOG_DAYS))

    def open(self) -> Self:
        """Those that got no good answer, or a thumbs-down, and that no editor has dealt with."""
        ratings = Rating.objects.filter(question=OuterRef("pk"))
        wanting = Exists(ratings.filter(helpful=False)) | (Q(unanswered=True) & ~Exists(ratings))
        return self._unsettled().filter(wanting)

    def answered_by_model(self) -> Self:
        """Those that a language model answered, and that no editor has dealt with."""
        return self._unsettled().filter(unanswered=False, answer__generated=True)

    def _unsettled(self) -> Self:
        ruled = Ruling.objects.filter(pk=OuterRef("ruling")).published().exclude(date__gt=today())
        return self.kept().filter(~Exists(ruled), dismissed=False)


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
    dismissed = models.BooleanField(default=False)
    ruling = models.ForeignKey(Ruling, models.SET_NULL, null=True, editable=False, related_name="+")  # for it
    answer = models.JSONField(editable=False)
    setting = models.JSONField(editable=False)  # the date, books and earlier questions that it was asked with
    state = models.TextField(editable=False)  # the scope's cache key: while that holds, so does the answer

    objects = QuestionQuerySet.as_manager()

    class Meta:
        ordering = ["-asked_at", "-pk"]

    def __str__(self) -> str:
        return self.text


class Rating(models.Model):
    """One reader's verdict on an answer, which others may rate too if it is shared."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="ratings")
    rater = models.CharField(max_length=32, editable=False)  # a hash that is another for each answer
    helpful = models.BooleanField()
    comment = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["question", "rater"], name="one_rating_a_reader")]

    def __str__(self) -> str:
        return ": ".join(filter(None, ["Helpful" if self.helpful else "Not helpful", self.comment]))
